use analyses::gpu;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access to a GPU's shared memory in which several lanes need the same bank.
    ///
    /// Successive words lie in successive banks, and a bank gives one word at a time. So an access with
    /// a 32-way conflict takes 32 times as long. The help gives the padding that ends it.
    ///
    /// ```llvm,bad
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// @tile = addrspace(3) global [32 x [32 x float]] poison
    ///
    /// define ptx_kernel void @clear_column() {
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %element = getelementptr [32 x float], ptr addrspace(3) @tile, i32 %lane, i32 0
    ///   store float 0.0, ptr addrspace(3) %element
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "nvptx64-nvidia-cuda"
    ///
    /// @tile = addrspace(3) global [32 x [33 x float]] poison
    ///
    /// define ptx_kernel void @clear_column() {
    ///   %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    ///   %element = getelementptr [33 x float], ptr addrspace(3) @tile, i32 %lane, i32 0
    ///   store float 0.0, ptr addrspace(3) %element
    ///   ret void
    /// }
    /// ```
    "bank-conflict", Perf, Warning, Check::Llvm {
        wanted: |context, _, body| gpu::has_accesses(context, body),
        check: |context, _, body, llvm, report| gpu::report_conflicts(context, body, llvm, report),
    }
}
