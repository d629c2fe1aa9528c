%pair = type { i8, [2 x i8] }
@far = addrspace(1) global i8 0
@short = constant [3 x i8] c"hi" ; error: [invalid-constant]
@few = global [2 x i8] [i8 1] ; error: [invalid-constant]
@mixed = global %pair { i16 1, [2 x i8] zeroinitializer } ; error: [invalid-constant]
@rounded = global half 0.1 ; error: [invalid-constant]
@wide = global fp128 1.0 ; error: [invalid-constant]
@zero = global ptr 0 ; error: [invalid-constant]
@cast = global i8 trunc (i1 true to i8) ; error: [invalid-cast]

define void @operands(i32 %n, float %f, ptr %p, %pair %s) {
  %a = add i64 %n, 1 ; error: [type-mismatch]
  %b = icmp eq float %f, 0.0 ; error: [type-mismatch]
  %c = load i8, ptr @far ; error: [type-mismatch]
  %d = select i1 true, i8 0, i16 0 ; error: [type-mismatch]
  %e = store i8 0, ptr %p ; error: [type-mismatch]
  store ptr %p, i32 %n ; error: [type-mismatch]
  call void (i8) %p(i8 0, i8 1) ; error: [type-mismatch]
  %g = bitcast ptr %p to i64 ; error: [invalid-cast]
  %h = getelementptr %pair, ptr %p, i32 0, i32 %n ; error: [invalid-index]
  %i = getelementptr i8, ptr %p, i32 0, i32 0 ; error: [invalid-index]
  %j = extractvalue %pair %s, 1, 2 ; error: [invalid-index]
  %k = insertvalue %pair %s, i32 0, 0 ; error: [invalid-index]
  br i32 %n, label %done, label %done ; error: [type-mismatch]
done:
  ret i32 0 ; error: [return-type]
}
