use analyses::constants::{Access, Action, Base, ConstantAnalysis, Role};
use document::Report;
use document::wording::quote;
use ir::{Attribute, MemoryKind, Opcode};

use crate::rules::{Check, rule};

rule! {
    /// Finds a write that the function has promised not to make.
    ///
    /// That is a write through a `readonly` or `readnone` parameter, or one to an argument's or a global's
    /// memory that `memory(…)` rules out. Where that rules out every write, one through a loaded pointer
    /// counts too. Callers keep using the old value, or drop the call. Where `errnomem` may be written, any
    /// global that could be `errno` may be.
    ///
    /// ```llvm,bad
    /// define void @clear(ptr readonly %to) {
    ///   store i32 0, ptr %to
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @clear(ptr writeonly %to) {
    ///   store i32 0, ptr %to
    ///   ret void
    /// }
    /// ```
    "readonly-write", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let promise = |kind| {
        let mut attributes = analysis.context.attributes(&analysis.function.attributes);
        attributes.find(|attribute| forbids_writing(attribute, kind))
    };
    let (for_arguments, for_globals) = (
        std::cell::LazyCell::new(|| promise(MemoryKind::Argument)),
        std::cell::LazyCell::new(|| promise(MemoryKind::Other)),
    );
    let for_all = std::cell::LazyCell::new(|| {
        for_arguments
            .and(promise(MemoryKind::Errno))
            .and(*for_globals)
            .filter(|_| !lends_own_memory(analysis))
    });
    for access in analysis.accesses.iter().filter(|access| access.action == Action::Write) {
        let loaded = || {
            let source = analysis.body.defining(analysis.layout.address(access.pointer).base)?;
            source.result.filter(|_| source.opcode == Opcode::Load).map(Base::Other)
        };
        let Some(base) = access.known.base().or_else(loaded) else { continue };
        let broken = match base {
            Base::Other(_) => *for_all,
            Base::Parameter(index) => {
                let has = |word: &&str| {
                    analysis.function.parameters[index].attributes.iter().any(|a| a.is(word))
                };
                if let Some(word) = ["readonly", "readnone"].into_iter().find(has) {
                    let message = format!(
                        "{} through {}, which is `{word}`",
                        analysis.describe(access),
                        analysis.object_name(base)
                    );
                    report
                        .at(access.pointer.range, message)
                        .help(format!("drop `{word}` from the parameter"));
                    analysis.relate(base, "the promise", report);
                    continue;
                }
                for_arguments.filter(|_| !has(&"byval"))
            }
            Base::Global(_) if may_be_errno(analysis, access) => {
                for_globals.and(promise(MemoryKind::Errno))
            }
            Base::Global(_) => *for_globals,
            _ => None,
        };
        if let Some(attribute) = broken {
            let (name, promise) = (analysis.object_name(base), quote(attribute));
            report
                .at(
                    access.pointer.range,
                    format!(
                        "{} to {name}, but the function is {promise}",
                        analysis.describe(access)
                    ),
                )
                .help("correct the function's attribute, or drop it");
        }
    }
}

/// A C library may keep `errno` in a global of any name, so only the size rules it out.
fn may_be_errno(analysis: &ConstantAnalysis, access: &Access) -> bool {
    const INT_BYTES: u64 = 4;
    analysis.size_of(access).is_none_or(|size| size <= INT_BYTES)
}

/// Whether a pointer that it loads could lead to memory that its callers never see.
fn lends_own_memory(analysis: &ConstantAnalysis) -> bool {
    let mut attributes = analysis.function.parameters.iter().flat_map(|it| &it.attributes);
    attributes.any(|attribute| attribute.is("byval"))
        || analysis.slots().flatten().any(|usage| usage.role == Role::Escape)
        || !analysis.calls.is_empty()
}

fn forbids_writing(attribute: &Attribute, kind: MemoryKind) -> bool {
    attribute.memory_effects().is_some_and(|effects| !effects.on(kind).may_write())
}
