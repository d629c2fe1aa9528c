$own = comdat any
@own = linkonce_odr hidden global i32 0, section ".data.own", comdat, align 4
@outside = external thread_local(initialexec) addrspace(1) global i8
@0 = private unnamed_addr constant [3 x i8] c"a;\00"
@other = alias i32, ptr @own
