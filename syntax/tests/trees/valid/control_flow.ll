define i32 @f(i32 %n) {
  switch i32 %n, label %done [
    i32 0, label %"the jump"
  ]
"the jump":                                       ; preds = %0
  indirectbr ptr blockaddress(@f, %done), [label %done]
done:
  %result = phi i32 [ 0, %0 ], [ /* late */ 1, %"the jump" ]
  ret i32 %result
}
