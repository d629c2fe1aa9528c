//! What a file's comments say about all of it: RUN lines, and rules that it switches off.

use std::sync::Arc;

use protocol::target::{Target, TargetChoice};
use syntax::lit::{RUN, Script};
use syntax::{SyntaxKind, TextSize, lines};

use super::{Checker, MakeChecker, suppression};
use crate::{Options, Rule, RuleSet};

const FILE_IGNORE: &str = "file-ignore";

#[derive(Debug)]
pub(super) struct Directives {
    pub options: Arc<Options>,
    /// The selected rules, less those that the file suppresses.
    pub rules: RuleSet,
    pub make_checker: MakeChecker,
    pub checker: Box<dyn Checker>,
    /// Whether the file has a RUN line.
    pub is_lit_test: bool,
    run_target: TargetChoice,
}

impl Directives {
    #[expect(clippy::disallowed_methods, reason = "the text is not split into items yet")]
    pub fn read(
        text: &str,
        script: &Script,
        options: Arc<Options>,
        make_checker: MakeChecker,
    ) -> Self {
        let comments = lines::ranges_with(text, FILE_IGNORE).filter_map(|line| {
            let line = &text[line];
            syntax::tokens(line)
                .find(|token| token.kind == SyntaxKind::Comment)
                .map(|token| &line[token.range])
        });
        let ignored: Vec<_> =
            comments.flat_map(|comment| suppression::read(comment, TextSize::default())).collect();
        let is_ignored = |rule: &Rule| {
            ignored.iter().any(|suppression| suppression.is_for_file && suppression.names(rule))
        };
        let rules: RuleSet = options.rules.iter().filter(|rule| !is_ignored(rule)).collect();
        Self {
            make_checker,
            checker: make_checker(&rules),
            options,
            rules,
            is_lit_test: !script.lines.is_empty(),
            run_target: crate::lit::target(script),
        }
    }

    /// Whether any of these whole lines could be one.
    pub fn could_be_in(lines: &str) -> bool {
        lines.contains(RUN) || lines.contains(FILE_IGNORE)
    }

    pub fn target(&self, own_triple: Option<&str>) -> Target {
        let own = TargetChoice { triple: own_triple.map(String::from), ..TargetChoice::default() };
        let run = TargetChoice {
            triple: self.run_target.triple.clone().or(own.triple.clone()),
            ..self.run_target.clone()
        };
        Target::choose(&self.options.target, [&own, &run, &self.options.fallback_target])
    }
}
