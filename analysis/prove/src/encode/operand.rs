//! Operands and constants.

use ir::{AggregateKind, Id, Operand, Type, ValueId};

use super::{Encoder, Pointer, Result, Scalar, Value, unmodelled};
use crate::smt::ChoiceKind;

impl<'a> Encoder<'a, '_> {
    pub(super) fn local(&self, value: ValueId) -> Option<Value<'a>> {
        self.state.values[value.index()].clone()
    }

    pub(super) fn operands<'o>(
        &mut self,
        operands: impl IntoIterator<Item = &'o Operand>,
    ) -> Result<Vec<Value<'a>>> {
        operands.into_iter().map(|operand| self.operand(operand)).collect()
    }

    /// One use of an operand.
    pub(super) fn operand(&mut self, operand: &Operand) -> Result<Value<'a>> {
        let Some(id) = operand.value() else { return self.constant(operand).map(Value::new) };
        let Some(value) = self.local(id) else { return unmodelled("a use before its definition") };
        let is_shared = value.mark_used();
        Ok(Value::new(if is_shared {
            self.pick_again(&value, ChoiceKind::Undef)
        } else {
            value.to_vec()
        }))
    }

    pub(super) fn constant(&mut self, operand: &Operand) -> Result<Vec<Scalar<'a>>> {
        use ir::Term::*;
        let (terms, ty) = (self.terms, &operand.ty);
        let leaves = self.leaves(ty)?;
        let scalar = |bits| Ok(vec![Scalar::defined(bits)]);
        if let (Some(value), &Type::Integer(width)) = (operand.wide_integer(), ty) {
            return scalar(terms.number(value, width));
        }
        if let (Some(bits), Type::Float(kind)) = (operand.float_bits(), ty) {
            return scalar(terms.number(bits, kind.bits()));
        }
        match &operand.term {
            Null | Zero => self.zero(ty),
            Poison => self.poison(ty),
            Undef => {
                let zeros = self.zero(ty)?.into_iter().zip(&leaves);
                let any =
                    zeros.map(|(zero, leaf)| self.arbitrary(ChoiceKind::Undef, leaf, zero.bits));
                Ok(any.map(Scalar::defined).collect())
            }
            Bytes(bytes) => {
                Ok(bytes.iter().map(|&it| Scalar::defined(terms.number(it, 8))).collect())
            }
            Aggregate(AggregateKind::Splat, lane) => {
                let lanes = leaves.iter().map(|_| self.constant(&lane[0]));
                Ok(lanes.collect::<Result<Vec<_>>>()?.concat())
            }
            Aggregate(_, parts) => {
                let parts = parts.iter().map(|part| self.constant(part));
                Ok(parts.collect::<Result<Vec<_>>>()?.concat())
            }
            Expression(operation) => {
                if let ir::Detail::InRange(_) = operation.detail {
                    self.maybe_undefined_if(terms.truth(true), "`inrange`");
                }
                let operands = self.operands(&operation.operands)?;
                self.operation(operation, &operands)
            }
            &Global(key) => {
                let object = self.global(key)?;
                scalar(Pointer::start_of(object, self.world).pack())
            }
            BlockAddress(_) => unmodelled("`blockaddress`"),
            WrappedPointer(wrapper, _) => unmodelled(format!("`{wrapper}`")),
            InlineAsm(_) => unmodelled("inline assembly"),
            _ => unmodelled(format!("this constant of the type `{ty}`")),
        }
    }
}
