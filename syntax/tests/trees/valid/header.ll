; A comment above an item belongs to it.
source_filename = "a.c" ; So does one at the end of its line.
target datalayout = "e-p:64:64"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"
$group = comdat any
