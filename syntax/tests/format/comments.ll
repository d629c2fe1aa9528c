

   ; Above the function.
define void @f() {
; CHECK: stays at the margin
      ; Follows the code's indentation.
  br label %next     ; Aligned by hand.
next: ; preds = %0
  call void @f(/* none */)
  store i8 0, ; Holds the line open.
  ptr null
  ret void
}
