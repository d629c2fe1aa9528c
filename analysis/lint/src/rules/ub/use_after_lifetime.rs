use analyses::constants::flow::{Effect, History};
use analyses::constants::{Action, Base, ConstantAnalysis, Fate, Role, SlotUse, flow};
use document::Report;
use ir::Opcode;
use rustc_hash::FxHashMap;

use crate::rules::{Check, rule};

rule! {
    /// Finds an access to an `alloca` whose lifetime has ended on every path.
    ///
    /// By then its stack space may belong to another variable: a write is undefined, and a read gives `poison`.
    /// The optimizer itself moves loads past the end, so a load does not count if its value only reaches a
    /// `phi`, a `select` or a `freeze`, or goes back to the same `alloca`.
    ///
    /// ```llvm,bad
    /// define i32 @late() {
    ///   %slot = alloca i32
    ///   call void @llvm.lifetime.start.p0(ptr %slot)
    ///   store i32 1, ptr %slot
    ///   call void @llvm.lifetime.end.p0(ptr %slot)
    ///   %value = load i32, ptr %slot
    ///   ret i32 %value
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @late() {
    ///   %slot = alloca i32
    ///   call void @llvm.lifetime.start.p0(ptr %slot)
    ///   store i32 1, ptr %slot
    ///   %value = load i32, ptr %slot
    ///   call void @llvm.lifetime.end.p0(ptr %slot)
    ///   ret i32 %value
    /// }
    /// ```
    "use-after-lifetime", Ub, Warning, Check::Constants(check)
}

/// How many uses back the end of the lifetime is looked for, to show it.
const NEAR: usize = 64;

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let is_end = |usage: &&SlotUse| usage.role == Role::LifetimeEnd && usage.is_at_start;
    let ended: Vec<_> =
        analysis.slots().filter(|uses| uses.iter().any(|usage| is_end(&usage))).collect();
    if ended.is_empty() {
        return;
    }
    let mut histories: Vec<History> = ended.iter().map(|uses| markers(uses)).collect();
    let mut pointers = FxHashMap::default();
    for access in &analysis.accesses {
        if let Some(Base::Slot(slot)) = access.known.base()
            && let Ok(index) = ended.binary_search_by_key(&slot, |uses| uses[0].slot)
            && pointers.insert((index, access.instruction), access).is_none()
        {
            histories[index].push((access.instruction, Effect::Test));
        }
    }
    let fates = std::cell::LazyCell::new(|| analysis.fates());
    for (index, id) in flow::failing_tests(analysis.body, &histories) {
        let (uses, access) = (ended[index], pointers[&(index, id)]);
        let (slot, instruction) = (uses[0].slot, &analysis.body[id]);
        let loaded = instruction.result.filter(|_| instruction.opcode == Opcode::Load);
        match loaded.map(|value| fates[value]) {
            Some(Fate::Speculated) => continue,
            Some(Fate::Copied(into) | Fate::Merged(into)) if into == slot => continue,
            _ => {}
        }
        let (start, name) = (analysis.describe(access), analysis.object_name(Base::Slot(slot)));
        let result = if access.action == Action::Read { ", which gives poison" } else { "" };
        let message = format!("{start} {name} after its lifetime has ended{result}");
        report.at(access.pointer.range, message);
        let above = &uses[..uses.partition_point(|usage| usage.instruction < id)];
        if let Some(end) = above.iter().rev().take(NEAR).find(is_end) {
            report.relate(analysis.body[end.instruction].range, "it ends here");
        }
    }
}

/// The flag says that the slot may be alive.
fn markers(uses: &[SlotUse]) -> History {
    let markers = uses.iter().filter_map(|usage| match usage.role {
        Role::LifetimeStart => Some((usage.instruction, Effect::Set)),
        Role::LifetimeEnd if usage.is_at_start => Some((usage.instruction, Effect::Clear)),
        _ => None,
    });
    markers.chain([(uses[0].slot, Effect::Set)]).collect()
}
