; LLVM numbers the nodes anew when it prints them.

define void @annotated(ptr %p, i32 %x) {
  %a = load i32, ptr %p, !range !70
  %b = load i32, ptr %p, !range !{i64 0, i64 4} ; error: Range types must match instruction type
  %c = add i32 %x, 1, !fpmath !{float 2.5} ; error: `!fpmath` requires a floating point result
  %d = load ptr, ptr %p, !align !{i64 3} ; error: `!align` must be a power of 2
  %e = load i32, ptr %p, !alias.scope !50
  %f = load i32, ptr %p, !range !{} ; error: It should have at least one range
  store i32 0, ptr %p, !tbaa !30 ; error: Offset not zero at the point of scalar access
  ret void
}

define void @counted() !prof !90 {
  ret void
}

!llvm.ident = !{!8}
!llvm.module.flags = !{!12, !11, !10}

!90 = !{!"function_entry_count", !"many"} ; error: expected integer argument
!70 = !{i32 0, i32 4, i32 2, i32 6} ; error: Intervals are overlapping
!50 = !{!51}
!51 = !{!"alone"} ; error: scope must have two or three operands
!30 = !{!31, !31, i64 4}
!31 = !{!"int", !32, i64 0}
!32 = !{!"root"}
!12 = !{i32 1, !"fine", i32 99}
!11 = !{i32 99, !"odd", i32 0} ; error: invalid behavior operand in module flag
!10 = !{i32 1, !"wchar_size", !"four"} ; error: wchar_size metadata requires constant integer
!8 = !{i32 5} ; error: invalid value for llvm.ident
