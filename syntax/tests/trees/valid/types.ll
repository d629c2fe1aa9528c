%opaque = type opaque
%pair = type { i32, ptr addrspace(1) }
%packed = type <{ i8, [2 x <4 x float>] }>
%"with space" = type { %pair, {} }
declare void @f(<vscale x 2 x i64>, target("name", i8, 1), ...)
