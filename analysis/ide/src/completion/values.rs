//! Types and operands: the values that are there to be used, those of the expected type first.

use ir::{BlockId, Body, Definition, Entity, Family, Namespace, Opcode, Value};
use syntax::ast::{self, AstNode};
use syntax::language::{Term, terms};
use syntax::{NodeExt, SyntaxKind, SyntaxNode, SyntaxToken, TextSize, TokenExt};

use super::{CandidateKind, Collector, Rank, SIGILS, globals};
use crate::prefix::{StatementPrefix, body_around};
use crate::signature::Callee;

const INTEGERS: [&str; 6] = ["i32", "i64", "i8", "i1", "i16", "i128"];

/// A position where an operand is expected.
#[derive(Default)]
struct Slot {
    /// The expected type, as LLVM prints it.
    ty: Option<String>,
    is_incoming: bool,
    /// If the operand is a callee, the type that the call writes for its result.
    callee: Option<String>,
}

pub(super) fn complete(collector: &mut Collector, prefix: &StatementPrefix) {
    let value =
        prefix.probe("@x", SyntaxKind::Global).and_then(|name| slot(collector, &name, true));
    let typed = prefix
        .probe("i32 @x", SyntaxKind::Global)
        .and_then(|name| slot(collector, &name, false))
        .filter(|slot| slot.callee.is_none());
    if let Some(slot) = &value {
        operands(collector, slot);
    }
    if prefix.takes("i32", SyntaxKind::TypeName) {
        types(collector, typed.as_ref().and_then(|slot| slot.ty.as_deref()));
    }
    if let Some(slot) = &typed {
        locals(collector, slot, true);
    }
    // The names in `blockaddress` are not operands.
    let is_in_address = |(name, kind)| {
        prefix.probe(name, kind).is_some_and(|name| name.parent_kind() == SyntaxKind::BlockAddress)
    };
    if [("@x", SyntaxKind::Global), ("%x", SyntaxKind::Local)].into_iter().any(is_in_address) {
        complete_by_sigil(collector);
    }
}

/// Adds the names that have the typed sigil, where the grammar cannot say what is expected.
pub(super) fn complete_by_sigil(collector: &mut Collector) {
    let namespace = match collector.typed.chars().next() {
        Some('%') => {
            locals(collector, &Slot::default(), false);
            blocks(collector, false, "");
            Namespace::Type
        }
        Some('@') => Namespace::Global,
        Some('!') => Namespace::Metadata,
        Some('#') => Namespace::AttributeGroup,
        _ => return,
    };
    globals::complete(collector, namespace, |_| Some(Rank::Usual));
}

/// The slot that the appended `name` fills. It `has_own_type` unless its type was appended too.
fn slot(collector: &Collector, name: &SyntaxToken, has_own_type: bool) -> Option<Slot> {
    let operand = ast::Operand::cast(name.parent()?.parent()?)?;
    let owner = operand.syntax().parent()?;
    let operation = owner.ancestors().take(2).find_map(ast::Operation::cast);
    let index = owner.all::<ast::Operand>().count() - 1;
    let ty = match operand.ty().filter(|_| has_own_type) {
        Some(ty) => Some(printed(ty)),
        None => operation.as_ref().and_then(|it| expected(collector, it, &owner, index)),
    };
    let is_first = owner.kind() == SyntaxKind::Instruction && index == 0;
    let call = operation.filter(|it| is_first && it.opcode().is_some_and(Opcode::is_call));
    let callee = call.map(|call| call.written_type().map(printed).unwrap_or_default());
    Some(Slot { ty, is_incoming: owner.kind() == SyntaxKind::Incoming, callee })
}

