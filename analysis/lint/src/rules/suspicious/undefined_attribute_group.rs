use document::wording::quote;
use document::{Context, Edit, Report};
use ir::{Namespace, Reference};
use syntax::{TextRange, TextSize};

use crate::rules::{Check, rule};

rule! {
    /// Finds a reference to an attribute group that the module does not define.
    ///
    /// LLVM drops it in silence, and with it the target features and promises that the group held. Each
    /// group is reported once. So is a number that does not fit 32 bits, which LLVM reads as another.
    ///
    /// ```llvm,bad
    /// declare void @step() #1
    ///
    /// attributes #0 = { nounwind }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @step() #0
    ///
    /// attributes #0 = { nounwind }
    /// ```
    "undefined-attribute-group", Suspicious, Warning, Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    if context.item.entity.symbol().is_none() || context.module.is_partial() {
        return;
    }
    let groups =
        context.item.references.iter().filter(|r| r.key.namespace() == Namespace::AttributeGroup);
    for group in groups {
        let (written, is_defined) =
            (context.text(group.range), context.lookup(group.key).is_some());
        if written[1..].parse::<u32>().is_err() {
            wrapped(written, group, is_defined, report);
            continue;
        }
        if is_defined {
            continue;
        }
        let name = quote(written);
        let before = context.text(TextRange::up_to(group.range.start()));
        let start = TextSize::of(before.strip_suffix(' ').unwrap_or(before));
        report
            .repeated(
                group.range,
                format!("attribute group {name} is not defined, so LLVM ignores it"),
            )
            .unsafe_fix(
                format!("Remove {name}, assuming that its attributes are not needed"),
                [Edit::delete(TextRange::new(start, group.range.end()))],
            );
    }
}

fn wrapped(written: &str, group: &Reference, is_defined: bool, report: &mut Report) {
    let (name, read) = (quote(written), group.key.number().unwrap_or_default());
    let absent = if is_defined { "" } else { ", which is not defined" };
    let message = format!("{name} does not fit 32 bits, so LLVM reads it as `#{read}`{absent}");
    report.repeated(group.range, message);
}
