use analyses::constants::{Base, ConstantAnalysis, MemoryLocation};
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds a load, a store or a call through a null pointer, or through a field of one.
    ///
    /// Null is a valid address outside address space 0, in a `null_pointer_is_valid` function and for a
    /// `volatile` access.
    ///
    /// ```llvm,bad
    /// define i32 @read(ptr %from) {
    ///   %value = load i32, ptr null
    ///   ret i32 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @read(ptr %from) {
    ///   %value = load i32, ptr %from
    ///   ret i32 %value
    /// }
    /// ```
    "null-dereference", Ub, Warning, Check::Constants(check)
}

/// Farther from null, the offset is more likely an address that was meant.
const PAGE: i64 = 4096;

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for access in &analysis.accesses {
        if let Some(MemoryLocation { base: Base::Null, offset: Some(offset @ 0..PAGE) }) =
            access.known.place()
            && !access.is_volatile
            && !analysis.is_null_valid(&access.pointer.ty)
        {
            let field = if offset == 0 { String::new() } else { format!(", at offset {offset}") };
            let message = format!("{} through a null pointer{field}", analysis.describe(access));
            report
                .at(access.pointer.range, message)
                .help("the optimizer takes this code for unreachable");
        }
    }
}
