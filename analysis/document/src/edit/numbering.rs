//! Whether a value or a block can be deleted without renumbering the rest.
//!
//! LLVM allows gaps between written numbers. An implicit number is one more than the number before
//! it, though, so it shifts when an earlier one goes.

use ir::{Body, Instruction};
use syntax::TextSize;

/// The implicit numbers of a function that a deletion must leave as they are.
#[derive(Clone, Copy, Debug)]
pub struct ImplicitNumbers {
    /// The offset from which a deletion affects none of them.
    free_from: TextSize,
}

impl ImplicitNumbers {
    /// Every implicit number. The last one may itself be deleted.
    pub fn all(body: &Body) -> Self {
        let names = body.locals().map(|local| body.name(local)).filter(|name| name.is_implicit());
        Self { free_from: names.map(|name| name.range.start()).max().unwrap_or_default() }
    }

    /// The implicit numbers that an operand names. The last one must stay too.
    pub fn used(body: &Body) -> Self {
        let mut free_from = TextSize::default();
        body.walk(&mut |operand| {
            let name = operand.local().map(|local| body.name(local));
            if let Some(name) = name.filter(|name| name.is_implicit()) {
                free_from = free_from.max(name.range.start() + TextSize::new(1));
            }
        });
        Self { free_from }
    }

    /// Whether any code from `offset` on can be deleted.
    pub fn allow_deleting_from(self, offset: TextSize) -> bool {
        offset >= self.free_from
    }

    /// Whether `instruction` can be deleted. One that takes no number always can.
    pub fn allow_deleting(self, body: &Body, instruction: &Instruction) -> bool {
        let number = instruction.result.and_then(|value| body[value].name.key.number());
        number.is_none() || self.allow_deleting_from(instruction.range.start())
    }
}
