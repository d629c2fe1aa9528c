; Calls of functions that are only declared.

; correct
define void @src_same_argument(i8 %x) {
  %a = mul i8 %x, 2
  call void @use(i8 %a)
  ret void
}
define void @tgt_same_argument(i8 %x) {
  %a = shl i8 %x, 1
  call void @use(i8 %a)
  ret void
}

; incorrect: calls `@use(2)` where
define void @src_swapped() {
  call void @use(i8 1)
  call void @use(i8 2)
  ret void
}
define void @tgt_swapped() {
  call void @use(i8 2)
  call void @use(i8 1)
  ret void
}

; incorrect: calls `@use(1)`
define void @src_dropped() {
  call void @use(i8 1)
  ret void
}
define void @tgt_dropped() {
  ret void
}

; correct
define i8 @src_merged(i8 %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_merged(i8 %x) {
  ret i8 0
}

; incorrect: returns
define i8 @src_loaded_too_early(ptr dereferenceable(1) %p) {
  call void @use(i8 0)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_loaded_too_early(ptr dereferenceable(1) %p) {
  %r = load i8, ptr %p
  call void @use(i8 0)
  ret i8 %r
}

; incorrect: calls `@use` with
define void @src_stored_too_late(ptr dereferenceable(1) %p) {
  store i8 1, ptr %p
  call void @use(i8 0)
  store i8 2, ptr %p
  ret void
}
define void @tgt_stored_too_late(ptr dereferenceable(1) %p) {
  call void @use(i8 0)
  store i8 2, ptr %p
  ret void
}

; incorrect: a call that never returns
define i8 @src_hoisted_over_exit(i8 %x) {
  call void @use(i8 0)
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt_hoisted_over_exit(i8 %x) {
  %r = udiv i8 1, %x
  call void @use(i8 0)
  ret i8 %r
}

; correct
define i8 @src_private_stack() {
  %s = alloca i8
  store i8 1, ptr %s
  call void @use(i8 0)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_private_stack() {
  call void @use(i8 0)
  ret i8 1
}

; incorrect: returns 1 where
define i8 @src_escaped_stack() {
  %s = alloca i8
  store i8 1, ptr %s
  call void @take(ptr %s)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_escaped_stack() {
  %s = alloca i8
  store i8 1, ptr %s
  call void @take(ptr %s)
  ret i8 1
}

; incorrect: at `%s`
define void @src_shown_stack() {
  %s = alloca i8
  store i8 1, ptr %s
  call void @take(ptr %s)
  ret void
}
define void @tgt_shown_stack() {
  %s = alloca i8
  store i8 2, ptr %s
  call void @take(ptr %s)
  ret void
}

; unknown
define i8 @src_stack_known_to_nobody() {
  %s = alloca i8
  %slot = alloca ptr
  store i8 1, ptr %s
  store ptr %s, ptr %slot
  call void @use(i8 0)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_stack_known_to_nobody() {
  call void @use(i8 0)
  ret i8 1
}

; correct
define void @src_store_that_nobody_reads() {
  %s = alloca i8
  store i8 1, ptr %s
  call void @take(ptr writeonly captures(none) %s)
  ret void
}
define void @tgt_store_that_nobody_reads() {
  %s = alloca i8
  call void @take(ptr writeonly captures(none) %s)
  ret void
}

; correct
define i8 @src_sure_to_return(i8 %x) willreturn {
  call void @use(i8 0) nounwind
  %r = udiv i8 1, %x
  ret i8 %r
}
define i8 @tgt_sure_to_return(i8 %x) willreturn {
  %r = udiv i8 1, %x
  call void @use(i8 0) nounwind
  ret i8 %r
}

; unknown: how arguments or results are passed
define zeroext i8 @src_extension() {
  ret i8 1
}
define i8 @tgt_extension() {
  ret i8 1
}

; unknown: `nounwind`
define void @src_added_promise() {
  call void @use(i8 0)
  ret void
}
define void @tgt_added_promise() nounwind {
  call void @use(i8 0)
  ret void
}

; unknown: what the library's `@putchar` does
define void @src_library() {
  %r = call i32 (ptr, ...) @printf(ptr @letter)
  ret void
}
define void @tgt_library() {
  %r = call i32 @putchar(i32 97)
  ret void
}

; unknown: what `@seven` does
define i8 @src_inlined() {
  %r = call i8 @seven()
  ret i8 %r
}
define i8 @tgt_inlined() {
  ret i8 7
}

@letter = constant [2 x i8] c"a\00"

define i8 @seven() {
  ret i8 7
}

declare void @use(i8)
declare void @take(ptr)
declare noundef i8 @pure(i8 noundef) memory(none) nounwind willreturn
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
