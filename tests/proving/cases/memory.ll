; Loads, stores, addresses and the stack.

; correct
define i16 @src_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %r = trunc i32 %x to i16
  ret i16 %r
}

; incorrect: returns 1 where
define i8 @src_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; correct
define i8 @src_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; correct
define void @src_dead_store(ptr %p) {
  store i8 1, ptr %p
  store i16 2, ptr %p, align 1
  ret void
}
define void @tgt_dead_store(ptr %p) {
  store i16 2, ptr %p, align 1
  ret void
}

; incorrect: at `object1+1`
define void @src_live_store(ptr %p) {
  store i16 257, ptr %p
  store i8 2, ptr %p
  ret void
}
define void @tgt_live_store(ptr %p) {
  store i8 2, ptr %p
  ret void
}

; incorrect: undefined behaviour
define i8 @src_widened_load(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_widened_load(ptr %p) {
  %w = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}

; correct
define i8 @src_widened_within_bounds(ptr dereferenceable(2) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_widened_within_bounds(ptr dereferenceable(2) %p) {
  %w = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}

; incorrect: undefined behaviour
define void @src_raised_alignment(ptr %p) {
  store i16 0, ptr %p, align 1
  ret void
}
define void @tgt_raised_alignment(ptr %p) {
  store i16 0, ptr %p, align 2
  ret void
}

; incorrect: because of `inbounds`
define ptr @src_added_inbounds(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}
define ptr @tgt_added_inbounds(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %r
}

; correct
define ptr @src_field(ptr %p) {
  %r = getelementptr inbounds { i8, i32 }, ptr %p, i64 1, i32 1
  ret ptr %r
}
define ptr @tgt_field(ptr %p) {
  %r = getelementptr inbounds nuw i8, ptr %p, i64 12
  ret ptr %r
}

; correct
define ptr @src_promoted(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %r = load ptr, ptr %slot
  ret ptr %r
}
define ptr @tgt_promoted(ptr %p) {
  ret ptr %p
}

; incorrect: returns
define i8 @src_chased(ptr %p) {
  %q = load ptr, ptr %p
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_chased(ptr %p) {
  ret i8 0
}

; correct
define i8 @src_table(i64 %i) {
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  %r = load i8, ptr %at
  ret i8 %r
}
define i8 @tgt_table(i64 %i) {
  %n = trunc i64 %i to i8
  %r = mul i8 %n, 3
  ret i8 %r
}

; incorrect: at `@counter`
define void @src_global() {
  store i8 1, ptr @counter
  ret void
}
define void @tgt_global() {
  store i8 2, ptr @counter
  ret void
}

; correct
define void @src_memset(ptr %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_memset(ptr %p) {
  call void @llvm.memset(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

; incorrect: leaves
define void @src_shorter_memset(ptr %p, i64 %n) {
  call void @llvm.memset(ptr %p, i8 7, i64 %n, i1 false)
  ret void
}
define void @tgt_shorter_memset(ptr %p, i64 %n) {
  %m = and i64 %n, -2
  call void @llvm.memset(ptr %p, i8 7, i64 %m, i1 false)
  ret void
}

; incorrect: undefined behaviour
define void @src_overlap(ptr %p, ptr %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_overlap(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; correct
define i8 @src_kept_types(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !0
  %r = load i8, ptr %p, !tbaa !0
  ret i8 %r
}
define i8 @tgt_kept_types(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !0
  ret i8 1
}

; unknown: `!tbaa`
define void @src_added_type(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_added_type(ptr %p) {
  store i8 1, ptr %p, !tbaa !0
  ret void
}

; correct
define i8 @src_elided_heap() {
  %h = call ptr @malloc(i64 1)
  store i8 3, ptr %h
  %r = load i8, ptr %h
  call void @free(ptr %h)
  ret i8 %r
}
define i8 @tgt_elided_heap() {
  ret i8 3
}

; incorrect: at `%h`
define ptr @src_returned_heap() {
  %h = call ptr @malloc(i64 1)
  store i8 3, ptr %h
  ret ptr %h
}
define ptr @tgt_returned_heap() {
  %h = call ptr @malloc(i64 1)
  store i8 4, ptr %h
  ret ptr %h
}

; unknown
define void @src_added_free(ptr %p) {
  ret void
}
define void @tgt_added_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; unknown: `load volatile` is not modelled
define void @src_volatile(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}
define void @tgt_volatile(ptr %p) {
  ret void
}

@table = constant [4 x i8] c"\00\03\06\09"
@counter = global i8 0

declare ptr @malloc(i64)
declare void @free(ptr)

!0 = !{!1, !1, i64 0}
!1 = !{!"byte", !2}
!2 = !{!"root"}
