use analyses::gpu;

use crate::rules::{Check, rule};

rule! {
    /// Finds an array or an argument that lands in a GPU thread's private memory.
    ///
    /// Registers cannot be indexed, so an array with a variable index goes to what NVIDIA calls local
    /// memory and AMD scratch memory. That is as slow as global memory. The back end confirms each case.
    ///
    /// Selecting or suppressing `spill-pressure` covers this rule too, unless it is named itself.
    ///
    /// ```llvm,bad
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// define ptx_kernel void @pick(ptr %out, [64 x i64] %table) {
    ///   %copy = alloca [64 x i64]
    ///   store [64 x i64] %table, ptr %copy
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %entry = getelementptr i64, ptr %copy, i32 %lane
    ///   %value = load i64, ptr %entry
    ///   store i64 %value, ptr %out
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// define ptx_kernel void @pick(ptr %out, ptr %table) {
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %entry = getelementptr i64, ptr %table, i32 %lane
    ///   %value = load i64, ptr %entry
    ///   store i64 %value, ptr %out
    ///   ret void
    /// }
    /// ```
    "local-memory", Perf, Warning [SplitFrom("spill-pressure")], Check::Llvm {
        wanted: |context, _, body| gpu::has_candidates(context, body),
        check: |context, _, body, llvm, report| gpu::report_local_memory(context, body, llvm, report),
    }
}
