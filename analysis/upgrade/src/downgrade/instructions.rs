//! Flags, opcodes, atomic accesses to vectors, and byte types.

use document::Edit;
use document::edit::deletion;
use ir::{Flag, Id, Instruction, Opcode, Type};
use syntax::flat::{self, Node};
use syntax::{SyntaxKind, TextRange};

use super::respelling::{Respeller, Spelling};
use crate::Loss;
use crate::change::{free_name, line_break};

/// The most lanes that an atomic access is written out for.
const MAX_LANES: u64 = 256;

impl<'a> Respeller<'a> {
    pub(super) fn flag(&self, flag: Node, owner: Node) -> Option<Spelling> {
        if flag.text() == Flag::Elementwise.name() {
            return self.lane_by_lane(owner);
        }
        Spelling::lossy(Loss::Dropped, [self.delete(flag)])
    }

    pub(super) fn word(&self, word: Node, owner: Node) -> Option<Spelling> {
        let replace = |text: &str| [Edit::replace(word.range(), text)];
        let remove = || [deletion::element(&self.context.item, word.range())];
        match word.text() {
            "poison" => Spelling::lossy(Loss::Dropped, replace("undef")),
            "ptrtoaddr" => Spelling::lossy(Loss::Approximated, replace("ptrtoint")),
            "fmaximumnum" => Spelling::lossy(Loss::Approximated, replace("fmax")),
            "fminimumnum" => Spelling::lossy(Loss::Approximated, replace("fmin")),
            "bitextract" | "bitinsert" => self.unknown_value(owner),
            _ if owner.kind() == SyntaxKind::Variable => {
                Spelling::lossy(Loss::Approximated, remove())
            }
            _ if owner.kind() == SyntaxKind::MetadataTuple => {
                Spelling::lossy(Loss::Dropped, remove())
            }
            _ => None,
        }
    }

    /// A byte type becomes an integer, which has no provenance and is poison only as a whole.
    pub(super) fn byte_type(&self, ty: Node, owner: Node) -> Option<Spelling> {
        let integer = Edit::replace(ty.range(), ty.text().replacen('b', "i", 1));
        let cast = self.instruction_at(owner.range()).filter(|it| it.opcode == Opcode::BitCast);
        let types = cast.and_then(|cast| Some((cast, &cast.operands.first()?.ty, &cast.ty)));
        let edits = match types {
            Some((cast, from, to)) if from.scalar().is_pointer() != to.scalar().is_pointer() => {
                if from.lanes() != to.lanes() {
                    return self.replace_by_unknown(cast);
                }
                let opcode = if to.scalar().is_pointer() { "inttoptr" } else { "ptrtoint" };
                vec![Edit::replace(cast.opcode_range, opcode), integer]
            }
            _ => vec![integer],
        };
        Spelling::lossy(Loss::Approximated, edits)
    }

    fn instruction_at(&self, range: TextRange) -> Option<&'a Instruction> {
        let body = self.context.item.item().body()?;
        body.instruction_at(range.start()).map(|id| &body[id]).filter(|it| !it.is_broken)
    }

    fn unknown_value(&self, instruction: Node) -> Option<Spelling> {
        self.replace_by_unknown(self.instruction_at(instruction.range())?)
    }

    /// Gives an instruction's result a value of which LLVM knows nothing.
    fn replace_by_unknown(&self, instruction: &Instruction) -> Option<Spelling> {
        let operands = instruction.operands.iter().map(|it| it.range);
        let parts = operands.chain(instruction.written.iter().map(|it| it.range));
        let range = parts.fold(instruction.opcode_range, TextRange::cover);
        let load = format!("load volatile {}, ptr inttoptr (i64 1 to ptr)", instruction.ty);
        Spelling::lossy(Loss::Approximated, [Edit::replace(range, load)])
    }

    /// Makes an atomic access for each lane of a vector. That is all that `elementwise` promises.
    pub(super) fn lane_by_lane(&self, node: Node) -> Option<Spelling> {
        let instruction = self.instruction_at(node.range())?;
        let (pointer, value) = match (instruction.opcode, &*instruction.operands) {
            (Opcode::Load, [pointer]) => (pointer, None),
            (Opcode::Store, [value, pointer]) | (Opcode::AtomicRmw, [pointer, value]) => {
                (pointer, Some(value))
            }
            _ => return None,
        };
        let vector = value.map_or(&instruction.ty, |value| &value.ty);
        let (lanes @ 1..=MAX_LANES, false) = vector.lanes()? else { return None };
        let (lane, context) = (vector.scalar(), self.context);
        let words = |kinds: &[SyntaxKind]| {
            let parts = node.children().filter(|it| kinds.contains(&it.kind()));
            Vec::from_iter(parts.map(Node::text).filter(|&it| it != Flag::Elementwise.name()))
                .join(" ")
        };
        let head = words(&[SyntaxKind::Opcode, SyntaxKind::Flag, SyntaxKind::Predicate]);
        let ordering = words(&[SyntaxKind::SyncScope, SyntaxKind::Ordering]);
        let alignment = node.child(SyntaxKind::Alignment).and_then(Node::number);
        let size = lane.bits().map_or(1, |bits| bits.div_ceil(8).next_power_of_two());
        let tail = format!("{ordering}, align {}", alignment.map_or(size, |it| it.min(size)));
        let index = context.item.body()?.instruction_at(node.range().start())?.index();
        let stem = free_name(context, &format!("lanes.{index}"), &mut 0);
        let assignment =
            context.text(TextRange::new(node.range().start(), instruction.opcode_range.start()));

        let (mut lines, mut result) = (Vec::new(), "poison".to_owned());
        for number in 0..lanes {
            let name = format!("{stem}.{number}");
            let address = format!("{} {name}.address", pointer.ty);
            let pointer = context.text(pointer.full_range());
            lines.push(format!("{name}.address = getelementptr {lane}, {pointer}, i64 {number}"));
            lines.extend(value.map(|value| {
                format!(
                    "{name}.new = extractelement {}, i64 {number}",
                    context.text(value.full_range())
                )
            }));
            lines.push(match instruction.opcode {
                Opcode::Store => format!("{head} {lane} {name}.new, {address} {tail}"),
                Opcode::Load => format!("{name}.old = {head} {lane}, {address} {tail}"),
                _ => format!("{name}.old = {head} {address}, {lane} {name}.new {tail}"),
            });
            if instruction.ty != Type::Void {
                let target =
                    if number + 1 == lanes { assignment.into() } else { format!("{name} = ") };
                lines.push(format!(
                    "{target}insertelement {vector} {result}, {lane} {name}.old, i64 {number}"
                ));
                result = name;
            }
        }
        let location = node.all::<flat::Attachment>().filter(|it| it.key() == "dbg");
        let location: String = location.map(|it| format!(", {}", it.text())).collect();
        let text = Vec::from_iter(lines.into_iter().map(|line| line + &location));
        let edit = Edit::replace(
            node.range(),
            text.join(&line_break(&context.item, node.range().start())),
        );
        let is_exact = instruction.flags.contains(Flag::Elementwise);
        Some(Spelling(vec![edit], (!is_exact).then_some(Loss::Approximated)))
    }
}
