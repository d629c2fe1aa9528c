; Clearing the lowest set bit leaves zero just when at most one bit was set.
; Try: irlens prove examples/right-rewrite.ll

define i1 @src(i32 %x) {
  %less = add i32 %x, -1
  %rest = and i32 %x, %less
  %r = icmp eq i32 %rest, 0
  ret i1 %r
}

define i1 @tgt(i32 %x) {
  %count = call i32 @llvm.ctpop.i32(i32 %x)
  %r = icmp ult i32 %count, 2
  ret i1 %r
}

declare i32 @llvm.ctpop.i32(i32)