/// The type that suits the operand at `index` in `owner`, which is the operation or a list within it.
fn expected(
    collector: &Collector,
    operation: &ast::Operation,
    owner: &SyntaxNode,
    index: usize,
) -> Option<String> {
    use Opcode::*;
    let of_operand = |index| operation.operands().nth(index)?.ty().map(printed);
    match (owner.kind(), operation.opcode()?, index) {
        (SyntaxKind::ArgumentList, ..) => {
            Callee::of(collector.context, operation, collector.intrinsics)?
                .parameter_type(index)
                .map(String::from)
        }
        (SyntaxKind::Incoming, _, 0) => operation.written_type().map(printed),
        (SyntaxKind::Case, _, 0) => of_operand(0),
        (SyntaxKind::Incoming | SyntaxKind::Case, ..) => Some("label".into()),
        (_, Ret, _) => Some(collector.context.item.function()?.signature.result.to_string()),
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

fn printed(ty: ast::Type) -> String {
    match ty.syntax().kind() {
        SyntaxKind::TypedPointerType => "ptr".into(),
        _ => ty.to_string(),
    }
}

pub(super) fn fits(ty: &impl ToString, expected: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    squeezed(&ty.to_string()) == squeezed(expected)
}

fn types(collector: &mut Collector, expected: Option<&str>) {
    if let Some(ty) = expected
        .filter(|ty| !ty.starts_with(|first: char| first.is_ascii_uppercase() || first == '.'))
    {
        collector.add(ty, CandidateKind::Type, Rank::Fitting);
    }
    for integer in INTEGERS {
        collector.add(integer, CandidateKind::Type, Rank::Usual);
    }
    terms::TYPES
        .iter()
        .for_each(|&term| collector.term(term, CandidateKind::Type, Rank::Usual, None));
    if collector.typed.starts_with('%') {
        globals::complete(collector, Namespace::Type, |_| Some(Rank::Usual));
    }
}

fn operands(collector: &mut Collector, slot: &Slot) {
    let ty = slot.ty.as_deref().unwrap_or_default();
    if ty == "label" {
        return blocks(collector, slot.is_incoming, "");
    }
    let wants_globals = collector.typed.starts_with('@')
        || !collector.typed.starts_with(SIGILS) && ty.starts_with("ptr");
    if wants_globals && let Some(result) = &slot.callee {
        globals::complete_callees(collector, result);
    } else if wants_globals {
        globals::complete(collector, Namespace::Global, |entity| {
            Some(if matches!(entity, Entity::Function(_)) { Rank::Rare } else { Rank::Usual })
        });
    }
    locals(collector, slot, false);
    let is_possible = |term: &&Term| match term.word {
        "true" | "false" => ty == "i1",
        "null" => ty.starts_with("ptr"),
        "none" => ty == "token" || ty.is_empty(),
        _ => true,
    };
    for &term in terms::CONSTANTS.iter().filter(is_possible).filter(|_| slot.callee.is_none()) {
        collector.term(term, CandidateKind::Constant, Rank::Usual, None);
    }
}

/// Adds the function's values, the nearest first. Where a type is expected, each follows its own.
fn locals(collector: &mut Collector, slot: &Slot, with_type: bool) {
    let context = collector.context;
    let Some(body) = body_around(context, collector.offset) else { return };
    let is_branch = slot.ty.as_deref() == Some("i1")
        && body
            .instruction_at(collector.offset - TextSize::new(1))
            .is_some_and(|id| body[id].opcode == Opcode::Br);
    if with_type && (is_branch || slot.ty.as_deref() == Some("label")) {
        blocks(collector, false, "label ");
    }
    if slot.ty.as_deref() == Some("label") {
        return;
    }
    let offset = collector.offset;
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
            collector.add_keyed(
                &format!("{} {name}", value.ty),
                Some(&name),
                CandidateKind::Value,
                rank,
            );
        } else if !with_type
            && let Some(candidate) = collector.add(&name, CandidateKind::Value, rank)
        {
            candidate.detail = Some(value.ty.to_string());
        }
    }
}

/// Whether a value's definition dominates the cursor, or for a `phi` the end of some predecessor.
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

/// Adds the function's blocks. Nothing may branch to the entry, but a `phi` may name it.
fn blocks(collector: &mut Collector, is_incoming: bool, lead: &str) {
    let Some(body) = body_around(collector.context, collector.offset) else { return };
    let predecessors =
        body.block_at(collector.offset).map_or(&[][..], |here| body.graph().predecessors(here));
    for (id, block) in body.blocks.entries().filter(|&(id, _)| is_incoming || id != BlockId::ENTRY)
    {
        let rank = if !is_incoming || predecessors.binary_search(&id).is_ok() {
            Rank::Fitting
        } else {
            Rank::Rare
        };
        let name = block.name.spelling(collector.context.source());
        collector.add_keyed(&format!("{lead}{name}"), Some(&name), CandidateKind::Block, rank);
    }
}
