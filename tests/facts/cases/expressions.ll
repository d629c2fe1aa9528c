; One of each kind of SCEV expression.
@"a table" = external global [64 x i16]

define void @straight(i32 %a, i32 %b, ptr %p, i1 %c, i1 %d) {
  %product = mul nsw i32 %a, %b
  %sum = add nuw i32 %product, 7
  %quotient = udiv i32 %sum, %b
  %remainder = urem i32 %a, 12
  %narrow = trunc i32 %quotient to i8
  %signed = sext i8 %narrow to i64
  %unsigned = zext i32 %a to i64
  %address = ptrtoint ptr %p to i64
  %1 = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  %2 = call i32 @llvm.smin.i32(i32 %1, i32 -5)
  %3 = call i32 @llvm.umax.i32(i32 %2, i32 %sum)
  %4 = call i32 @llvm.umin.i32(i32 %3, i32 %b)
  %both = select i1 %c, i1 %d, i1 false
  %not = xor i1 %c, true
  %lanes = getelementptr <vscale x 4 x i32>, ptr %p, i64 2
  %entry = getelementptr i16, ptr @"a table", i64 %signed
  %nowhere = getelementptr i8, ptr null, i64 %address
  ret void
}

define void @triangle(ptr %p, i64 %n, i64 %stride) {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %outer.latch ]
  %area = phi i64 [ 0, %entry ], [ %area.next, %outer.latch ]
  br label %"inner loop"

"inner loop":
  %j = phi i64 [ %i, %outer ], [ %j.next, %"inner loop" ]
  %scaled = mul i64 %j, %stride
  %cell = getelementptr inbounds double, ptr %p, i64 %scaled
  store double 0.0, ptr %cell
  %short = trunc i64 %j to i16
  %again = zext i16 %short to i64
  %j.next = add nsw i64 %j, -1
  %more = icmp sgt i64 %j, 0
  br i1 %more, label %"inner loop", label %outer.latch

outer.latch:
  %i.next = add nuw i64 %i, 1
  %area.next = add i64 %area, %i.next
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %outer

exit:
  ret void
}
