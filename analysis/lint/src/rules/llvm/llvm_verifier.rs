use crate::rules::rule;

rule! {
    /// Reports each failure of LLVM's verifier that no other rule has reported.
    ///
    /// The message is LLVM's own, placed on the instruction, global, attribute or metadata node
    /// that it concerns. The verifier runs only on a module that parses.
    ///
    /// ```llvm,bad
    /// define i24 @swap(i24 %x) {
    ///   %swapped = call i24 @llvm.bswap.i24(i24 %x)
    ///   ret i24 %swapped
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @swap(i32 %x) {
    ///   %swapped = call i32 @llvm.bswap.i32(i32 %x)
    ///   ret i32 %swapped
    /// }
    /// ```
    "llvm-verifier", Verify, Error
}
