use rustc_hash::FxHashMap;

use crate::Report;
use crate::rules::{Check, rule};
use crate::survey::flow::{self, Effect, History};
use crate::survey::{Base, Role, SlotUse, Survey};

rule! {
    /// Finds an access to an `alloca` whose lifetime has ended on every path.
    ///
    /// By then its stack space may belong to another variable.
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
    "use-after-lifetime", Ub, Warning, Check::Survey(check)
}

/// How many uses back the end of the lifetime is looked for, to show it.
const NEAR: usize = 64;

fn check(survey: &Survey, report: &mut Report) {
    let is_end = |usage: &&SlotUse| usage.role == Role::LifetimeEnd && usage.is_at_start;
    let ended: Vec<_> =
        survey.slots().filter(|uses| uses.iter().any(|usage| is_end(&usage))).collect();
    if ended.is_empty() {
        return;
    }
    let mut histories: Vec<History> = ended.iter().map(|uses| markers(uses)).collect();
    let mut pointers = FxHashMap::default();
    for access in &survey.accesses {
        if let Some(Base::Slot(slot)) = access.known.base()
            && let Ok(index) = ended.binary_search_by_key(&slot, |uses| uses[0].slot)
            && pointers.insert((index, access.instruction), access).is_none()
        {
            histories[index].push((access.instruction, Effect::Test));
        }
    }
    for (index, id) in flow::failing_tests(survey.body, &histories) {
        let (uses, access) = (ended[index], pointers[&(index, id)]);
        let name = survey.object_name(Base::Slot(uses[0].slot));
        let message = format!("this {} {name} after its lifetime has ended", access.action.verb());
        report.at(access.pointer.range, message);
        let above = &uses[..uses.partition_point(|usage| usage.instruction < id)];
        if let Some(end) = above.iter().rev().take(NEAR).find(is_end) {
            report.relate(survey.body[end.instruction].range, "it ends here");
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
