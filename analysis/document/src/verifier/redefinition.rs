use ir::{Body, Definition, Entity, Id, InstructionId, Key, Local, Name, ValueId};

use super::conversion::fresh_name;
use crate::text::UNDECODED;
use crate::wording::quote;
use crate::{Applicability, Context, Edit, Fix, Report};

crate::declare_rule! {
    /// Finds a name that is defined twice.
    ///
    /// A value is assigned once. Values and blocks share one set of names, and a function that is
    /// defined must not also be declared.
    ///
    /// ```llvm,bad
    /// define i32 @next(i32 %n) {
    ///   %n = add i32 %n, 1
    ///   ret i32 %n
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @next(i32 %n) {
    ///   %n.next = add i32 %n, 1
    ///   ret i32 %n.next
    /// }
    /// ```
    "redefinition", Verify, Error
}

pub(super) fn check(context: &Context, report: &mut Report) {
    module_level(context, report);
    if let Some(body) = context.item.body() {
        locals(context, body, report);
    }
}

fn module_level(context: &Context, report: &mut Report) {
    let Some(definition) = context.item.definition else { return };
    // LLVM merges groups and named nodes, and numbers each `@""`.
    let may_repeat = matches!(
        context.item.entity,
        Entity::AttributeGroup(_) | Entity::NamedMetadata | Entity::Summary
    );
    let name = context.text(definition.range);
    if may_repeat
        || context.module.definer(definition.key) == Some(context.item.id)
        || name.contains(UNDECODED)
    {
        return;
    }
    if definition.key == Key::unnamed_global() || context.module.is_partial() {
        return;
    }
    let diagnostic = report.at(definition.range, format!("{} is defined twice", quote(name)));
    let first = context.lookup(definition.key).and_then(|first| first.function());
    if first
        .zip(context.item.function())
        .is_some_and(|(first, second)| first.body.is_none() || second.body.is_none())
    {
        diagnostic.help("remove the `declare`: a function may be used before its definition");
    }
    report.relate_definition(definition.key, "first defined here");
}

fn locals(context: &Context, body: &Body, report: &mut Report) {
    let mut firsts = rustc_hash::FxHashMap::<Key, (Local, &Name)>::default();
    // Each fix reads the rest of its block.
    let mut fixes = 0..32;
    let named = body.locals().map(|local| (local, body.name(local)));
    for (local, name) in named.filter(|(_, name)| name.is_ambiguous && name.key.number().is_none())
    {
        let (first_local, first) = *firsts.entry(name.key).or_insert((local, name));
        let spelling = name.spelling(context.source());
        if first_local == local || spelling.contains(UNDECODED) {
            continue;
        }
        let help = match (first_local, local) {
            (Local::Value(_), Local::Value(_)) => {
                "a value is assigned only once, so give this one another name"
            }
            (Local::Block(_), Local::Block(_)) => "give one of the blocks another name",
            _ => "values and blocks share their names, so give one of them another",
        };
        let message = format!("{} is defined twice", quote(spelling));
        let diagnostic =
            report.at(name.range, message).related(first.range, "first defined here").help(help);
        if let (Local::Value(_), Local::Value(value)) = (first_local, local)
            && fixes.next().is_some()
        {
            diagnostic.fix = rename_again(context, body, value);
        }
    }
}

/// Gives a value that was assigned again a name of its own, down to the end of its block or to
/// the next such assignment.
fn rename_again(context: &Context, body: &Body, value: ValueId) -> Option<Fix> {
    let Definition::Instruction(id) = body[value].definition else { return None };
    let old = &body[value].name;
    let (written, mut edits) = (context.text(old.range), Vec::new());
    let new = fresh_name(body, written, "next");
    for later in (id.index() + 1..body[body[id].block].instructions.end)
        .map(|it| &body[InstructionId::new(it)])
    {
        let uses = later.operands.iter().filter(|operand| context.text(operand.range) == written);
        edits.extend(uses.map(|operand| Edit::replace(operand.range, &new)));
        if later.result.is_some_and(|result| body[result].name.key == old.key) {
            break;
        }
    }
    edits.insert(0, Edit::replace(old.range, &new));
    let title =
        format!("Call it {}, assuming that only the rest of this block means it", quote(&new));
    Some(Fix::new(Applicability::Unsafe, title, edits))
}
