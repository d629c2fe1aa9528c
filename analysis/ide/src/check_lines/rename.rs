//! Carries a new name into a test's checks, and tells when that may not be enough.

use std::collections::BTreeMap;

use document::lit::Invocation;
use document::names::{self, Referent};
use document::{Context, Document, Edit, Module, PlacedItem};
use ir::{Key, Local, Namespace};
use itertools::Itertools;
use syntax::lit::{Directive, DirectiveKind, FileCheckRun, LitTest};

use super::owners::{OwnedCheck, Owner, Owners};
use super::{TestedFunction, functions};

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
    let (text, key, function) = (document.text(), referent.key(), bare_name(item));
    let (test, functions) = (LitTest::parse(&text), functions(document));
    let checks = checks(&test, &functions, module);
    let local = item.item().body().zip(referent.local(module));
    if key.number().is_some() {
        // LLVM numbers these afresh, so checks do not spell them as the file does.
        let needs_update = match local {
            Some((_, local)) => depends_on_numbers(&checks, function, local),
            None => matches!(key.namespace(), Namespace::Global | Namespace::Type),
        };
        return CheckEdits { edits: Vec::new(), needs_update };
    }
    let written = match local {
        Some((body, local)) => body.name(local).spelling(item.text()).into(),
        None => item.name().unwrap_or_default().to_owned(),
    };
    let name =
        OldName::new(written.get(1..).unwrap_or_default(), local.map(|it| it.1), key, module);
    let is_called = |key| names::occurrences(module, Referent::Item(key)).len() > 1;
    let may_be_inlined = item.key().is_some_and(is_called);
    let mut result = CheckEdits::default();
    for check in &checks {
        let is_own = local.is_none() || check.owners.iter().any(|owner| owner.may_be(function));
        let is_sure = is_own && !name.is_ambiguous(check, local.map(|_| function));
        let carried = name.occurrences(check).filter(|_| is_sure).collect_vec();
        result.needs_update |= (is_own || may_be_inlined) && name.traces(check) > carried.len()
            || is_own && local.is_some() && check.directive.pattern.contains("[a-z");
        result.edits.extend(carried.into_iter().map(|word| Edit::replace(test.range(word), new)));
    }
    let definers = |key| document.modules().filter(|part| part.definer(key).is_some()).count();
    result.needs_update |= [name.text, new].iter().any(|it| it.starts_with('"'))
        || name.matters_elsewhere(&test, module)
        || item.key().is_some_and(|key| definers(key) > 1);
    result
}

/// A directive, with what all the runs that read it make of it.
struct Check<'a> {
    directive: &'a Directive<'a>,
    owners: Vec<Owner<'a>>,
    /// Whether it may be matched with assembly or machine IR, where `%` also starts a register.
    reads_machine_code: bool,
    ignores_case: bool,
}

fn checks<'a>(
    test: &'a LitTest,
    functions: &'a [TestedFunction],
    module: &Module,
) -> Vec<Check<'a>> {
    let (owners, mut checks) = (Owners::new(test, functions), BTreeMap::new());
    for run in &test.runs {
        let reads_machine_code = reads_machine_code(test, run, module);
        for OwnedCheck { directive, owner, .. } in owners.checks(run) {
            let check = checks.entry(directive.line).or_insert(Check {
                directive,
                owners: Vec::new(),
                reads_machine_code: false,
                ignores_case: false,
            });
            if !check.owners.contains(&owner) {
                check.owners.push(owner);
            }
            check.reads_machine_code |= reads_machine_code;
            check.ignores_case |= run.ignores_case;
        }
    }
    checks.into_values().collect()
}

fn reads_machine_code(test: &LitTest, run: &FileCheckRun, module: &Module) -> bool {
    let start = test.range(run.program).start();
    let line = test.script.lines.partition_point(|line| line.range.start() <= start);
    let all = module.invocations();
    // A line that does not read the test reads a file that any earlier line may have written.
    let reads_test = all.iter().any(|it| it.run_line == line && it.input.is_some());
    let is_source = |it: &&Invocation| it.run_line == line || !reads_test && it.run_line < line;
    all.iter().filter(is_source).any(Invocation::generates_code)
}

fn bare_name(item: PlacedItem<'_>) -> &str {
    item.item().name().and_then(|name| name.get(1..)).unwrap_or_default().trim_matches('"')
}

/// The name that a rename replaces.
struct OldName<'a> {
    /// The name without its sigil.
    text: &'a str,
    namespace: Namespace,
    is_block: bool,
    /// The functions that have a value or a block of this name.
    functions_with_local: Vec<&'a str>,
    /// Whether the module has a type of this name.
    has_type: bool,
}

impl<'a> OldName<'a> {
    fn new(text: &'a str, local: Option<Local>, key: Key, module: &'a Module) -> Self {
        let key_in = |namespace| Key::of_token(namespace, &format!("%{text}"));
        let (local_key, type_key) = (key_in(Namespace::Local), key_in(Namespace::Type));
        let has_local =
            |item: &PlacedItem| item.body().is_some_and(|it| it.find(local_key).is_some());
        Self {
            text,
            namespace: key.namespace(),
            is_block: matches!(local, Some(Local::Block(_))),
            functions_with_local: module.items().filter(has_local).map(bare_name).collect(),
            has_type: module.definer(type_key).is_some(),
        }
    }

