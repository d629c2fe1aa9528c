; Attributes that the target adds to a function or to a call.

; unknown: `memory(none)`
define void @src_idle_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_idle_fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) memory(none)
  ret void
}

; incorrect: `returned`
define i32 @src_returned_maximum(i32 %x) {
  %r = call i32 @llvm.smax.i32(i32 %x, i32 0)
  ret i32 %r
}
define i32 @tgt_returned_maximum(i32 %x) {
  %r = call i32 @llvm.smax.i32(i32 returned %x, i32 0)
  ret i32 %r
}

; unknown: `returned`
define i32 @src_returned_magnitude(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_returned_magnitude(i32 %x) {
  %r = call i32 @abs(i32 returned %x)
  ret i32 %r
}

; unknown: `returned`
define ptr @src_returned_mask(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_returned_mask(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr returned %p, i64 -8)
  ret ptr %r
}

; unknown: `captures(none)`
define ptr @src_uncaptured_mask(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_uncaptured_mask(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -8)
  ret ptr %r
}

; unknown: `noalias`
define void @src_move_apart(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_move_apart(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr noalias %q, i64 4, i1 false)
  ret void
}

; unknown: `readonly`
define void @src_unwritten_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_unwritten_destination(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr readonly %p, ptr %q, i64 4, i1 false)
  ret void
}

; unknown: `readnone`
define void @src_unread_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_unread_source(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr readnone %q, i64 4, i1 false)
  ret void
}

; correct
define void @src_true_of_a_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_true_of_a_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none) %p, ptr readonly %q, i64 4, i1 false) nounwind cold memory(argmem: readwrite)
  ret void
}

; unknown: `nofree`
define void @src_free_that_keeps(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_that_keeps(ptr %p) {
  call void @free(ptr %p) nofree
  ret void
}

; unknown: `memory(none)`
define void @src_idle_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_idle_free(ptr %p) {
  call void @free(ptr %p) memory(none)
  ret void
}

; unknown: `memory(none)`
define i32 @src_blind_comparison(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt_blind_comparison(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1) memory(none)
  ret i32 %r
}

; unknown: `memory(none)`
define i1 @src_blind_declaration(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  %same = icmp eq i32 %r, 0
  ret i1 %same
}
define i1 @tgt_blind_declaration(ptr %p, ptr %q) {
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 1)
  %same = icmp eq i32 %r, 0
  ret i1 %same
}

; unknown: `tail`
define i32 @src_tail_comparison(ptr %p) {
  %s = alloca i8
  store i8 1, ptr %s
  %r = call i32 @memcmp(ptr %p, ptr %s, i64 1)
  ret i32 %r
}
define i32 @tgt_tail_comparison(ptr %p) {
  %s = alloca i8
  store i8 1, ptr %s
  %r = tail call i32 @memcmp(ptr %p, ptr %s, i64 1)
  ret i32 %r
}

; unknown: `allocsize(0)`
define ptr @src_wrong_size() {
  %r = call ptr @calloc(i64 2, i64 4)
  ret ptr %r
}
define ptr @tgt_wrong_size() {
  %r = call ptr @calloc(i64 2, i64 4) allocsize(0)
  ret ptr %r
}

; correct
define ptr @src_right_size() {
  %r = call ptr @calloc(i64 2, i64 4)
  ret ptr %r
}
define ptr @tgt_right_size() {
  %r = call ptr @calloc(i64 2, i64 4) allocsize(0, 1) allockind("alloc,zeroed")
  ret ptr %r
}

; unknown: `nocreateundeforpoison`
define i32 @src_poison_count(i32 %x) {
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 true)
  ret i32 %r
}
define i32 @tgt_poison_count(i32 %x) {
  %r = call i32 @llvm.cttz.i32(i32 %x, i1 true) nocreateundeforpoison
  ret i32 %r
}

; incorrect: `noreturn`
define void @src_nothing_that_never_returns() {
  call void @llvm.donothing()
  ret void
}
define void @tgt_nothing_that_never_returns() {
  call void @llvm.donothing() noreturn
  ret void
}

; unknown: convention
define i32 @src_convention_of_an_intrinsic(i32 %x) {
  %r = call i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}
define i32 @tgt_convention_of_an_intrinsic(i32 %x) {
  %r = call fastcc i32 @llvm.bswap.i32(i32 %x)
  ret i32 %r
}

