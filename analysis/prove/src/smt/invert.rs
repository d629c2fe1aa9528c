//! Solves equations for the source's choices, where the operations around them can be undone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Choices, Op, Side, Term};

const SOURCE: Choices = Choices::all(Side::Source);

/// Guesses at choices, which nothing relies on.
#[derive(Default)]
pub struct Inversion<'a> {
    /// What some bits of each choice should be, with the position of the lowest.
    pieces: FxHashMap<Term<'a>, Vec<(u32, Term<'a>)>>,
    seen: FxHashSet<Term<'a>>,
}

impl<'a> Inversion<'a> {
    /// The guess at a choice, if there is one.
    pub fn value(&self, choice: Term<'a>) -> Option<Term<'a>> {
        let (width, pieces) = (choice.width(), self.pieces.get(&choice)?);
        let with = |rest: Term<'a>, &(low, piece): &(u32, Term<'a>)| {
            let end = low + piece.width();
            let upper =
                if end < width { rest.extract(end, width - end).concat(piece) } else { piece };
            if low > 0 { upper.concat(rest.extract(0, low)) } else { upper }
        };
        Some(pieces.iter().rev().fold(choice.like(0), with))
    }

    /// Tries to make `term` equal `wanted`, which has no choices of the source.
    pub fn solve(&mut self, term: Term<'a>, wanted: Term<'a>) {
        if !term.has(SOURCE) || term.sort() != wanted.sort() || !self.seen.insert(term) {
            return;
        }
        match (term.op(), &term.arguments()[..]) {
            (Op::Choice(_), _) => self.pieces.entry(term).or_default().push((0, wanted)),
            (Op::Extract(low), &[whole]) if whole.choice().is_some() => {
                self.pieces.entry(whole).or_default().push((low, wanted));
            }
            (Op::Extract(low), &[whole]) => {
                self.solve(whole, wanted.resize(whole.width(), false) << whole.like(low));
            }
            (Op::Concat, &[high, low]) => {
                self.solve(high, wanted.extract(low.width(), high.width()));
                self.solve(low, wanted.extract(0, low.width()));
            }
            (Op::SignExtend, &[narrow]) => self.solve(narrow, wanted.extract(0, narrow.width())),
            (Op::Not, &[value]) => self.solve(value, !wanted),
            (Op::Pack, &[_, nan]) => self.solve(nan, wanted),
            (Op::Ite, &[condition, then, otherwise]) => {
                self.solve(then, wanted);
                self.solve(otherwise, wanted);
                if condition.choice().is_some() {
                    let then = self.settled(then);
                    self.solve(condition, then.equals(wanted));
                }
            }
            (op, &[left, right]) if left.sort() == term.sort() => {
                self.binary(&op, left, right, wanted)
            }
            _ => {}
        }
    }

    fn binary(&mut self, op: &Op, left: Term<'a>, right: Term<'a>, wanted: Term<'a>) {
        let (open, other) = if left.has(SOURCE) { (left, right) } else { (right, left) };
        let other = self.settled(other);
        let inverse = match op {
            Op::Add => wanted - other,
            Op::Xor => wanted ^ other,
            Op::Sub if open == left => wanted + other,
            Op::Sub => other - wanted,
            Op::And | Op::Or => wanted,
            Op::Shl if open == left => wanted >> other,
            Op::LShr | Op::AShr if open == left => wanted << other,
            _ => return,
        };
        self.solve(open, inverse);
    }

    /// A term with the guesses so far in it. Its other choices are guessed to be 0.
    fn settled(&mut self, term: Term<'a>) -> Term<'a> {
        term.replace(SOURCE, &mut FxHashMap::default(), &mut |choice| {
            self.pieces.entry(choice).or_default();
            self.value(choice).unwrap_or(choice)
        })
    }
}
