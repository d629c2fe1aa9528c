; What a substitution enables is not known, so no prefix is called dead.

; DEFINE: %{check} = FileCheck %s --check-prefix=ONE
; RUN: opt -S %s | %{check}

; ONE-LABEL: @limit
@limit = constant i32 8
