@limit = global i32 9, align 4, !dbg !10

define i32 @_Z5twicei(i32 %n) !dbg !4 {
entry:
  %slot = alloca i32, align 4
    #dbg_declare(ptr %slot, !6, !DIExpression(), !7)
  store i32 %n, ptr %slot, align 4, !dbg !7
  %read = load i32, ptr %slot, align 4, !dbg !8
  %sum = add nsw i32 %read, %read, !dbg !8
  %spare = mul i32 %sum, 3, !dbg !14
    #dbg_value(i32 %spare, !6, !DIExpression(), !8)
  ret i32 %sum, !dbg !9
}

define i32 @main() !dbg !15 {
  %1 = load i32, ptr @limit, align 4, !dbg !16
  %2 = call i32 @_Z5twicei(i32 %1), !dbg !16
  ret i32 %2, !dbg !16
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug, globals: !{!10})
!1 = !DIFile(filename: "src/twice.cpp", directory: "/no/such/folder")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 2, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!3, !3})
!6 = !DILocalVariable(name: "n", arg: 1, scope: !4, file: !1, line: 2, type: !3)
!7 = !DILocation(line: 2, column: 15, scope: !4)
!8 = !DILocation(line: 3, column: 24, scope: !4)
!9 = !DILocation(line: 4, column: 3, scope: !4)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(name: "limit", scope: !0, file: !1, line: 1, type: !3, isDefinition: true)
!12 = distinct !DISubprogram(name: "thrice", scope: !1, file: !1, line: 6, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!14 = !DILocation(line: 6, column: 30, scope: !12, inlinedAt: !8)
!15 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 7, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!16 = !DILocation(line: 7, column: 21, scope: !15)
