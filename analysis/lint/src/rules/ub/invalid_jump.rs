use analyses::constants::{Action, Base, ConstantAnalysis};
use document::Report;

use crate::rules::{Check, rule};

rule! {
    /// Finds an `indirectbr` that cannot reach a block, and a `blockaddress` that is called or read.
    ///
    /// A block's address is good for `indirectbr` alone, and `indirectbr` takes nothing else.
    ///
    /// ```llvm,bad
    /// define void @jump() {
    ///   indirectbr ptr @jump, [label %done]
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @jump() {
    ///   indirectbr ptr blockaddress(@jump, %done), [label %done]
    /// done:
    ///   ret void
    /// }
    /// ```
    "invalid-jump", Ub, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for access in &analysis.accesses {
        let fault = match (access.action, access.known.base()) {
            (Action::Jump, _) if analysis.body[access.instruction].targets().next().is_none() => {
                "with no destination to go to".into()
            }
            (
                Action::Jump,
                Some(base @ (Base::Global(_) | Base::Slot(_) | Base::Allocation(_))),
            ) => {
                format!("to {}, which is not a `blockaddress`", analysis.object_name(base))
            }
            (Action::Call, Some(Base::BlockAddress)) => "a block, not a function".into(),
            (Action::Read, Some(Base::BlockAddress)) => "from the address of a block".into(),
            _ => continue,
        };
        report.at(access.pointer.range, format!("{} {fault}", analysis.describe(access)));
    }
}
