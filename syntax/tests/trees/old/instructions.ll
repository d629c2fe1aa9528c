define void @f(ptr %p) {
  cmpxchg ptr %p, i8 0, i8 1 seq_cst
  fence singlethread acquire
  landingpad i8 personality ptr @f cleanup
  ret void
}
