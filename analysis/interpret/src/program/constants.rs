//! The values of constants, and the operations that constants share with instructions.

use ir::{AggregateKind, Detail, Entity, Family, Id, Local, Opcode, Operand, Operation};
use ir::{PointerWrapper, Term};
use num_bigint::BigInt;

use super::{Scope, SymbolId};
use crate::fault::{Fallible, not_modelled};
use crate::host::NoHost;
use crate::semantics::address::Step;
use crate::semantics::{Computation, Context, Exact, Operator, Rearrangement, float, integer};
use crate::shape::{Kind, Shape};
use crate::value::{Location, Value, mask};

const MAX_ALIAS_DEPTH: usize = 64;

/// A part of a global's first value.
pub(super) enum Piece {
    Bytes(Box<[u8]>),
    /// So many copies of one byte.
    Filled(u64, Value),
    Value(Shape, Value),
}

fn poison(at: Location) -> Value {
    Value::poison_from(at, "it is the constant `poison`")
}

impl Scope<'_> {
    /// The value of a constant that is written at `at`.
    pub fn constant(&self, operand: &Operand, at: Location) -> Fallible<Value> {
        let shape = self.value_shape(&operand.ty)?;
        let constants = |parts: &[Operand]| -> Fallible<Vec<Value>> {
            parts.iter().map(|part| self.constant(part, at)).collect()
        };
        Ok(match (&operand.term, &shape.kind) {
            (_, Kind::Void) => Value::Void,
            (Term::Zero | Term::Null, _) => shape.zero(),
            (Term::Undef, _) => shape.fill(&|scalar| Value::undef_from(scalar.width(), at)),
            (Term::Poison, _) => shape.fill(&|_| poison(at)),
            (Term::Integer(bits), &Kind::Integer(width @ ..=64)) => {
                Value::Bits(*bits as u64 & mask(width))
            }
            (Term::Integer(_) | Term::WideInteger(_) | Term::Boolean(_), &Kind::Integer(width)) => {
                BigInt::truncate(&operand.wide_integer().unwrap_or_default(), width).into_value()
            }
            (Term::Float(_) | Term::FloatBits(..) | Term::FloatText(_), _) => {
                operand.float_bits().ok_or_else(|| not_modelled("this float constant"))?.into()
            }
            (Term::Bytes(bytes), _) => Value::list(bytes.iter().map(|&it| Value::Bits(it.into()))),
            (Term::Aggregate(AggregateKind::Splat, parts), _) => {
                let lane = constants(parts)?.pop().unwrap_or_default();
                shape.fill(&|_| lane.clone())
            }
            (Term::Aggregate(_, parts), _) => Value::list(constants(parts)?),
            (Term::Global(key), _) => self.address(self.symbol(*key)?)?,
            (Term::WrappedPointer(wrapper, parts), _) if *wrapper != PointerWrapper::PtrAuth => {
                constants(parts)?.pop().unwrap_or_default()
            }
            (Term::BlockAddress(address), _) => {
                let body = self.item(address.function).and_then(|item| item.body());
                let Some(Local::Block(block)) = body.and_then(|body| body.find(address.block.key))
                else {
                    return Err(not_modelled("the address of an undefined block"));
                };
                let function = self.address(self.symbol(address.function)?)?.pointer();
                function.offset(1 + block.index() as u64).into()
            }
            (Term::Expression(operation), _) => {
                let (computation, values) =
                    (self.computation(operation, at)?, constants(&operation.operands)?);
                let (memory, host) = (&self.program.memory, &mut NoHost);
                let mut context = Context { memory, host, has_negative_nan: false };
                computation.evaluate(&values.iter().collect::<Vec<_>>(), &mut context)?
            }
            _ => return Err(not_modelled(format!("this constant of type `{shape}`"))),
        })
    }

    fn address(&self, id: SymbolId) -> Fallible<Value> {
        let symbol = self.program.symbol(id);
        if let Some(pointer) = symbol.pointer {
            return Ok(pointer.into());
        }
        match &self.program.item(symbol).entity {
            Entity::Alias(alias) if !alias.is_ifunc && self.alias_depth < MAX_ALIAS_DEPTH => {
                let mut scope = Scope::new(self.program, symbol.module);
                scope.alias_depth = self.alias_depth + 1;
                let target = alias.target.as_ref().ok_or_else(|| not_modelled("this alias"))?;
                scope.constant(target, symbol.location)
            }
            _ => Err(not_modelled(format!("`@{}`, an ifunc or an endless alias,", symbol.name))),
        }
    }

    /// Lists the parts of a global's value that are not zero, without making the whole value.
    pub fn flatten(
        &self,
        operand: &Operand,
        offset: u64,
        at: Location,
        pieces: &mut Vec<(u64, Piece)>,
    ) -> Fallible<()> {
        let shape = self.shape(&operand.ty)?;
        let piece = match &operand.term {
            Term::Zero | Term::Null => return Ok(()),
            Term::Undef => Piece::Filled(shape.store_size, Value::undef_from(8, at)),
            Term::Poison => Piece::Filled(shape.store_size, poison(at)),
            Term::Bytes(bytes) => Piece::Bytes(bytes.clone()),
            Term::Aggregate(_, parts) if shape.lanes().is_none() => {
                let mut members = shape.members().zip(parts);
                return members
                    .try_for_each(|((own, _), part)| self.flatten(part, offset + own, at, pieces));
            }
            _ => Piece::Value(shape, self.constant(operand, at)?),
        };
        pieces.push((offset, piece));
        Ok(())
    }

    /// An operation that only computes.
    pub fn computation(&self, operation: &Operation, at: Location) -> Fallible<Computation> {
        use Opcode::*;
        let opcode = operation.opcode;
        let path =
            |indices: &[(u64, _)]| indices.iter().map(|&(index, _)| index as usize).collect();
        let operator = match (opcode, &operation.detail) {
            (_, Detail::IntegerPredicate(predicate)) => Operator::Compare(*predicate),
            (_, Detail::FloatPredicate(predicate)) => Operator::FloatCompare(*predicate),
            (ExtractValue, Detail::Indices(it)) => {
                Operator::Rearrange(Rearrangement::ExtractValue(path(it)))
            }
            (InsertValue, Detail::Indices(it)) => {
                Operator::Rearrange(Rearrangement::InsertValue(path(it)))
            }
            (ExtractElement, _) => Operator::Rearrange(Rearrangement::ExtractElement),
            (InsertElement, _) => Operator::Rearrange(Rearrangement::InsertElement),
            (ShuffleVector, _) => Operator::Rearrange(Rearrangement::Shuffle),
            (BitCast, _) => Operator::Rearrange(Rearrangement::BitCast),
            (GetElementPtr, _) => Operator::Address(self.steps(operation)?),
            (Select, _) => Operator::Select,
            (Freeze, _) => Operator::Freeze,
            (FAdd, _) => Operator::Float(float::Function::Add),
            (FSub, _) => Operator::Float(float::Function::Subtract),
            (FMul, _) => Operator::Float(float::Function::Multiply),
            (FDiv, _) => Operator::Float(float::Function::Divide),
            (FRem, _) => Operator::Float(float::Function::Remainder),
            (FNeg, _) => Operator::Float(float::Function::Negate),
            _ if opcode.family() == Family::IntegerBinary => Operator::Binary(opcode),
            _ if opcode.family() == Family::Cast || integer::resizes(opcode) => {
                Operator::Cast(opcode)
            }
            _ => return Err(not_modelled(format!("`{}`", opcode.name()))),
        };
        let operands = operation.operands.iter().map(|operand| self.value_shape(&operand.ty));
        Ok(Computation {
            at,
            operator,
            flags: operation.flags,
            operands: operands.collect::<Fallible<_>>()?,
            result: self.value_shape(&operation.ty)?,
            flushes_subnormals: false,
        })
    }

    fn steps(&self, operation: &Operation) -> Fallible<Box<[Step]>> {
        let mut shape = self.shape(operation.written_type())?;
        let mut steps = vec![Step::Elements(shape.size)];
        for index in operation.operands.iter().skip(2) {
            let field = |fields: &[(u64, Shape)]| {
                fields.get(usize::try_from(index.integer()?).ok()?).cloned()
            };
            let (step, inner) = match &shape.kind {
                Kind::Array(element, _) => Some((Step::Elements(element.size), element.clone())),
                Kind::Vector(lane, _) => Some((Step::Elements(lane.store_size), lane.clone())),
                Kind::Struct(fields) => {
                    field(fields).map(|(offset, field)| (Step::Field(offset), field))
                }
                _ => None,
            }
            .ok_or_else(|| not_modelled("this index"))?;
            steps.push(step);
            shape = inner;
        }
        Ok(steps.into())
    }
}
