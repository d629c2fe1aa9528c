@text = constant [2 x i8] c"ab
@next = constant [1 x i8] c"c"
