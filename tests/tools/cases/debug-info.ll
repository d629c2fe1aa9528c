; ModuleID = 'd.c'
source_filename = "d.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.point = type { i32, i32 }

; Function Attrs: nounwind uwtable
define dso_local i32 @norm(ptr noundef %p, i32 noundef %count) #0 !dbg !12 {
entry:
  %p.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %p, ptr %p.addr, align 8, !tbaa !27
    #dbg_declare(ptr %p.addr, !22, !DIExpression(), !30)
  store i32 %count, ptr %count.addr, align 4, !tbaa !8
    #dbg_declare(ptr %count.addr, !23, !DIExpression(), !31)
  call void @llvm.lifetime.start.p0(ptr %sum) #2, !dbg !32
    #dbg_declare(ptr %sum, !24, !DIExpression(), !33)
  store i32 0, ptr %sum, align 4, !dbg !34, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %i) #2, !dbg !35
    #dbg_declare(ptr %i, !25, !DIExpression(), !36)
  store i32 0, ptr %i, align 4, !dbg !37, !tbaa !8
  br label %for.cond, !dbg !35

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !38, !tbaa !8
  %1 = load i32, ptr %count.addr, align 4, !dbg !40, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !41
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !42

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #2, !dbg !43
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %p.addr, align 8, !dbg !44, !tbaa !27
  %3 = load i32, ptr %i, align 4, !dbg !45, !tbaa !8
  %idxprom = sext i32 %3 to i64, !dbg !44
  %arrayidx = getelementptr inbounds %struct.point, ptr %2, i64 %idxprom, !dbg !44
  %x = getelementptr inbounds nuw %struct.point, ptr %arrayidx, i32 0, i32 0, !dbg !46
  %4 = load i32, ptr %x, align 4, !dbg !46, !tbaa !47
  %call = call i32 @twice(i32 noundef %4), !dbg !49
  %mul = mul nsw i32 %call, 4, !dbg !50
  %5 = load ptr, ptr %p.addr, align 8, !dbg !51, !tbaa !27
  %6 = load i32, ptr %i, align 4, !dbg !52, !tbaa !8
  %idxprom1 = sext i32 %6 to i64, !dbg !51
  %arrayidx2 = getelementptr inbounds %struct.point, ptr %5, i64 %idxprom1, !dbg !51
  %y = getelementptr inbounds nuw %struct.point, ptr %arrayidx2, i32 0, i32 1, !dbg !53
  %7 = load i32, ptr %y, align 4, !dbg !53, !tbaa !54
  %add = add nsw i32 %mul, %7, !dbg !55
  %8 = load i32, ptr %sum, align 4, !dbg !56, !tbaa !8
  %add3 = add nsw i32 %8, %add, !dbg !57
  store i32 %add3, ptr %sum, align 4, !dbg !58, !tbaa !8
  br label %for.inc, !dbg !59

for.inc:                                          ; preds = %for.body
  %9 = load i32, ptr %i, align 4, !dbg !60, !tbaa !8
  %inc = add nsw i32 %9, 1, !dbg !61
  store i32 %inc, ptr %i, align 4, !dbg !62, !tbaa !8
  br label %for.cond, !dbg !43, !llvm.loop !63

