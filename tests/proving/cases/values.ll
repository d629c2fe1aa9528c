; Integers, vectors, aggregates, and what attributes promise of them.

; incorrect: returns 1 where
define i32 @src_one_input_in_billions(i32 noundef %x) {
  ret i32 0
}
define i32 @tgt_one_input_in_billions(i32 noundef %x) {
  %m = mul i32 %x, 1664525
  %c = icmp eq i32 %m, 777
  %r = zext i1 %c to i32
  ret i32 %r
}

; correct
define i200 @src_wide(i200 %x) {
  %r = mul i200 %x, 8
  ret i200 %r
}
define i200 @tgt_wide(i200 %x) {
  %r = shl i200 %x, 3
  ret i200 %r
}

; incorrect: undefined behaviour
define i32 @src_speculated_division(i32 %x, i32 noundef %y) {
  %z = icmp eq i32 %y, 0
  br i1 %z, label %zero, label %other
zero:
  ret i32 0
other:
  %q = udiv i32 %x, %y
  ret i32 %q
}
define i32 @tgt_speculated_division(i32 %x, i32 noundef %y) {
  %q = udiv i32 %x, %y
  %z = icmp eq i32 %y, 0
  %r = select i1 %z, i32 0, i32 %q
  ret i32 %r
}

; incorrect: returns poison
define i1 @src_select_to_and(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @tgt_select_to_and(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}

; correct
define i16 @src_lanes_to_bits(<2 x i8> noundef %v) {
  %r = bitcast <2 x i8> %v to i16
  %low = and i16 %r, 255
  ret i16 %low
}
define i16 @tgt_lanes_to_bits(<2 x i8> noundef %v) {
  %e = extractelement <2 x i8> %v, i32 0
  %r = zext i8 %e to i16
  ret i16 %r
}

; incorrect: returns poison
define i8 @src_poison_lane_spreads(<2 x i8> %v) {
  %e = extractelement <2 x i8> %v, i32 0
  ret i8 %e
}
define i8 @tgt_poison_lane_spreads(<2 x i8> %v) {
  %b = bitcast <2 x i8> %v to i16
  %r = trunc i16 %b to i8
  ret i8 %r
}

; correct
define i8 @src_reduction(<2 x i8> %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = call i8 @llvm.vector.reduce.umax(<2 x i8> %s)
  ret i8 %r
}
define i8 @tgt_reduction(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umax(i8 %a, i8 %b)
  ret i8 %r
}

; correct
define i1 @src_overflow(i32 %x) {
  %p = call { i32, i1 } @llvm.uadd.with.overflow(i32 %x, i32 5)
  %r = extractvalue { i32, i1 } %p, 1
  ret i1 %r
}
define i1 @tgt_overflow(i32 %x) {
  %r = icmp ugt i32 %x, -6
  ret i1 %r
}

; correct
define i32 @src_range(i32 range(i32 0, 16) %x) {
  %r = and i32 %x, 15
  ret i32 %r
}
define i32 @tgt_range(i32 range(i32 0, 16) %x) {
  ret i32 %x
}

; incorrect: undefined behaviour
define i32 @src_added_noundef(i32 %x) {
  ret i32 %x
}
define noundef i32 @tgt_added_noundef(i32 %x) {
  ret i32 %x
}

; correct
define i32 @src_assume(i32 %x) {
  %c = icmp sge i32 %x, 0
  call void @llvm.assume(i1 %c)
  %r = ashr i32 %x, 4
  ret i32 %r
}
define i32 @tgt_assume(i32 %x) {
  %r = lshr i32 %x, 4
  ret i32 %r
}

; unknown: `<vscale x 2 x i8>` is not modelled
define <vscale x 2 x i8> @src_scalable(<vscale x 2 x i8> %v) {
  %r = add <vscale x 2 x i8> %v, zeroinitializer
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_scalable(<vscale x 2 x i8> %v) {
  ret <vscale x 2 x i8> %v
}

; unknown: the signatures differ
define i32 @src_signatures(i32 %x) {
  ret i32 0
}
define i32 @tgt_signatures(i64 %x) {
  ret i32 0
}
