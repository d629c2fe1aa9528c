//! Types and operands: the values that are there to be used, those of the expected type first.

use ir::{BlockId, Body, Definition, Entity, Family, Namespace, Opcode, Value};
use syntax::flat::{self, Node};
use syntax::language::{Term, terms};
use syntax::{SyntaxKind, TextSize};

use super::{Kind, Offers, Rank, SIGILS, globals};
use crate::signature::Callee;
use crate::statement::{Stem, body_around};

const INTEGERS: [&str; 6] = ["i32", "i64", "i8", "i1", "i16", "i128"];

/// Where an operand is due.
#[derive(Default)]
struct Slot {
    /// As LLVM prints it.
    ty: Option<String>,
    is_incoming: bool,
    /// Of a call, with the type that it writes for its result.
    callee: Option<String>,
}

pub(super) fn offer(offers: &mut Offers, stem: &Stem) {
    let value = stem.probe("@x", SyntaxKind::Global, |path| slot(offers, path, true));
    let typed = stem
        .probe("i32 @x", SyntaxKind::Global, |path| slot(offers, path, false))
        .filter(|slot| slot.callee.is_none());
    if let Some(slot) = &value {
        operands(offers, slot);
    }
    if stem.takes("i32", SyntaxKind::TypeName) {
        types(offers, typed.as_ref().and_then(|slot| slot.ty.as_deref()));
    }
    if let Some(slot) = &typed {
        locals(offers, slot, true);
    }
    // The names in `blockaddress` are not operands.
    let is_address = |path: &[Node]| {
        (path.iter().rev().nth(1)?.kind() == SyntaxKind::BlockAddress).then_some(())
    };
    if stem
        .probe("@x", SyntaxKind::Global, is_address)
        .or_else(|| stem.probe("%x", SyntaxKind::Local, is_address))
        .is_some()
    {
        offer_by_sigil(offers);
    }
}

/// Where the grammar cannot say what is due.
pub(super) fn offer_by_sigil(offers: &mut Offers) {
    let namespace = match offers.typed.chars().next() {
        Some('%') => {
            locals(offers, &Slot::default(), false);
            blocks(offers, false, "");
            Namespace::Type
        }
        Some('@') => Namespace::Global,
        Some('!') => Namespace::Metadata,
        Some('#') => Namespace::AttributeGroup,
        _ => return,
    };
    globals::offer(offers, namespace, |_| Some(Rank::Usual));
}

/// `path` leads to a value that was appended, and `has_own_type` unless its type was appended too.
fn slot(offers: &Offers, path: &[Node], has_own_type: bool) -> Option<Slot> {
    let [.., outer, owner, operand, _, _] = *path else { return None };
    let written = (operand.kind() == SyntaxKind::Operand).then(|| flat::Operand(operand).ty())?;
    let operation =
        flat::Operation(if owner.child(SyntaxKind::Opcode).is_some() { owner } else { outer });
    let index = owner.children_of(SyntaxKind::Operand).count() - 1;
    let is_callee = owner.kind() == SyntaxKind::Instruction
        && index == 0
        && operation.opcode().is_some_and(Opcode::is_call);
    let ty = match written.filter(|_| has_own_type) {
        Some(ty) => Some(printed(ty)),
        None => expected(offers, operation, owner, index),
    };
    let callee = is_callee.then(|| operation.first().map(printed).unwrap_or_default());
    Some(Slot { ty, is_incoming: owner.kind() == SyntaxKind::Incoming, callee })
}

/// Of the operand at `index` in `owner`, which is the operation or a list within it.
fn expected(
    offers: &Offers,
    operation: flat::Operation,
    owner: Node,
    index: usize,
) -> Option<String> {
    use Opcode::*;
    let of_operand = |index| operation.operands().nth(index)?.ty().map(printed);
    match (owner.kind(), operation.opcode()?, index) {
        (SyntaxKind::ArgumentList, ..) => {
            Callee::of(offers.context, *operation, offers.intrinsics)?
                .parameter_type(index)
                .map(String::from)
        }
        (SyntaxKind::Incoming, _, 0) => operation.first().map(printed),
        (SyntaxKind::Case, _, 0) => of_operand(0),
        (SyntaxKind::Incoming | SyntaxKind::Case, ..) => Some("label".into()),
        (_, Ret, _) => Some(offers.context.item.function()?.signature.result.to_string()),
        (_, Br | Select, 0) => Some("i1".into()),
        (_, Load | GetElementPtr | CmpXchg | AtomicRmw | IndirectBr | Call | Invoke, 0)
        | (_, Store, 1) => Some("ptr".into()),
        (_, Select | CmpXchg, 2) => of_operand(1),
        (_, opcode, 1..) if opcode.is_terminator() => Some("label".into()),
        (_, ICmp | FCmp | ShuffleVector, 1) => of_operand(0),
        (_, opcode, 1)
            if matches!(opcode.family(), Family::IntegerBinary | Family::FloatBinary) =>
        {
            of_operand(0)
        }
        _ => None,
    }
}

fn printed(ty: flat::Type) -> String {
    match ty.kind() {
        SyntaxKind::TypedPointerType => "ptr".into(),
        _ => ty.text().into(),
    }
}

