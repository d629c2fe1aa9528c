define void @f() {
  fence acquire twice
  ret void
}
