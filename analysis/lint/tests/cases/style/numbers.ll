; RUN: opt -S %s | FileCheck %s
; CHECK: ret i32 undef

define i32 @numbered(i32 %n) {
  %1 = add i32 %n, 1 ; hint: [unnamed-value]
  %2 = add i32 %1, 1
  ret i32 %2
}

define i32 @named(i32 %n) {
  %sum = add i32 %n, 1
  ret i32 %sum
}
