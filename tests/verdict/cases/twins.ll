; The same instruction is right in one function and wrong in others.

define void @variadic(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define void @fixed(ptr %list) {
  call void @llvm.va_start.p0(ptr %list) ; error: va_start called in a non-varargs function
  ret void
}

define void @variadic_too(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define void @fixed_too(ptr %list) {
  call void @llvm.va_start.p0(ptr %list) ; error: va_start called in a non-varargs function
  call void @llvm.va_start.p0(ptr %list) ; error: va_start called in a non-varargs function
  ret void
}
