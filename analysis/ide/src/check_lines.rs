//! Keeps a test's checks in step with its IR, and narrows them to one function.

use document::names::{self, Referent};
use document::{Context, Document, Edit, Module, PlacedItem};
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
    let (context, text, key) = (Context::new(module, item), document.text(), referent.key());
    let test = LitTest::parse(&text);
    let local = item.item().body().zip(referent.local(module));
    if key.number().is_some() {
        // LLVM numbers these afresh, so checks do not spell them as the file does.
        let needs_update = match local {
            Some((_, local)) => depends_on_numbers(&test, &context, local),
            None => matches!(key.namespace(), Namespace::Global | Namespace::Type),
        };
        return CheckEdits { edits: Vec::new(), needs_update };
    }
    let written = match local {
        Some((body, local)) => body.name(local).spelling(item.text()).into(),
        None => item.name().unwrap_or_default().to_owned(),
    };
    let name = OldName {
        text: written.get(1..).unwrap_or_default(),
        namespace: key.namespace(),
        is_block: matches!(local, Some((_, Local::Block(_)))),
    };
    let own = own_checks(&test, &context);
    // Another function's checks may be about its own local of that name.
    let has_it = |other: &PlacedItem| other.body().is_some_and(|body| body.find(key).is_some());
    let is_shared = local.is_some() && module.items().filter(has_it).count() > 1;
    let is_called = |key| names::occurrences(module, Referent::Item(key)).len() > 1;
    let may_be_elsewhere = !own.contains(&true) || item.key().is_some_and(is_called);
    let mut result = CheckEdits::default();
    for (directive, &is_own) in test.directives.iter().zip(&own) {
        let is_in_scope = is_own || !is_shared;
        let carried = name.occurrences(directive).filter(|_| is_in_scope).collect_vec();
        result.needs_update |= (is_in_scope || may_be_elsewhere)
            && name.traces(directive) > carried.len()
            || is_own && local.is_some() && directive.pattern.contains("[a-z");
        result.edits.extend(carried.into_iter().map(|word| Edit::replace(test.range(word), new)));
    }
    result.needs_update |= [name.text, new].iter().any(|it| it.starts_with('"'))
        || name.matters_elsewhere(&test, module);
    result
}

/// The name that a rename replaces.
struct OldName<'a> {
    /// The name without its sigil.
    text: &'a str,
    namespace: Namespace,
    is_block: bool,
}

impl OldName<'_> {
    fn is_symbol(&self) -> bool {
        self.namespace == Namespace::Global
    }

    /// The places where a pattern surely means the name.
    fn occurrences<'t>(&self, directive: &Directive<'t>) -> impl Iterator<Item = &'t str> {
        directive.symbols(self.text).filter(|word| {
            let (before, after) = directive.around(word);
            before.ends_with(self.namespace.sigil())
                || self.is_block && after.starts_with(':')
                || self.is_symbol() && directive.kind == DirectiveKind::Label
        })
    }

    /// How many names in a pattern may be this one, or made of it as passes and back ends make names.
    fn traces(&self, directive: &Directive) -> usize {
        let is_letter = |character: char| character.is_ascii_alphabetic();
        let is_trace = |(_, found): &(usize, &str)| {
            let (before, after) = directive.around(found);
            // Assembly and labels have no sigil.
            let starts_word = !before.ends_with(is_letter) || before.ends_with(".L");
            // Machine IR has `%ir.name` and `%stack.0.name`.
            let word = before.rsplit(' ').next().unwrap_or_default();
            let can_start = before.ends_with(self.namespace.sigil())
                || word.starts_with('%') && word.ends_with('.')
                || (self.is_symbol() || self.is_block) && starts_word;
            can_start && !after.starts_with(is_letter)
        };
        directive.pattern.match_indices(self.text).filter(is_trace).count()
    }

    /// Whether a flag, a pass, a profile or another file may know the name.
    fn matters_elsewhere(&self, test: &LitTest, module: &Module) -> bool {
        let mut parts =
            test.script.words().flat_map(|word| word.split(['=', ',', ':', ';', '<', '>']));
        let reads_others = || test.script.words().any(|it| it.contains("%S") || it.contains("%p/"));
        // A value profile holds the hashes of names.
        let has_hashes =
            || module.items().any(|item| item.first_string().is_some_and(|it| it == "VP"));
        parts.any(|part| part.trim_start_matches(self.namespace.sigil()) == self.text)
            || self.is_symbol() && (self.text == "main" || reads_others() || has_hashes())
    }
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
