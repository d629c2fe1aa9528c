; Other byte orders and pointer sizes.

;--- big-endian bytes
target triple = "powerpc64-unknown-linux-gnu"
define <4 x i8> @main() {
  %p = alloca i32
  store i32 u0x01020304, ptr %p
  %r = load <4 x i8>, ptr %p
  ret <4 x i8> %r ; returns: <1, 2, 3, 4>
}

;--- big-endian bitcast
target triple = "powerpc64-unknown-linux-gnu"
define i8 @main() {
  %r = bitcast <2 x i4> <i4 1, i4 2> to i8
  ret i8 %r ; returns: 18
}

;--- a 32-bit pointer
target triple = "i686-unknown-linux-gnu"
define i32 @main() {
  %end = getelementptr { ptr, i64 }, ptr null, i32 1
  %r = ptrtoint ptr %end to i32
  ret i32 %r ; returns: 12
}

;--- a 32-bit size_t
target triple = "i686-unknown-linux-gnu"
define i32 @main() {
  %p = call ptr @calloc(i64 1, i64 1) ; stops: call-mismatch i32
  ret i32 0
}
declare ptr @calloc(i64, i64)
