//! Terms. Equal terms are one node, so what two functions have in common cancels without a solver.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::BitOr;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::simplify::simplify;

/// One of the two functions of a rewrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Target,
}

/// A truth value is one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bits(u32),
    /// The widths of the exponent and of the significand, its hidden bit included.
    Float(u32, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(BigUint),
    /// An input: a function of its arguments about which nothing is known.
    Input(Rc<str>),
    Choice(Choice),
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    Equal,
    Below,
    Less,
    Ite,
    Concat,
    /// The bits from this one up.
    Extract(u32),
    SignExtend,
    /// The float that bits stand for.
    Unpack,
    /// The bits of a float. The second argument gives them for a NaN.
    Pack,
    /// An operator of SMT-LIB's theory of floats, with its rounding mode.
    Float(Rc<str>),
}

/// A value that a function is free to pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub side: Side,
    pub kind: ChoiceKind,
    pub number: u32,
    origin: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChoiceKind {
    /// What a `freeze` picks, once for all uses.
    Frozen,
    /// What `undef` is at one use. The next use of the value picks again.
    Undef,
    /// What `undef` is as the argument of a call, whose result does not pick again.
    Passed,
    /// What floats leave open, such as the payload of a NaN.
    Loose,
}

/// A set of sides and kinds of choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices(u8);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Node {
    op: Op,
    arguments: SmallVec<[u32; 3]>,
    sort: Sort,
}

/// The store of all terms.
#[derive(Default)]
pub struct Terms {
    nodes: RefCell<Vec<(Rc<Node>, Choices)>>,
    /// What each node that was asked for simplifies to.
    known: RefCell<FxHashMap<Rc<Node>, u32>>,
}

#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub terms: &'a Terms,
    pub id: u32,
}

impl Choices {
    pub const fn of(side: Side, kind: ChoiceKind) -> Self {
        Self(1 << (side as u8 * 4 + kind as u8))
    }

    pub const fn all(side: Side) -> Self {
        Self(0xf << (side as u8 * 4))
    }
}

impl BitOr for Choices {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    /// The simplest known form of an operation.
    pub fn make<'a>(&'a self, op: Op, arguments: &[Term<'a>], sort: Sort) -> Term<'a> {
        let node = Node { op, arguments: arguments.iter().map(|term| term.id).collect(), sort };
        if let Some(&id) = self.known.borrow().get(&node) {
            return Term { terms: self, id };
        }
        let simpler = simplify(&node.op, arguments, sort);
        let node = Rc::new(node);
        let id = simpler.map(|term| term.id).unwrap_or_else(|| {
            let own = match node.op {
                Op::Choice(choice) => Choices::of(choice.side, choice.kind),
                _ => Choices::default(),
            };
            let choices = arguments.iter().fold(own, |all, term| all | term.choices());
            let mut nodes = self.nodes.borrow_mut();
            nodes.push((node.clone(), choices));
            nodes.len() as u32 - 1
        });
        self.known.borrow_mut().insert(node, id);
        Term { terms: self, id }
    }

    /// The low `width` bits of a number.
    pub fn number(&self, value: impl Into<BigInt>, width: u32) -> Term<'_> {
        let low: BigInt = value.into() & ((BigInt::one() << width) - 1);
        self.make(Op::Constant(low.into_parts().1), &[], Sort::Bits(width))
    }

    pub fn truth(&self, value: bool) -> Term<'_> {
        self.make(Op::Constant(u8::from(value).into()), &[], Sort::Bits(1))
    }

    pub fn input<'a>(&'a self, name: &str, arguments: &[Term<'a>], width: u32) -> Term<'a> {
        self.make(Op::Input(name.into()), arguments, Sort::Bits(width))
    }

    /// A choice. One of the other side with the same `origin` is the first guess at its value.
    pub fn choice(
        &self,
        (side, kind, number): (Side, ChoiceKind, u32),
        origin: Term,
        width: u32,
    ) -> Term<'_> {
        let choice = Choice { side, kind, number, origin: origin.id };
        self.make(Op::Choice(choice), &[], Sort::Bits(width))
    }

    pub fn all<'a>(&'a self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        terms.into_iter().fold(self.truth(true), |all, term| all & term)
    }

    pub fn any<'a>(&'a self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        terms.into_iter().fold(self.truth(false), |any, term| any | term)
    }
}

