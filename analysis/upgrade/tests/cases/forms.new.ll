; RUN: llvm-as < %s
target datalayout = "e-i8:8"
%pair = type { i32, i32 }

@0 = global i32 7 ; the first unnamed global
@text = private constant [3 x i8] c"%d\00"
@second = weak alias i32, ptr @0
@imported = external dllimport global <1 x i64>
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]

declare i32 @printf(ptr, ...)
declare i32 @personality(...)
declare void @take(ptr sret(%pair), ptr byval(%pair) align 4)

define void @start() {
  call i32 (ptr, ...) @printf(ptr getelementptr ([3 x i8], ptr @text, i32 0, i32 0), i32 1)
  ret void
}

define i32 @work(ptr %p) personality ptr @personality {
  %field = getelementptr inbounds %pair, ptr %p, i32 0, i32 1 ; the second field
  %old = load volatile i32, ptr %field, !tbaa !0
  %pair.2 = cmpxchg ptr %field, i32 %old, i32 0 syncscope("singlethread") acq_rel acquire
  %was = extractvalue { i32, i1 } %pair.2, 0
  call void asm "", "=*m"(ptr elementtype(i32) %field)
  invoke void @take(ptr sret(%pair) %p, ptr byval(%pair) align 4 %p) to label %"1" unwind label %pad
"1":
  ret i32 %was
pad:
  %caught = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %caught
}

!0 = !{!"int", !{!"int"}, i32 1}
