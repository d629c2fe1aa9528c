; RUN: opt -S %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,FAST -check-prefix SLOW ; warning: [prefix-without-checks]
; RUN opt -S -O2 %s | FileCheck %s ; warning: [missing-colon]
; DISABLED: opt -S -O1 %s | FileCheck %s --check-prefix=PARKED

; CHECK that prose is left alone.
; CHECK-NEXT lines follow the label.
; Check: so is a sentence.
; FAST math
; NOTE: a note is no check.
; TODO: %twice = shl i32 %n, 1
; COM: CHECK-NXT: a comment
; XCHECK: switched off
; PARKED-NEXT: ret

; PR1234: doubling went wrong
; CHECK-LABEL: define i32 @twice(
; CHEKC: add ; warning: [misspelt-directive]
; CHECK-NXT: add ; warning: [misspelt-directive]
; CHECK_NEXT: add ; warning: [misspelt-directive]
; CHECK-next: add ; warning: [misspelt-directive]
; CHECK-COUNT2: add ; warning: [misspelt-directive]
; CHECK-NEXT add ; warning: [missing-colon]
; CHECK : add ; warning: [missing-colon]
; CHECK add nsw ; warning: [missing-colon]
; CHECK ret i32 ; warning: [missing-colon]
; CHECK-NEXT LABEL: add ; warning: [missing-colon]
; CHECK NOT: sub ; warning: [misspelt-directive]
; check-next: add ; warning: [misspelt-directive]
; FAST %sum = add ; warning: [missing-colon]
; FAST-COUNT-1: add
; OTHER-LABEL: @twice( ; warning: [dead-prefix]
; OTHER: ret
; CHECK-NOT-NEXT: sub ; warning: [dead-prefix]
define i32 @twice(i32 %n) {
  %sum = add i32 %n, %n ; CHECK-NEXT: ret
  ret i32 %sum
}
