define i32 @f(i32 %n) {
  %a = add i32 %n,
  %b = mul i32 %a, 2
  ret i32 %b
}
