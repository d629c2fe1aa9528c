use crate::rules::rule;

rule! {
    /// Reports a module that makes LLVM crash, or stop with a fatal error, as it parses or verifies.
    ///
    /// `llvm-as`, `opt` and `llc` end the same way on it. Most often an old intrinsic has
    /// arguments that LLVM's upgrade of it does not expect; the error is then placed on that
    /// intrinsic.
    ///
    /// ```llvm,bad
    /// declare void @llvm.x86.sse2.pcmpeq.d()
    ///
    /// define void @compare() {
    ///   call void @llvm.x86.sse2.pcmpeq.d()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define <4 x i1> @compare(<4 x i32> %a, <4 x i32> %b) {
    ///   %equal = icmp eq <4 x i32> %a, %b
    ///   ret <4 x i1> %equal
    /// }
    /// ```
    "llvm-crash", Verify, Error
}
