define void @f(ptr %p) {
  %slot = alloca i32, i64 2, align 4
  %field = getelementptr inbounds { i32, i32 }, ptr %p, i64 0, i32 1
  %old = load atomic volatile i32, ptr %field syncscope("agent") acquire, align 4
  %pair = cmpxchg weak ptr %p, i32 %old, i32 0 acq_rel monotonic
  %first = extractvalue { i32, i1 } %pair, 0
  atomicrmw add ptr %slot, i32 %first seq_cst
  fence release
  ret void
}
