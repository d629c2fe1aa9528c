//! What a function's body is sure to do, which its callers' attributes must not deny.

use crate::{BlockId, Body, Definition, Opcode, Operand, Term};

/// Chains of `getelementptr` can be cyclic in unreachable code.
const MAX_STEPS: usize = 16;

/// What every call that returns has done. Other items may rely on it as they do on a header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Conduct {
    /// It has stored to a global.
    pub writes_global: bool,
    /// A bit for each of the first parameters that it has stored through.
    pub written_parameters: u32,
    /// It has no loop, call or `unreachable`, so every call returns.
    pub always_returns: bool,
}

impl Conduct {
    pub fn of(body: &Body) -> Self {
        let mut conduct = Self::default();
        let Some(last) = body.last_unavoidable_block() else { return conduct };
        let blocks = std::iter::successors(Some(last), |&block| body.dominators().parent(block));
        let instructions = blocks.flat_map(|block| body[block].instructions()).map(|id| &body[id]);
        let stores = instructions.filter(|it| it.opcode == Opcode::Store);
        for base in stores.filter_map(|store| Some(body.base_of(store.address()?))) {
            match base.value().map(|value| body[value].definition) {
                Some(Definition::Parameter(index @ ..32)) => {
                    conduct.written_parameters |= 1 << index
                }
                _ => conduct.writes_global |= base.global().is_some(),
            }
        }
        let may_stop = |opcode: Opcode| opcode.is_call() || opcode == Opcode::Unreachable;
        conduct.always_returns =
            !body.instructions.iter().any(|it| may_stop(it.opcode)) && body.loops().all.is_empty();
        conduct
    }

    pub fn writes_parameter(self, index: usize) -> bool {
        index < 32 && self.written_parameters >> index & 1 == 1
    }
}

impl Body {
    /// The last block that lies on every path to a `ret`, if one can be reached.
    pub fn last_unavoidable_block(&self) -> Option<BlockId> {
        if !self.has_known_flow {
            return None;
        }
        let dominators = self.dominators();
        let returns = dominators.reverse_postorder().iter().copied();
        let returns = returns
            .filter(|&block| self.terminator(block).is_some_and(|it| it.opcode == Opcode::Ret));
        returns.reduce(|common, other| {
            let mut above = std::iter::successors(Some(common), |&block| dominators.parent(block));
            above.find(|&block| dominators.dominates(block, other)).unwrap_or(BlockId::ENTRY)
        })
    }

    /// What a pointer is made from by `getelementptr`.
    pub fn base_of<'a>(&'a self, pointer: &'a Operand) -> &'a Operand {
        let step = |pointer: &&'a Operand| {
            let operation = match &pointer.term {
                Term::Expression(operation) => operation,
                _ => &self.defining(pointer)?.operation,
            };
            operation.operands.first().filter(|_| operation.opcode == Opcode::GetElementPtr)
        };
        std::iter::successors(Some(pointer), step).take(MAX_STEPS).last().unwrap_or(pointer)
    }
}
