use analyses::constants::{Base, ConstantAnalysis, MemoryLocation};
use document::Report;
use ir::{Argument, Attribute, Opcode, Operation, Term, Type};
use rustc_hash::FxHashSet;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access that claims more alignment than its object gives it at that offset.
    ///
    /// The object is an `alloca`, a global, an allocation of constant size, or a parameter with `align`.
    /// A load or a store with no `align` claims the alignment of its type. An object that is aligned to too
    /// little is reported once, and not at all if the function looks at its address's bits.
    ///
    /// ```llvm,bad
    /// define void @fill() {
    ///   %buffer = alloca [16 x i8], align 1
    ///   store i32 0, ptr %buffer, align 4
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @fill() {
    ///   %buffer = alloca [16 x i8], align 4
    ///   store i32 0, ptr %buffer, align 4
    ///   ret void
    /// }
    /// ```
    "misaligned-access", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let inspected = std::cell::LazyCell::new(|| inspected_objects(analysis));
    let mut reported = FxHashSet::default();
    for access in &analysis.accesses {
        let Some(MemoryLocation { base, offset: Some(offset) }) = access.known.place() else {
            continue;
        };
        let Some(claimed @ 2..) = analysis.alignment_of(access) else { continue };
        let Some((object, is_exact)) = object_alignment(analysis, base) else { continue };
        let name = || analysis.object_name(base);
        let (reason, help) = if offset.unsigned_abs() % claimed.min(object) != 0 {
            (format!("is at offset {offset} of {}", name()), "lower the access's `align`")
        } else if is_exact
            && claimed > object
            && !inspected.contains(&base)
            && reported.insert(base)
        {
            (
                format!("{} is aligned to {object}, so that holds only by chance", name()),
                "raise the object's `align`, or lower the access's",
            )
        } else {
            continue;
        };
        let (subject, caveat) =
            (analysis.subject(&analysis.body[access.instruction]), analysis.layout_caveat());
        let message = format!("{subject} claims `align {claimed}`, but {reason}{caveat}");
        report.at(access.pointer.range, message).help(help);
        analysis.relate(base, format!("aligned to {object}"), report);
    }
}

/// The objects whose addresses become integers, as they do where code tests their alignment.
fn inspected_objects<'a>(analysis: &ConstantAnalysis<'a>) -> FxHashSet<Base> {
    let mut operations: Vec<&Operation> =
        analysis.instructions.iter().map(|it| &it.operation).collect();
    analysis.body.walk(&mut |operand| {
        if let Term::Expression(operation) = &operand.term {
            operations.push(operation);
        }
    });
    let casts = operations
        .into_iter()
        .filter(|it| matches!(it.opcode, Opcode::PtrToInt | Opcode::PtrToAddr));
    casts.filter_map(|cast| analysis.known(cast.operands.first()?).base()).collect()
}

/// The least alignment that the object has, and whether nothing promises it more.
fn object_alignment(analysis: &ConstantAnalysis, base: Base) -> Option<(u64, bool)> {
    let (written, ty, is_ours) = match base {
        Base::Slot(id) => (analysis.body[id].alignment, analysis.body[id].written_type(), true),
        Base::Allocation(id) => {
            let site = analysis.call_site(id)?;
            let stated = stated_alignment(
                site.call.result_attributes.iter().chain(&site.callee?.1.result_attributes),
            );
            // Every allocator aligns an object at least as a pointer, if it can hold one.
            let usual = analysis
                .layout
                .size(&Type::Pointer(0))
                .filter(|&it| analysis.object_size(base) >= Some(it));
            return Some((stated.or(usual.filter(|_| !analysis.layout.data.is_guessed()))?, false));
        }
        Base::Parameter(index) => {
            return Some((
                stated_alignment(&analysis.function.parameters[index].attributes)?,
                false,
            ));
        }
        _ => {
            let variable = analysis.variable(base)?;
            let is_ours = variable.alignment.is_some() && analysis.final_variable(base).is_some();
            (variable.alignment, &variable.ty, is_ours)
        }
    };
    if let Some(written @ 1..) = written {
        return Some((written, is_ours));
    }
    // Without `align` an object gets its type's preferred alignment, which can exceed the ABI's.
    let element = std::iter::successors(Some(ty), |ty| match ty {
        Type::Array(array) => Some(&array.element),
        _ => None,
    });
    let (element, abi) = (element.last()?, analysis.layout.alignment(ty)?);
    let is_natural = analysis.layout.size(element) == Some(abi)
        && analysis.layout.preferred_alignment(element) == Some(abi);
    Some((abi, is_ours && is_natural))
}

fn stated_alignment<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Option<u64> {
    attributes.into_iter().find_map(|attribute| match attribute.keyword("align")? {
        &Argument::Integer(bytes @ 1..) => Some(bytes),
        _ => None,
    })
}
