//! Old data layouts, and globals that still parse but no longer verify.

use document::edit::deletion;
use document::{Context, Edit, Module};
use ir::{Entity, Key, Operand, Term, Type, Visibility};
use itertools::Itertools;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, literal};

use crate::change::Change;
use crate::step::Step;

pub(super) fn changes(context: &Context) -> Vec<Change> {
    let change = match &context.item.entity {
        Entity::DataLayout => layout(context),
        Entity::Variable(variable)
            if matches!(
                context.item.name().and_then(syntax::literal::intrinsic),
                Some("llvm.global_ctors" | "llvm.global_dtors")
            ) =>
        {
            variable.initializer.as_ref().and_then(|table| constructors(context, table))
        }
        entity if entity.symbol().is_some_and(|it| it.visibility != Visibility::Default) => {
            visibility(context)
        }
        _ => None,
    };
    change.into_iter().collect()
}

/// Whether a module's data layout is one that LLVM 22 refuses. Its other items need not show that.
pub fn has_old_layout(module: &Module) -> bool {
    module.data_layout().and_then(current_layout).is_some()
}

/// A data layout without the parts that LLVM 22 refuses, if it has any.
fn current_layout(layout: &str) -> Option<String> {
    let part = |part: &'_ str| match part.split(':').collect_vec()[..] {
        ["i8", alignment, ..] if alignment.parse::<u32>().is_ok_and(|bits| bits > 8) => {
            "i8:8".to_owned()
        }
        _ => part.to_owned(),
    };
    Some(layout.split('-').map(part).join("-")).filter(|current| current != layout)
}

fn layout(context: &Context) -> Option<Change> {
    let entity: ast::Entity = context.item.syntax().first()?;
    let token = entity.syntax().token(SyntaxKind::Quoted)?;
    let edit = Edit::replace(
        token.text_range(),
        format!("\"{}\"", current_layout(literal::unquote(token.text()))?),
    );
    let assumption = Some("`i8` is now aligned to one byte, which may move the fields of structs");
    Some(Change {
        assumption,
        ..Change::new(token.text_range(), "17", "a data layout must align `i8` to 8 bits", [edit])
    })
}

fn constructors(context: &Context, table: &Operand) -> Option<Change> {
    let Type::Array(array) = &table.ty else { return None };
    let [_, function @ Type::Pointer(_)] = &context.fields(&array.element)?.types[..] else {
        return None;
    };
    let is_typed = context.module.evidence().is_typed() && *function == Type::Pointer(0);
    let (function, data) =
        if is_typed { ("void ()*".into(), "i8*") } else { (function.to_string(), "ptr") };
    let (entry, range) = (format!("{{ i32, {function}, {data} }}"), table.type_range()?);
    let mut edits = vec![Edit::replace(range, format!("[{} x {entry}]", array.count))];
    for element in table.parts() {
        edits.push(Edit::replace(element.type_range()?, &entry));
        if let Term::Aggregate(_, fields) = &element.term {
            edits.push(Edit::insert(fields.last()?.range.end(), format!(", {data} null")));
        }
    }
    Some(Change::new(range, "9", "each constructor and destructor has a third field", edits))
}

fn visibility(context: &Context) -> Option<Change> {
    // This runs for every hidden symbol of every file, so it builds no tree.
    let head = syntax::parse_head(context.source());
    let words =
        head.entity()?.children().skip(if context.item.function().is_some() { 1 } else { 2 });
    let prefix = words.take_while(|word| word.kind() == SyntaxKind::Linkage);
    let find =
        |wanted: &[&str]| Some(prefix.clone().find(|word| wanted.contains(&word.text()))?.range());
    let (word, release, what) = match (find(&["private", "internal"]), find(&["dllexport"])) {
        (Some(_), _) => (
            find(&["hidden", "protected"])?,
            "3.5",
            "a private or internal global has no visibility",
        ),
        (_, Some(_)) => (find(&["hidden"])?, "16", "a `dllexport` global is not hidden"),
        _ => return None,
    };
    Some(Change::new(word, release, what, [deletion::token(&context.item, word)]))
}

/// Writes out the number that LLVM gives to each `@""`.
pub(super) fn number(module: &Module) -> Step {
    let mut step = Step { edits: Vec::new(), notice: None, ..Step::default() };
    let mut next = 0;
    let globals = module.items().filter(|item| item.entity.symbol().is_some());
    for (start, definition) in globals.filter_map(|item| Some((item.start, item.definition?))) {
        if let Some(number) = definition.key.number() {
            next = number + 1;
        } else if definition.key == Key::unnamed_global() && !definition.range.is_empty() {
            step.edits.push(Edit::replace(definition.range + start, format!("@{next}")));
            next += 1;
        }
    }
    step
}
