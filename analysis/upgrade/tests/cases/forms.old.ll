; RUN: llvm-as < %s
target datalayout = "e-i8:32"
deplibs = ["m"]
%pair = type { i32, i32 }

global i32 7 ; the first unnamed global
@text = linker_private hidden constant [3 x i8] c"%d\00"
@second = alias weak i32* @0
@imported = dllimport global x86_mmx
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 1, void ()* @start }]

declare i32 @printf(i8*, ...)
declare i32 @personality(...)
declare void @take(%pair* sret, %pair* byval align 4)

define void @start() {
  call i32 (i8*, ...)* @printf(i8* getelementptr ([3 x i8]* @text, i32 0, i32 0), i32 1)
  ret void
}

define i32 @work(%pair* %p) {
  %field = getelementptr inbounds %pair* %p, i32 0, i32 1 ; the second field
  %old = load volatile i32* %field, !tbaa !0
  %was = cmpxchg i32* %field, i32 %old, i32 0 singlethread acq_rel
  call void asm "", "=*m"(i32* %field)
  invoke void @take(%pair* sret %p, %pair* byval align 4 %p) to label %"1" unwind label %pad
1:
  ret i32 %was
pad:
  %caught = landingpad { i8*, i32 } personality i32 (...)* @personality
          cleanup
  resume { i8*, i32 } %caught
}

!0 = metadata !{metadata !"int", null, i32 1}
