define i1 @f(i32 %a, float %x) {
  %sum = add nuw nsw i32 %a, 1
  %negated = fneg fast float %x
  %wide = zext nneg i32 %sum to i64
  %less = icmp samesign ult i64 %wide, 7
  %chosen = select i1 %less, i1 true, i1 poison
  ret i1 %chosen
}
