; Poison, undefined bits, and the values that no native run can be held to.

;--- add nsw
define <2 x i8> @main() {
  %r = add nsw <2 x i8> <i8 127, i8 -1>, splat (i8 1)
  ret <2 x i8> %r ; returns: <poison, 0>
}

;--- add nuw
define <2 x i8> @main() {
  %r = add nuw <2 x i8> <i8 127, i8 -1>, splat (i8 1)
  ret <2 x i8> %r ; returns: <-128, poison>
}

;--- mul nuw at 64 bits
define <2 x i64> @main() {
  %r = mul nuw <2 x i64> <i64 -1, i64 4294967296>, <i64 -1, i64 2147483648>
  ret <2 x i64> %r ; returns: <poison, -9223372036854775808>
}

;--- shl
define <3 x i8> @main() {
  %r = shl nsw <3 x i8> <i8 1, i8 64, i8 -1>, <i8 8, i8 1, i8 7>
  ret <3 x i8> %r ; returns: <poison, poison, -128>
}

;--- exact
define <2 x i8> @main() {
  %r = sdiv exact <2 x i8> <i8 -6, i8 7>, splat (i8 2)
  ret <2 x i8> %r ; returns: <-3, poison>
}

;--- disjoint
define <2 x i8> @main() {
  %r = or disjoint <2 x i8> <i8 1, i8 3>, splat (i8 2)
  ret <2 x i8> %r ; returns: <3, poison>
}

;--- samesign
define <2 x i1> @main() {
  %r = icmp samesign ult <2 x i8> <i8 1, i8 -1>, splat (i8 2)
  ret <2 x i1> %r ; returns: <true, poison>
}

;--- trunc nsw
define <2 x i8> @main() {
  %r = trunc nsw <2 x i16> <i16 -128, i16 128> to <2 x i8>
  ret <2 x i8> %r ; returns: <-128, poison>
}

;--- nneg
define <2 x float> @main() {
  %r = uitofp nneg <2 x i8> <i8 1, i8 -1> to <2 x float>
  ret <2 x float> %r ; returns: <1.0, poison>
}

;--- a wide product
define i200 @main() {
  %r = mul nsw i200 1267650600228229401496703205376, -3
  ret i200 %r ; returns: -3802951800684688204490109616128
}

;--- nnan and ninf
define <3 x double> @main() {
  %r = fdiv nnan ninf <3 x double> <double 0.0, double 1.0, double 1.0>, <double 0.0, double 0.0, double 4.0>
  ret <3 x double> %r ; returns: <poison, poison, 0.25>
}

;--- a float that does not fit
define <3 x i8> @main() {
  %r = fptoui <3 x float> <float -0.5, float 255.5, float 256.0> to <3 x i8>
  ret <3 x i8> %r ; returns: <0, -1, poison>
}

;--- half rounds to even
define <2 x half> @main() {
  %r = sitofp <2 x i32> <i32 2049, i32 65520> to <2 x half>
  ret <2 x half> %r ; returns: <2048.0, inf>
}

;--- every float type
define i32 @main() {
  %a = fpext bfloat 3.0 to x86_fp80
  %b = call x86_fp80 @llvm.sqrt(x86_fp80 %a)
  %c = fpext x86_fp80 %b to fp128
  %d = fmul fp128 %c, %c
  %e = fptrunc fp128 %d to double
  %f = fpext double %e to ppc_fp128
  %g = fadd ppc_fp128 %f, %f
  %r = fptosi ppc_fp128 %g to i32
  ret i32 %r ; returns: 6
}

;--- select hides poison
define i8 @main() {
  %r = select i1 true, i8 1, i8 poison
  ret i8 %r ; returns: 1
}

;--- freeze
define <2 x i8> @main() {
  %r = freeze <2 x i8> <i8 poison, i8 7>
  ret <2 x i8> %r ; returns: <0, 7>
}

;--- bitcast spreads poison only as far as its bits
define <2 x i16> @main() {
  %r = bitcast <4 x i8> <i8 1, i8 2, i8 poison, i8 4> to <2 x i16>
  ret <2 x i16> %r ; returns: <513, poison>
}

;--- a lane that is not there
define i8 @main() {
  %r = extractelement <2 x i8> zeroinitializer, i32 2
  ret i8 %r ; returns: poison
}

;--- ctlz of zero
define <2 x i8> @main() {
  %r = call <2 x i8> @llvm.ctlz(<2 x i8> <i8 0, i8 1>, i1 true)
  ret <2 x i8> %r ; returns: <poison, 7>
}

;--- overflow
define { <2 x i8>, <2 x i1> } @main() {
  %r = call { <2 x i8>, <2 x i1> } @llvm.smul.with.overflow(<2 x i8> <i8 64, i8 -64>, <2 x i8> splat (i8 2))
  ret { <2 x i8>, <2 x i1> } %r ; returns: { <-128, -128>, <true, false> }
}

;--- splice
define <3 x i8> @main() {
  %r = call <3 x i8> @llvm.vector.splice.right(<3 x i8> <i8 1, i8 2, i8 3>, <3 x i8> <i8 4, i8 5, i8 6>, i32 1)
  ret <3 x i8> %r ; returns: <3, 4, 5>
}

;--- a bit field is defined once it is set
define i16 @main() {
  %slot = alloca i16
  %old = load i16, ptr %slot
  %cleared = and i16 %old, -256
  %set = or i16 %cleared, 5
  %r = add i16 %set, 1
  ret i16 %r ; returns: 0x??06
}

;--- a branch on uninitialized memory
define i32 @main() {
  %slot = alloca i32 ; note
  %copy = alloca i32
  call void @llvm.memcpy(ptr %copy, ptr %slot, i64 4, i1 false)
  %x = load i32, ptr %copy
  %c = icmp eq i32 %x, 0
  br i1 %c, label %end, label %end ; stops: undef-use
end:
  ret i32 0
}

;--- poison keeps its origin through memory
define i32 @main() {
  %slot = alloca i32
  %x = shl i32 1, 32 ; note
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  switch i32 %y, label %end [] ; stops: poison-use
end:
  ret i32 0
}

;--- the smallest integer by -1
define i32 @main() {
  %r = srem i32 -2147483648, -1 ; stops: invalid-division overflows
  ret i32 %r
}

;--- a divisor that may be zero
define i32 @main() {
  %d = and i32 undef, 1 ; note
  %r = udiv i32 1, %d ; stops: undef-use divisor
  ret i32 %r
}

;--- phis swap at once
define i32 @main() {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  %done = icmp eq i32 %a, 2
  br i1 %done, label %end, label %loop
end:
  ret i32 %b ; returns: 1
}

;--- unreachable
define i32 @main() {
  unreachable ; stops: unreachable-reached
}

;--- a scalable vector
define i32 @main() {
  %r = add <vscale x 2 x i8> zeroinitializer, zeroinitializer ; stops: not-modelled vscale
  ret i32 0
}

;--- a division by zero
define i32 @main() {
  %r = urem i32 1, 0 ; stops: invalid-division zero
  ret i32 %r
}

;--- a branch on an overflow
define i32 @main() {
  %x = mul nsw i8 64, 2 ; note
  %c = trunc i8 %x to i1
  br i1 %c, label %end, label %end ; stops: poison-use
end:
  ret i32 0
}
