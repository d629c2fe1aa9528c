//! `!tbaa` and `!tbaa.struct`. Which types may alias is not modelled, so any two may not.

use std::ops::Range;

use ir::{Attachment, AttachmentKind, Instruction, Operand};
use itertools::Itertools;

use super::access::MAX_BYTES;
use super::memory::Change;
use super::{Byte, Encoder, Pointer, Result, metadata, unmodelled};
use crate::smt::{Side, Term};

impl<'a> Encoder<'a, '_> {
    /// Gives the last access the type that a load or a store has.
    pub(super) fn note_type(&mut self, access: &Instruction) -> Result<()> {
        let Some(attachment) = access.attachment(AttachmentKind::Tbaa) else { return Ok(()) };
        let Some(ty) = self.digest(attachment) else { return unmodelled("this `!tbaa`") };
        let Some((last, earlier)) = self.out.accesses.split_last_mut() else { return Ok(()) };
        last.ty = Some(ty);
        let others = earlier.iter().filter(|it| it.ty.is_some_and(|other| other != ty));
        if self.side == Side::Source {
            let clashes = self.terms.any(others.map(|it| it.conflicts_with(last)));
            self.maybe_undefined_if(clashes, "`!tbaa`");
        }
        Ok(())
    }

    /// Gives both accesses of the copy to `at` that has just run the type of its struct.
    pub(super) fn note_fields(
        &mut self,
        copy: &Instruction,
        at: Pointer<'a>,
        length: Term<'a>,
    ) -> Result<()> {
        let Some(attachment) = copy.attachment(AttachmentKind::TbaaStruct) else { return Ok(()) };
        let padding = length.small().and_then(|length| self.padding(attachment, length));
        let (Some(ty), Some(padding)) = (self.digest(attachment), padding) else {
            return unmodelled("this `!tbaa.struct`");
        };
        self.out.accesses.iter_mut().rev().take(2).for_each(|access| access.ty = Some(ty));
        match self.side {
            Side::Source => self.maybe_undefined_if(self.terms.truth(true), "`!tbaa.struct`"),
            Side::Target => self.doubt(self.terms.truth(true), "`!tbaa.struct`"),
        }
        // The source may leave anything in the padding. It copies it, unless the target may not.
        let mut others = self.world.subject(Side::Target).body().instructions.iter();
        if others.any(|it| it.attachment(AttachmentKind::TbaaStruct).is_some()) {
            padding.into_iter().for_each(|range| self.scramble(at, range));
        }
        Ok(())
    }

    fn digest(&self, attachment: &Attachment) -> Option<u64> {
        self.subject.digest(attachment.node()?)
    }

    /// The ranges of a struct that lie in none of its fields.
    fn padding(&self, fields: &Attachment, length: u64) -> Option<Vec<Range<u64>>> {
        let number = |operand: &Operand| u64::try_from(metadata::numbers(operand).first()?).ok();
        let fields = self.node_operands(fields)?.iter().tuples();
        let fields = fields.map(|(offset, size, _)| number(offset).zip(number(size)));
        let fields = fields.collect::<Option<Vec<_>>>()?;
        let (mut end, mut found) = (0, Vec::new());
        for (offset, size) in fields.into_iter().sorted().chain([(length, 0)]) {
            found.push(end..offset.min(length));
            end = end.max(offset.saturating_add(size));
        }
        found.retain(|range| !range.is_empty());
        found.iter().all(|range| range.end - range.start <= MAX_BYTES).then_some(found)
    }

    /// Fills a range with inputs, which are the same for the n-th padding of either function.
    fn scramble(&mut self, start: Pointer<'a>, range: Range<u64>) {
        self.paddings += 1;
        let at = Pointer { offset: start.offset.plus(range.start), ..start };
        let bytes = range.map(|offset| {
            let key = [self.length(self.paddings.into()), self.length(offset)];
            Byte::plain(self.out.memory.foreign_value("padding", &key, 8))
        });
        let bytes = bytes.collect();
        self.change_memory(Change::Store { at, bytes });
    }
}
