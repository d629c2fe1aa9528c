; A path may name this very file, so no prefix is called dead.

; RUN: opt -S %s | FileCheck %S/own_path.ll

; CHECK: @limit
@limit = constant i32 8
