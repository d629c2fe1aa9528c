; Nothing is reported in code that cannot run.

declare void @fail() noreturn
declare i32 @personality(...)

define void @guarded(i32 %n) {
entry:
  %is_zero = icmp eq i32 0, 0
  %expected = call i1 @llvm.expect.i1(i1 %is_zero, i1 false)
  br i1 %expected, label %choose, label %divide
divide:
  %a = udiv i32 %n, 0
  ret void
choose:
  switch i32 2, label %divide [ i32 1, label %divide
                                i32 2, label %taken ]
taken:
  %b = udiv i32 %n, 0 ; warning: [division-by-zero]
  call void @fail()
  %c = udiv i32 %n, 0
  ret void
orphan:
  store i32 0, ptr null
  br label %orphan
}

define void @unwinds() personality ptr @personality {
  invoke void @fail() to label %normal unwind label %landing
normal:
  store i32 0, ptr null
  ret void
landing:
  %caught = landingpad { ptr, i32 } cleanup
  store i32 0, ptr null ; warning: [null-dereference]
  ret void
}
