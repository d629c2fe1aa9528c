; *** IR Dump After SROAPass on twice ***
define i32 @twice(i32 %n) {
entry:
  %sum = add i32 %n, %n
  ret i32 %sum ; one
}
; *** IR Dump After InstCombinePass on twice ***
define i32 @twice(i32 %n) {
  %sum = shl i32 %n, 1
  ret i32 %sum ; two
}
# *** IR Dump After Finalize ISel (finalize-isel) ***:
# Machine code for function twice: IsSSA
bb.0.entry:
  RET 0, $eax