for.end:                                          ; preds = %for.cond.cleanup
  %10 = load i32, ptr %sum, align 4, !dbg !68, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr %sum) #2, !dbg !69
  ret i32 %10, !dbg !70
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal i32 @twice(i32 noundef %n) #0 !dbg !71 {
entry:
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
    #dbg_declare(ptr %n.addr, !75, !DIExpression(), !76)
  %0 = load i32, ptr %n.addr, align 4, !dbg !77, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !78, !tbaa !8
  %add = add nsw i32 %0, %1, !dbg !79
  ret i32 %add, !dbg !80
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @first(ptr noundef %p) #0 !dbg !81 {
entry:
  %p.addr = alloca ptr, align 8
  store ptr %p, ptr %p.addr, align 8, !tbaa !27
    #dbg_declare(ptr %p.addr, !85, !DIExpression(), !86)
  %0 = load ptr, ptr %p.addr, align 8, !dbg !87, !tbaa !27
  %x = getelementptr inbounds nuw %struct.point, ptr %0, i32 0, i32 0, !dbg !88
  %1 = load i32, ptr %x, align 4, !dbg !88, !tbaa !47
  %call = call i32 @twice(i32 noundef %1), !dbg !89
  ret i32 %call, !dbg !90
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "d.c", directory: ".", checksumkind: CSK_MD5, checksum: "acb094980714d95f61e263449f9b2daa")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "norm", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !21, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{!15, !16, !15}
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "point", file: !1, line: 1, size: 64, elements: !18)
!18 = !{!19, !20}
!19 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !17, file: !1, line: 1, baseType: !15, size: 32)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !17, file: !1, line: 1, baseType: !15, size: 32, offset: 32)
!21 = !{!22, !23, !24, !25}
!22 = !DILocalVariable(name: "p", arg: 1, scope: !12, file: !1, line: 3, type: !16)
!23 = !DILocalVariable(name: "count", arg: 2, scope: !12, file: !1, line: 3, type: !15)
!24 = !DILocalVariable(name: "sum", scope: !12, file: !1, line: 4, type: !15)
!25 = !DILocalVariable(name: "i", scope: !26, file: !1, line: 5, type: !15)
!26 = distinct !DILexicalBlock(scope: !12, file: !1, line: 5, column: 3)
!27 = !{!28, !28, i64 0}
!28 = !{!"p1 _ZTS5point", !29, i64 0}
!29 = !{!"any pointer", !10, i64 0}
!30 = !DILocation(line: 3, column: 24, scope: !12)
!31 = !DILocation(line: 3, column: 31, scope: !12)
!32 = !DILocation(line: 4, column: 3, scope: !12)
!33 = !DILocation(line: 4, column: 7, scope: !12)
!34 = !DILocation(line: 4, column: 7, scope: !12, atomGroup: 1, atomRank: 1)
!35 = !DILocation(line: 5, column: 8, scope: !26)
!36 = !DILocation(line: 5, column: 12, scope: !26)
!37 = !DILocation(line: 5, column: 12, scope: !26, atomGroup: 2, atomRank: 1)
!38 = !DILocation(line: 5, column: 19, scope: !39)
!39 = distinct !DILexicalBlock(scope: !26, file: !1, line: 5, column: 3)
!40 = !DILocation(line: 5, column: 23, scope: !39)
!41 = !DILocation(line: 5, column: 21, scope: !39, atomGroup: 3, atomRank: 1)
!42 = !DILocation(line: 5, column: 3, scope: !26, atomGroup: 4, atomRank: 1)
!43 = !DILocation(line: 5, column: 3, scope: !39)
!44 = !DILocation(line: 6, column: 18, scope: !39)
!45 = !DILocation(line: 6, column: 20, scope: !39)
!46 = !DILocation(line: 6, column: 23, scope: !39)
!47 = !{!48, !9, i64 0}
!48 = !{!"point", !9, i64 0, !9, i64 4}
!49 = !DILocation(line: 6, column: 12, scope: !39)
!50 = !DILocation(line: 6, column: 26, scope: !39)
!51 = !DILocation(line: 6, column: 32, scope: !39)
!52 = !DILocation(line: 6, column: 34, scope: !39)
!53 = !DILocation(line: 6, column: 37, scope: !39)
!54 = !{!48, !9, i64 4}
!55 = !DILocation(line: 6, column: 30, scope: !39)
!56 = !DILocation(line: 6, column: 9, scope: !39)
!57 = !DILocation(line: 6, column: 9, scope: !39, atomGroup: 5, atomRank: 2)
!58 = !DILocation(line: 6, column: 9, scope: !39, atomGroup: 5, atomRank: 1)
!59 = !DILocation(line: 6, column: 5, scope: !39, atomGroup: 7, atomRank: 1)
!60 = !DILocation(line: 5, column: 31, scope: !39)
!61 = !DILocation(line: 5, column: 31, scope: !39, atomGroup: 6, atomRank: 2)
!62 = !DILocation(line: 5, column: 31, scope: !39, atomGroup: 6, atomRank: 1)
!63 = distinct !{!63, !64, !65, !66, !67}
!64 = !DILocation(line: 5, column: 3, scope: !26)
!65 = !DILocation(line: 6, column: 37, scope: !26)
!66 = !{!"llvm.loop.mustprogress"}
!67 = !{!"llvm.loop.unroll.disable"}
!68 = !DILocation(line: 7, column: 10, scope: !12, atomGroup: 9, atomRank: 2)
!69 = !DILocation(line: 8, column: 1, scope: !12)
!70 = !DILocation(line: 7, column: 3, scope: !12, atomGroup: 9, atomRank: 1)
!71 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 2, type: !72, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !74, keyInstructions: true)
!72 = !DISubroutineType(types: !73)
!73 = !{!15, !15}
!74 = !{!75}
!75 = !DILocalVariable(name: "n", arg: 1, scope: !71, file: !1, line: 2, type: !15)
!76 = !DILocation(line: 2, column: 22, scope: !71)
!77 = !DILocation(line: 2, column: 34, scope: !71)
!78 = !DILocation(line: 2, column: 38, scope: !71)
!79 = !DILocation(line: 2, column: 36, scope: !71, atomGroup: 1, atomRank: 2)
!80 = !DILocation(line: 2, column: 27, scope: !71, atomGroup: 1, atomRank: 1)
!81 = distinct !DISubprogram(name: "first", scope: !1, file: !1, line: 9, type: !82, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !84, keyInstructions: true)
!82 = !DISubroutineType(types: !83)
!83 = !{!15, !16}
!84 = !{!85}
!85 = !DILocalVariable(name: "p", arg: 1, scope: !81, file: !1, line: 9, type: !16)
!86 = !DILocation(line: 9, column: 25, scope: !81)
!87 = !DILocation(line: 9, column: 43, scope: !81)
!88 = !DILocation(line: 9, column: 46, scope: !81)
!89 = !DILocation(line: 9, column: 37, scope: !81, atomGroup: 1, atomRank: 2)
!90 = !DILocation(line: 9, column: 30, scope: !81, atomGroup: 1, atomRank: 1)