pub(super) fn fits(ty: &impl ToString, expected: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    squeezed(&ty.to_string()) == squeezed(expected)
}

fn types(offers: &mut Offers, expected: Option<&str>) {
    if let Some(ty) = expected
        .filter(|ty| !ty.starts_with(|first: char| first.is_ascii_uppercase() || first == '.'))
    {
        offers.add(ty, Kind::Type, Rank::Fitting);
    }
    for integer in INTEGERS {
        offers.add(integer, Kind::Type, Rank::Usual);
    }
    terms::TYPES.iter().for_each(|&term| offers.term(term, Kind::Type, Rank::Usual, None));
    if offers.typed.starts_with('%') {
        globals::offer(offers, Namespace::Type, |_| Some(Rank::Usual));
    }
}

fn operands(offers: &mut Offers, slot: &Slot) {
    let ty = slot.ty.as_deref().unwrap_or_default();
    if ty == "label" {
        return blocks(offers, slot.is_incoming, "");
    }
    let wants_globals =
        offers.typed.starts_with('@') || !offers.typed.starts_with(SIGILS) && ty.starts_with("ptr");
    if let (Some(result), true) = (&slot.callee, wants_globals) {
        globals::offer_callees(offers, result);
    } else if wants_globals {
        globals::offer(offers, Namespace::Global, |entity| {
            Some(if matches!(entity, Entity::Function(_)) { Rank::Rare } else { Rank::Usual })
        });
    }
    locals(offers, slot, false);
    let is_possible = |term: &&Term| match term.word {
        "true" | "false" => ty == "i1",
        "null" => ty.starts_with("ptr"),
        "none" => ty == "token" || ty.is_empty(),
        _ => true,
    };
    for &term in terms::CONSTANTS.iter().filter(is_possible).filter(|_| slot.callee.is_none()) {
        offers.term(term, Kind::Constant, Rank::Usual, None);
    }
}

/// The nearest come first. Where a type is due, each is offered after its own.
fn locals(offers: &mut Offers, slot: &Slot, with_type: bool) {
    let context = offers.context;
    let Some(body) = body_around(context, offers.offset) else { return };
    let is_branch = slot.ty.as_deref() == Some("i1")
        && body
            .instruction_at(offers.offset - TextSize::new(1))
            .is_some_and(|id| body[id].opcode == Opcode::Br);
    if with_type && (is_branch || slot.ty.as_deref() == Some("label")) {
        blocks(offers, false, "label ");
    }
    if slot.ty.as_deref() == Some("label") {
        return;
    }
    let offset = offers.offset;
    let line = context.item.lines_around(syntax::TextRange::empty(offset)).start();
    for value in body
        .values
        .iter()
        .rev()
        .filter(|value| is_available(body, value, line, offset, slot.is_incoming))
    {
        let name = value.name.spelling(context.source());
        let is_fitting = slot.ty.as_ref().is_some_and(|ty| fits(&value.ty, ty));
        let rank = if is_fitting {
            Rank::Fitting
        } else if slot.ty.is_none() {
            Rank::Usual
        } else {
            Rank::Rare
        };
        if with_type && value.ty.is_known() {
            offers.add_keyed(&format!("{} {name}", value.ty), Some(&name), Kind::Value, rank);
        } else if !with_type && let Some(candidate) = offers.add(&name, Kind::Value, rank) {
            candidate.detail = Some(value.ty.to_string());
        }
    }
}

/// Whether its definition dominates the cursor, or for a `phi` the end of some predecessor.
fn is_available(
    body: &Body,
    value: &Value,
    line: TextSize,
    offset: TextSize,
    is_incoming: bool,
) -> bool {
    let (Definition::Instruction(id), Some(here)) = (value.definition, body.block_at(offset))
    else {
        return matches!(value.definition, Definition::Parameter(_))
            || value.name.range.start() < line;
    };
    let (definer, dominators) = (&body[id], body.dominators());
    if is_incoming {
        let predecessors = body.graph().predecessors(here);
        return !body.has_known_flow
            || predecessors.iter().any(|&block| dominators.dominates(definer.block, block));
    }
    match definer.targets().next().and_then(|normal| normal.block()) {
        Some(normal) if definer.opcode.is_call() => dominators.dominates(normal, here),
        // A block that no branch reaches yet is still being written, most likely from the top down.
        _ if definer.block == here || !dominators.is_reachable(here) => {
            definer.range.start() < line
        }
        _ => dominators.dominates(definer.block, here),
    }
}

/// Nothing may branch to the entry, but a `phi` may name it.
fn blocks(offers: &mut Offers, is_incoming: bool, prefix: &str) {
    let Some(body) = body_around(offers.context, offers.offset) else { return };
    let predecessors =
        body.block_at(offers.offset).map_or(&[][..], |here| body.graph().predecessors(here));
    for (id, block) in body.blocks.entries().filter(|&(id, _)| is_incoming || id != BlockId::ENTRY)
    {
        let rank = if !is_incoming || predecessors.binary_search(&id).is_ok() {
            Rank::Fitting
        } else {
            Rank::Rare
        };
        let name = block.name.spelling(offers.context.source());
        offers.add_keyed(&format!("{prefix}{name}"), Some(&name), Kind::Block, rank);
    }
}
