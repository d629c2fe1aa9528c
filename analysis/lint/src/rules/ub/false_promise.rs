use analyses::constants::{Action, Base, CallSite, ConstantAnalysis, Known};
use document::Report;
use document::wording::{counted, quote};
use ir::{Argument, Attribute, CaptureComponent, Instruction, MemoryKind, ModRef, Opcode, Operand};
use syntax::TextRange;

use crate::rules::{Check, rule};

rule! {
    /// Finds an attribute that promises what the code plainly does not keep.
    ///
    /// The optimizer believes attributes, so it drops calls, reorders accesses and deletes paths on their word. The rule finds:
    ///
    /// - a call with `memory(…)`, `readonly` or `noreturn` whose callee, in this module, always writes or always returns;
    /// - a function that reads what `memory(…)`, `writeonly` or `readnone` rules out, or that prints or frees against them or `nofree`;
    /// - a `captures(none)` parameter that is returned or stored in a global, and a `noalias` result that is a global;
    /// - a `nounwind` function that throws, and a `norecurse` one that calls itself;
    /// - a constant outside its `range`, and an object that is smaller than `dereferenceable` says.
    ///
    /// `readonly-write`, `null-as-nonnull` and `return-from-noreturn` find the other broken promises.
    ///
    /// ```llvm,bad
    /// @cell = global i32 0
    ///
    /// define void @put() {
    ///   store i32 1, ptr @cell
    ///   ret void
    /// }
    ///
    /// define void @run() {
    ///   call void @put() memory(none)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// @cell = global i32 0
    ///
    /// define void @put() {
    ///   store i32 1, ptr @cell
    ///   ret void
    /// }
    ///
    /// define void @run() {
    ///   call void @put() memory(write)
    ///   ret void
    /// }
    /// ```
    "false-promise", Ub, Warning, Check::Constants(check)
}

const PRINTERS: [&str; 7] = ["printf", "puts", "putchar", "fprintf", "fputs", "fputc", "fwrite"];

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let own = Vec::from_iter(analysis.context.attributes(&analysis.function.attributes));
    let mut add = |range: TextRange, instruction: &Instruction, deed: String| {
        let message = format!("{} {deed}", analysis.subject(instruction));
        report.at(range, message).help("correct the attribute, or drop it");
    };
    for site in &analysis.calls {
        let deeds = of_callee(analysis, site).into_iter().chain(of_call(analysis, site, &own));
        deeds.for_each(|deed| add(site.target.range, site.instruction, deed));
        for (index, argument) in site.instruction.arguments().iter().enumerate() {
            let deed = site.attributes(index).find_map(|it| of_value(analysis, argument, it));
            deed.into_iter()
                .for_each(|deed| add(argument.range, site.instruction, format!("passes {deed}")));
        }
    }
    for access in analysis.accesses.iter().filter(|access| access.action == Action::Read) {
        let (load, deed) = (
            &analysis.body[access.instruction],
            access.known.base().and_then(|it| of_read(analysis, it, &own)),
        );
        // C++ libraries call a function constant though it tests the guard of a static.
        deed.filter(|_| load.opcode == Opcode::Load && load.atomic().is_none())
            .into_iter()
            .for_each(|deed| add(access.pointer.range, load, deed));
    }
    for instruction in
        analysis.instructions.iter().filter(|it| matches!(it.opcode, Opcode::Ret | Opcode::Store))
    {
        let Some(value) = instruction.operands.first() else { continue };
        of_giving_away(analysis, instruction, value)
            .into_iter()
            .for_each(|deed| add(value.range, instruction, deed));
    }
}

/// What a call's own attributes deny of its callee's body.
fn of_callee(analysis: &ConstantAnalysis, site: &CallSite) -> Option<String> {
    let callee = site.callee?.1;
    let conduct =
        callee.body.as_ref().filter(|_| !callee.symbol.linkage.is_replaceable())?.conduct();
    let (name, is_copy) = (|| analysis.quote(site.target), |index| site.has(index, "byval"));
    let mut written = (0..site.call.arguments.len())
        .filter(|&index| conduct.writes_parameter(index) && !is_copy(index));
    for attribute in analysis.context.attributes(&site.call.attributes) {
        let forbids = |kinds: &[MemoryKind]| {
            attribute
                .memory_effects()
                .is_some_and(|it| kinds.iter().all(|&kind| !it.on(kind).may_write()))
        };
        let deed = match () {
            () if conduct.writes_global
                && forbids(&[MemoryKind::Other, MemoryKind::Errno, MemoryKind::Argument]) =>
            {
                "writes a global"
            }
            () if conduct.writes_global
                && site.call.arguments.is_empty()
                && forbids(&[MemoryKind::Other, MemoryKind::Errno]) =>
            {
                "writes a global"
            }
            () if forbids(&[MemoryKind::Argument]) && written.clone().next().is_some() => {
                "writes through an argument"
            }
            () if conduct.always_returns && attribute.is("noreturn") => "always returns",
            () => continue,
        };
        return Some(format!("promises {}, but {} {deed}", quote(attribute), name()));
    }
    written.find_map(|index| {
        let promise = site.call.arguments[index]
            .attributes
            .iter()
            .find(|it| it.is("readonly") || it.is("readnone"))?;
        Some(format!(
            "promises {} for argument {}, but {} writes through it",
            quote(promise),
            index + 1,
            name()
        ))
    })
}

