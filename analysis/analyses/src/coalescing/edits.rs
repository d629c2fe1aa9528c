//! A rewrite as edits to the function's text.

use std::collections::BTreeSet;

use document::Edit;
use document::edit::ImplicitNumbers;
use ir::{
    AttachmentKind, Body, Definition, Id, InstructionId, Key, Local, Namespace, Opcode, Table,
    ValueId,
};
use itertools::Itertools;
use syntax::TextRange;

use super::CoalesceContext;
use super::access::Access;
use super::plan::REACH;
use super::rewrite::{Replacement, Rewrite};

/// The prefix of every new name.
const STEM: &str = "wide";

/// What a rewrite must know of the whole function.
pub(super) struct Usage {
    /// Debug records count.
    counts: Table<ValueId, u32>,
    /// The first and the last instruction that use each value.
    pub spans: Table<ValueId, Option<(InstructionId, InstructionId)>>,
    implicit_numbers: ImplicitNumbers,
    /// The numbers that follow the stem in names that the function has.
    stems: BTreeSet<usize>,
}

impl Usage {
    pub fn new(body: &Body, text: &str) -> Self {
        let mut counts = Table::filled(body.values.len(), 0);
        body.walk(&mut |operand| operand.value().into_iter().for_each(|value| counts[value] += 1));
        let mut spans = Table::filled(body.values.len(), None);
        for (id, instruction) in body.instructions.entries() {
            for value in instruction.operands.iter().filter_map(|operand| operand.value()) {
                spans[value] = Some((spans[value].map_or(id, |(first, _)| first), id));
            }
        }
        let names = body.locals().map(|local: Local| body.name(local));
        let number = |name: &str| {
            let rest = name.trim_start_matches(['%', '"']).strip_prefix(STEM)?;
            rest[..rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len())].parse().ok()
        };
        Self {
            counts,
            spans,
            implicit_numbers: ImplicitNumbers::all(body),
            stems: names.filter_map(|name| number(&text[name.range])).collect(),
        }
    }
}

impl CoalesceContext<'_> {
    pub(super) fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::new(self.body, self.context.source()))
    }

    /// A name that is new, and that no other merge of this text will choose.
    pub(super) fn stem(&self, accesses: &[Access]) -> String {
        let first = accesses.iter().map(|access| access.id.index()).min().unwrap_or_default();
        let is_free = |number: &usize| {
            let key = Key::named(Namespace::Local, format!("{STEM}{number}").as_bytes());
            !self.usage().stems.contains(number) && self.body.find(key).is_none()
        };
        let number =
            (first..).step_by(self.body.instructions.len()).find(is_free).unwrap_or_default();
        format!("%{STEM}{number}")
    }

    /// Whether an instruction can go once its only user has.
    pub(super) fn is_used_once(&self, id: InstructionId) -> bool {
        let (usage, Some(value)) = (self.usage(), self.body[id].result) else { return false };
        usage.counts[value] == 1 && usage.implicit_numbers.allow_deleting(self.body, &self.body[id])
    }

    pub(super) fn edits(&self, mut rewrite: Rewrite) -> Vec<Edit> {
        let orphans = rewrite.keys().filter_map(|&id| self.orphan(id, &rewrite)).collect_vec();
        rewrite.extend(orphans.into_iter().map(|id| (id, Replacement::default())));
        rewrite.into_iter().map(|(id, replacement)| self.edit(id, replacement)).collect()
    }

    /// The `getelementptr` nearby that only the access `id` used.
    fn orphan(&self, id: InstructionId, rewrite: &Rewrite) -> Option<InstructionId> {
        let pointer = self.body[id].address()?;
        let Definition::Instruction(step) = self.body[pointer.value()?].definition else {
            return None;
        };
        let name = self.context.text(pointer.range);
        let mentions = [format!(" {name},"), format!(" {name} to ")];
        let is_orphan = self.body[step].opcode == Opcode::GetElementPtr
            && step.index().abs_diff(id.index()) <= REACH
            && self.is_used_once(step)
            && !rewrite
                .values()
                .flat_map(|it| &it.new)
                .any(|line| mentions.iter().any(|it| line.contains(it)));
        is_orphan.then_some(step)
    }

    fn edit(&self, id: InstructionId, Replacement { new, own }: Replacement) -> Edit {
        let (context, instruction) = (self.context, &self.body[id]);
        let (range, lines) = (instruction.range, context.item.lines_around(instruction.range));
        let before = context.text(TextRange::new(lines.start(), range.start()));
        if new.is_empty() && own.is_none() {
            return document::edit::deletion::statement(&context.item, range);
        }
        // Other metadata spoke of the narrow access.
        let location = self
            .attachment(instruction, AttachmentKind::Debug)
            .map(|it| format!(", {it}"))
            .unwrap_or_default();
        let name = context.text(TextRange::new(range.start(), instruction.opcode_range.start()));
        let all = new.into_iter().chain(own.map(|own| format!("{name}{own}")));
        let separator = format!("\n{}", &before[..before.len() - before.trim_start().len()]);
        Edit::replace(range, all.map(|line| line + &location).join(&separator))
    }
}
