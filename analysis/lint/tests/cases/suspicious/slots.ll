declare void @fill(ptr)
declare void @by_value(ptr byval(i32))
declare void @apart(ptr noalias, ptr)
declare void @reads(ptr noalias readonly, ptr readonly)

define i32 @accumulator(i1 %c) {
entry:
  %sum = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %sum ; warning: [uninitialized-load]
  %new = add i32 %old, 1
  store i32 %new, ptr %sum
  br i1 %c, label %loop, label %done
done:
  %total = load i32, ptr %sum
  ret i32 %total
}

define i32 @other_arm(i1 %c) {
entry:
  %slot = alloca i32
  br i1 %c, label %write, label %read
write:
  store i32 1, ptr %slot
  ret i32 0
read:
  %value = load i32, ptr %slot ; warning: [uninitialized-load]
  ret i32 %value
}

define i32 @from_the_last_trip(i1 %c) {
entry:
  %previous = alloca i32
  br label %loop
loop:
  br i1 %c, label %write, label %read
read:
  %value = load i32, ptr %previous
  ret i32 %value
write:
  store i32 1, ptr %previous
  br label %loop
}

define i8 @as_compilers_do() {
  %filled = alloca i32
  call void @fill(ptr %filled)
  %a = load i32, ptr %filled
  %unset = alloca i32
  %b = load i32, ptr %unset
  store i32 %b, ptr %filled
  %empty = alloca { i8 }
  %c = load i8, ptr %empty
  ret i8 %c
}

define void @types(double %wide, i8 %byte) {
  %slot = alloca double
  store double %wide, ptr %slot
  %a = load double, ptr %slot
  %b = load float, ptr %slot ; warning: [slot-type]
  %c = load i64, ptr %slot ; warning: [slot-type]
  %union = alloca { double }
  store double %wide, ptr %union
  %d = load i64, ptr %union
  %flag = alloca i8
  store i8 %byte, ptr %flag
  %e = load i1, ptr %flag
  ret void
}

define ptr @through_a_slot(i64 %index) {
entry:
  %result = alloca ptr
  %row = alloca [4 x i32]
  %element = getelementptr i32, ptr %row, i64 %index
  store ptr %element, ptr %result
  br label %done
done:
  %pointer = load ptr, ptr %result
  ret ptr %pointer ; warning: [returned-alloca]
}

define void @arguments(ptr %p, i32 %count) {
entry:
  %slot = alloca i32
  tail call void @fill(ptr %slot) ; warning: [tail-call-alloca]
  tail call void @by_value(ptr byval(i32) %slot)
  tail call void @fill(ptr %p)
  %same = getelementptr i8, ptr %p, i64 0
  call void @apart(ptr %p, ptr %same) ; warning: [noalias-argument]
  call void @apart(ptr %p, ptr %slot)
  call void @apart(ptr null, ptr null)
  call void @reads(ptr %p, ptr %p)
  br label %later
later:
  %late = alloca i32 ; warning: [alloca-outside-entry]
  %lent = alloca i32
  call void @fill(ptr %lent)
  %dynamic = alloca i32, i32 %count
  ret void
}

define void @parts(i32 %lane) {
  %flags = alloca { i8, [3 x i8] }
  %vector = alloca <4 x i32>
  %word = alloca i8
  %array = alloca [2 x i8]
  %bits = load i8, ptr %flags
  %cleared = and i8 %bits, -2
  %set = or i8 %cleared, 1
  store i8 %set, ptr %flags
  %lanes = load <4 x i32>, ptr %vector
  %filled = insertelement <4 x i32> %lanes, i32 %lane, i32 0
  store <4 x i32> %filled, ptr %vector
  %old = load i8, ptr %word ; warning: [uninitialized-load]
  %new = or i8 %old, 1
  store i8 %new, ptr %word
  %first = load i8, ptr %array ; warning: [uninitialized-load]
  %masked = and i8 %first, 15
  store i8 %masked, ptr %word
  ret void
}