/// What a call does against the attributes of the function that it is in.
fn of_call<'a>(
    analysis: &ConstantAnalysis<'a>,
    site: &CallSite<'a>,
    own: &[&Attribute],
) -> Option<String> {
    let library = site.library_name().unwrap_or_default();
    let frees_argument = || {
        site.freed()
            .and_then(|it| analysis.known(it).base())
            .is_some_and(|it| matches!(it, Base::Parameter(_)))
    };
    let forbids_writing =
        |it: &Attribute| it.memory_effects().is_some_and(|effects| !effects.may_write());
    let is_recursive = site.callee.is_some_and(|(key, _)| Some(key) == analysis.context.item.key());
    let (deed, is_broken): (_, &dyn Fn(&Attribute) -> bool) = match () {
        () if PRINTERS.contains(&library) => ("prints", &forbids_writing),
        () if frees_argument() => {
            ("frees an argument", &|it| it.is("nofree") || forbids_writing(it))
        }
        () if library == "__cxa_throw" && site.instruction.opcode == Opcode::Call => {
            ("throws", &|it| it.is("nounwind"))
        }
        () if is_recursive => ("calls its own function", &|it| it.is("norecurse")),
        () => return None,
    };
    own.iter()
        .find(|it| is_broken(it))
        .map(|promise| format!("{deed}, but the function is {}", quote(promise)))
}

/// An argument or a result that is not what `attribute` says.
fn of_value<'a>(
    analysis: &ConstantAnalysis<'a>,
    value: &'a Operand,
    attribute: &Attribute,
) -> Option<String> {
    match (
        attribute.keyword("range").or(attribute.keyword("dereferenceable"))?,
        analysis.known(value),
    ) {
        (Argument::Range(range), Known::Integer(integer)) => {
            let bits = range.ty.bits().filter(|&bits| bits <= 64)?;
            let [start, end] = [&range.start, &range.end].map(|it| i128::try_from(it).ok());
            let from_start = |it: i128| ir::arithmetic::unsigned(it - start?, bits).into();
            let [distance, length]: [Option<u128>; 2] = [integer, end?].map(from_start);
            (distance? >= length?)
                .then(|| format!("{integer} as {}, which makes it poison", quote(attribute)))
        }
        (&Argument::Integer(claimed), Known::Address(place))
            if matches!(place.base, Base::Slot(_) | Base::Allocation(_)) =>
        {
            let room =
                analysis.object_size(place.base)?.checked_sub(place.offset?.try_into().ok()?)?;
            (claimed > room && !analysis.layout.data.is_guessed()).then(|| {
                format!(
                    "{} of {} as {}",
                    counted(room, "byte"),
                    analysis.object_name(place.base),
                    quote(attribute)
                )
            })
        }
        _ => None,
    }
}

fn of_read(analysis: &ConstantAnalysis, base: Base, own: &[&Attribute]) -> Option<String> {
    let denies = |kinds: &[MemoryKind]| {
        let is_denied = |it: &&&Attribute| {
            it.memory_effects()
                .is_some_and(|effects| kinds.iter().all(|&kind| effects.on(kind) == ModRef::None))
        };
        own.iter().find(is_denied).map(|promise| format!("the function is {}", quote(promise)))
    };
    let promise = match base {
        Base::Parameter(index) => {
            let attributes = &analysis.function.parameters[index].attributes;
            attributes.iter().all(|it| !it.is("byval")).then_some(())?;
            let own =
                attributes.iter().find(|it| it.is("readnone")).map(|_| "that is `readnone`".into());
            own.or_else(|| denies(&[MemoryKind::Argument]))?
        }
        Base::Global(_) => {
            let promise = denies(&[MemoryKind::Other, MemoryKind::Errno])?;
            analysis
                .variable(base)
                .filter(|it| !it.is_constant && it.initializer.is_some())
                .map(|_| promise)?
        }
        _ => return None,
    };
    Some(format!("reads {}, but {promise}", analysis.object_name(base)))
}

/// What a `ret` or a `store` gives away against a promise.
fn of_giving_away<'a>(
    analysis: &ConstantAnalysis<'a>,
    instruction: &'a Instruction,
    value: &'a Operand,
) -> Option<String> {
    let (is_returned, results) =
        (instruction.opcode == Opcode::Ret, &analysis.function.result_attributes);
    if is_returned
        && let Some(deed) =
            results.iter().filter(|it| it.is("range")).find_map(|it| of_value(analysis, value, it))
    {
        return Some(format!("returns {deed}"));
    }
    let base = analysis.known(value).base().filter(|_| value.ty.is_pointer())?;
    let name = || analysis.object_name(base);
    match base {
        Base::Global(_) if is_returned && results.iter().any(|it| it.is("noalias")) => {
            let is_changeable = analysis.variable(base).is_some_and(|it| !it.is_constant);
            (is_changeable
                && analysis.always_runs(analysis.body.instruction_at(instruction.range.start())?))
            .then(|| format!("returns {}, but the result is `noalias`", name()))
        }
        Base::Parameter(index) => {
            let promise =
                analysis.function.parameters[index].attributes.iter().find(|it| {
                    match it.keyword("captures") {
                        Some(Argument::Captures(captures)) => {
                            let allowed = if is_returned {
                                captures.through_result
                            } else {
                                captures.otherwise
                            };
                            allowed.is_empty() || allowed == CaptureComponent::AddressIsNull
                        }
                        _ => it.is("nocapture"),
                    }
                })?;
            let deed = if is_returned { "returns" } else { "stores" };
            let holder = instruction.address().and_then(|it| analysis.known(it).base());
            (is_returned || matches!(holder, Some(Base::Global(_))))
                .then(|| format!("{deed} {}, which is {}", name(), quote(promise)))
        }
        _ => None,
    }
}
