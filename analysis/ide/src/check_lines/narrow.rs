//! Narrows a test to the checks of one function.

use document::{Document, Edit};
use rustc_hash::FxHashSet;
use syntax::lit::{Directive, FileCheckRun, LitTest};

use super::functions;
use super::owners::{OwnedCheck, Owners};

/// The edits that take out the checks that are surely about other functions. There are none if the
/// test has no such function.
pub fn narrowed(document: &Document, name: &str) -> Option<Vec<Edit>> {
    let (text, name) = (document.text(), name.trim_start_matches('@'));
    let functions = functions(document);
    functions.iter().find(|function| function.name == name)?;
    let test = LitTest::parse(&text);
    let owners = Owners::new(&test, &functions);
    let kept = test.runs.iter().flat_map(|run| kept(run, &owners.checks(run), name));
    let kept = FxHashSet::from_iter(kept.map(|directive| directive.line));
    let others = test.directives.iter().filter(|directive| !kept.contains(&directive.line));
    Some(others.map(|it| Edit::replace(test.range(it.word), " ".repeat(it.word.len()))).collect())
}

/// The checks that decide a function's verdict in one run. Each check starts where the last one
/// matched, so those between two anchors stay or go together. The anchors all stay.
fn kept<'a>(run: &FileCheckRun, checks: &[OwnedCheck<'a>], name: &str) -> Vec<&'a Directive<'a>> {
    // Such a run would change its verdict for the mere lack of a check.
    let needs_all = run.has_implicit_checks || run.is_negated;
    let (mut kept, mut undefined) = (Vec::new(), FxHashSet::default());
    for section in checks.chunk_by(|_, next| !next.is_anchor).rev() {
        let is_needed = |check: &OwnedCheck| {
            check.owner.may_be(name)
                || check
                    .directive
                    .mentions()
                    .iter()
                    .any(|it| it.defines && undefined.contains(it.name))
        };
        let is_whole = needs_all || !section[0].is_anchor || section.iter().any(is_needed);
        for check in section[..if is_whole { section.len() } else { 1 }].iter().rev() {
            for mention in check.directive.mentions().into_iter().rev() {
                if mention.defines {
                    undefined.remove(mention.name);
                } else {
                    undefined.insert(mention.name);
                }
            }
            kept.push(check.directive);
        }
    }
    kept
}
