use analyses::constants::{Base, ConstantAnalysis, MemoryLocation};
use document::Report;
use ir::Type;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access or a call through the address 1 or -1.
    ///
    /// Those stand for "no object", as `MAP_FAILED` and a hash table's tombstones do.
    ///
    /// ```llvm,bad
    /// define i8 @read(ptr %from) {
    ///   %value = load i8, ptr inttoptr (i64 -1 to ptr)
    ///   ret i8 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i8 @read(ptr %from) {
    ///   %value = load i8, ptr %from
    ///   ret i8 %value
    /// }
    /// ```
    "sentinel-address", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for access in analysis.accesses.iter().filter(|access| !access.is_volatile) {
        if let Some(MemoryLocation { base: Base::Absolute, offset: Some(address @ (1 | -1)) }) =
            access.known.place()
            && access.pointer.ty == Type::Pointer(0)
        {
            report
                .at(
                    access.pointer.range,
                    format!("{} through the address {address}", analysis.describe(access)),
                )
                .help("if hardware is mapped there, make the access `volatile`");
        }
    }
}
