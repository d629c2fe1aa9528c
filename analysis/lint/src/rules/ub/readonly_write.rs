use analyses::constants::{Access, Action, Base, ConstantAnalysis, Role};
use document::Report;
use document::wording::quote;
use ir::{Argument, Attribute, AttributeKind, Opcode};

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
    let promise = |location| {
        let mut attributes = analysis.context.attributes(&analysis.function.attributes);
        attributes.find(|attribute| forbids_writing(attribute, location))
    };
    let (for_arguments, for_globals) =
        (std::cell::LazyCell::new(|| promise("argmem")), std::cell::LazyCell::new(|| promise("")));
    let for_all = std::cell::LazyCell::new(|| {
        for_arguments
            .and(promise("errnomem"))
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
                for_globals.and(promise("errnomem"))
            }
            Base::Global(_) => *for_globals,
            _ => None,
        };
        if let Some(attribute) = broken {
            let (name, promise) = (analysis.object_name(base), quote(spelling(attribute)));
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

/// `location` is a name in `memory(…)`, or empty for the memory that has none.
fn forbids_writing(attribute: &Attribute, location: &str) -> bool {
    match &attribute.kind {
        AttributeKind::Keyword("readnone" | "readonly" | "inaccessiblememonly", _) => true,
        AttributeKind::Keyword("argmemonly" | "inaccessiblemem_or_argmemonly", _) => {
            location != "argmem"
        }
        AttributeKind::Keyword("memory", Argument::Other(effects)) => {
            let mut effects =
                effects.rsplit(',').map(|effect| effect.split_once(':').unwrap_or(("", effect)));
            // The default comes first, so from the end a location's own entry is met before it.
            let effect = effects.find(|(place, _)| place.is_empty() || place.trim() == location);
            effect.is_none_or(|(_, access)| !access.contains("write"))
        }
        _ => false,
    }
}

fn spelling(attribute: &Attribute) -> String {
    match &attribute.kind {
        AttributeKind::Keyword(name, Argument::Other(inside)) => format!("{name}({inside})"),
        AttributeKind::Keyword(name, _) => (*name).into(),
        _ => String::new(),
    }
}
