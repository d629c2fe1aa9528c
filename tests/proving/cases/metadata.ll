; Metadata on instructions.

; unknown: `!fpmath`
define float @src_accuracy(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_accuracy(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

; unknown: `!dereferenceable`
define ptr @src_cast(i64 %x) {
  %r = inttoptr i64 %x to ptr
  ret ptr %r
}
define ptr @tgt_cast(i64 %x) {
  %r = inttoptr i64 %x to ptr, !dereferenceable !{i64 4}
  ret ptr %r
}

; unknown: `!home.made`
define void @src_unknown_kind() {
  ret void
}
define void @tgt_unknown_kind() {
  ret void, !home.made !{}
}

; unknown: `!llvm.access.group`
define void @src_parallel(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_parallel(ptr %p) {
  store i8 0, ptr %p, !llvm.access.group !5
  ret void
}

; correct
define i8 @src_hints(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_hints(i1 %c) {
  %r = select i1 %c, i8 1, i8 2, !unpredictable !{}
  ret i8 %r
}

; correct
define void @src_kept_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  ret void
}
define void @tgt_kept_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr nonnull %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  ret void
}

; correct
define void @src_dropped_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  ret void
}
define void @tgt_dropped_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; unknown: `!tbaa.struct`
define void @src_added_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}
define void @tgt_added_fields(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  ret void
}

; unknown: `!tbaa.struct`
define i8 @src_padding(ptr noalias %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  %gap = getelementptr i8, ptr %q, i64 2
  %r = load i8, ptr %gap
  ret i8 %r
}
define i8 @tgt_padding(ptr noalias %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false), !tbaa.struct !4
  %gap = getelementptr i8, ptr %p, i64 2
  %r = load i8, ptr %gap
  ret i8 %r
}

; correct
define i32 @src_typed_stack(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s, !tbaa !3
  %r = load i32, ptr %s, !tbaa !3
  ret i32 %r
}
define i32 @tgt_typed_stack(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s, align 4, !tbaa !3
  %r = load i32, ptr %s, !tbaa !3
  ret i32 %r
}

; unknown: `!tbaa`
define i32 @src_mistyped_stack(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s, !tbaa !3
  %r = load i32, ptr %s
  ret i32 %r
}
define i32 @tgt_mistyped_stack(i32 %x) {
  %s = alloca i32
  store i32 %x, ptr %s, !tbaa !3
  %r = load i32, ptr %s, !tbaa !6
  ret i32 %r
}

; correct
define i32 @src_typed_escaped_stack() nounwind {
  %s = alloca i32
  call void @take(ptr %s)
  %r = load i32, ptr %s, !tbaa !3
  ret i32 %r
}
define i32 @tgt_typed_escaped_stack() nounwind {
  %s = alloca i32
  call void @take(ptr %s) nounwind
  %r = load i32, ptr %s, !tbaa !3
  ret i32 %r
}

declare void @take(ptr)

!0 = !{!"root"}
!1 = !{!"short", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{i64 0, i64 2, !6, i64 4, i64 4, !3}
!5 = distinct !{}
!6 = !{!1, !1, i64 0}
