define void @f(ptr %p) {
  %x = load i32, ptr %p, align 3 ; error: `3` alignment is not a power of two
  ret void
}
