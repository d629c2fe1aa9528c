define void @f() {
  %a = frobnicate i32 1, { 2 }
  ret void
}
