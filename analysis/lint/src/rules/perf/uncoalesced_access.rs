use analyses::gpu;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access to a GPU's global memory in which neighbouring lanes are far apart.
    ///
    /// Memory is moved in transactions of 32 bytes on NVIDIA's GPUs and 64 on AMD's. The rule warns
    /// where a warp uses less than half of what it moves. It is silent where the stride is not known.
    ///
    /// ```llvm,bad
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// define ptx_kernel void @clear_column(ptr %matrix) {
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %element = getelementptr [1024 x float], ptr %matrix, i32 %lane, i32 0
    ///   store float 0.0, ptr %element
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// define ptx_kernel void @clear_row(ptr %matrix) {
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %element = getelementptr [1024 x float], ptr %matrix, i32 0, i32 %lane
    ///   store float 0.0, ptr %element
    ///   ret void
    /// }
    /// ```
    "uncoalesced-access", Perf, Warning, Check::Llvm {
        wanted: |context, _, body| gpu::has_accesses(context, body),
        check: |context, _, body, llvm, report| gpu::report_uncoalesced(context, body, llvm, report),
    }
}
