; Known bits look six instructions deep: enough for %s5, and one too few for the `and`.
define i32 @f(i32 %x, i32 %a) {
  %m = and i32 %x, 255
  %s1 = lshr i32 %m, %a
  %s2 = lshr i32 %s1, %a
  %s3 = lshr i32 %s2, %a
  %s4 = lshr i32 %s3, %a
  %s5 = lshr i32 %s4, %a
  %r = and i32 %s5, 255
  ret i32 %r
}
