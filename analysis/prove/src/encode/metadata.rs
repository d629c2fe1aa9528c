//! What the metadata of an instruction promises.

use ir::{Attachment, AttachmentKind, Entity, Instruction, Opcode, Operand};
use itertools::Itertools;
use num_bigint::BigInt;

use super::attribute::is_in_range;
use super::{Encoder, Pointer, Result, Scalar, hint, unmodelled};

/// The kinds that say what a value is.
const ON_VALUES: [AttachmentKind; 6] = {
    use AttachmentKind::*;
    [Range, NonNull, Align, NoUndef, Dereferenceable, DereferenceableOrNull]
};

/// The integers in an operand of a node.
pub(super) fn numbers(operand: &Operand) -> Vec<BigInt> {
    let mut found = Vec::new();
    operand.walk(&mut |it| found.extend(it.wide_integer()));
    found
}

impl<'a> Encoder<'a, '_> {
    /// Notes the attachments of an instruction that are neither modelled on it nor hints.
    pub(super) fn doubt_metadata(&mut self, instruction: &Instruction) {
        for attachment in &instruction.attachments {
            if !hint::is_attachment(attachment) && !self.is_modelled(instruction, attachment) {
                let name = &self.subject.item.item().text()[attachment.name_range()];
                self.maybe_undefined_if(self.terms.truth(true), format!("`{name}`"));
            }
        }
    }

    fn is_modelled(&self, instruction: &Instruction, attachment: &Attachment) -> bool {
        attachment.kind.is_some_and(|kind| match (kind, instruction.opcode) {
            (AttachmentKind::Tbaa, Opcode::Load | Opcode::Store) => true,
            (AttachmentKind::TbaaStruct, Opcode::Call) => self
                .subject
                .callee_name(instruction)
                .is_some_and(|it| it.starts_with("llvm.memcpy.")),
            (_, Opcode::Load | Opcode::Call) => ON_VALUES.contains(&kind),
            _ => false,
        })
    }

    pub(super) fn node_operands<'b>(&self, attachment: &'b Attachment) -> Option<&'b [Operand]>
    where
        'a: 'b,
    {
        let Some(key) = attachment.node() else {
            return Some(attachment.inline_node()?.operands());
        };
        match &self.subject.module.lookup(key)?.item().entity {
            Entity::Metadata(operands) => Some(operands),
            _ => None,
        }
    }

    /// As [`Self::apply_attributes`], for the metadata of a load or a call.
    pub(super) fn apply_metadata(
        &mut self,
        instruction: &Instruction,
        mut value: Vec<Scalar<'a>>,
    ) -> Result<Vec<Scalar<'a>>> {
        use AttachmentKind::*;
        for kind in ON_VALUES {
            let Some(attachment) = instruction.attachment(kind) else { continue };
            let Some(operands) = self.node_operands(attachment) else {
                return unmodelled(format!("this `!{kind}`"));
            };
            let ty = instruction.ty.scalar();
            if !(kind == NoUndef || if kind == Range { ty.is_integer() } else { ty.is_pointer() }) {
                return unmodelled(format!("`!{kind}` on `{ty}`"));
            }
            let numbers = operands.iter().flat_map(numbers).collect_vec();
            let first = numbers.first().and_then(|it| u64::try_from(it).ok()).unwrap_or(1);
            for scalar in &mut value {
                let bits = scalar.bits;
                match kind {
                    Range => {
                        let ranges = numbers.iter().map(|it| bits.like(it.clone())).tuples();
                        scalar.poison |= !self
                            .terms
                            .any(ranges.map(|(start, end)| is_in_range(bits, start, end)));
                    }
                    NonNull => scalar.poison |= self.is_null(Pointer::unpack(bits)),
                    Align => scalar.poison |= !self.is_aligned(Pointer::unpack(bits), first),
                    NoUndef => *scalar = Scalar::defined(self.require_defined(*scalar)),
                    _ => self.require_dereferenceable(scalar, first, kind == DereferenceableOrNull),
                }
            }
        }
        Ok(value)
    }
}
