declare void @llvm.coro.end(ptr, i1, token)

define i1 @cleanup(ptr %handle) {
  call void @llvm.coro.end(ptr %handle, i1 true, token none) nounwind
  %ramp.0 = call i1 @llvm.coro.is_in_ramp()
  %is_resumed = xor i1 %ramp.0, true
  ret i1 %is_resumed
}
