@weak = extern_weak global i8
@folded = global i32 sdiv (i32 zext (i8 -2 to i32), i32 shl (i32 1, i32 1))
@real = global float fmul (float sitofp (i8 3 to float), float 0.5)
@lanes = global <2 x i1> icmp ult (<2 x i8> <i8 1, i8 -1>, <2 x i8> <i8 2, i8 2>)
@table = global ptr getelementptr ({ [2 x ptr] }, ptr @weak, i32 0, inrange i32 0, i32 1)

define { i8, i64 } @expand(i8 %const) {
entry:
  store i8 select (i1 icmp eq (ptr @weak, ptr null), i8 1, i8 2), ptr @weak
  switch i8 %const, label %join [ i8 and (i8 7, i8 5), label %join ]
join:
  %twice = phi i64 [ mul (i64 ptrtoint (ptr @weak to i64), i64 2), %entry ], [ mul (i64 ptrtoint (ptr @weak to i64), i64 2), %entry ]
  ret { i8, i64 } { i8 0, i64 add (i64 lshr (i64 ptrtoint (ptr @weak to i64), i64 3), i64 1) }
}
