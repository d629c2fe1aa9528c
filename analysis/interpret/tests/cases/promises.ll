; The attributes and the metadata that make promises.

;--- readonly
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  ret i32 0
}
define void @f(ptr readonly %p) { ; note
  store i32 2, ptr %p ; stops: broken-promise readonly
  ret void
}

;--- readonly binds only the argument
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p, ptr %p)
  %r = load i32, ptr %p
  ret i32 %r ; returns: 2
}
define void @f(ptr readonly %p, ptr %q) {
  store i32 2, ptr %q
  ret void
}

;--- readnone
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  ret i32 0
}
define void @f(ptr readnone %p) { ; note
  %x = load i32, ptr %p ; stops: broken-promise readnone
  ret void
}

;--- noalias
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p, ptr %p)
  ret i32 0
}
define void @f(ptr noalias %p, ptr %q) { ; note
  store i32 2, ptr %p ; note
  %x = load i32, ptr %q ; stops: broken-promise noalias
  ret void
}

;--- noalias allows shared reads
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p, ptr %p)
  store i32 2, ptr %p
  ret i32 0 ; returns: 0
}
define void @f(ptr noalias %p, ptr %q) {
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  ret void
}

;--- captures
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  %q = load ptr, ptr @kept
  %r = load i32, ptr %q ; stops: broken-promise keep
  ret i32 %r
}
define void @f(ptr captures(none) %p) { ; note
  store ptr %p, ptr @kept
  ret void
}
@kept = global ptr null

;--- writeonly
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r ; returns: poison
}
define void @f(ptr writeonly %p) {
  %x = load i32, ptr %p
  store i32 %x, ptr %p
  ret void
}

;--- initializes
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r ; returns: 0x????0002
}
define void @f(ptr initializes((0, 4)) %p) {
  store i16 2, ptr %p
  ret void
}

;--- dead_on_return
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r ; returns: poison
}
define void @f(ptr dead_on_return %p) {
  store i32 2, ptr %p
  ret void
}

;--- byval is a copy
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr byval(i32) %p)
  %r = load i32, ptr %p
  ret i32 %r ; returns: 1
}
define void @f(ptr byval(i32) %p) {
  store i32 2, ptr %p
  ret void
}

;--- argmem
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p)
  ret i32 0
}
define void @f(ptr %p) memory(argmem: readwrite) { ; note
  store i32 2, ptr %p
  %x = load i32, ptr @other ; stops: broken-promise argmem
  ret void
}
@other = global i32 0

;--- nofree
define i32 @main() {
  %p = call ptr @malloc(i64 4)
  call void @f(ptr %p)
  ret i32 0
}
define void @f(ptr %p) nofree { ; note
  call void @free(ptr %p) ; stops: broken-promise nofree
  ret void
}
declare ptr @malloc(i64)
declare void @free(ptr)

;--- norecurse
define i32 @main() {
  call void @f()
  ret i32 0
}
define void @f() norecurse { ; note
  call void @f() ; stops: broken-promise norecurse
  ret void
}

;--- willreturn
define i32 @main() {
  call void @f()
  ret i32 0
}
define void @f() willreturn { ; note
  call void @exit(i32 0) ; stops: broken-promise willreturn
  ret void
}
declare void @exit(i32)

;--- noundef and nonnull
define i32 @main() {
  call void @f(ptr null) ; stops: poison-use noundef
  ret i32 0
}
define void @f(ptr noundef nonnull %p) {
  ret void
}

;--- dereferenceable
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @f(ptr %p) ; stops: out-of-bounds dereferenceable
  ret i32 0
}
define void @f(ptr dereferenceable(8) %p) {
  ret void
}

;--- noreturn
define i32 @main() {
  call void @f()
  ret i32 0
}
define void @f() noreturn { ; note
  ret void ; stops: broken-promise noreturn
}

;--- returned
define i32 @main() {
  %r = call i32 @f(i32 1)
  ret i32 %r
}
define i32 @f(i32 returned %x) { ; note
  ret i32 2 ; stops: broken-promise returned
}

;--- tail
define i32 @main() {
  %p = alloca i32
  tail call void @f(ptr %p) ; note
  ret i32 0
}
define void @f(ptr %p) {
  store i32 0, ptr %p ; stops: broken-promise tail
  ret void
}

;--- range
define <2 x i8> @main() {
  %r = call range(i8 -1, 2) <2 x i8> @llvm.abs(<2 x i8> <i8 -1, i8 2>, i1 false)
  ret <2 x i8> %r ; returns: <1, poison>
}

;--- nofpclass
define <2 x float> @main() {
  %r = call nofpclass(zero) <2 x float> @llvm.fabs(<2 x float> <float 0.0, float -1.0>)
  ret <2 x float> %r ; returns: <poison, 1.0>
}

;--- !range
define i32 @main() {
  %r = load i32, ptr @cell, !range !0
  ret i32 %r ; returns: poison
}
@cell = global i32 5
!0 = !{i32 0, i32 2, i32 6, i32 9}

