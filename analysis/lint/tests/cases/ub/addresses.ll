@fixed = constant [2 x i32] [i32 1, i32 2]

declare void @result(ptr sret(i64))

define void @faulty() {
entry:
  store i32 0, ptr null ; warning: [null-dereference]
  %field = getelementptr { i64, i64 }, ptr null, i64 0, i32 1
  %a = load i64, ptr %field ; warning: [null-dereference]
  call void null() ; warning: [null-dereference]
  call void @result(ptr sret(i64) null) ; warning: [null-dereference]
  %b = atomicrmw add ptr inttoptr (i64 0 to ptr), i32 1 seq_cst ; warning: [null-dereference]
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 4, i1 false) ; warning: [null-dereference]
  %c = load i32, ptr undef ; warning: [undef-dereference]
  %past = getelementptr i8, ptr poison, i64 4
  store i32 0, ptr %past ; warning: [undef-dereference]
  store i32 0, ptr getelementptr (i8, ptr @fixed, i64 4) ; warning: [write-to-constant]
  store i8 0, ptr @faulty ; warning: [write-to-constant]
  %d = load i8, ptr blockaddress(@faulty, %next) ; warning: [invalid-jump]
  indirectbr ptr @faulty, [label %next] ; warning: [invalid-jump]
next:
  ret void
}

define i32 @unoptimized() {
  %pointer = alloca ptr
  store ptr null, ptr %pointer
  %copy = load ptr, ptr %pointer
  %value = load i32, ptr %copy ; warning: [null-dereference]
  ret i32 %value
}

define void @sound(i64 %length, i64 %address) {
  store volatile i32 0, ptr null
  store i32 0, ptr addrspace(1) null
  store {} zeroinitializer, ptr null
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 %length, i1 false)
  %made = getelementptr i8, ptr null, i64 %address
  store i8 0, ptr %made
  store i1 true, ptr poison
  ret void
}

define void @kernel() null_pointer_is_valid {
  store i32 0, ptr null
  ret void
}
