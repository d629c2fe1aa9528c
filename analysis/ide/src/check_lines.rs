//! Keeps a test's checks in step with its IR, and narrows them to one function.

use document::names::{self, Referent};
use document::{Context, Document, Edit, Module};
use ir::{Local, Namespace};
use itertools::Itertools;
use syntax::container::machine_ir::{self, Section};
use syntax::lit::{Directive, DirectiveKind, LitTest};
use syntax::{TextRange, range_in};

pub const NEEDS_UPDATE: &str =
    "the test's checks may depend on the old names; run it, or update them";

/// What a new name takes in the checks.
#[derive(Default)]
pub struct CheckEdits {
    pub edits: Vec<Edit>,
    /// Whether some check may depend on the old name in a way that the edits do not mend.
    pub needs_update: bool,
}

/// Carries a new name, without its sigil, into the checks.
pub fn rename(document: &Document, module: &Module, referent: Referent, new: &str) -> CheckEdits {
    let Some(item) = referent.item(module).filter(|_| document.is_lit_test()) else {
        return CheckEdits::default();
    };
    let (context, text) = (Context::new(module, item), document.text());
    let test = LitTest::parse(&text);
    let local = item.item().body().zip(referent.local(module));
    let written = match local {
        Some((body, local)) => body.name(local).spelling(item.text()).into(),
        None => item.name().unwrap_or_default().to_owned(),
    };
    let old = written.get(1..).unwrap_or_default();
    if referent.key().number().is_some() {
        // LLVM numbers these afresh, so checks do not spell them as the file does.
        let needs_update = match local {
            Some((_, local)) => depends_on_numbers(&test, &context, local),
            None => matches!(referent.key().namespace(), Namespace::Global | Namespace::Type),
        };
        return CheckEdits { edits: Vec::new(), needs_update };
    }
    let own = own_checks(&test, &context);
    let is_in_scope = |index: usize| local.is_none() || own[index];
    let sigil = referent.key().namespace().sigil();
    let is_block = matches!(local, Some((_, Local::Block(_))));
    let is_symbol = referent.key().namespace() == Namespace::Global;
    let (mut edits, mut needs_update) = (Vec::new(), old.starts_with('"') || new.starts_with('"'));
    let is_called =
        item.key().is_some_and(|it| names::occurrences(module, Referent::Item(it)).len() > 1);
    for (index, directive) in test.directives.iter().enumerate() {
        let is_meant = |word: &&str| {
            let (before, after) = directive.around(word);
            before.ends_with(sigil)
                || is_block && after.starts_with(':')
                || is_symbol && directive.kind == DirectiveKind::Label
        };
        let carried = directive.symbols(old).filter(is_meant).filter(|_| is_in_scope(index));
        let carried = carried.map(|word| Edit::replace(test.range(word), new)).collect_vec();
        // A pass may derive a name from it, or inline it into a caller. Assembly has no sigil.
        let stem = if is_symbol || is_block { old.into() } else { format!("{sigil}{old}") };
        needs_update |=
            (is_in_scope(index) || is_called) && starts(directive, &stem) > carried.len();
        edits.extend(carried);
    }
    let mut flags = test.script.words().flat_map(|word| word.split(['=', ',', ':', ';', '<', '>']));
    needs_update |= flags.any(|word| word.trim_start_matches(sigil) == old);
    // A check may hold a part of the name, or match it with a pattern.
    let has_own_label =
        !is_symbol || item.body().is_none() || !own.contains(&true) || !edits.is_empty();
    let has_patterns =
        zip_own(&test, &own).any(|it| local.is_some() && it.pattern.contains("[a-z"));
    CheckEdits { edits, needs_update: needs_update || !has_own_label || has_patterns }
}

/// Whether naming a function's numbered values and blocks could break its checks.
pub fn depend_on_numbers(document: &Document, context: &Context) -> bool {
    let Some(body) = context.item.body().filter(|_| document.is_lit_test()) else { return false };
    let text = document.text();
    let test = LitTest::parse(&text);
    let numbered = crate::refactor::unnamed(context, body);
    let mut kinds = numbered.unique_by(|local| matches!(local, Local::Block(_)));
    kinds.any(|local| depends_on_numbers(&test, context, local))
}