;--- !noundef
define i32 @main() {
  %p = alloca i32 ; note
  %r = load i32, ptr %p, !noundef !{} ; stops: undef-use !noundef
  ret i32 %r
}

;--- !align
define ptr @main() {
  %r = load ptr, ptr @cell, !align !{i64 16}
  ret ptr %r ; returns: poison
}
@cell = global ptr @cell, align 8

;--- !callees
define i32 @main() {
  %f = load ptr, ptr @cell
  %r = call i32 %f(), !callees !{ptr @other} ; stops: broken-promise callees
  ret i32 %r
}
@cell = global ptr @main
declare i32 @other()

;--- assume
define i32 @main() {
  call void @llvm.assume(i1 false) ; stops: broken-promise assume
  ret i32 0
}

;--- an assumed alignment
define i32 @main() {
  %p = alloca i32
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ] ; stops: broken-promise align
  ret i32 0
}

;--- invariant.start
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p
  %mark = call ptr @llvm.invariant.start(i64 4, ptr %p)
  store i32 2, ptr %p ; stops: constant-write
  ret i32 0
}

;--- a call's own memory attribute
define i32 @main() {
  call void @f() memory(read) ; note
  ret i32 0
}
@cell = global i32 0
define void @f() {
  store i32 1, ptr @cell ; stops: broken-promise memory(read)
  ret void
}

;--- !tbaa
define i32 @main() {
  %p = alloca i32 ; note
  store float 1.0, ptr %p, !tbaa !6
  %parent = load i32, ptr %p, !tbaa !4
  %r = load i32, ptr %p, !tbaa !5 ; stops: broken-promise `int` `float`
  ret i32 %r
}
!0 = !{!"root"}
!1 = !{!"number", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}

;--- a store with no !tbaa may be read as any type
define i32 @main() {
  %p = alloca i32
  store float 1.0, ptr %p, !tbaa !6
  store i32 7, ptr %p
  %r = load i32, ptr %p, !tbaa !5
  ret i32 %r ; returns: 7
}
!0 = !{!"root"}
!1 = !{!"number", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}

;--- !noalias
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p, !alias.scope !2 ; note
  %r = load i32, ptr %p, !noalias !2 ; stops: broken-promise !noalias
  ret i32 %r
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

;--- a scope that is declared again is new
define i32 @main() {
  %p = alloca i32
  store i32 1, ptr %p, !alias.scope !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %r = load i32, ptr %p, !noalias !2
  ret i32 %r ; returns: 1
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

;--- !invariant.load
define i32 @main() {
  %first = load i32, ptr @cell, !invariant.load !{} ; note
  store i32 2, ptr @cell
  %r = load i32, ptr @cell, !invariant.load !{} ; stops: broken-promise invariant
  ret i32 %r
}
@cell = global i32 1

;--- memory on a call of an intrinsic
define void @main() {
  %p = alloca [8 x i8]
  call void @llvm.memset(ptr %p, i8 0, i64 4, i1 0) memory(argmem: write)
  call void @llvm.memset(ptr %p, i8 0, i64 4, i1 0) memory(none) ; stops: broken-promise memory
  ret void
}

;--- readonly on a call of an intrinsic
define void @main() {
  %p = alloca [8 x i8]
  call void @llvm.memmove(ptr %p, ptr readonly %p, i64 4, i1 0)
  call void @llvm.memmove(ptr readonly %p, ptr %p, i64 4, i1 0) ; stops: broken-promise readonly
  ret void
}

;--- readnone on a call of the library
define void @main() {
  %p = alloca i8
  store i8 0, ptr %p
  call i64 @strlen(ptr readonly %p) memory(argmem: read)
  call i64 @strlen(ptr readnone %p) ; stops: broken-promise readnone
  ret void
}
declare i64 @strlen(ptr)

;--- returned on a call of an intrinsic
define void @main() {
  call i8 @llvm.smax.i8(i8 returned 1, i8 0)
  call <2 x i8> @llvm.smax.v2i8(<2 x i8> returned <i8 1, i8 -1>, <2 x i8> zeroinitializer) ; stops: broken-promise returned
  ret void
}

;--- noreturn on a call of an intrinsic
define void @main() {
  call i8 @llvm.smax.i8(i8 1, i8 0) noreturn ; stops: broken-promise noreturn
  ret void
}

;--- nofree on a call of free
define void @main() {
  %p = call ptr @malloc(i64 4)
  call i64 @malloc_usable_size(ptr %p) nofree
  call void @free(ptr %p) nofree ; stops: broken-promise nofree
  ret void
}
declare ptr @malloc(i64)
declare void @free(ptr)
declare i64 @malloc_usable_size(ptr)

;--- freeing is a write
define void @main() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr %p) memory(read) ; stops: broken-promise frees memory
  ret void
}
declare ptr @malloc(i64)
declare void @free(ptr)

;--- freeing through a readonly argument
define void @main() {
  %p = call ptr @malloc(i64 4)
  call void @free(ptr readonly %p) ; stops: broken-promise frees readonly
  ret void
}
declare ptr @malloc(i64)
declare void @free(ptr)
