; RUN: opt -S %s | FileCheck %s

; CHECKXX: switched off

; ASM: lea eax ; warning: [dead-prefix]
; ASM: shl eax
; ASM: add eax
; ASM: ret

; CASE: zero
; CASE: one
; CASE: the largest value
; CASE: minus one

; CHECK-LABLE: @a ; warning: [misspelt-directive]
; CHECK-LABAL: @a ; warning: [misspelt-directive]
; CHECK-LABAL: @b ; warning: [misspelt-directive]
; CHECK-LABAL: @c ; warning: [misspelt-directive]
; CHECK-LABAL: @d ; warning: [misspelt-directive]

; CHECK: ModuleID
