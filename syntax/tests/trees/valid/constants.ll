@numbers = global { i8, i16, double, half } { i8 -1, i16 u0xFF, double 1.5e+00, half 0xH3C00 }
@nested = global <{ [1 x ptr], <2 x i1> }> <{ [1 x ptr] [ptr null], <2 x i1> splat (i1 true) }>
@offset = global ptr getelementptr inbounds inrange(-4, 4) (i8, ptr @numbers, i64 4)
@address = global i64 ptrtoint (ptr @nested to i64)
