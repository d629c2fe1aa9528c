target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, i32 }
%unused = type { i8 }
$f = comdat any
@table = private constant [4 x i32] [i32 3, i32 2, i32 0, i32 9]
@counter = global i32 5, align 64
@other = alias i32 (i32), ptr @helper

define internal range(i32 0, 8) i32 @helper(i32 %x) #0 {
  %low = and i32 %x, 7
  ret i32 %low
}

define i32 @f(ptr %p) comdat !dbg !4 {
entry:
  %small = call i32 @helper(i32 1), !dbg !5
  #dbg_value(i32 %small, !6, !DIExpression(), !5)
  %aliased = call i32 @other(i32 1), !dbg !5
  %second = getelementptr %pair, ptr @counter, i64 0, i32 1
  %byte = load i32, ptr %p, !range !7 ; a comment
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %entry.address = getelementptr [4 x i32], ptr @table, i64 0, i64 %i
  %found = load i32, ptr %entry.address
  %next = add i64 %i, 1
  %more = icmp ne i32 %found, 0
  br i1 %more, label %loop, label %done, !llvm.loop !8
done:
  ret i32 %small
}

define void @stranger() {
  ret void
}

attributes #0 = { nounwind }
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "source.c", directory: "")
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "f", file: !2, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocation(line: 70, scope: !4)
!6 = !DILocalVariable(name: "small", scope: !4)
!7 = !{i32 0, i32 256}
!8 = distinct !{!8, !5, !9}
!9 = !{!"llvm.loop.mustprogress"}
