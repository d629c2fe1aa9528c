target datalayout = "E-m:e-i64:64" ; warning: [layout-mismatch]
target triple = "aarch64-unknown-linux-gnu"

@fits = constant [3 x i8] [i8 255, i8 -128, i8 u0xFF]
@large = constant i8 256 ; warning: [truncated-literal]
@small = constant <2 x i8> <i8 0, i8 -129> ; warning: [truncated-literal]
@huge = constant i64 1000000000000000000000000000000000000000000 ; warning: [truncated-literal]
@roomy = constant i256 1000000000000000000000000000000000000000000
@0 = global i32 0 ; warning: [unnamed-export]
@1 = private global i32 0

declare void @step() #7 ; warning: [undefined-attribute-group]
declare i32 @llvm.ctpopp.i32(i32)
declare <4 x float> @llvm.x86.sse.sqrt.ps(<4 x float>)
declare void @llvm.stackprotectorcheck(ptr)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)

define void @run(i32 %n) {
  call void @step() #7
  call void @llvm.x86.sse2.pause() ; warning: [foreign-intrinsic]
  %root = call <4 x float> @llvm.x86.sse.sqrt.ps(<4 x float> zeroinitializer)
  call void @llvm.aarch64.hint(i32 1)
  %a = call i32 @llvm.ctpopp.i32(i32 %n) ; warning: [unknown-intrinsic]
  call void @llvm.stackprotectorcheck(ptr @1)
  %b = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> zeroinitializer)
  %c = xor i32 undef, undef ; warning: [undef-arithmetic]
  %d = load i8, ptr inttoptr (i64 1 to ptr) ; warning: [sentinel-address]
  %high = load i8, ptr inttoptr (i32 -1 to ptr)
  %e = load volatile i8, ptr inttoptr (i64 1 to ptr)
  ret void
  store i32 0, ptr @1 ; warning: [code-after-terminator]
  ret void
}

define void @never() {
  unreachable
  ret void
}
