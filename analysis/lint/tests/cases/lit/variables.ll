; RUN: opt -S %s | FileCheck %s -DTYPE=i32 -D#WIDTH=32 --check-prefixes=CHECK,ONE
; RUN: opt -S %s | FileCheck %s -DTYPE=i32 -D#WIDTH=32 --check-prefixes=CHECK,TWO
; RUN: opt -S %s | FileCheck %s --enable-var-scope --check-prefix=SCOPED

; ONE: ModuleID
; TWO-DAG: ModuleID
; TWO-NEXT: source_filename ; warning: [next-without-previous]
; ONE: define [[TYPE]] @first(i[[#WIDTH]] [[N:%[a-z]+]])
; CHECK: [[SUM:%.*]] = add {{[[:alnum:]]+}} [[N]], [[N]] ; warning: [undefined-check-variable]
; CHECK: ret [[[SUM]]] [[#%x,NUMBER:]] [[#add(NUMBER,1)]] [[@LINE+1]] [[#]]
; CHECK: [[#MISSING + 1]] ; warning: [undefined-check-variable]
; CHECK{LITERAL}: [[TEXT]]
; SCOPED-LABEL: @first(
; SCOPED: [[LOCAL:%.*]] = add [[$GLOBAL:i32]]
; SCOPED-LABEL: @second(
; SCOPED: ret [[$GLOBAL]] [[LOCAL]] ; warning: [undefined-check-variable]
define i32 @first(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}

define i32 @second(i32 %n) {
  ret i32 %n
}
