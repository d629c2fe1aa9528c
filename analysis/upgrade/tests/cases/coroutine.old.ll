declare i1 @llvm.coro.end(ptr, i1)

define i1 @cleanup(ptr %handle) {
  %is_resumed = call i1 @llvm.coro.end(ptr %handle, i1 true) nounwind
  ret i1 %is_resumed
}
