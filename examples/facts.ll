; Hover on a value or a loop's label, or run `irlens explain examples/facts.ll @sum_rows`.
target triple = "x86_64-unknown-linux-gnu"

; Known bits, and what a branch adds to them.
define i32 @bucket(i32 %key) {
entry:
  %low = and i32 %key, 8191
  %offset = shl i32 %low, 3
  %tagged = or i32 %offset, 5
  %small = icmp ult i32 %key, 16
  br i1 %small, label %direct, label %hashed

direct:
  %slot = add i32 %key, 100
  ret i32 %slot

hashed:
  ret i32 %tagged
}

; A nested recurrence: 64 rows of 100 floats.
define float @sum_rows(ptr %matrix) {
entry:
  br label %rows

rows:
  %row = phi i64 [ 0, %entry ], [ %next.row, %row.done ]
  %before = phi float [ 0.0, %entry ], [ %total, %row.done ]
  br label %columns

columns:
  %column = phi i64 [ 0, %rows ], [ %next.column, %columns ]
  %sum = phi float [ %before, %rows ], [ %total, %columns ]
  %cell = getelementptr inbounds [100 x float], ptr %matrix, i64 %row, i64 %column
  %value = load float, ptr %cell
  %total = fadd float %sum, %value
  %next.column = add nuw nsw i64 %column, 1
  %more.columns = icmp ult i64 %next.column, 100
  br i1 %more.columns, label %columns, label %row.done

row.done:
  %next.row = add nuw nsw i64 %row, 1
  %more.rows = icmp ult i64 %next.row, 64
  br i1 %more.rows, label %rows, label %done

done:
  ret float %total
}

; No trip count, as the store may change `*length`. Mark `%length` as `noalias` and hover again.
define void @clear(ptr %items, ptr %length) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %item = getelementptr inbounds i32, ptr %items, i32 %i
  store i32 0, ptr %item
  %next = add nsw i32 %i, 1
  %bound = load i32, ptr %length
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %loop, label %done

done:
  ret void
}

; As a frontend writes a loop: the counter lives in memory.
define void @countdown() {
entry:
  %left = alloca i32
  store i32 10, ptr %left
  br label %test

test:
  %now = load i32, ptr %left
  %more = icmp sgt i32 %now, 0
  br i1 %more, label %body, label %done

body:
  call void @tick(i32 %now)
  %less = sub nsw i32 %now, 1
  store i32 %less, ptr %left
  br label %test

done:
  ret void
}

declare void @tick(i32)
