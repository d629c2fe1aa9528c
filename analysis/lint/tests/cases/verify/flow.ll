declare i8 @may_throw()

define void @empty() {} ; error: [missing-terminator]

define void @falls() {
entry:
  %x = add i8 1, 2 ; error: [missing-terminator]
next:
  br label %entry ; error: [entry-block]
}

define i8 @phis(i8 %n) {
entry:
  switch i8 %n, label %join [ i8 0, label %join ]
join:
  %once = phi i8 [ 0, %entry ] ; error: [phi]
  %differ = phi i8 [ 0, %entry ], [ 1, %entry ] ; error: [phi]
  %stranger = phi i8 [ 0, %entry ], [ 0, %join ] ; error: [phi]
  %self = add i8 %self, 1 ; error: [dominance]
  %late = phi i8 [ 0, %entry ], [ 0, %entry ] ; error: [phi]
  %early = add i8 %after, 1 ; error: [dominance]
  %after = add i8 %n, 1
  ret i8 %after
}

define i8 @throws() personality ptr null {
  %result = invoke i8 @may_throw() to label %fine unwind label %pad
fine:
  ret i8 %result
pad:
  %caught = landingpad i8 cleanup
  ret i8 %result ; error: [dominance]
}
