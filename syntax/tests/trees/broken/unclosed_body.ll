define void @f() {
  call void @g(i32 1,

declare void @g(i32, i32)
