target triple = "x86_64-unknown-linux-gnu"

@table = global [8 x i32] zeroinitializer

declare ptr @malloc(i64)
declare void @panic() noreturn

define ptr @one_more_than_allocated(i32 %n) {
entry:
  %i = alloca i32
  %wide = sext i32 %n to i64
  %bytes = mul i64 %wide, 8
  %items = call ptr @malloc(i64 %bytes)
  store i32 0, ptr %i
  br label %test
test:
  %a = load i32, ptr %i
  %more = icmp sle i32 %a, %n ; warning: [loop-overrun]
  br i1 %more, label %body, label %done
body:
  %index = sext i32 %a to i64
  %item = getelementptr inbounds i64, ptr %items, i64 %index
  store i64 0, ptr %item
  %next = add nsw i32 %a, 1
  store i32 %next, ptr %i
  br label %test
done:
  ret ptr %items
}

define void @down_past_the_start() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 7, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, -1
  %item = getelementptr i32, ptr @table, i64 %next
  store i32 0, ptr %item
  %more = icmp sgt i64 %i, 0 ; warning: [loop-overrun]
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The last run of the header only tests.
define void @exactly() {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, 8
  br i1 %more, label %body, label %done
body:
  %item = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %item
  %next = add i64 %i, 1
  br label %test
done:
  ret void
}

define void @checked_first() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %fits = icmp ult i64 %i, 8
  br i1 %fits, label %body, label %fail
body:
  %item = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %item
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 20
  br i1 %more, label %loop, label %done
fail:
  call void @panic()
  unreachable
done:
  ret void
}

define void @until_a_zero() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %step ]
  %item = getelementptr i32, ptr @table, i64 %i
  %value = load i32, ptr %item
  %ends = icmp eq i32 %value, 0
  br i1 %ends, label %done, label %step
step:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @down_from_the_length() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 8, %entry ], [ %next, %loop ]
  %item = getelementptr i32, ptr @table, i64 %i
  store i32 0, ptr %item ; warning: [loop-overrun]
  %next = add nsw i64 %i, -1
  %more = icmp sgt i64 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define ptr @size_in_elements(i64 %n) {
entry:
  %items = call ptr @malloc(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %item = getelementptr inbounds i32, ptr %items, i64 %i
  store i32 0, ptr %item
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n ; warning: [loop-overrun]
  br i1 %more, label %loop, label %done
done:
  ret ptr %items
}
