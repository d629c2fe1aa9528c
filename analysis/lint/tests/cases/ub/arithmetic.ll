define void @faulty(i32 %n, <2 x i32> %pair, i128 %wide) {
  %a = udiv i32 %n, 0 ; warning: [division-by-zero]
  %b = srem <2 x i32> %pair, <i32 1, i32 0> ; warning: [division-by-zero]
  %c = sdiv <2 x i32> %pair, <i32 undef, i32 1> ; warning: [division-by-zero]
  %none = sub i32 4, 4
  %d = urem i32 %n, %none ; warning: [division-by-zero]
  %e = shl i32 %n, 32 ; warning: [oversized-shift]
  %f = ashr i32 %n, -1 ; warning: [oversized-shift]
  %g = lshr <2 x i32> %pair, <i32 1, i32 40> ; warning: [oversized-shift]
  %h = extractelement <2 x i32> %pair, i32 2 ; warning: [lane-out-of-range]
  %i = insertelement <2 x i32> %pair, i32 0, i64 -1 ; warning: [lane-out-of-range]
  %j = add nsw i8 127, 1 ; warning: [constant-overflow]
  %k = sub nuw i32 0, 1 ; warning: [constant-overflow]
  %l = mul nuw i128 -1, 2 ; warning: [constant-overflow]
  %m = shl nsw i8 1, 7 ; warning: [constant-overflow]
  %o = trunc nuw i32 256 to i8 ; warning: [constant-overflow]
  %p = sdiv i32 -2147483648, -1 ; warning: [constant-overflow]
  ret void
}

define void @sound(i32 %n, <2 x i32> %pair, <vscale x 2 x i32> %scalable) {
  %a = shl i32 %n, 31
  %b = extractelement <2 x i32> %pair, i1 true
  %c = extractelement <vscale x 2 x i32> %scalable, i32 9
  %d = add nsw i8 -127, -1
  %e = add nuw i8 254, 1
  %f = shl nuw i8 1, 7
  %g = add i8 127, 1
  %h = sdiv i32 -2147483647, -1
  ret void
}

define void @branches(i32 %n) {
entry:
  %test = icmp eq i32 %n, poison
  br i1 %test, label %choose, label %frozen ; warning: [branch-on-poison]
choose:
  switch i32 undef, label %frozen [] ; warning: [branch-on-poison]
frozen:
  %any = freeze i1 poison
  br i1 %any, label %choose, label %done
done:
  ret void
}
