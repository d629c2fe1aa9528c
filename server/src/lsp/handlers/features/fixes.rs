//! The fixes that diagnostics carry, and comments that suppress them.

use document::{Applicability, Diagnostic, Edit, Group, Severity};
use itertools::Itertools;
use syntax::TextRange;
use tower_lsp_server::ls_types::CodeActionKind;

use crate::lsp::handlers::feature::{Action, FIX_ALL, Feature, Shelf};
use crate::lsp::state::Snapshot;

pub struct Fixes;

impl Feature for Fixes {
    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let shown = snapshot.shown_diagnostics();
        let line = |offset| snapshot.document.line_of(offset);
        let (first, last) = (line(range.start()), line(range.end()));
        let is_here = |found: &&Diagnostic| {
            line(found.range.start()) <= last && first <= line(found.range.end())
        };
        let mut here = shown.iter().filter(is_here).collect_vec();
        here.sort_by_key(|found| found.range.intersect(range).is_none());
        let mut actions = here.iter().filter_map(|found| fix(found)).collect_vec();
        let suppressible = here.iter().filter(|found| found.rule.severity != Severity::Error);
        let suppressible = suppressible.filter(|found| found.rule.group != Group::Verify);
        let suppressible = suppressible.unique_by(|found| found.rule.name);
        actions.extend(suppressible.map(|found| suppress(snapshot, found)));
        if shown.iter().any(|found| has_safe_fix(&found)) {
            actions.push(Action::lazy("Apply all safe fixes", FIX_ALL, |snapshot| {
                Ok(fix_all(snapshot))
            }));
        }
        actions
    }
}

fn fix(diagnostic: &Diagnostic) -> Option<Action> {
    let fix = diagnostic.fix.as_ref()?;
    let mut title = fix.message.clone();
    title.get_mut(..1).map(str::make_ascii_uppercase);
    let action = Action::edit(title, CodeActionKind::QUICKFIX, fix.edits.clone());
    Some(action.fixing(diagnostic.clone()).preferred(fix.applicability == Applicability::Safe))
}

fn suppress(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Action {
    let line = snapshot.document.lines_around(TextRange::empty(diagnostic.range.start()));
    let text = snapshot.document.slice(line);
    let indentation = &text[..text.len() - text.trim_start_matches([' ', '\t']).len()];
    let rule = diagnostic.rule.name;
    let comment = Edit::insert(line.start(), format!("{indentation}; irlens: ignore[{rule}]\n"));
    let title = format!("Ignore `{rule}` on this line");
    Action::edit(title, CodeActionKind::QUICKFIX, vec![comment])
        .fixing(diagnostic.clone())
        .on(Shelf::Line)
}

fn has_safe_fix(diagnostic: &&Diagnostic) -> bool {
    diagnostic.fix.as_ref().is_some_and(|fix| fix.applicability == Applicability::Safe)
}

/// The edits of every safe fix. The later of two that overlap is left for the next time.
fn fix_all(snapshot: &Snapshot) -> Vec<Edit> {
    let diagnostics = snapshot.all_diagnostics();
    let fixes = lint::fix::disjoint(diagnostics.iter().filter(has_safe_fix));
    fixes.into_iter().flat_map(|(_, fix)| fix.edits.clone()).collect()
}