    fn is_symbol(&self) -> bool {
        self.namespace == Namespace::Global
    }

    /// Whether `%name` in a check may be something else. `function` is the one that has the local.
    fn is_ambiguous(&self, check: &Check, function: Option<&str>) -> bool {
        self.namespace.sigil() == '%'
            && (function.is_some() && self.has_type || self.may_be_other_local(check, function))
    }

    fn may_be_other_local(&self, check: &Check, function: Option<&str>) -> bool {
        let mut others = self.functions_with_local.iter().filter(|&&it| Some(it) != function);
        others.any(|other| check.owners.iter().any(|owner| owner.may_be(other)))
    }

    /// The places where a pattern spells the name as the output would.
    fn occurrences<'t>(&self, check: &Check<'t>) -> impl Iterator<Item = &'t str> {
        let directive = check.directive;
        directive.symbols(self.text).filter(move |word| {
            let (before, after) = directive.around(word);
            match before.strip_suffix(self.namespace.sigil()) {
                Some(_) if !check.reads_machine_code => true,
                // In assembly, `@` also joins a symbol to a modifier.
                Some(before) if self.is_symbol() => before.ends_with([' ', '\t', '}']),
                // Assembly names blocks in its comments.
                Some(before) => {
                    self.is_block && before.trim_end().ends_with(['#', '/', ';', '@', '!'])
                }
                None if before.ends_with('%') || before.ends_with("[[") => false,
                None if self.is_block => {
                    after.starts_with(':') && !before.ends_with('_') && !check.reads_machine_code
                }
                None => {
                    self.is_symbol()
                        && directive.kind == DirectiveKind::Label
                        && (after.starts_with(':') || !directive.pattern.contains('@'))
                        && (check.reads_machine_code || !self.may_be_other_local(check, None))
                }
            }
        })
    }

    /// How many names in a pattern may be this one, or made of it as passes and back ends make names.
    fn traces(&self, check: &Check) -> usize {
        let fold =
            |text: &str| if check.ignores_case { text.to_ascii_lowercase() } else { text.into() };
        let (pattern, name) = (fold(check.directive.pattern), fold(self.text));
        let is_letter = |character: char| character.is_ascii_alphabetic();
        let is_trace = |&(start, _): &(usize, &str)| {
            let written = check.directive.pattern;
            let (before, after) = (&written[..start], &written[start + name.len()..]);
            // Assembly and labels have no sigil.
            let starts_word = !before.ends_with(is_letter) || before.ends_with(".L");
            // Machine IR has `%ir.name` and `%stack.0.name`.
            let word = before.rsplit(' ').next().unwrap_or_default();
            let can_start = before.ends_with(self.namespace.sigil())
                || word.starts_with('%') && word.ends_with('.')
                || (self.is_symbol() && !before.ends_with('%') || self.is_block) && starts_word;
            can_start && !after.starts_with(is_letter)
        };
        pattern.match_indices(&name).filter(is_trace).count()
    }

    /// Whether a flag, a pass, a profile, a hidden run of FileCheck or another file may know the name.
    fn matters_elsewhere(&self, test: &LitTest, module: &Module) -> bool {
        let mut parts =
            test.script.words().flat_map(|word| word.split(['=', ',', ':', ';', '<', '>']));
        let reads_others = || test.script.words().any(|it| it.contains("%S") || it.contains("%p/"));
        // A value profile holds the hashes of names.
        let has_hashes =
            || module.items().any(|item| item.first_string().is_some_and(|it| it == "VP"));
        parts.any(|part| part.trim_start_matches(self.namespace.sigil()) == self.text)
            || test.may_have_hidden_runs
                && test.comments.iter().any(|it| it.has_colon() && it.rest.contains(self.text))
            || self.is_symbol() && (self.text == "main" || reads_others() || has_hashes())
    }
}

/// Whether naming a function's numbered values and blocks could break its checks.
pub fn depend_on_numbers(document: &Document, context: &Context) -> bool {
    let Some(body) = context.item.body().filter(|_| document.is_lit_test()) else { return false };
    let text = document.text();
    let (test, functions) = (LitTest::parse(&text), functions(document));
    let checks = checks(&test, &functions, context.module);
    let numbered = crate::refactor::unnamed(context, body);
    let mut kinds = numbered.unique_by(|local| matches!(local, Local::Block(_)));
    kinds.any(|local| depends_on_numbers(&checks, bare_name(context.item), local))
}

/// Whether the function's checks spell a number that would shift, or match one by its digits.
fn depends_on_numbers(checks: &[Check], function: &str, local: Local) -> bool {
    let spells_number = |directive: &Directive| {
        let pattern = directive.pattern;
        let mut after_sigils = pattern.split('%').skip(1);
        after_sigils
            .any(|rest| rest.starts_with(|it: char| it.is_ascii_digit() || "{[".contains(it)))
            || pattern.contains("[0-9]") && !pattern.contains("#[[")
            || pattern.contains("[[#")
    };
    let own = checks.iter().filter(|it| it.owners.iter().any(|owner| owner.may_be(function)));
    let mut own = own.map(|check| check.directive);
    // A block's name shows as a line of its own, and in comments of assembly.
    if matches!(local, Local::Block(_)) { own.next().is_some() } else { own.any(spells_number) }
}
