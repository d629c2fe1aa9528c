//! The fixes that diagnostics carry, and comments that suppress them.

use analysis::rules::Group;
use analysis::{Applicability, Diagnostic, Edit, TextRange};
use itertools::Itertools;
use tower_lsp_server::ls_types::{self as lsp, CodeActionKind};

use super::Feature;
use crate::lsp::actions::Action;
use crate::lsp::diagnostics;
use crate::lsp::snapshot::Snapshot;

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.irlens");

pub struct Fixes;

impl Feature for Fixes {
    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let shown = diagnostics::shown(snapshot);
        let lines = whole_lines(snapshot, range);
        let mut here =
            shown.iter().filter(|found| found.range.intersect(lines).is_some()).collect_vec();
        here.sort_by_key(|found| found.range.intersect(range).is_none());
        let mut actions = here.iter().filter_map(|found| fix(found)).collect_vec();
        let suppressible = here.iter().filter(|found| found.rule.group != Group::Verify);
        let suppressible = suppressible.unique_by(|found| found.rule.name);
        actions.extend(suppressible.map(|found| suppress(snapshot, found)));
        if shown.iter().any(|found| safe_edits(found).is_some()) {
            actions.push(Action::lazy("Apply all safe fixes", FIX_ALL, |snapshot| {
                Ok(fix_all(snapshot))
            }));
        }
        actions
    }
}

fn whole_lines(snapshot: &Snapshot, range: TextRange) -> TextRange {
    let lsp::Range { start, end } = snapshot.range(range);
    let (start, end) = (lsp::Position::new(start.line, 0), lsp::Position::new(end.line, u32::MAX));
    snapshot.text_range(lsp::Range::new(start, end))
}

fn fix(diagnostic: &Diagnostic) -> Option<Action> {
    let fix = diagnostic.fix.as_ref()?;
    let mut title = fix.message.clone();
    title.get_mut(..1).map(str::make_ascii_uppercase);
    let action = Action::edit(title, CodeActionKind::QUICKFIX, fix.edits.clone());
    Some(action.fixing(diagnostic.clone()).preferred(fix.applicability == Applicability::Safe))
}

fn suppress(snapshot: &Snapshot, diagnostic: &Diagnostic) -> Action {
    let line = whole_lines(snapshot, TextRange::empty(diagnostic.range.start()));
    let text = snapshot.document.slice(line);
    let indentation = &text[..text.len() - text.trim_start().len()];
    let rule = diagnostic.rule.name;
    let comment = Edit::insert(line.start(), format!("{indentation}; irlens: ignore[{rule}]\n"));
    let title = format!("Ignore `{rule}` on this line");
    Action::edit(title, CodeActionKind::QUICKFIX, vec![comment]).fixing(diagnostic.clone())
}

fn safe_edits(diagnostic: &Diagnostic) -> Option<&[Edit]> {
    let fix = diagnostic.fix.as_ref().filter(|fix| fix.applicability == Applicability::Safe)?;
    Some(&fix.edits)
}

/// Of two fixes that touch, the later one is left for the next time.
fn fix_all(snapshot: &Snapshot) -> Vec<Edit> {
    let mut diagnostics = snapshot.document.diagnostics();
    diagnostics.extend(snapshot.file.findings.lock().placed_in(&snapshot.document));
    let mut chosen = std::collections::BTreeMap::<_, Edit>::new();
    for edits in diagnostics.iter().filter_map(safe_edits) {
        let touches = |edit: &Edit| {
            let before = chosen.range(..=(edit.range.end(), usize::MAX)).next_back();
            before.is_some_and(|(_, before)| before.range.end() >= edit.range.start())
        };
        if !edits.iter().any(touches) {
            let edits = edits.iter().enumerate();
            chosen.extend(edits.map(|(index, edit)| ((edit.range.start(), index), edit.clone())));
        }
    }
    chosen.into_values().collect()
}
