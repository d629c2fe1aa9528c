; The parser replaces or deletes the calls of old intrinsics. What follows them keeps its line.

declare void @llvm.lifetime.start.p0(i64, ptr)
declare <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32>, <4 x i32>)
declare <2 x i32> @llvm.experimental.vector.extract.v2i32.v4i32(<4 x i32>, i64)

define void @old(<4 x i32> %v, i24 %odd, ptr %p) {
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  call void @llvm.lifetime.start.p0(i64 4, ptr %b)
  %swapped = call i24 @llvm.bswap.i24(i24 %odd) ; error: bswap must be an even number of bytes
  %equal = call <4 x i32> @llvm.x86.sse2.pcmpeq.d(<4 x i32> %v, <4 x i32> %v)
  %value = load i32, ptr %p, !nonnull !{} ; error: `!nonnull` nonnull applies only to pointer types
  %low = call <2 x i32> @llvm.experimental.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 0)
  %skewed = call <2 x i32> @llvm.experimental.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 1) ; error: constant multiple
  %high = call <2 x i32> @llvm.experimental.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 2)
  ret void
}
