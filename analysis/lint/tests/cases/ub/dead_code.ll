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

define void @unrolled_with_a_trap(i1 %a, i1 %b) {
entry:
  %pair = alloca [2 x i8]
  store i8 0, ptr %pair
  br i1 %a, label %second, label %trap
second:
  %one = getelementptr i8, ptr %pair, i64 1
  store i8 0, ptr %one
  br i1 %b, label %third, label %trap
third:
  %two = getelementptr i8, ptr %pair, i64 2
  store i8 0, ptr %two
  ret void
trap:
  call void @llvm.trap()
  unreachable
}
