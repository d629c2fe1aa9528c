; Accesses to neighbouring fields that LLVM leaves apart.
;
;   irlens check examples/coalescing.ll
;   irlens check examples/coalescing.ll --diff --unsafe-fixes

target triple = "x86_64-unknown-linux-gnu"

%header = type { i8, i8, i16 }
%reading = type <{ i8, i16, i8 }>

; Six accesses can be two. Without `noalias` they could not, and hover says so.
define void @copy_header(ptr noalias %to, ptr noalias %from) {
  %kind = load i8, ptr %from, align 4
  store i8 %kind, ptr %to, align 4
  %from.flags = getelementptr %header, ptr %from, i64 0, i32 1
  %to.flags = getelementptr %header, ptr %to, i64 0, i32 1
  %flags = load i8, ptr %from.flags, align 1
  store i8 %flags, ptr %to.flags, align 1
  %from.length = getelementptr %header, ptr %from, i64 0, i32 2
  %to.length = getelementptr %header, ptr %to, i64 0, i32 2
  %length = load i16, ptr %from.length, align 2
  store i16 %length, ptr %to.length, align 2
  ret void
}

; One load of four bytes serves both fields. The fix is safe once `%sample` is `dereferenceable(4)`.
define void @split_reading(ptr noalias %sample, ptr %channels, ptr %values) {
  %channel = load i8, ptr %sample, align 4
  store i8 %channel, ptr %channels, align 1
  %sample.value = getelementptr %reading, ptr %sample, i64 0, i32 1
  %value = load i16, ptr %sample.value, align 1
  store i16 %value, ptr %values, align 2
  ret void
}

; Three stores can be one.
define void @start_header(ptr %header, i8 noundef zeroext %kind) {
  store i8 %kind, ptr %header, align 4
  %flags = getelementptr %header, ptr %header, i64 0, i32 1
  store i8 0, ptr %flags, align 1
  %length = getelementptr %header, ptr %header, i64 0, i32 2
  store i16 20, ptr %length, align 2
  ret void
}