; unknown: `"pure"
define void @src_string_on_a_call() {
  call void @use()
  ret void
}
define void @tgt_string_on_a_call() {
  call void @use() "pure"
  ret void
}

; unknown: `mustprogress`
define void @src_progress_of_a_call() {
  call void @use()
  ret void
}
define void @tgt_progress_of_a_call() {
  call void @use() mustprogress
  ret void
}

; unknown: `allocsize(1)`
define ptr @src_other_size() {
  %r = call ptr @make(i64 1, i64 2) allocsize(0)
  ret ptr %r
}
define ptr @tgt_other_size() {
  %r = call ptr @make(i64 1, i64 2) allocsize(1)
  ret ptr %r
}

; unknown: `nnan`
define float @src_flag_on_a_call() {
  %r = call float @measure()
  ret float %r
}
define float @tgt_flag_on_a_call() {
  %r = call nnan float @measure()
  ret float %r
}

; correct
define void @src_dropped_promises() {
  call void @use() willreturn nounwind
  ret void
}
define void @tgt_dropped_promises() {
  call void @use()
  ret void
}

; correct
define void @src_call_in_a_function_that_never_throws() nounwind {
  call void @use()
  ret void
}
define void @tgt_call_in_a_function_that_never_throws() nounwind {
  call void @use() nounwind
  ret void
}

; unknown: `"no-nans-fp-math"
define float @src_string_on_a_function(float %x) {
  %r = fadd float %x, 1.0
  ret float %r
}
define float @tgt_string_on_a_function(float %x) "no-nans-fp-math"="true" {
  %r = fadd float %x, 1.0
  ret float %r
}

; unknown: `"no-nans-fp-math"
define i1 @src_string_that_is_used(float %x) "no-nans-fp-math"="true" {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}
define i1 @tgt_string_that_is_used(float %x) "no-nans-fp-math"="true" {
  ret i1 false
}

; unknown: `prologue`
define void @src_prologue() {
  ret void
}
define void @tgt_prologue() prologue i8 204 {
  ret void
}

; correct
define void @src_hints() {
  ret void
}
define void @tgt_hints() cold noinline "frame-pointer"="all" {
  ret void
}

; incorrect: calls `@abs
define i32 @src_own_abs(i32 %x) "no-builtin-abs" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_own_abs(i32 %x) "no-builtin-abs" {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; correct
define i32 @src_other_builtin(i32 %x) "no-builtin-labs" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_other_builtin(i32 %x) "no-builtin-labs" {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

; incorrect: calls `@malloc
define void @src_own_heap() "no-builtin-malloc" "no-builtin-free" {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p)
  ret void
}
define void @tgt_own_heap() "no-builtin-malloc" "no-builtin-free" {
  ret void
}

; incorrect: calls `@strlen
define i64 @src_own_strlen() "no-builtin-strlen" {
  %r = call i64 @strlen(ptr @letter)
  ret i64 %r
}
define i64 @tgt_own_strlen() "no-builtin-strlen" {
  ret i64 1
}

; unknown: `@abs`
define i32 @src_no_longer_builtin(i32 %x) {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt_no_longer_builtin(i32 %x) "no-builtin-abs" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}

; unknown: `@_Znwm`
define void @src_builtin_after_all() {
  %p = call ptr @_Znwm(i64 4) builtin
  ret void
}
define void @tgt_builtin_after_all() {
  ret void
}

; unknown: `captures(none)`
define void @src_captured_by_a_copy(ptr %p, ptr %out) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  ret void
}
define void @tgt_captured_by_a_copy(ptr captures(none) %p, ptr %out) {
  %s = alloca ptr
  store ptr %p, ptr %s
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %s, i64 8, i1 false)
  ret void
}

; unknown: `captures(none)`
define i64 @src_captured_as_a_number(ptr %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %r = load i64, ptr %s
  ret i64 %r
}
define i64 @tgt_captured_as_a_number(ptr captures(none) %p) {
  %s = alloca ptr
  store ptr %p, ptr %s
  %r = load i64, ptr %s
  ret i64 %r
}

; unknown: `nosync`
define void @src_free_alone(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_alone(ptr %p) nosync {
  call void @free(ptr %p)
  ret void
}

@letter = constant [2 x i8] c"a\00"

declare void @use()
declare float @measure()
declare ptr @make(i64, i64)
declare i32 @abs(i32)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64) memory(none)
declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64) nobuiltin
