use document::wording::quote;
use document::{Context, Report};
use ir::Entity;

use super::removal;
use crate::rules::{Check, rule};

rule! {
    /// Finds a declared function or external global that nothing refers to.
    ///
    /// ```llvm,bad
    /// declare void @help()
    ///
    /// define void @run() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// declare void @help()
    ///
    /// define void @run() {
    ///   call void @help()
    ///   ret void
    /// }
    /// ```
    "unused-declaration", Style, Hint [Unnecessary], Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    let is_declaration = match &context.item.entity {
        Entity::Function(function) => function.body.is_none(),
        Entity::Variable(variable) => variable.initializer.is_none(),
        _ => false,
    };
    if is_declaration
        && !context.module.is_snapshot()
        && context.is_unused()
        && let Some(definition) = context.item.definition
    {
        let name = quote(context.text(definition.range));
        let diagnostic = report.at(definition.range, format!("{name} is declared but never used"));
        diagnostic.fix = removal::entity_fix(context);
    }
}
