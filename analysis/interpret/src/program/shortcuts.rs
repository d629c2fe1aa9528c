//! The commonest instructions, in a form that needs no look at their types.
//!
//! A shortcut only ever gives a defined result from defined operands. In any other case the machine
//! drops it and takes the step's action, so shortcuts make a run faster and never change it.

use ir::{Flags, FloatKind, FloatPredicate, IntegerPredicate, Opcode};

use super::code::{Action, Call, Callee, Edge, EdgeId, Intrinsic, MemoryOperand, Slot};
use crate::memory::TypeTag;
use crate::semantics::address::{self, Step};
use crate::semantics::{Computation, Operator, Rearrangement, float, integer};
use crate::shape::{Kind, Shape};
use crate::value::{Value, sign_extend};

#[derive(Clone, Copy)]
pub(crate) enum Shortcut {
    None,
    Nothing,
    Copy(Slot),
    Add(Operands),
    Sub(Operands),
    Mul(Operands),
    And(Operands),
    Or(Operands),
    Xor(Operands),
    Shl(Operands),
    LShr(Operands),
    AShr(Operands),
    Divide(Opcode, Operands),
    Function(integer::Function, Operands),
    Equal(bool, [Slot; 2]),
    Compare(IntegerPredicate, Operands),
    Resize {
        opcode: Opcode,
        flags: Flags,
        widths: [u8; 2],
        operand: Slot,
    },
    Select([Slot; 3]),
    Member(Slot, u32),
    /// A `getelementptr` by a constant.
    Offset {
        base: Slot,
        flags: Flags,
        width: u8,
        offset: i32,
    },
    /// A `getelementptr` by one variable index, and perhaps then into a field.
    Index {
        base: Slot,
        index: Slot,
        flags: Flags,
        widths: [u8; 2],
        size: u16,
        field: u16,
    },
    Float(Arithmetic, [Slot; 2]),
    Double(Arithmetic, [Slot; 2]),
    CompareDoubles(FloatPredicate, [Slot; 2]),
    SignedToDouble(u8, Slot),
    DoubleToSigned(u8, Slot),
    Load1(Address),
    Load2(Address),
    Load4(Address),
    Load8(Address),
    LoadPointer4(Address),
    LoadPointer8(Address),
    Store1(Address, Slot),
    Store2(Address, Slot),
    Store4(Address, Slot),
    Store8(Address, Slot),
    Allocate {
        size: u32,
        alignment: u32,
        is_dormant: bool,
    },
    Lifetime(bool, Slot),
    /// Goes to a step, in a block that has no `phi`.
    Go(u32),
    GoIf(Slot, [u32; 2]),
    Jump(EdgeId),
    Branch(Slot, [EdgeId; 2]),
    Switch,
}

/// Two integers of at most 64 bits.
#[derive(Clone, Copy)]
pub(crate) struct Operands {
    pub slots: [Slot; 2],
    pub flags: Flags,
    pub width: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub slot: Slot,
    pub alignment: u16,
    pub tag: TypeTag,
}

#[derive(Clone, Copy)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

