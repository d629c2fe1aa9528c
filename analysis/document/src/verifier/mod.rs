//! Our own verifier: the mistakes that people make, all found in one run.
//!
//! These rules never report what LLVM accepts. They see broken items too, and stay silent about
//! whatever an earlier fault has made unknown.

mod conversion;
mod dominance;
mod encoding;
mod entry_block;
mod habits;
mod invalid_cast;
mod invalid_constant;
mod invalid_index;
mod missing_terminator;
mod nesting_limit;
mod numbering;
mod phi;
mod redefinition;
mod return_type;
mod syntax_error;
mod type_mismatch;
mod undefined_name;

use std::sync::Arc;

use ir::{Body, Function, Operation, Term};
use syntax::Release;
pub use syntax_error::later_words;
pub use undefined_name::is_label_of_digits;

use crate::{Checker, Context, Document, Options, Report, Rule};

enum Check {
    Item(fn(&Context, &mut Report)),
    Function(fn(&Context, &Function, &Body, &mut Report)),
}

/// The verifier's rules, in the order in which they run.
static CHECKS: [(&Rule, Check); 15] = [
    (&syntax_error::RULE, Check::Item(syntax_error::check)),
    (&encoding::RULE, Check::Item(encoding::check)),
    (&nesting_limit::RULE, Check::Item(nesting_limit::check)),
    (&undefined_name::RULE, Check::Item(undefined_name::check)),
    (&redefinition::RULE, Check::Item(redefinition::check)),
    (&numbering::RULE, Check::Function(numbering::check)),
    (&type_mismatch::RULE, Check::Item(type_mismatch::check)),
    (&invalid_cast::RULE, Check::Item(invalid_cast::check)),
    (&invalid_index::RULE, Check::Item(invalid_index::check)),
    (&invalid_constant::RULE, Check::Item(invalid_constant::check)),
    (&return_type::RULE, Check::Function(return_type::check)),
    (&missing_terminator::RULE, Check::Function(missing_terminator::check)),
    (&phi::RULE, Check::Function(phi::check)),
    (&dominance::RULE, Check::Function(dominance::check)),
    (&entry_block::RULE, Check::Function(entry_block::check)),
];

/// Reads `text` for work that needs only its items, and which of them are valid.
pub fn parse(text: &str) -> Document {
    parse_for(text, None)
}

/// [`parse`], for a text whose release is known.
pub fn parse_for(text: &str, release: Option<Release>) -> Document {
    Document::new(
        text.to_owned().into(),
        Arc::new(Options { release, ..Options::default() }),
        |_| Box::new(ValidityOnly),
    )
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|(rule, _)| *rule)
}

/// Runs every rule of the verifier on an item, selected or not, and says whether the item is valid.
/// An unknown attribute or flag is an error that leaves it valid, as the rest has its meaning.
pub fn check(context: &Context) -> (Report, bool) {
    let mut report = Report::new(&encoding::RULE);
    if encoding::is_not_text(context, &mut report) {
        return (report, false);
    }
    for (rule, check) in &CHECKS {
        report.rule = rule;
        match (check, context.item.function().zip(context.item.body())) {
            (Check::Item(check), _) => check(context, &mut report),
            (Check::Function(check), Some((function, body))) => {
                check(context, function, body, &mut report)
            }
            (Check::Function(_), None) => {}
        }
    }
    let is_valid = report.is_empty();
    report.rule = &syntax_error::RULE;
    syntax_error::unknown_words(context, &mut report);
    (report, is_valid)
}

#[derive(Debug)]
struct ValidityOnly;

impl Checker for ValidityOnly {
    fn check(&self, context: &Context) -> (Report, bool) {
        (Report::new(&encoding::RULE), check(context).1)
    }
}

/// Visits the instructions that were read whole, and every constant expression.
fn for_each_operation<'a>(context: &Context<'a>, mut visit: impl FnMut(&'a Operation)) {
    let item = context.item.item();
    let instructions = item.body().into_iter().flat_map(|body| body.instructions.iter());
    instructions
        .filter(|instruction| !instruction.is_broken)
        .for_each(|instruction| visit(instruction));
    item.entity.walk(&mut |operand| {
        if let Term::Expression(operation) = &operand.term {
            visit(operation);
        }
    });
}
