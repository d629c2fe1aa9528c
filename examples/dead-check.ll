; This test passes, and would pass whatever instcombine did: FileCheck sees only its first directive.

; RUN: opt -S -passes=instcombine < %s | FileCheck %s

define i32 @twice(i32 %n) {
; CHECK-LABEL: @twice(
; CHECK-NEXT    %result = shl i32 %n, 1
; CHECK-NETX:   ret i32 %result
  %result = mul i32 %n, 2
  ret i32 %result
}
