@weak = extern_weak global i8
@folded = global i32 127
@real = global float 0x3FF8000000000000
@lanes = global <2 x i1> <i1 true, i1 false>
@table = global ptr getelementptr ({ [2 x ptr] }, ptr @weak, i32 0, i32 0, i32 1)

define { i8, i64 } @expand(i8 %const) {
entry:
  %const.1 = icmp eq ptr @weak, null
  %const.2 = select i1 %const.1, i8 1, i8 2
  store i8 %const.2, ptr @weak
  %const.3 = mul i64 ptrtoint (ptr @weak to i64), 2
  switch i8 %const, label %join [ i8 5, label %join ]
join:
  %twice = phi i64 [ %const.3, %entry ], [ %const.3, %entry ]
  %const.4 = lshr i64 ptrtoint (ptr @weak to i64), 3
  %const.5 = add i64 %const.4, 1
  %const.6 = insertvalue { i8, i64 } { i8 0, i64 poison }, i64 %const.5, 1
  ret { i8, i64 } %const.6
}
