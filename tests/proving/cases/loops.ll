; Branches, and loops that are unrolled.

; correct
define i8 @src_switch(i8 noundef %n) {
  switch i8 %n, label %other [ i8 1, label %small i8 2, label %small ]
small:
  ret i8 1
other:
  ret i8 0
}
define i8 @tgt_switch(i8 noundef %n) {
  %a = add i8 %n, -1
  %c = icmp ult i8 %a, 2
  %r = zext i1 %c to i8
  ret i8 %r
}

; correct
define i8 @src_constant_trips() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, 2
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, 10
  br i1 %again, label %loop, label %done
done:
  ret i8 %sum
}
define i8 @tgt_constant_trips() {
  ret i8 20
}

; correct
define i8 @src_few_trips(i8 noundef range(i8 0, 6) %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, 2
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %sum
}
define i8 @tgt_few_trips(i8 noundef range(i8 0, 6) %n) {
  %r = shl i8 %n, 1
  ret i8 %r
}

; bounded: each loop goes round at most 16 times
define i8 @src_any_trips(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, 2
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %sum
}
define i8 @tgt_any_trips(i8 noundef %n) {
  %r = shl i8 %n, 1
  ret i8 %r
}

; incorrect
define i8 @src_late_trip(i8 noundef %n, ptr %p) {
  store i8 0, ptr %p
  br label %entry
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %more = add i8 %sum, 2
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %sum
}
define i8 @tgt_late_trip(i8 noundef %n, ptr %p) {
  store i8 0, ptr %p
  %r = shl i8 %n, 1
  %c = icmp eq i8 %n, 7
  %s = select i1 %c, i8 0, i8 %r
  ret i8 %s
}

; correct
define i8 @src_nested() {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
  %s = phi i8 [ 0, %entry ], [ %t1, %latch ]
  br label %inner
inner:
  %j = phi i8 [ 0, %outer ], [ %j1, %inner ]
  %t = phi i8 [ %s, %outer ], [ %t1, %inner ]
  %t1 = add i8 %t, 1
  %j1 = add i8 %j, 1
  %c = icmp ule i8 %j1, %i
  br i1 %c, label %inner, label %latch
latch:
  %i1 = add i8 %i, 1
  %d = icmp ult i8 %i1, 4
  br i1 %d, label %outer, label %done
done:
  ret i8 %t1
}
define i8 @tgt_nested() {
  ret i8 10
}

; unknown: a loop with more than one entry
define i8 @src_irreducible(i1 %c, i1 %d) {
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %b, label %done
b:
  br label %a
done:
  ret i8 0
}
define i8 @tgt_irreducible(i1 %c, i1 %d) {
  ret i8 0
}