pub(super) fn choose(
    action: &Action,
    constants: &[Value],
    edges: &[Edge],
    word_size: u64,
) -> Shortcut {
    let edge = |id: EdgeId| &edges[id as usize];
    let is_plain = |id: &EdgeId| edge(*id).is_plain;
    let is_bare = |id: &EdgeId| is_plain(id) && edge(*id).moves.is_empty();
    let shortcut = match action {
        Action::Nothing => Some(Shortcut::Nothing),
        Action::Compute(computation, slots) => compute(computation, slots, constants),
        Action::Load(memory, promises) if promises.needs_only_definition() => {
            access(memory, None, word_size)
        }
        Action::Store(memory, value) => access(memory, Some(*value), word_size),
        &Action::Allocate { size, alignment, count: None, is_dormant } => {
            let both = u32::try_from(size).ok().zip(u32::try_from(alignment).ok());
            both.map(|(size, alignment)| Shortcut::Allocate { size, alignment, is_dormant })
        }
        Action::Call(Call {
            callee: Callee::Intrinsic(Intrinsic::Lifetime { starts }),
            arguments,
            edges: None,
            ..
        }) => arguments.last().map(|&object| Shortcut::Lifetime(*starts, object)),
        Action::Jump(id) if is_bare(id) => Some(Shortcut::Go(edge(*id).target)),
        Action::Jump(id) if is_plain(id) => Some(Shortcut::Jump(*id)),
        Action::Branch(condition, ids) if ids.iter().all(is_bare) => {
            Some(Shortcut::GoIf(*condition, ids.map(|id| edge(id).target)))
        }
        Action::Branch(condition, ids) => Some(Shortcut::Branch(*condition, *ids)),
        Action::Switch(..) => Some(Shortcut::Switch),
        _ => None,
    };
    shortcut.unwrap_or(Shortcut::None)
}

/// The width of a scalar of at most 64 bits.
fn narrow(shape: &Shape) -> Option<u8> {
    u8::try_from(shape.width()).ok().filter(|width| (1..=64).contains(width) && !shape.is_list())
}

fn access(memory: &MemoryOperand, stored: Option<Slot>, word_size: u64) -> Option<Shortcut> {
    let address = Address {
        slot: memory.address,
        alignment: memory.alignment.try_into().ok()?,
        tag: memory.aliasing.tag,
    };
    let is_pointer = memory.shape.is_pointer();
    if is_pointer && memory.shape.store_size != word_size || !memory.aliasing.is_simple() {
        return None;
    }
    Some(match (narrow(&memory.shape)?, stored) {
        (8, None) if !is_pointer => Shortcut::Load1(address),
        (16, None) if !is_pointer => Shortcut::Load2(address),
        (32, None) if is_pointer => Shortcut::LoadPointer4(address),
        (64, None) if is_pointer => Shortcut::LoadPointer8(address),
        (32, None) => Shortcut::Load4(address),
        (64, None) => Shortcut::Load8(address),
        (8, Some(value)) => Shortcut::Store1(address, value),
        (16, Some(value)) => Shortcut::Store2(address, value),
        (32, Some(value)) => Shortcut::Store4(address, value),
        (64, Some(value)) => Shortcut::Store8(address, value),
        _ => return None,
    })
}

