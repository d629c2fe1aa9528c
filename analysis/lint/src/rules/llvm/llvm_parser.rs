use crate::rules::rule;

rule! {
    /// Reports the error at which LLVM's parser stops, unless another rule already has.
    ///
    /// The message is LLVM's own. Its parser reads no further, so fixing one error may reveal the
    /// next. It often blames the token after the mistake.
    ///
    /// ```llvm,bad
    /// target datalayout = "e-p:64:24"
    /// ```
    ///
    /// ```llvm,good
    /// target datalayout = "e-p:64:64"
    /// ```
    "llvm-parser", Verify, Error
}
