use syntax::{TextRange, TextSize};

use crate::ir::Namespace;
use crate::rules::{Check, rule};
use crate::spelling::quote;
use crate::{Context, Edit, Report};

rule! {
    /// Finds a reference to an attribute group that the module does not define.
    ///
    /// LLVM drops it in silence, and with it the target features and promises that the group held. Each
    /// group is reported once.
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
    for group in groups.filter(|group| context.lookup(group.key).is_none()) {
        let name = quote(context.text(group.range));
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
