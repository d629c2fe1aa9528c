//! Constants and addresses, followed through the instructions that keep them.

use std::fmt;

use ir::{
    AggregateKind, Definition, Detail, Family, Flag, InstructionId, Key, Opcode, Operand,
    Operation, Term, Type, Value, ValueId, arithmetic,
};

use super::slots::Content;
use super::{CallSite, ConstantAnalysis};

/// How many `insertvalue`s an `extractvalue` looks through.
const MOST_INSERTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Nothing,
    /// Read as signed. For a vector, in every lane.
    Integer(i128),
    Undef,
    Poison,
    Address(MemoryLocation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryLocation {
    pub base: Base,
    /// The offset from the base in bytes, if it is constant.
    pub offset: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Null,
    /// `inttoptr` of a constant, which is the offset.
    Absolute,
    Slot(InstructionId),
    /// The result of `malloc` or its kin.
    Allocation(InstructionId),
    Parameter(usize),
    Global(Key),
    BlockAddress,
    /// A pointer to no known object. Only [`ConstantAnalysis::locate`] gives this base.
    Other(ValueId),
}

/// A vector's lane in a message: ` in lane 2`, or nothing for a whole value.
pub struct Lane(Option<usize>);

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |lane| write!(f, " in lane {lane}"))
    }
}

impl Known {
    pub const NULL: Self = Self::start_of(Base::Null);

    const fn start_of(base: Base) -> Self {
        Self::Address(MemoryLocation { base, offset: Some(0) })
    }

    pub(super) fn at_entry(value: &Value) -> Self {
        match value.definition {
            Definition::Parameter(index) if value.ty.is_pointer() => {
                Self::start_of(Base::Parameter(index))
            }
            _ => Self::Nothing,
        }
    }

    pub fn place(self) -> Option<MemoryLocation> {
        match self {
            Self::Address(place) => Some(place),
            _ => None,
        }
    }

    pub fn base(self) -> Option<Base> {
        Some(self.place()?.base)
    }

    /// `undef` or `poison`, if it is one of them.
    pub fn undefined(self) -> Option<&'static str> {
        match self {
            Self::Undef => Some("undef"),
            Self::Poison => Some("poison"),
            _ => None,
        }
    }

    /// Somewhere in the same object. A number that is made from null is no longer null.
    fn anywhere(self) -> Self {
        match self.base() {
            None | Some(Base::Null | Base::Absolute) => Self::Nothing,
            Some(base) => Self::Address(MemoryLocation { base, offset: None }),
        }
    }

    fn either(self, other: Self) -> Self {
        match () {
            () if self == other => self,
            () if self.base() == other.base() => self.anywhere(),
            () => Self::Nothing,
        }
    }
}

impl<'a> ConstantAnalysis<'a> {
    pub fn known(&self, operand: &'a Operand) -> Known {
        match &operand.term {
            Term::Value(value) => self.known[*value],
            Term::Global(key) => Known::start_of(Base::Global(*key)),
            Term::Null => Known::NULL,
            Term::Zero if operand.ty.is_pointer() => Known::NULL,
            Term::Undef => Known::Undef,
            Term::Poison => Known::Poison,
            Term::BlockAddress(_) => Known::start_of(Base::BlockAddress),
            Term::Expression(operation) => self.evaluate(operation).unwrap_or(Known::Nothing),
            _ => operand.integer().map_or(Known::Nothing, Known::Integer),
        }
    }

