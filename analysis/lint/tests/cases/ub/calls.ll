declare fastcc void @fast()
declare void @one(i32)
declare i32 @number()
declare void @variadic(i32, ...)
declare void @unprototyped(...)
declare void @extended(i8 zeroext)
declare void @by_value(ptr byval(i64))
declare void @never_null(ptr nonnull)
declare void @sized(ptr dereferenceable(4))
declare void @sized_elsewhere(ptr addrspace(3) dereferenceable(4))
%Pair = type { i32, i32 }
declare void @pair(%Pair)

define void @faulty(ptr %p) {
  call void @fast() ; warning: [calling-convention]
  call coldcc void @one(i32 1) ; warning: [calling-convention]
  call void @one() ; warning: [call-signature]
  call void @one(i32 1, i32 2) ; warning: [call-signature]
  call void @one(float 1.0) ; warning: [call-signature]
  call void @number() ; warning: [call-signature]
  call void @pair({ i32, i64 } zeroinitializer) ; warning: [call-signature]
  call void (...) @variadic() ; warning: [call-signature]
  call void @variadic(i32 1, double 2.0) ; warning: [variadic-call]
  call void (i32, double, ...) @variadic(i32 1, double 2.0) ; warning: [variadic-call]
  call void @extended(i8 1) ; warning: [abi-attribute]
  call void @one(i32 signext 1) ; warning: [abi-attribute]
  call void @by_value(ptr byval(i32) %p) ; warning: [abi-attribute]
  call void @never_null(ptr null) ; warning: [null-as-nonnull]
  call void @sized(ptr null) ; warning: [null-as-nonnull]
  call void (i32, ...) @variadic(i32 1, ptr nonnull null) ; warning: [null-as-nonnull]
  ret void
}

define void @sound(ptr %p) {
  call cc 8 void @fast()
  call void (i32, ...) @one(i32 1)
  call void (i32, ...) @unprototyped(i32 1)
  call void @unprototyped(i32 1)
  call void @pair({ i32, i32 } zeroinitializer)
  call void @by_value(ptr byval(i64) %p)
  call void @sized_elsewhere(ptr addrspace(3) null)
  ret void
}

define nonnull ptr @nothing() {
  ret ptr null ; warning: [null-as-nonnull]
}

define void @returns(i1 %c) #0 {
  br i1 %c, label %back, label %stop
back:
  ret void ; warning: [return-from-noreturn]
stop:
  call void @returns(i1 true)
  ret void
}

attributes #0 = { noreturn }
