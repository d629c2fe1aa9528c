//! What a file's comments say about all of it: RUN lines, and rules that it switches off.

use std::sync::Arc;

use memchr::memmem;
use syntax::{SyntaxKind, TextSize};

use super::suppression;
use crate::Options;
use crate::lit::commands::{self, RUN};
use crate::rules::{Check, Rule, RuleSet, verify};
use crate::target::{Target, TargetChoice};
use crate::text::lines_with;

const FILE_IGNORE: &str = "file-ignore";
/// With these, one item names the blocks, the uses or the existence of another.
const PINS: [&str; 3] = ["blockaddress", "uselistorder", "gv: ("];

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
    pub has_pinned_code: bool,
    pub has_assembly: bool,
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
            has_pinned_code: has_pin(text),
            has_assembly: has_assembly(text),
            run_target: commands::target(&commands),
            commands,
        }
    }

    /// Whether any of these whole lines could be one.
    pub fn could_be_in(lines: &str) -> bool {
        lines.contains(RUN) || lines.contains(FILE_IGNORE) || has_pin(lines)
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

pub(super) fn has_assembly(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "asm").any(|at| {
        let is_word = |character: char| character.is_alphanumeric() || "_.-$%@".contains(character);
        !text[..at].ends_with(is_word) && !text[at + "asm".len()..].starts_with(is_word)
    })
}

fn has_pin(text: &str) -> bool {
    PINS.iter().any(|pin| memmem::find(text.as_bytes(), pin.as_bytes()).is_some())
}
