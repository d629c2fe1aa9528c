//! Runs the verifier and the selected lints on one item.

use std::cell::OnceCell;
use std::sync::Arc;

use analyses::constants::ConstantAnalysis;
use document::{Checker, Context, Document, Options, Report, Rule, RuleSet, Severity, verifier};
use protocol::shared_text::SharedText;

use crate::rules::suspicious::unused_suppression;
use crate::rules::{self, Check};

/// Reads `text`, and runs the selected rules on each item, now and after every edit.
pub fn analyse(text: &str, options: Arc<Options>) -> Document {
    analyse_owned(text.to_owned(), options)
}

/// [`analyse`], without a copy of the text.
pub fn analyse_owned(text: impl Into<SharedText>, options: Arc<Options>) -> Document {
    Document::new(text.into(), options, |selected| Box::new(ItemChecker::new(selected)))
}

#[derive(Debug)]
struct ItemChecker {
    selected: RuleSet,
    /// The lints for an item without a body, which most items are.
    item_lints: Vec<(&'static Rule, Check)>,
    function_lints: Vec<(&'static Rule, Check)>,
}

impl ItemChecker {
    fn new(selected: &RuleSet) -> Self {
        let lints = || rules::checks(selected).filter(|(_, check)| check.is_per_item());
        Self {
            selected: selected.clone(),
            item_lints: lints().filter(|(_, check)| matches!(check, Check::Item(_))).collect(),
            function_lints: lints().collect(),
        }
    }
}

impl Checker for ItemChecker {
    fn check(&self, context: &Context) -> (Report, bool) {
        let (mut report, is_valid) = verifier::check(context);
        report.retain(|diagnostic| self.selected.contains(diagnostic.rule));
        let definition = context.item.function().zip(context.item.body());
        let lints = if definition.is_some() { &self.function_lints } else { &self.item_lints };
        let constants = OnceCell::new();
        // A lint may take the verifier's rules for granted. Old syntax is reported come what may.
        for &(rule, check) in
            lints.iter().filter(|(rule, _)| is_valid || rule.severity == Severity::Error)
        {
            report.rule = rule;
            match (check, definition) {
                (Check::Item(check), _) => check(context, &mut report),
                (Check::Function(check), Some((function, body))) => {
                    check(context, function, body, &mut report)
                }
                (Check::Constants(check), Some((function, body))) => {
                    let analyse = || ConstantAnalysis::new(context, function, body);
                    check(constants.get_or_init(analyse), &mut report);
                }
                _ => {}
            }
        }
        unused_suppression::suppress(context, &self.selected, is_valid, &mut report);
        (report, is_valid)
    }
}
