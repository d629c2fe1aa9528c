; Each broken line gets one message, and still defines its name.
define i32 @lines(i32 %x) {
  %a = add i32 %x, ; error: [syntax]
  %b = ad i32 %a, 1 ; error: [syntax]
  %c = add i32 %b, i32 1 ; error: [syntax]
  %d = add %c, 1 ; error: [syntax]
  %e = mul i32 %d, 2 extra ; error: [syntax]
  @f = add i32 %e, 1 ; error: [syntax]
  %g = 5 ; error: [syntax]
  ret i32 %g
}

define void @unclosed() {
  ret void ; error: [syntax]

@quote = constant [2 x i8] c"hi ; error: [syntax]
@after = constant [2 x i8] c"hi"

define i3x @header(i32 %x) { ; error: [syntax]
  ret i32 %x
}

define i32 @parameters(i32 %x i32 %y) { ; error: [syntax]
  ret i32 %y
}

define void @user() {
  call void @unclosed()
  call void @header(ptr @quote)
  retn void ; error: [syntax]
}

%late = add i32 1, 2 ; error: [syntax]
!0 = !{i32 1 ; error: [syntax]
attributes #0 = { nounwnd } ; error: [syntax]
