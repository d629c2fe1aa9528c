//! What the user chose, by flag, editor setting or `irlens.toml`.

use protocol::target::TargetChoice;
use syntax::Release;

use crate::{Diagnostic, Rule, RuleSet, Severity, Thresholds};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub rules: RuleSet,
    /// The severities that the user has given to rules.
    pub severities: Vec<(&'static Rule, Severity)>,
    /// The target from a flag or the editor. It overrides what the file says.
    pub target: TargetChoice,
    /// The target from `irlens.toml`. It holds where the file says nothing.
    pub fallback_target: TargetChoice,
    /// The release from a flag, the editor or `irlens.toml`.
    pub release: Option<Release>,
    pub user_llvm: Option<UserLlvm>,
    pub spill_pressure: Thresholds,
    /// Whether lit tests read the file, which has no RUN line of its own to show it.
    pub is_test_input: bool,
    /// Whether a test's RUN lines decide what its errors and findings mean.
    pub follows_run_lines: bool,
    /// The RUN line to follow, from 1.
    pub run_line: Option<usize>,
    /// Whether the caller closes the gaps that fixes leave in the numbers of values, all at once.
    pub renumbers_after_fixes: bool,
}

impl Options {
    pub fn severity_of(&self, rule: &Rule) -> Severity {
        let chosen = self.severities.iter().find(|(other, _)| *other == rule);
        chosen.map_or(rule.severity, |&(_, severity)| severity)
    }

    /// The severity to show. A finding that its context has made less serious stays so.
    pub fn shown_severity(&self, diagnostic: &Diagnostic) -> Severity {
        let is_softened = diagnostic.severity > diagnostic.rule.severity;
        let chosen = self.severity_of(diagnostic.rule);
        if is_softened { chosen.max(diagnostic.severity) } else { chosen }
    }

    /// The release of the LLVM that verifies, optimizes and compiles.
    pub fn llvm_release(&self) -> Release {
        self.user_llvm.map_or(Release::LINKED, |tools| tools.release)
    }
}

/// The user's own build of LLVM, which takes the place of ours wherever its programs can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UserLlvm {
    pub release: Release,
    /// A number that changes when one of its programs is rebuilt.
    pub stamp: u64,
}
