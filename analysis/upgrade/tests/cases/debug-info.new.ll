
define void @count() {
  %n = alloca i32
  ret void, !kept !3 ; the end
}

; CHECK: a comment among the nodes
!3 = !{!"not debug info"}
