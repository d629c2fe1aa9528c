declare void @llvm.donothing()
declare void @"llvm.x86.sse2.pcmpeq.d"() ; error: `@"llvm.x86.sse2.pcmpeq.d"` crashes
declare void @llvm.trap()

define void @f() {
  call void @llvm.donothing()
  call void @"llvm.x86.sse2.pcmpeq.d"()
  call void @llvm.trap()
  ret void
}
