define i32 @f(i32 %n) {
  %twice = add i32 %n, %n
  ret i32 %twice
  uselistorder i32 %n, { 1, 0 }
}
