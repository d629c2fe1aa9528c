declare i32 @llvm.ctpop.i64(i64) ; error: `@llvm.ctpop.i64` Intrinsic has incorrect argument type

define void @misuses(i32 %x, i1 %flag, ptr %p, i24 %odd, <4 x i32> %v) {
  %count = call i32 @llvm.ctpop.i64(i64 1)
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 %flag) ; error: immarg operand has non-immediate
  %swapped = call i24 @llvm.bswap.i24(i24 %odd) ; error: bswap must be an even number of bytes
  call void @llvm.va_start.p0(ptr %p) ; error: va_start called in a non-varargs function
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 2) ; error: cache type argument
  %part = call <2 x i32> @llvm.vector.extract.v2i32.v4i32(<4 x i32> %v, i64 1) ; error: constant multiple
  %local = call ptr @llvm.threadlocal.address.p0(ptr %p) ; error: must be a GlobalValue
  %order = call i1 @llvm.scmp.i1.i32(i32 %x, i32 %x) ; error: at least 2 bits wide
  call void @llvm.assume(i1 true) ["nonsense"()] ; error: tags must be valid attribute names
  ret void
}

; The verifier prints no instruction with these two.
define void @calls_through(ptr %callee) {
  call void %callee()
  %result = call token %callee() ; error: Return type cannot be token for indirect call
  call void %callee()
  ret void
}

declare tailcc void @next(ptr)

define tailcc void @jumps(ptr inreg %p) {
  %unused = load i8, ptr %p
  musttail call tailcc void @next(ptr %p) ; error: inreg attribute not allowed
  ret void
}