fn compute(computation: &Computation, slots: &[Slot], constants: &[Value]) -> Option<Shortcut> {
    use Opcode::*;
    let (flags, first) = (computation.flags, *slots.first()?);
    if let Operator::Rearrange(Rearrangement::ExtractValue(path)) = &computation.operator {
        return path
            .as_array()
            .and_then(|&[index]| Some(Shortcut::Member(first, index.try_into().ok()?)));
    }
    let (width, result_width) = (narrow(&computation.operands[0])?, narrow(&computation.result)?);
    let operands = Operands { slots: [first, *slots.last()?], flags, width };
    let is_plain_float = flags.is_empty() && !computation.flushes_subnormals;
    let kind =
        computation.operands[0].float().or(computation.result.float()).filter(|_| is_plain_float);
    let is_double = kind == Some(FloatKind::Double);
    let resize =
        |opcode| Shortcut::Resize { opcode, flags, widths: [width, result_width], operand: first };
    Some(match computation.operator {
        Operator::Binary(Add) => Shortcut::Add(operands),
        Operator::Binary(Sub) => Shortcut::Sub(operands),
        Operator::Binary(Mul) => Shortcut::Mul(operands),
        Operator::Binary(And) => Shortcut::And(operands),
        Operator::Binary(Or) => Shortcut::Or(operands),
        Operator::Binary(Xor) => Shortcut::Xor(operands),
        Operator::Binary(Shl) => Shortcut::Shl(operands),
        Operator::Binary(LShr) => Shortcut::LShr(operands),
        Operator::Binary(AShr) => Shortcut::AShr(operands),
        Operator::Binary(opcode) => Shortcut::Divide(opcode, operands),
        Operator::Integer(function) if slots.len() <= 2 && width == result_width => {
            Shortcut::Function(function, operands)
        }
        Operator::Compare(it @ (IntegerPredicate::Eq | IntegerPredicate::Ne))
            if flags.is_empty() =>
        {
            Shortcut::Equal(it == IntegerPredicate::Eq, operands.slots)
        }
        Operator::Compare(predicate) => Shortcut::Compare(predicate, operands),
        Operator::Cast(opcode) if integer::resizes(opcode) => resize(opcode),
        Operator::Cast(PtrToInt) => resize(ZExt),
        Operator::Cast(SIToFP) if is_double => Shortcut::SignedToDouble(width, first),
        Operator::Cast(FPToSI) if is_double => Shortcut::DoubleToSigned(result_width, first),
        Operator::FloatCompare(it) if is_double => Shortcut::CompareDoubles(it, operands.slots),
        Operator::Float(function) => arithmetic(function, kind?, operands.slots)?,
        Operator::Select if flags.is_empty() => Shortcut::Select(*slots.as_array()?),
        Operator::Freeze
        | Operator::Rearrange(Rearrangement::BitCast | Rearrangement::Identity) => {
            Shortcut::Copy(first)
        }
        Operator::Address(ref steps) => offset(computation, steps, slots, constants)?,
        _ => return None,
    })
}

fn arithmetic(function: float::Function, kind: FloatKind, slots: [Slot; 2]) -> Option<Shortcut> {
    let arithmetic = match function {
        float::Function::Add => Arithmetic::Add,
        float::Function::Subtract => Arithmetic::Subtract,
        float::Function::Multiply => Arithmetic::Multiply,
        float::Function::Divide => Arithmetic::Divide,
        _ => return None,
    };
    match kind {
        FloatKind::Float => Some(Shortcut::Float(arithmetic, slots)),
        FloatKind::Double => Some(Shortcut::Double(arithmetic, slots)),
        _ => None,
    }
}

fn offset(
    it: &Computation,
    steps: &[Step],
    slots: &[Slot],
    constants: &[Value],
) -> Option<Shortcut> {
    let (base, flags, width) = (slots[0], it.flags, address::index_width(&it.result) as u8);
    let indices = steps.iter().zip(&slots[1..]).zip(&it.operands[1..]);
    let moves = indices.filter(|((step, slot), _)| match step {
        Step::Field(offset) => *offset != 0,
        Step::Elements(_) => slot.as_constant(constants) != Some(&Value::Bits(0)),
    });
    let moves: Vec<_> = moves.map(|((&step, &slot), shape)| (step, slot, shape)).collect();
    let (size, index, shape, field) = match moves[..] {
        [] => return Some(Shortcut::Copy(base)),
        [(Step::Field(offset), ..)] => {
            return Some(Shortcut::Offset { base, flags, width, offset: offset.try_into().ok()? });
        }
        [(Step::Elements(size), index, shape)] => (size, index, shape, 0),
        [(Step::Elements(size), index, shape), (Step::Field(field), ..)] => {
            (size, index, shape, field)
        }
        _ => return None,
    };
    let index_width = narrow(shape).filter(|_| matches!(shape.kind, Kind::Integer(_)))?;
    if let (Some(&Value::Bits(bits)), 1, 0) = (index.as_constant(constants), size, field)
        && let Ok(offset) = sign_extend(bits, index_width.into()).try_into()
        && index_width == width
    {
        return Some(Shortcut::Offset { base, flags, width, offset });
    }
    let (size, field) = (size.try_into().ok()?, field.try_into().ok()?);
    Some(Shortcut::Index { base, index, flags, widths: [width, index_width], size, field })
}