impl<'a> Term<'a> {
    fn node(self) -> Rc<Node> {
        self.terms.nodes.borrow()[self.id as usize].0.clone()
    }

    fn choices(self) -> Choices {
        self.terms.nodes.borrow()[self.id as usize].1
    }

    pub fn op(self) -> Op {
        self.node().op.clone()
    }

    pub fn arguments(self) -> SmallVec<[Self; 3]> {
        self.node().arguments.iter().map(|&id| Self { id, ..self }).collect()
    }

    /// The arguments, if the term is this operation.
    pub fn as_op<const N: usize>(self, op: &Op) -> Option<[Self; N]> {
        let node = self.node();
        (node.op == *op && node.arguments.len() == N)
            .then(|| std::array::from_fn(|index| Self { id: node.arguments[index], ..self }))
    }

    pub fn sort(self) -> Sort {
        self.node().sort
    }

    pub fn width(self) -> u32 {
        match self.sort() {
            Sort::Bits(width) => width,
            Sort::Float(exponent, significand) => exponent + significand,
        }
    }

    pub fn constant(self) -> Option<BigUint> {
        match &self.node().op {
            Op::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub fn is_constant(self) -> bool {
        matches!(self.node().op, Op::Constant(_))
    }

    pub fn small(self) -> Option<u64> {
        self.constant()?.try_into().ok()
    }

    pub fn signed(self) -> Option<BigInt> {
        let (value, width) = (BigInt::from(self.constant()?), self.width());
        Some(if value.bit(u64::from(width) - 1) { value - (BigInt::one() << width) } else { value })
    }

    /// Whether the term is the constant 0, or false.
    pub fn is_zero(self) -> bool {
        matches!(&self.node().op, Op::Constant(value) if value.is_zero())
    }

    /// Whether the term is the constant with every bit set, or true.
    pub fn is_ones(self) -> bool {
        matches!(&self.node().op, Op::Constant(value) if value.count_ones() == u64::from(self.width()))
    }

    /// Whether the term selects among some, of which one is a constant other than 0.
    pub fn has_constant_case(self) -> bool {
        let mut found = false;
        Self::walk(&[self], |term| {
            let cases = term.as_op::<3>(&Op::Ite);
            found |= cases
                .is_some_and(|[_, a, b]| [a, b].iter().any(|it| it.is_constant() && !it.is_zero()));
            cases.is_some()
        });
        found
    }

    pub fn choice(self) -> Option<Choice> {
        match self.node().op {
            Op::Choice(choice) => Some(choice),
            _ => None,
        }
    }

    /// What a choice stands in for. Any other term is its own origin.
    pub fn origin(self) -> Self {
        self.choice().map_or(self, |choice| Self { id: choice.origin, ..self })
    }

    pub fn has(self, choices: Choices) -> bool {
        self.choices().0 & choices.0 != 0
    }

    /// The choices of these kinds in the term, oldest first.
    pub fn find(self, choices: Choices) -> Vec<Self> {
        let mut found = Self::walk(&[self], |term| term.has(choices));
        found.retain(|term| term.choice().is_some());
        found
    }

    /// The terms that `enter` lets a walk from `roots` reach, each after its arguments.
    pub fn walk(roots: &[Self], mut enter: impl FnMut(Self) -> bool) -> Vec<Self> {
        let (mut seen, mut pending, mut found) = (FxHashSet::default(), roots.to_vec(), Vec::new());
        while let Some(term) = pending.pop() {
            if seen.insert(term) && enter(term) {
                found.push(term);
                pending.extend(term.arguments());
            }
        }
        found.sort_by_key(|term| term.id);
        found
    }

    /// Replaces the choices of these kinds. `done` holds what has been replaced already.
    pub fn replace(
        self,
        choices: Choices,
        done: &mut FxHashMap<Self, Self>,
        by: &mut impl FnMut(Self) -> Self,
    ) -> Self {
        if let Some(&known) = done.get(&self) {
            return known;
        }
        if !self.has(choices) {
            return self;
        }
        let result = if self.choice().is_some() {
            by(self)
        } else {
            let mut arguments = self.arguments();
            arguments.iter_mut().for_each(|term| *term = term.replace(choices, done, by));
            self.terms.make(self.op(), &arguments, self.sort())
        };
        done.insert(self, result);
        result
    }
}

impl PartialEq for Term<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Term<'_> {}

impl Hash for Term<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
