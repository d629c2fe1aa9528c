//! The syntax errors of someone who knows C, each with plain words and a fix.
//!
//! The parser says where a line stops making sense. Each habit looks at that line's tokens, and at
//! the names that the function and the module have.

mod headers;
mod line;
mod operands;
mod statements;
mod words;

pub(super) use line::Line;

use crate::{Diagnostic, Edit};

/// A mistake, and what was surely or likely meant.
pub(super) struct Habit {
    message: String,
    help: Option<&'static str>,
    /// The fix's title, with the assumption that it makes.
    title: String,
    edits: Vec<Edit>,
}

/// The first that fits is taken.
const HABITS: &[fn(&Line) -> Option<Habit>] = &[
    words::comment,
    headers::declaration_with_body,
    headers::no_parameter_list,
    headers::variable,
    statements::label,
    statements::typed_name,
    words::c_types,
    words::array_type,
    words::opcode,
    words::predicate,
    words::constant,
    words::sigils,
    statements::operator,
    statements::copy,
    statements::call,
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
        let edits = edits.into_iter().collect();
        Self { message: message.into(), help: None, title: title.into(), edits }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    pub fn explain(self, diagnostic: &mut Diagnostic) {
        diagnostic.message = self.message;
        diagnostic.help = self.help.map(String::from);
        diagnostic.unsafe_fix(self.title, self.edits);
    }
}
