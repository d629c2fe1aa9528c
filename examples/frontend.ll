; The output of a young front end. LLVM accepts all of it without a word, and the program prints
; nonsense. `irlens check` says why, and `irlens check --diff --unsafe-fixes` shows what it can mend.

@format = private constant [12 x i8] c"area = %f\n\00"

declare i32 @printf(ptr, ...)

define ptr @square(float %side) {
entry:
  %area = alloca float
  %product = fmul float %side, %side
  store float %product, ptr %area
  ret ptr %area
}

define i32 @main() {
entry:
  %place = call ptr @square(float 3.000000e+00)
  %area = load float, ptr %place
  %written = call i32 (ptr, ...) @printf(ptr @format, float %area)
  ret i32 0
}
