use crate::rules::rule;

rule! {
    /// Reports what `llc` rejects in the machine functions of a `.mir` file.
    ///
    /// `llc -run-pass=none` parses and verifies them, for the target that the RUN line names. It stops
    /// at the first function with an error.
    ///
    /// ```llvm,bad
    /// # RUN: llc -mtriple=x86_64 -run-pass=none %s -o -
    /// ---
    /// name: next
    /// body: |
    ///   bb.0:
    ///     $eax = CPY $edi
    /// ```
    ///
    /// ```llvm,good
    /// # RUN: llc -mtriple=x86_64 -run-pass=none %s -o -
    /// ---
    /// name: next
    /// body: |
    ///   bb.0:
    ///     $eax = COPY $edi
    /// ```
    "machine-ir", Verify, Error
}
