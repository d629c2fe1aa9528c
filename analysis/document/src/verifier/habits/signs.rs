//! Whether a line means signed or unsigned integers, which IR says in the instruction.

use ir::Type;

use super::Line;
use super::line::is_value;
use super::types::{c_types, declared_type};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    /// The sign of the line's operands. It is `Signed` unless something speaks against that.
    pub fn of_operands(line: &Line) -> Self {
        Self::up_to(line, line.len())
    }

    /// The sign of the first operand, which alone decides how a shift fills.
    pub fn of_first_operand(line: &Line) -> Self {
        let first = line.find(line.head(), is_value).unwrap_or(line.len());
        Self::up_to(line, first + 1 + usize::from(line.is_suffix(first + 1)))
    }

    fn up_to(line: &Line, end: usize) -> Self {
        let is_unsigned = c_types(line).iter().any(|ty| ty.is_unsigned && ty.end <= end)
            || (line.head()..end).any(|index| is_unsigned_token(line, index));
        if is_unsigned { Self::Unsigned } else { Self::Signed }
    }

    pub fn choose<T>(self, signed: T, unsigned: T) -> T {
        if self == Self::Signed { signed } else { unsigned }
    }

    /// The choice, with its [`Self::assumption`].
    pub fn assuming<T>(self, signed: T, unsigned: T) -> (T, &'static str) {
        (self.choose(signed, unsigned), self.assumption())
    }

    /// The end of the title of a fix that depends on the sign.
    pub fn assumption(self) -> &'static str {
        self.choose(", assuming that the values are signed", ", as the values are unsigned")
    }
}

/// Addresses and truth values have no sign, and neither has a name that is declared so.
fn is_unsigned_token(line: &Line, index: usize) -> bool {
    let text = line.text(index);
    match text {
        "ptr" | "i1" => true,
        _ if text.starts_with('%') => {
            matches!(line.type_of(text), Some(Type::Pointer(_) | Type::Integer(1)))
                || declared_type(line, text).is_some_and(|ty| ty.is_unsigned)
        }
        _ => line.is_suffix(index) && text.contains(['u', 'U']),
    }
}
