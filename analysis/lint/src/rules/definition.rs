//! How a lint declares itself.

use analyses::constants::ConstantAnalysis;
use document::{Context, Document, Report, Rule};
use ir::{Body, Function};
use protocol::request::{Failure, Llvm};
use syntax::lit::LitTest;

use crate::program::{LinkReport, Program};

pub(crate) struct Lint {
    pub rule: &'static Rule,
    /// The lint's check. There is none for a rule that the driver reports by itself.
    pub check: Option<Check>,
}

inventory::collect!(Lint);

/// A lint's function, by when it runs and what it sees.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Check {
    /// A check of every valid item. Ranges count from the item's start.
    Item(fn(&Context, &mut Report)),
    /// A check of every valid function with a body.
    Function(fn(&Context, &Function, &Body, &mut Report)),
    /// A check of every valid function with a body, given the constants and objects that are
    /// certain in it.
    Constants(fn(&ConstantAnalysis, &mut Report)),
    /// A check of the whole text of a file with a RUN line, after every edit. Ranges are the
    /// document's.
    Document(fn(&Document, &LitTest, &mut Report)),
    /// A check of a test's RUN lines that asks LLVM, as that verifies the file. Ranges are the
    /// document's.
    RunLines(fn(&Document, &dyn Llvm, &mut Report) -> Result<(), Failure>),
    /// A check of the summaries of a program's modules.
    Link(fn(&Program, &mut LinkReport)),
    /// A check that asks LLVM, in the background, about the valid functions that are `wanted`. That
    /// must be quick to tell.
    Llvm { wanted: fn(&Context, &Function, &Body) -> bool, check: LlvmCheck },
}

pub(crate) type LlvmCheck =
    fn(&Context, &Function, &Body, &dyn Llvm, &mut Report) -> Result<(), Failure>;

impl Check {
    /// Whether the check runs on an item as soon as that changes.
    pub fn is_per_item(self) -> bool {
        matches!(self, Self::Item(_) | Self::Function(_) | Self::Constants(_))
    }
}

/// Declares a file's `RULE` and adds it to the table of lints. The doc comment is the rule's page
/// in the manual. Tags follow the severity, in brackets.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $name:literal, $group:ident, $severity:ident $([$($tag:ident $(($argument:literal))?),+])? $(, $check:expr)? $(,)?) => {
        document::declare_rule! { $(#[doc = $line])+ $name, $group, $severity $([$($tag $(($argument))?),+])? }

        inventory::submit! {
            $crate::rules::Lint { rule: &RULE, check: $crate::rules::rule!(@check $($check)?) }
        }
    };
    (@check) => { None };
    (@check $check:expr) => { Some($check) };
}
pub(crate) use rule;
