define void @f(ptr %p) {
  call void @llvm.donothing()
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 3, <2 x i1> zeroinitializer, <2 x i32> poison) ; error: Invalid alignment argument
  ret void
}