    pub fn integer(&self, operand: &'a Operand) -> Option<i128> {
        match self.known(operand) {
            Known::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// What is known of the operand, or of each lane where they differ.
    pub fn lanes(&self, operand: &'a Operand) -> impl Iterator<Item = (Lane, Known)> {
        let whole = self.known(operand);
        let is_mixed = whole == Known::Nothing
            && matches!(operand.term, Term::Aggregate(AggregateKind::Vector, _));
        let lanes = if is_mixed { operand.parts() } else { &[] }.iter().enumerate();
        lanes.map(|(lane, part)| (Lane(Some(lane)), self.known(part))).chain([(Lane(None), whole)])
    }

    /// A size or a count.
    pub fn unsigned(&self, operand: &'a Operand) -> Option<u64> {
        arithmetic::unsigned(self.integer(operand)?, operand.ty.scalar().bits()?).try_into().ok()
    }

    /// A pointer as a constant offset from a base, even where nothing is known about that base.
    pub fn locate(&self, pointer: &'a Operand) -> Option<(Base, i64)> {
        if let Some(MemoryLocation { base, offset: Some(offset) }) = self.known(pointer).place() {
            return Some((base, offset));
        }
        let address = self.layout.address(pointer);
        match address.base.value().zip(address.constant_offset()) {
            Some((base, offset)) => Some((Base::Other(base), offset)),
            None => Some((Base::Other(pointer.value()?), 0)),
        }
    }

    pub(super) fn result(&self, id: InstructionId, site: Option<&CallSite<'a>>) -> Known {
        let instruction = &self.body[id];
        let known = match (instruction.opcode, site) {
            (Opcode::Alloca, _) => Some(Known::start_of(Base::Slot(id))),
            (Opcode::Load, _) => self.loaded(id),
            (_, Some(site)) if site.name.starts_with("llvm.expect.") => {
                instruction.arguments().first().map(|value| self.known(value))
            }
            (_, Some(site)) => {
                self.allocated_size(site).map(|_| Known::start_of(Base::Allocation(id)))
            }
            _ => self.evaluate(instruction),
        };
        known.unwrap_or(Known::Nothing)
    }

    /// What the one store to a private slot has put there.
    fn loaded(&self, id: InstructionId) -> Option<Known> {
        let load = &self.body[id];
        let Content::StoredBy(store) = self.contents[load.address()?.value()?] else { return None };
        let value = self.body[store].operands.first()?;
        let is_direct = self.body[store].block == load.block;
        let known = self.known(value);
        // Unoptimized code guards a variable that is null or zero with tests that we cannot follow.
        let is_object = known.anywhere() != Known::Nothing;
        let is_plain = value.ty == load.ty && !load.flags.contains(Flag::Volatile);
        (is_plain && (is_direct || is_object) && self.precedes(store, id)).then_some(known)
    }

    fn evaluate(&self, operation: &'a Operation) -> Option<Known> {
        let operand = |index: usize| operation.operands.get(index).map(|part| self.known(part));
        match operation.opcode {
            Opcode::GetElementPtr => self.stepped(operation, operand(0)?),
            Opcode::Phi => {
                operation.incoming().map(|(value, _)| self.known(value)).reduce(Known::either)
            }
            Opcode::Select => match operand(0)? {
                Known::Integer(condition) => operand(if condition == 0 { 2 } else { 1 }),
                _ => Some(operand(1)?.either(operand(2)?)),
            },
            Opcode::Freeze => operand(0).filter(|known| matches!(known, Known::Integer(_))),
            Opcode::ExtractValue => self.extracted(operation),
            Opcode::ICmp => self.compared(operation, operand(0)?, operand(1)?),
            Opcode::IntToPtr if let Known::Integer(address) = operand(0)? => {
                self.absolute(operation, address)
            }
            opcode if opcode.family() == Family::Cast => cast(operation, operand(0)?),
            opcode if opcode.family() == Family::IntegerBinary => {
                match (operand(0)?, operand(1)?) {
                    (Known::Integer(left), Known::Integer(right)) => {
                        arithmetic::fold(operation, left, right).map(Known::Integer)
                    }
                    (Known::Poison, _) | (_, Known::Poison) => Some(Known::Poison),
                    (address, Known::Integer(_)) if opcode == Opcode::Add => {
                        Some(address.anywhere())
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn stepped(&self, operation: &'a Operation, from: Known) -> Option<Known> {
        let Known::Address(MemoryLocation { base, offset }) = from else {
            return from.undefined().map(|_| from);
        };
        let moved = || {
            let (start, step) = (offset?, self.layout.step(operation)?);
            step.variables.iter().try_fold(start.checked_add(step.offset)?, |sum, variable| {
                let index = i64::try_from(self.integer(variable.index)?).ok()?;
                sum.checked_add(index.checked_mul(variable.scale.try_into().ok()?)?)
            })
        };
        let Type::Pointer(space) = operation.ty else { return None };
        let wrapped = |offset: i64| {
            let offset = arithmetic::signed(offset.into(), self.layout.data.index_bits(space));
            Known::Address(MemoryLocation { base, offset: offset.try_into().ok() })
        };
        Some(moved().map_or(from.anywhere(), wrapped))
    }

    /// `inttoptr` extends its operand with zeros, or truncates it.
    fn absolute(&self, cast: &Operation, integer: i128) -> Option<Known> {
        let Type::Pointer(space) = cast.ty else { return None };
        let extended = arithmetic::unsigned(integer, cast.operands.first()?.ty.bits()?);
        let address =
            arithmetic::signed(extended.cast_signed(), self.layout.data.pointer_bits(space));
        let base = if address == 0 { Base::Null } else { Base::Absolute };
        Some(Known::Address(MemoryLocation { base, offset: address.try_into().ok() }))
    }

    fn extracted(&self, extract: &'a Operation) -> Option<Known> {
        let path = |operation: &'a Operation| match &operation.detail {
            Detail::Indices(indices) if let [(index, _)] = **indices => Some(index),
            _ => None,
        };
        let (wanted, mut aggregate) = (path(extract)?, extract.operands.first()?);
        for _ in 0..MOST_INSERTS {
            let insert =
                self.body.defining(aggregate).filter(|i| i.opcode == Opcode::InsertValue)?;
            if path(insert)? == wanted {
                return Some(self.known(insert.operands.get(1)?));
            }
            aggregate = insert.operands.first()?;
        }
        None
    }

    fn compared(&self, comparison: &Operation, left: Known, right: Known) -> Option<Known> {
        let Detail::IntegerPredicate(predicate) = comparison.detail else { return None };
        let (left, right) = match (left, right) {
            (Known::Integer(left), Known::Integer(right)) => (left, right),
            (Known::Poison, _) | (_, Known::Poison) => return Some(Known::Poison),
            (Known::NULL, Known::NULL) => (0, 0),
            // An object may straddle the addresses at which the sign changes.
            (Known::Address(left), Known::Address(right))
                if left.base == right.base
                    && left.base != Base::BlockAddress
                    && !predicate.is_signed() =>
            {
                let offset = |place: MemoryLocation| place.offset.filter(|&offset| offset >= 0);
                (offset(left)?.into(), offset(right)?.into())
            }
            _ => return None,
        };
        Some(Known::Integer(-i128::from(predicate.compare(left, right))))
    }
}

fn cast(operation: &Operation, from: Known) -> Option<Known> {
    match (operation.opcode, from) {
        (_, Known::Poison) | (Opcode::BitCast, Known::Undef | Known::Address(_)) => Some(from),
        (_, Known::Integer(integer)) => arithmetic::fold(operation, integer, 0).map(Known::Integer),
        (Opcode::PtrToInt, Known::NULL) => Some(Known::Integer(0)),
        // Null in one address space need not be null in another.
        (Opcode::AddrSpaceCast, _) => Some(from).filter(|_| from.anywhere() != Known::Nothing),
        (Opcode::PtrToInt | Opcode::IntToPtr, _) => Some(from.anywhere()),
        _ => None,
    }
}
