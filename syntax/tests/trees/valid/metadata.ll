define void @f(i32 %n) !dbg !1 {
    #dbg_value(i32 %n, !2, !DIExpression(DW_OP_plus_uconst, 1), !3)
  ret void, !dbg !3
}
!named = !{!0}
!0 = !{i32 1, !"text", null, !{}}
!1 = distinct !DISubprogram(name: "f", flags: DIFlagPrototyped | DIFlagArtificial)
!2 = !DILocalVariable(name: "n", scope: !1)
!3 = !DILocation(line: 3, scope: !1)
