; LLVM accepts this module, without its debug info.

define void @inner() !dbg !40 {
  ret void, !dbg !DILocation(line: 1, scope: !40)
}

define void @outer(i32 %x) !dbg !30 {
    #dbg_value(i32 %x, !31, !DIExpression(), !33)
    #dbg_value(i32 %x, !41, !DIExpression(), !33) ; warning: `#dbg_value(i32 %x, !41, !DIExpression(), !33)` mismatched subprogram
  call void @inner() ; warning: must have a !dbg location
  ret void, !dbg !33
}

define void @homeless() !dbg !20 {
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug, retainedTypes: !{!5})
!2 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "12") ; warning: invalid checksum length
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "s", rank: 2) ; warning: `rank:` can only appear in array type
!20 = distinct !DISubprogram(name: "homeless", spFlags: DISPFlagDefinition) ; warning: must have a compile unit
!30 = distinct !DISubprogram(name: "outer", spFlags: DISPFlagDefinition, unit: !1)
!31 = !DILocalVariable(name: "x", scope: !30)
!33 = !DILocation(line: 2, scope: !30)
!40 = distinct !DISubprogram(name: "inner", spFlags: DISPFlagDefinition, unit: !1)
!41 = !DILocalVariable(name: "y", scope: !40)
