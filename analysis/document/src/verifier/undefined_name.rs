use std::cell::LazyCell;

use ir::{Body, Key, Local, Namespace, Operand, Reference, Term, Type};
use itertools::Itertools;
use syntax::TextRange;
use syntax::literal::{self, Spelling};

use crate::typos::Speller;
use crate::wording::quote;
use crate::{Context, Diagnostic, Report};

crate::declare_rule! {
    /// Finds uses of a value, label, global, type, comdat or metadata node that nothing defines.
    ///
    /// Intrinsics need no declaration.
    ///
    /// ```llvm,bad
    /// define i32 @same(i32 %count) {
    ///   ret i32 %cuont
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @same(i32 %count) {
    ///   ret i32 %count
    /// }
    /// ```
    "undefined-name", Verify, Error [MissingName]
}

/// The most undefined locals that get a thorough search for a suggestion.
const THOROUGH_SEARCHES: usize = 32;

pub(super) fn check(context: &Context, report: &mut Report) {
    let missing = context
        .item
        .references
        .iter()
        .filter(|reference| context.module.definer(reference.key).is_none());
    let missing: Vec<_> =
        missing.filter(|reference| needs_definition(context, reference)).collect();
    for uses in by_name(missing, |reference| reference.key) {
        module_level(context, &uses, report);
    }
    let mut locals = Vec::new();
    context.item.entity.walk(&mut |operand| {
        locals.extend(matches!(operand.term, Term::Undefined).then_some(operand))
    });
    let key = |operand: &&Operand| Key::of_token(Namespace::Local, context.text(operand.range));
    let [values, labels] =
        [false, true].map(|labels| LazyCell::new(move || speller(context, labels)));
    for (index, uses) in by_name(locals, key).into_iter().enumerate() {
        let names = if uses[0].ty == Type::Label { &labels } else { &values };
        local(context, &uses, |typo| names.suggest(typo, index < THOROUGH_SEARCHES), report);
    }
}

/// The uses of each name, in the order of their first ones.
fn by_name<T>(uses: Vec<T>, key: impl Fn(&T) -> Key) -> Vec<Vec<T>> {
    if uses.is_empty() {
        return Vec::new();
    }
    let order: Vec<Key> = uses.iter().map(&key).unique().collect();
    let mut groups = uses.into_iter().into_group_map_by(key);
    order.iter().filter_map(|key| groups.remove(key)).collect()
}

fn needs_definition(context: &Context, reference: &Reference) -> bool {
    let was_skipped =
        || !context.item.problems().is_empty() && is_in_skipped_text(context, reference.range);
    let is_needed = match (reference.key.namespace(), literal::name(context.text(reference.range)))
    {
        (Namespace::AttributeGroup | Namespace::Summary, _) => false,
        (Namespace::Global, Spelling::Text(name)) => !name.starts_with(b"llvm."),
        (Namespace::Global, Spelling::Number(_)) => context.lookup(Key::unnamed_global()).is_none(),
        _ => true,
    };
    is_needed && !context.module.is_partial() && !was_skipped()
}

/// Whether a name is on a line with a syntax error, where it may not be what it seems: in `add %x,
/// 1` it is no type.
fn is_in_skipped_text(context: &Context, range: TextRange) -> bool {
    let Some(body) = context.item.body().filter(|body| body.range.contains_range(range)) else {
        return true;
    };
    let in_record = || {
        let after = body.records.partition_point(|record| record.range.start() <= range.start());
        body.records[..after].last().is_some_and(|record| record.range.contains_range(range))
    };
    body.instruction_at(range.start())
        .map_or_else(|| !in_record(), |instruction| body[instruction].is_broken)
}

fn module_level(context: &Context, uses: &[&Reference], report: &mut Report) {
    let Reference { key, range } = *uses[0];
    let name = context.text(range);
    let (kind, help) = match key.namespace() {
        Namespace::Type => ("type", format!("define it, as in `{name} = type {{ … }}`")),
        Namespace::Metadata => ("metadata node", format!("define it, as in `{name} = !{{…}}`")),
        Namespace::Comdat if name == "comdat" => {
            let own = context.item.name().unwrap_or_default().replacen('@', "$", 1);
            report
                .at(range, format!("there is no comdat {}", quote(&own)))
                .help(format!("add `{own} = comdat any`"));
            return;
        }
        Namespace::Comdat => ("comdat", format!("add `{name} = comdat any`")),
        _ => ("function or global", "define it, or `declare` it if another module does".into()),
    };
    let diagnostic = report.at(range, format!("there is no {kind} {}", quote(name))).help(help);
    relate_others(diagnostic, uses.iter().map(|reference| reference.range));
    let local =
        context.item.body().and_then(|body| body.find(Key::of_token(Namespace::Local, name)));
    if key.namespace() == Namespace::Global && local.is_some() {
        diagnostic.suggest(&name.replacen('@', "%", 1));
    } else if key.number().is_none() {
        report.suggest_name();
    }
}

fn local(
    context: &Context,
    uses: &[&Operand],
    suggest: impl FnOnce(&str) -> Option<String>,
    report: &mut Report,
) {
    let (first, name) = (uses[0], context.text(uses[0].range));
    let Some(body) = context.item.body() else {
        report.at(
            first.range,
            format!("{} is a local name, and this is outside any function", quote(name)),
        );
        return;
    };
    if !body.has_known_names || !body.range.contains_range(first.range) {
        return;
    }
    let is_label = first.ty == Type::Label;
    if is_label && is_label_of_digits(body, name) {
        return;
    }
    let kind = if is_label { "block" } else { "value" };
    let diagnostic = report.at(first.range, format!("this function has no {kind} {}", quote(name)));
    relate_others(diagnostic, uses.iter().map(|operand| operand.range));
    if Key::of_token(Namespace::Local, name).number().is_some() {
        diagnostic.help("unnamed parameters, blocks and results all take numbers from one count");
    } else if !is_label && context.lookup(Key::of_token(Namespace::Global, name)).is_some() {
        diagnostic.suggest(&name.replacen('%', "@", 1));
    } else if let Some(near) = suggest(name) {
        diagnostic.suggest(&near);
    }
}

/// The names of the function's labels, or else of its values.
fn speller(context: &Context, labels: bool) -> Speller {
    let names = context.item.body().into_iter().flat_map(|body| {
        let alike = body.locals().filter(|local| matches!(local, Local::Block(_)) == labels);
        alike.map(|local| body.name(local))
    });
    let named = names.filter(|name| name.key.number().is_none());
    Speller::new(named.map(|name| name.spelling(context.source())))
}

fn relate_others(diagnostic: &mut Diagnostic, uses: impl Iterator<Item = TextRange>) {
    uses.skip(1).for_each(|range| _ = diagnostic.related(range, "also used here"));
}

/// Whether `operand` names a block as `%"7"` did, when a label of digits was a name.
pub fn is_label_of_digits(body: &Body, operand: &str) -> bool {
    let number = operand.strip_prefix("%\"").and_then(|rest| rest.strip_suffix('"')?.parse().ok());
    let found = number.and_then(|number| body.find(Key::numbered(Namespace::Local, number)));
    matches!(found, Some(Local::Block(block)) if !body[block].name.is_implicit())
}
