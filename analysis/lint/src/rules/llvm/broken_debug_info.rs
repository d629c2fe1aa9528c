use crate::rules::rule;

rule! {
    /// Reports debug info that LLVM's verifier rejects, or that lacks its `Debug Info Version` flag.
    ///
    /// LLVM accepts such a module, but first throws away all of its debug info, the sound parts too.
    /// One check is made only by `opt` and LTO, and is reported as well.
    ///
    /// ```llvm,bad
    /// define void @f() !dbg !2 {
    ///   ret void
    /// }
    ///
    /// !llvm.module.flags = !{!0}
    /// !llvm.dbg.cu = !{!1}
    /// !0 = !{i32 2, !"Debug Info Version", i32 3}
    /// !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "f.c", directory: ""))
    /// !2 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition)
    /// ```
    ///
    /// ```llvm,good
    /// define void @f() !dbg !2 {
    ///   ret void
    /// }
    ///
    /// !llvm.module.flags = !{!0}
    /// !llvm.dbg.cu = !{!1}
    /// !0 = !{i32 2, !"Debug Info Version", i32 3}
    /// !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "f.c", directory: ""))
    /// !2 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !1)
    /// ```
    "broken-debug-info", Suspicious, Warning
}
