use syntax::{NESTING_LIMIT, Problem};

use crate::{Context, Report};

crate::declare_rule! {
    /// Says where types, constants or metadata nest too deeply for irlens to read.
    ///
    /// This is a limit of irlens and no fault in the file. The rest of the instruction or global is
    /// skipped, and `irlens check` exits with status 2.
    "nesting-limit", Verify, Warning [Limit]
}

pub(super) fn check(context: &Context, report: &mut Report) {
    for problem in context.item.problems() {
        if let &Problem::TooDeep(range) = problem {
            report.at(
                range,
                format!("this was not verified: it nests past the limit of {NESTING_LIMIT} levels"),
            );
        }
    }
}
