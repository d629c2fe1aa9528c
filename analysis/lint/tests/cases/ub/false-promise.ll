target triple = "x86_64-unknown-linux-gnu"

@kept = global ptr null
@count = global i32 0

declare i32 @puts(ptr)
declare void @free(ptr)
declare void @take(ptr dereferenceable(16), i8 range(i8 0, 4))
declare i8 @narrow()
declare void @closure(ptr nest)

define void @clear(ptr %to) {
  store i8 0, ptr %to
  ret void
}

define void @clear_if(ptr %to, i1 %wanted) {
entry:
  br i1 %wanted, label %clear, label %done
clear:
  store i8 0, ptr %to
  br label %done
done:
  ret void
}

define void @calls(ptr %p) {
  %small = alloca i64
  call void @clear(ptr %p) memory(read) ; warning: [false-promise]
  call void @clear(ptr readonly %p) ; warning: [false-promise]
  call void @clear(ptr %p) memory(argmem: write)
  call void @clear_if(ptr %p, i1 false) memory(none)
  call void @take(ptr %small, i8 3) ; warning: [false-promise]
  call void @take(ptr %p, i8 4) ; warning: [false-promise]
  %byte = call signext i8 @narrow() ; warning: [abi-attribute]
  call void @closure(ptr %p) ; warning: [abi-attribute]
  call void @clear(ptr %p) noreturn ; warning: [false-promise]
  unreachable
}

define i32 @pure(ptr %text) memory(none) {
  %count = load i32, ptr @count ; warning: [false-promise]
  call i32 @puts(ptr %text) ; warning: [false-promise]
  ret i32 %count
}

define ptr @keeps(ptr captures(none) %p, ptr captures(ret: address, provenance) %q) nofree {
  store ptr %p, ptr @kept ; warning: [false-promise]
  call void @free(ptr %p) ; warning: [false-promise]
  ret ptr %q
}

define noalias ptr @shared() norecurse {
  ret ptr @count ; warning: [false-promise]
}

define void @again() norecurse {
  call void @again() ; warning: [false-promise]
  ret void
}
