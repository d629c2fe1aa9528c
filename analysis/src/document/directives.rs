//! What a file's comments say about all of it: RUN lines, and rules that it switches off.

use std::sync::Arc;

use syntax::{SyntaxKind, TextSize};

use super::suppression;
use crate::Options;
use crate::lit::commands::{self, RUN};
use crate::rules::{Check, Rule, RuleSet, verify};
use crate::target::{Target, TargetChoice};
use crate::text::lines_with;

const FILE_IGNORE: &str = "file-ignore";

#[derive(Debug)]
pub(super) struct Directives {
    pub options: Arc<Options>,
    /// Those selected, less those that the file suppresses.
    pub rules: RuleSet,
    /// Of those, the ones beyond the verifier that run on any item, and on a function's definition.
    pub item_lints: Vec<&'static Rule>,
    pub function_lints: Vec<&'static Rule>,
    /// Of the RUN lines, with continued ones joined.
    pub commands: Vec<String>,
    pub calls_split_file: bool,
    run_target: TargetChoice,
}

impl Directives {
    pub fn read(text: &str, options: Arc<Options>) -> Self {
        let comments = lines_with(text, FILE_IGNORE).filter_map(|line| {
            syntax::tokens(line)
                .find(|token| token.kind == SyntaxKind::Comment)
                .map(|token| &line[token.range])
        });
        let ignored: Vec<_> =
            comments.flat_map(|comment| suppression::read(comment, TextSize::default())).collect();
        let is_ignored = |rule: &Rule| {
            ignored.iter().any(|suppression| suppression.is_for_file && suppression.names(rule))
        };
        let rules = RuleSet::matching(|rule| options.rules.contains(rule) && !is_ignored(rule));
        let lints = |wanted: fn(Check) -> bool| {
            rules
                .iter()
                .filter(|rule| wanted(rule.check) && !verify::RULES.contains(rule))
                .collect()
        };
        let commands = commands::read(text);
        Self {
            item_lints: lints(|check| matches!(check, Check::Item(_))),
            function_lints: lints(|check| {
                matches!(check, Check::Item(_) | Check::Function(_) | Check::Survey(_))
            }),
            options,
            rules,
            calls_split_file: commands.iter().any(|command| command.contains("split-file")),
            run_target: commands::target(&commands),
            commands,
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
