use document::wording::{nearest, quote};
use document::{Document, Report};
use ir::{Key, Namespace};
use rustc_hash::FxHashSet;
use syntax::lit::{Directive, DirectiveKind, LitTest};

use crate::rules::{Check, rule};

rule! {
    /// Finds a `-LABEL` check for a function that the file does not have.
    ///
    /// The function was most likely renamed or removed. Names that a pass may have made up, such as
    /// `@sum.cold`, are left alone, and so are tests that read other files.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK-LABEL: define void @before(
    /// define void @after() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -S %s | FileCheck %s
    /// ; CHECK-LABEL: define void @after(
    /// define void @after() {
    ///   ret void
    /// }
    /// ```
    "label-without-function", Lit, Warning, Check::Document(check)
}

/// Each label that names no function is compared with every name, so only so many are.
const MAX_UNMATCHED_LABELS: usize = 64;

/// A function's name in a label.
struct Label<'a> {
    name: &'a str,
    /// Whether the name has an `@`, unlike a symbol in assembly.
    is_ir: bool,
    /// Whether a `(` or a `:` follows, so that the name cannot be the start of a longer name.
    is_whole: bool,
    /// Whether every run that reads it has `--ignore-case`.
    ignores_case: bool,
}

impl Label<'_> {
    /// The text as FileCheck compares it with this label.
    fn fold(&self, text: &str) -> String {
        if self.ignores_case { text.to_ascii_lowercase() } else { text.into() }
    }
}

fn check(document: &Document, test: &LitTest, report: &mut Report) {
    let is_foreign = |word: &str| {
        word.contains("%S")
            || word.contains("%p/")
            || word.contains("metarenamer")
            || matches!(word, "sed" | "%python")
    };
    if test.script.words().any(is_foreign) || test.text.contains("--include-generated-funcs") {
        return;
    }
    let is_defined = |name: &str| {
        let key = Key::named(Namespace::Global, name.as_bytes());
        document.modules().any(|module| module.definer(key).is_some())
    };
    let exact_runs = test.runs.iter().filter(|run| !run.ignores_case);
    let exact: FxHashSet<&str> = exact_runs.flat_map(|run| &run.prefixes).copied().collect();
    let labels = test.directives.iter().filter_map(|it| label(it, !exact.contains(it.prefix)));
    let labels: Vec<Label> = labels.collect();
    let mut unmatched = labels.iter().filter(|label| {
        !is_defined(label.name) && (label.is_ir || !is_defined(label.name.trim_start_matches('_')))
    });
    let Some(first) = unmatched.next() else { return };
    let items = || document.modules().flat_map(|module| module.items()).map(|item| item.item());
    let names: Vec<&str> = items().filter_map(|item| item.name()?.strip_prefix('@')).collect();
    let labelled: FxHashSet<&str> = labels.iter().map(|label| label.name).collect();
    let functions = items().filter(|item| item.body().is_some());
    let functions = functions.filter_map(|item| item.name()?.strip_prefix('@'));
    let unlabelled: Vec<&str> = functions.filter(|name| !labelled.contains(name)).collect();

    let compiles_alone = test.script.words().any(|word| word == "llc")
        && !test.script.words().any(|word| {
            word.starts_with("llvm-")
                || word.contains("-stop-")
                || word.contains("print")
                || word.contains("debug")
        });

    for label in std::iter::once(first).chain(unmatched).take(MAX_UNMATCHED_LABELS) {
        let name = label.fold(label.name);
        let near = nearest(label.name, unlabelled.iter().copied());
        // Assembly has many labels besides functions, but most of them come from a name in the IR.
        let is_mentioned = || {
            items().any(|item| {
                syntax::lines::split(&item.text()[item.entity_range]).any(|line| {
                    line.split(';').next().is_some_and(|code| label.fold(code).contains(&name))
                })
            })
        };
        let is_other_label =
            || near.is_none() && (unlabelled.is_empty() || !compiles_alone || is_mentioned());
        if names.iter().any(|name| may_match(label, name, labelled.contains(name)))
            || !label.is_ir && is_other_label()
        {
            continue;
        }
        let message = format!("this file has no function {}", quote(format!("@{}", label.name)));
        let diagnostic = report.at(test.range(label.name), message);
        match near {
            Some(near) => diagnostic.suggest(near),
            None => diagnostic.help("name the function that these checks are for, or remove them"),
        };
    }
}

fn label<'a>(directive: &Directive<'a>, ignores_case: bool) -> Option<Label<'a>> {
    let pattern = (directive.kind == DirectiveKind::Label).then(|| directive.pattern.trim())?;
    // In assembly, `@` also joins a symbol to a modifier: `f@PLT`, `.type f,@function`.
    let starts_word = |before: &str| before.is_empty() || before.ends_with([' ', '}', '*']);
    let sigil = pattern.match_indices('@').find(|&(at, _)| starts_word(&pattern[..at]));
    let after_sigil = sigil.map(|(at, _)| &pattern[at + 1..]);
    let text = after_sigil.unwrap_or(pattern);
    let length = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let (name, rest) = text.split_at(length.count());
    let is_ir = after_sigil.is_some();
    let is_whole = if is_ir { rest.starts_with('(') } else { rest == ":" };
    // Passes and run-time libraries keep these names for themselves.
    let is_reserved =
        name.starts_with("__") || name.chars().next().is_none_or(|first| first.is_ascii_digit());
    (!is_reserved && (is_whole || is_ir && rest.is_empty())).then_some(Label {
        name,
        is_ir,
        is_whole,
        ignores_case,
    })
}

/// Whether the label can match `name`, or a name that a pass or a back end derives from it.
fn may_match(label: &Label, name: &str, has_own_label: bool) -> bool {
    let (name, wanted) = (label.fold(name.trim_matches('"')), label.fold(label.name));
    let is_part = match (label.is_ir, label.is_whole) {
        (true, true) => name == wanted,
        (true, false) => name.starts_with(&wanted),
        (false, _) => name.ends_with(&wanted),
    };
    let is_extended = |rest: &str| rest.contains('_');
    let is_derived = wanted.strip_prefix(&name).is_some_and(is_extended)
        || wanted.strip_suffix(&name).is_some_and(is_extended);
    is_part || is_derived && has_own_label
}
