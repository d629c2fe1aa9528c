target triple = "x86_64-unknown-linux-gnu"

@newline = constant [4 x i8] c"a\n\00" ; warning: [c-escape]
@nested = constant { [4 x i8] } { [4 x i8] c"\x41" } ; warning: [c-escape]
@escaped = constant [4 x i8] c"\\n\0A\00"
@bare = constant [2 x i8] c"hi"
@integer = constant [3 x i8] c"%d\00"
@mixed = constant [20 x i8] c"%5.1f %ld %c %% %*s\00"
@string = constant [3 x i8] c"%s\00"
@bounded = constant [5 x i8] c"%.2s\00"
@positional = constant [5 x i8] c"%1$d\00"

declare i32 @printf(ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare void @dprintf(ptr, ...)
declare i32 @puts(ptr)
declare i64 @write(i32, ptr, i64)

define void @faulty(ptr %to) {
  call i32 @puts(ptr @bare) ; warning: [unterminated-string]
  call i32 (ptr, ...) @printf(ptr @string, ptr @bare) ; warning: [unterminated-string]
  call i32 (ptr, ...) @printf(ptr @integer) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @integer, i32 1, i32 2) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @integer, double 1.0) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @integer, i64 1) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @integer, i1 true) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @mixed, float 1.0, i64 1, i32 1, i32 1, ptr %to) ; warning: [printf-format]
  call i32 (ptr, ...) @printf(ptr @mixed, double 1.0, i32 1, i32 1, i32 1, ptr %to) ; warning: [printf-format]
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 8, ptr @string, i32 1) ; warning: [printf-format]
  ret void
}

define void @sound(ptr %text) {
  call void (ptr, ...) @dprintf(ptr @string, ptr @integer)
  call i64 @write(i32 1, ptr @bare, i64 2)
  call i32 (ptr, ...) @printf(ptr @bounded, ptr @bare)
  call i32 (ptr, ...) @printf(ptr @mixed, double 1.0, i64 1, i8 1, i32 1, ptr %text)
  call i32 (ptr, ...) @printf(ptr @positional, i32 1)
  call i32 (ptr, ...) @printf(ptr %text, float 1.0)
  ret void
}
