//! Values, poison, `undef` and `freeze`.
//!
//! A value with choices of the kind [`ChoiceKind::Undef`] stands for the set of all that they give.
//! Each use takes a member of its own.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use ir::{StructBodies, Type};
use rustc_hash::FxHashMap;

use super::{Encoder, Gap, Result, unmodelled};
use crate::smt::{ChoiceKind, Choices, Term};

/// The most scalars in one value.
const MAX_LEAVES: usize = 1024;
const MAX_INTEGER_BITS: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scalar<'a> {
    pub bits: Term<'a>,
    pub poison: Term<'a>,
}

/// The scalars of a value of any type, in order.
#[derive(Clone)]
pub struct Value<'a>(Rc<(Vec<Scalar<'a>>, Cell<bool>)>);

impl<'a> Scalar<'a> {
    pub fn defined(bits: Term<'a>) -> Self {
        Self { bits, poison: bits.terms.truth(false) }
    }

    /// A result that is poison if any of `operands` is.
    pub fn from(bits: Term<'a>, operands: &[Self]) -> Self {
        Self { bits, poison: bits.terms.any(operands.iter().map(|it| it.poison)) }
    }

    pub fn poison_if(self, condition: Term<'a>) -> Self {
        Self { poison: self.poison | condition, ..self }
    }

    pub fn select(condition: Term<'a>, then: Self, otherwise: Self) -> Self {
        let bits = match (then.poison.is_ones(), otherwise.poison.is_ones()) {
            (true, _) => otherwise.bits,
            (_, true) => then.bits,
            _ => condition.select(then.bits, otherwise.bits),
        };
        Self { bits, poison: condition.select(then.poison, otherwise.poison) }
    }

    pub fn map(self, mut change: impl FnMut(Term<'a>) -> Term<'a>) -> Self {
        Self { bits: change(self.bits), poison: change(self.poison) }
    }

    pub fn terms(self) -> [Term<'a>; 2] {
        [self.bits, self.poison]
    }
}

impl<'a> Value<'a> {
    pub fn new(scalars: Vec<Scalar<'a>>) -> Self {
        Self(Rc::new((scalars, Cell::new(false))))
    }

    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Notes a use, and tells whether there was one before.
    pub fn mark_used(&self) -> bool {
        self.0.1.replace(true)
    }
}

impl<'a> Deref for Value<'a> {
    type Target = [Scalar<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0.0
    }
}

/// The types of the scalars of a type.
pub fn leaves(ty: &Type, structs: &dyn StructBodies) -> Result<Vec<Type>> {
    let (mut found, mut pending) = (Vec::new(), vec![ty]);
    for _ in 0..4 * MAX_LEAVES {
        let Some(ty) = pending.pop() else { return Ok(found) };
        match ty {
            Type::Void => {}
            Type::Integer(..=MAX_INTEGER_BITS) | Type::Float(_) | Type::Pointer(0) => {
                found.push(ty.clone());
            }
            Type::Vector(sequence) | Type::Array(sequence) if !sequence.is_scalable => {
                if sequence.count > MAX_LEAVES as u64 {
                    return Err(Gap::Size);
                }
                pending.extend((0..sequence.count).map(|_| &sequence.element));
            }
            _ => match structs.fields(ty) {
                Some(fields) => pending.extend(fields.types.iter().rev()),
                None => return unmodelled(format!("the type `{ty}`")),
            },
        }
    }
    Err(Gap::Size)
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn leaves(&self, ty: &Type) -> Result<Vec<Type>> {
        leaves(ty, self.subject.module.environment())
    }

    pub(super) fn poison(&self, ty: &Type) -> Result<Vec<Scalar<'a>>> {
        let poison = self.terms.truth(true);
        Ok(self.zero(ty)?.into_iter().map(|zero| Scalar { poison, ..zero }).collect())
    }

    pub(super) fn zero(&self, ty: &Type) -> Result<Vec<Scalar<'a>>> {
        let zero = |leaf| Scalar::defined(self.terms.number(0, self.world.width(leaf)));
        Ok(self.leaves(ty)?.iter().map(zero).collect())
    }

    /// Any value of a scalar type. A pointer that is made up so has no object.
    pub(super) fn arbitrary(
        &mut self,
        kind: ChoiceKind,
        leaf: &Type,
        origin: Term<'a>,
    ) -> Term<'a> {
        let width = if leaf.is_pointer() { self.world.pointer_bits } else { origin.width() };
        self.choose(kind, origin.extract(0, width), width).resize(origin.width(), false)
    }

    fn undef(&self) -> Choices {
        Choices::of(self.side, ChoiceKind::Undef)
    }

    pub(super) fn has_undef(&self, scalars: &[Scalar]) -> bool {
        scalars.iter().flat_map(|it| it.terms()).any(|term| term.has(self.undef()))
    }

    /// Another member of the set that `scalars` stand for, picked by choices of `kind`.
    pub(super) fn pick_again(
        &mut self,
        scalars: &[Scalar<'a>],
        kind: ChoiceKind,
    ) -> Vec<Scalar<'a>> {
        let (undef, mut done) = (self.undef(), FxHashMap::default());
        let mut fresh = |old: Term<'a>| self.choose(kind, old.origin(), old.width());
        scalars.iter().map(|it| it.map(|term| term.replace(undef, &mut done, &mut fresh))).collect()
    }

    /// The bits of a scalar that must be neither poison nor `undef`, on pain of undefined behaviour.
    pub(super) fn require_defined(&mut self, scalar: Scalar<'a>) -> Term<'a> {
        let mut done = FxHashMap::default();
        let fixed = scalar.map(|term| term.replace(self.undef(), &mut done, &mut Term::origin));
        self.undefined_if(scalar.poison | fixed.poison | !scalar.bits.equals(fixed.bits));
        fixed.bits
    }

    pub(super) fn freeze(&mut self, ty: &Type, value: &[Scalar<'a>]) -> Result<Vec<Scalar<'a>>> {
        let picked = self.pick_again(value, ChoiceKind::Frozen);
        let frozen = picked.into_iter().zip(self.leaves(ty)?).map(|(scalar, leaf)| {
            if scalar.poison.is_zero() {
                return scalar;
            }
            let any = self.arbitrary(ChoiceKind::Frozen, &leaf, scalar.bits);
            Scalar::defined(scalar.poison.select(any, scalar.bits))
        });
        Ok(frozen.collect())
    }
}
