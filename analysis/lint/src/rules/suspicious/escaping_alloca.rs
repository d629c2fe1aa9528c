use analyses::constants::{Action, Base, ConstantAnalysis, Role};
use document::Report;
use ir::{BlockId, Flag, Instruction, InstructionId, Opcode, Table};
use rustc_hash::FxHashSet;

use crate::rules::{Check, rule};

rule! {
    /// Finds the address of an `alloca` that is left in a global, or in the caller's memory, as the function returns.
    ///
    /// Correct code often lends out such an address for the length of a call. So the rule reports a store only if no call,
    /// no wait for another thread and no other use of that memory can follow it: then the address can only be meant for later.
    ///
    /// ```llvm,bad
    /// @current = global ptr null
    ///
    /// define void @set() {
    ///   %value = alloca i64
    ///   store i64 1, ptr %value
    ///   store ptr %value, ptr @current
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// @current = global ptr null
    /// @value = global i64 0
    ///
    /// define void @set() {
    ///   store i64 1, ptr @value
    ///   store ptr @value, ptr @current
    ///   ret void
    /// }
    /// ```
    "escaping-alloca", Suspicious, Warning, Check::Constants(check)
}

/// The most stores that are looked into in one function, since each takes a pass over it.
const MOST_STORES: usize = 8;

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let stores = analysis.accesses.iter().filter_map(|access| {
        let store = &analysis.body[access.instruction];
        let value = store
            .operands
            .first()
            .filter(|it| store.opcode == Opcode::Store && it.ty.is_pointer())?;
        let Base::Slot(slot) = analysis.known(value).base()? else { return None };
        Some((
            access,
            value,
            slot,
            access.known.base().filter(|&base| outlives_call(analysis, base))?,
        ))
    });
    for (access, value, slot, holder) in stores.take(MOST_STORES) {
        // An object that is never written serves only to tell where the stack is.
        let mut uses = analysis.slots().filter(|uses| uses[0].slot == slot).flatten();
        if uses.any(|usage| usage.role == Role::Store)
            && let Some(ret) = quiet_return(analysis, access.instruction, holder)
        {
            let (name, holder) =
                (analysis.object_name(Base::Slot(slot)), analysis.object_name(holder));
            let message =
                format!("this leaves the address of {name} in {holder}, which outlives the call");
            let diagnostic = report.at(value.range, message);
            let path = analysis.path(analysis.body[access.instruction].block, ret.block);
            diagnostic.label = path.map(|path| format!("it is still there after {path}"));
            diagnostic
                .help("allocate the object on the heap")
                .related(ret.range, format!("{name} ends here"));
            analysis.relate(Base::Slot(slot), "on the stack", report);
        }
    }
}

fn outlives_call(analysis: &ConstantAnalysis, base: Base) -> bool {
    match base {
        Base::Global(_) => true,
        Base::Parameter(index) => {
            analysis.function.parameters[index].attributes.iter().all(|it| !it.is("byval"))
        }
        Base::Allocation(_) => analysis.instructions.iter().any(|it| {
            it.opcode == Opcode::Ret
                && it.operands.first().is_some_and(|it| analysis.known(it).base() == Some(base))
        }),
        _ => false,
    }
}

/// A `ret` that follows `store`, if nothing that can follow it may use or replace what it stored.
fn quiet_return<'a>(
    analysis: &ConstantAnalysis<'a>,
    store: InstructionId,
    holder: Base,
) -> Option<&'a Instruction> {
    let body = analysis.body;
    let mut is_later = Table::<BlockId, bool>::filled(body.blocks.len(), false);
    let mut pending = body.graph().successors(body[store].block).to_vec();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_later[block], true) {
            pending.extend(body.graph().successors(block));
        }
    }
    let follows = |id: InstructionId| {
        is_later[body[id].block] || body[id].block == body[store].block && id > store
    };
    let calls = analysis.calls.iter().filter(|site| {
        !site.name.starts_with("llvm.lifetime.") && !site.name.starts_with("llvm.dbg.")
    });
    let own = analysis.accesses.iter().find(|access| access.instruction == store)?.known.place()?;
    let touching = analysis.accesses.iter().filter(|access| match access.known.place() {
        Some(place) if place.base == holder && access.action == Action::Write => {
            place.offset.zip(own.offset).is_none_or(|(one, other)| one == other)
        }
        Some(place) => place.base == holder,
        None => true,
    });
    let waiting = analysis.accesses.iter().filter(|access| {
        let it = &body[access.instruction];
        it.opcode != Opcode::Store && (it.atomic().is_some() || it.flags.contains(Flag::Volatile))
    });
    let accesses = touching.chain(waiting).map(|it| it.instruction);
    let disturbing: FxHashSet<_> = calls.map(|site| site.id).chain(accesses).collect();
    let mut later = body.instructions.ids().filter(|&id| follows(id) && analysis.can_run(id));
    later
        .clone()
        .all(|id| !disturbing.contains(&id))
        .then(|| later.find(|&id| body[id].opcode == Opcode::Ret))?
        .map(|id| &body[id])
}
