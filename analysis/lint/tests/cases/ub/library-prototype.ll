target triple = "x86_64-unknown-linux-gnu"

@all = global [9 x ptr] [ptr @malloc, ptr @pow, ptr @printf, ptr @putchar, ptr @puts, ptr @exit, ptr @log, ptr @remove, ptr @labs]

declare ptr @malloc(i32) ; warning: [library-prototype]
declare double @pow(double, i32) ; warning: [library-prototype]
declare i32 @printf(ptr, i32) ; warning: [library-prototype]
declare i32 @putchar(i8) ; warning: [library-prototype]
declare void @puts(ptr)
declare i32 @exit(...)
declare void @log(ptr)
declare void @remove(ptr, i64)
declare i64 @labs(i64)
