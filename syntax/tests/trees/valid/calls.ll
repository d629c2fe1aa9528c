declare fastcc noundef range(i32 0, 9) i32 @g(ptr byval(i8) align 4) #0
define void @f(ptr %p) {
  %r = tail call fastcc i32 @g(ptr byval(i8) %p) nounwind [ "deopt"(i32 1) ]
  call void (i32, ...) %p(i32 %r)
  call void asm sideeffect "nop", ""()
  ret void
}
attributes #0 = { memory(argmem: read) "key"="value" }