/// Whether the function's checks spell a number that would shift, or match one by its digits.
fn depends_on_numbers(test: &LitTest, context: &Context, local: Local) -> bool {
    let spells_number = |directive: &Directive| {
        let pattern = directive.pattern;
        let mut after_sigils = pattern.split('%').skip(1);
        after_sigils
            .any(|rest| rest.starts_with(|it: char| it.is_ascii_digit() || "{[".contains(it)))
            || pattern.contains("[0-9]") && !pattern.contains("#[[")
            || pattern.contains("[[#")
    };
    let own = own_checks(test, context);
    let mut own = zip_own(test, &own);
    // A block's name shows as a line of its own, and in comments of assembly.
    if matches!(local, Local::Block(_)) { own.next().is_some() } else { own.any(spells_number) }
}

/// The test without the checks of other functions. Their labels stay, to bound the function's
/// checks, and so do the checks above the first label, which may define variables. There is none if
/// the test has no such function.
pub fn narrowed(document: &Document, name: &str) -> Option<Vec<Edit>> {
    let (text, name) = (document.text(), name.trim_start_matches('@'));
    let mut functions = functions(document).into_iter();
    let function = functions.find(|function| function.name == name)?;
    let test = LitTest::parse(&text);
    let is_label = |directive: &&Directive| directive.kind == DirectiveKind::Label;
    let first_label = test.directives.iter().find(is_label).map_or(0, |label| label.line);
    let others = test.directives.iter().zip(test.checks_function(name, function.range));
    let others = others.filter(|(_, is_own)| !is_own);
    let others = others.map(|(it, _)| it).filter(|it| !is_label(it) && it.line >= first_label);
    Some(others.map(|it| Edit::replace(test.range(it.word), " ".repeat(it.word.len()))).collect())
}

/// A function that a test can be narrowed to.
pub struct TestedFunction {
    /// The name, without its sigil and quotes.
    pub name: String,
    pub name_range: TextRange,
    /// Its range, with the comments above it.
    pub range: TextRange,
}

/// The machine functions of a file, or else its functions of IR.
pub fn functions(document: &Document) -> Vec<TestedFunction> {
    if document.is_machine_ir() {
        let text = document.text();
        let tested = |Section { name, range, .. }| TestedFunction {
            name: name.into(),
            name_range: range_in(&text, name),
            range,
        };
        return machine_ir::functions(&text).into_iter().map(tested).collect();
    }
    let items = document.modules().flat_map(Module::items).filter(|item| item.body().is_some());
    let tested = items.filter_map(|item| {
        let name = item.name()?.get(1..)?.trim_matches('"').into();
        Some(TestedFunction {
            name,
            name_range: item.definition?.range + item.start,
            range: item.range(),
        })
    });
    tested.collect()
}

/// The runs of checks with one prefix. A label starts a new one.
pub(crate) fn blocks(document: &Document) -> Vec<TextRange> {
    if !document.is_lit_test() {
        return Vec::new();
    }
    let text = document.text();
    let test = LitTest::parse(&text);
    let blocks = test.directives.chunk_by(|one, next| {
        one.line + 1 == next.line && one.prefix == next.prefix && next.kind != DirectiveKind::Label
    });
    blocks.map(|it| test.range(it[0].word).cover(test.range(it[it.len() - 1].pattern))).collect()
}

fn own_checks(test: &LitTest, function: &Context) -> Vec<bool> {
    let name = function.item.name().and_then(|name| name.get(1..)).unwrap_or("@");
    test.checks_function(name.trim_matches('"'), function.item.range())
}

fn zip_own<'t>(test: &'t LitTest, own: &[bool]) -> impl Iterator<Item = &'t Directive<'t>> {
    test.directives.iter().zip(own).filter_map(|(directive, is_own)| is_own.then_some(directive))
}

/// How many names in a pattern are `stem`, or are made of it as passes and back ends make names.
fn starts(directive: &Directive, stem: &str) -> usize {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let is_name = |(_, found): &(usize, &str)| {
        let (before, after) = directive.around(found);
        (!before.ends_with(is_letter) || before.ends_with(".L") || !stem.starts_with(is_letter))
            && !after.starts_with(is_letter)
    };
    directive.pattern.match_indices(stem).filter(is_name).count()
}
