//! The syntax errors of someone who knows C, each with plain words, and a fix if one is clear.
//!
//! The parser says where a line stops making sense. Each habit looks at that line's tokens, and at
//! the names that the function and the module have.

mod expressions;
mod headers;
mod line;
mod operands;
mod signs;
mod statements;
mod types;
mod words;

pub(super) use line::Line;

use crate::{Applicability, Diagnostic, Edit, Fix};

/// A mistake, and what was surely or likely meant.
pub(super) struct Habit {
    message: String,
    help: Option<&'static str>,
    /// The fix, whose title names the assumption that it makes.
    fix: Option<Fix>,
}

/// The first that fits is taken.
const HABITS: &[fn(&Line) -> Option<Habit>] = &[
    words::comment,
    headers::declaration_with_body,
    headers::no_parameter_list,
    headers::typed_variable,
    headers::variable,
    statements::label,
    statements::typed_name,
    expressions::binary,
    types::c_type,
    types::array,
    types::array_parameter,
    words::opcode,
    words::predicate,
    words::constant,
    words::sigils,
    statements::copy,
    statements::call,
    expressions::other,
    statements::bare_return,
    statements::load,
    operands::second_type,
    operands::missing_types,
];

pub(super) fn recognize(line: &Line) -> Option<Habit> {
    HABITS.iter().find_map(|habit| habit(line))
}

impl Habit {
    fn new(
        message: impl Into<String>,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        let fix = Fix::new(Applicability::Unsafe, title, edits);
        Self { fix: Some(fix), ..Self::without_fix(message) }
    }

    fn without_fix(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, fix: None }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub fn explain(self, diagnostic: &mut Diagnostic) {
        diagnostic.message = self.message;
        diagnostic.help = self.help.map(String::from);
        diagnostic.fix = self.fix;
    }
}
