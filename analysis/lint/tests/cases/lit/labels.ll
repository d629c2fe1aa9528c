; RUN: opt -S %s | FileCheck %s
; RUN: llc < %s | FileCheck %s --check-prefix=ASM

; CHECK-LABEL: define void @present(
; CHECK-LABEL: @pres
; CHECK-LABEL: @present.cold(
; CHECK-LABEL: @__outlined(
; CHECK-LABEL: define {{[^@]+}}@absent( ; warning: [label-without-function]
; ASM-LABEL: .type present,@function
; ASM-LABEL: _present:
; ASM-LABEL: entry:
define void @present() {
entry:
  ret void
}
