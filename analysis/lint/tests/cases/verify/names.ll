%twice = type { i8 }
%twice = type { i16 } ; error: [redefinition]
@global = global ptr @missing ; error: [undefined-name]
@"global" = global i8 0 ; error: [redefinition]
@grouped = global i8 0, comdat ; error: [undefined-name]
@typed = external global %missing ; error: [undefined-name]
@local = global ptr %x ; error: [undefined-name]
!0 = !{!1} ; error: [undefined-name]
!0 = !{} ; error: [redefinition]

declare void @both()
define void @both() { ; error: [redefinition]
  call void @llvm.trap()
  ret void
}

define i8 @assigned(i8 %x) {
  %x = add i8 %x, 1 ; error: [redefinition]
  %y = add i8 %gone, %gone ; error: [undefined-name]
  br label %y
y: ; error: [redefinition]
  ret i8 %x
}

define i8 @numbers(i8 %0) {
  %1 = add i8 %0, 1 ; error: [numbering]
  %2 = add i8 %1, 1
  ret i8 %2
}

define i8 @gaps(i8 %3) {
  call i8 @gaps(i8 %3)
  %9 = add i8 %5, 1
  ret i8 %9
}
