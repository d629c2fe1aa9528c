; Regrouping a sum must drop `nsw`: the new inner sum can overflow where the old one did not.
; Try: irlens prove examples/wrong-rewrite.ll

define i8 @src(i8 %a, i8 %b, i8 %c) {
  %ab = add nsw i8 %a, %b
  %sum = add nsw i8 %ab, %c
  ret i8 %sum
}

define i8 @tgt(i8 %a, i8 %b, i8 %c) {
  %bc = add nsw i8 %b, %c
  %sum = add i8 %a, %bc
  ret i8 %sum
}
