; A real fault does not turn broken debug info into an error, nor hide it.

define void @f(i24 %odd) !dbg !1 {
  %swapped = call i24 @llvm.bswap.i24(i24 %odd) ; error: bswap must be an even number of bytes
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition) ; warning: must have a compile unit
