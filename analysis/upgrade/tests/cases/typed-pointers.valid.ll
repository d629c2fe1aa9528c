declare void ()* @pick()
define i8 @f({i8}*%p) {
  %g = call void ()* @pick()
  call void %g()
  %v = load i8, {i8}*%p
  ret i8 %v
}
