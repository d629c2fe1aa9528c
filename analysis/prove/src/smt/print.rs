//! Terms as SMT-LIB. Every name is made up here, so no text of a user's reaches the solver.

use std::fmt::Write;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Op, Sort, Term};

/// A formula under quantifiers, the outermost first.
pub struct Quantified<'a> {
    pub prefix: Vec<(Quantifier, Vec<Term<'a>>)>,
    pub body: Term<'a>,
}

#[derive(Clone, Copy)]
pub enum Quantifier {
    ForAll,
    Exists,
}

/// Collects the declarations of what it prints.
#[derive(Default)]
pub struct Printer {
    pub declarations: String,
    /// Whether to leave open what the costly operations compute. A contradiction then still is one.
    pub is_abstract: bool,
    names: FxHashMap<(Rc<str>, Vec<Sort>), usize>,
}

/// Whether an operation is one of those that take a solver long, once they are wide.
pub fn is_costly(term: Term) -> bool {
    const FLOATS: [&str; 7] =
        ["fp.add", "fp.sub", "fp.mul", "fp.div", "fp.fma", "fp.sqrt", "fp.round"];
    match term.op() {
        Op::Mul => term.width() > 8 && !term.arguments()[1].is_constant(),
        Op::UDiv | Op::URem | Op::SDiv | Op::SRem => term.width() > 8,
        Op::Float(name) => FLOATS.iter().any(|costly| name.starts_with(costly)),
        _ => false,
    }
}

impl Printer {
    pub fn formula(&mut self, Quantified { prefix, body }: &Quantified) -> String {
        let mut text = self.bind(&[*body], &name(*body));
        for (quantifier, bound) in prefix.iter().rev().filter(|(_, bound)| !bound.is_empty()) {
            let word = match quantifier {
                Quantifier::ForAll => "forall",
                Quantifier::Exists => "exists",
            };
            let bound = bound.iter().map(|&it| format!("({} {})", self.leaf(it), sort(it.sort())));
            text = format!("({word} ({}) {text})", bound.format(" "));
        }
        text
    }

    /// One string of bits that holds all of `terms`, in order, after a leading 1.
    pub fn joined(&mut self, terms: &[Term]) -> String {
        let parts = terms.iter().map(|&term| bits(term)).format(" ");
        self.bind(terms, &format!("(concat #b1 {parts})"))
    }

    /// `body`, where the name of each of `roots` is bound.
    fn bind(&mut self, roots: &[Term], body: &str) -> String {
        let (mut text, terms) = (String::new(), Term::walk(roots, |term| !term.is_constant()));
        for &term in &terms {
            let _ = writeln!(text, "(let (({} {}))", name(term), self.definition(term));
        }
        text + body + &")".repeat(terms.len())
    }

    fn definition(&mut self, term: Term) -> String {
        let (arguments, is_truth) = (term.arguments(), term.sort() == Sort::Bits(1));
        let plain =
            |head: &str| format!("({head} {})", arguments.iter().map(|&it| name(it)).join(" "));
        let on_bits =
            |head: &str| format!("({head} {})", arguments.iter().map(|&it| bits(it)).join(" "));
        let to_bits = |head: &str| as_sort(on_bits(head), is_truth);
        match term.op() {
            op if self.is_abstract && is_costly(term) => {
                plain(&self.declare(format!("{op:?}").into(), term))
            }
            Op::Constant(_) => name(term),
            Op::Input(_) | Op::Choice(_) if arguments.is_empty() => self.leaf(term),
            Op::Input(_) | Op::Choice(_) => plain(&self.leaf(term)),
            Op::Not => plain(if is_truth { "not" } else { "bvnot" }),
            Op::And => plain(if is_truth { "and" } else { "bvand" }),
            Op::Or => plain(if is_truth { "or" } else { "bvor" }),
            Op::Xor => plain(if is_truth { "xor" } else { "bvxor" }),
            Op::Add => to_bits("bvadd"),
            Op::Sub => to_bits("bvsub"),
            Op::Mul => to_bits("bvmul"),
            Op::UDiv => to_bits("bvudiv"),
            Op::URem => to_bits("bvurem"),
            Op::SDiv => to_bits("bvsdiv"),
            Op::SRem => to_bits("bvsrem"),
            Op::Shl => to_bits("bvshl"),
            Op::LShr => to_bits("bvlshr"),
            Op::AShr => to_bits("bvashr"),
            Op::Equal => plain("="),
            Op::Below => on_bits("bvult"),
            Op::Less => on_bits("bvslt"),
            Op::Ite => plain("ite"),
            Op::Concat => on_bits("concat"),
            Op::Extract(low) => to_bits(&format!("(_ extract {} {low})", low + term.width() - 1)),
            Op::SignExtend => {
                on_bits(&format!("(_ sign_extend {})", term.width() - arguments[0].width()))
            }
            Op::Unpack => plain(&sort(term.sort()).replace("FloatingPoint", "to_fp")),
            Op::Pack => {
                let [float, nan] = [arguments[0], arguments[1]].map(name);
                format!("(ite (fp.isNaN {float}) {nan} (fp.to_ieee_bv {float}))")
            }
            Op::Float(head) => plain(&head),
        }
    }

    /// The name of an input or a choice.
    fn leaf(&mut self, term: Term) -> String {
        match term.op() {
            Op::Input(input) => self.declare(input, term),
            _ => self.declare(format!("choice {}", term.id).into(), term),
        }
    }

    fn declare(&mut self, function: Rc<str>, term: Term) -> String {
        let parameters: Vec<_> = term.arguments().iter().map(|it| it.sort()).collect();
        let next = self.names.len();
        let key = (function, [&parameters[..], &[term.sort()]].concat());
        let number = *self.names.entry(key).or_insert(next);
        if number == next {
            let parameters = parameters.into_iter().map(sort).format(" ");
            let result = sort(term.sort());
            let _ = writeln!(self.declarations, "(declare-fun x{number} ({parameters}) {result})");
        }
        format!("x{number}")
    }
}

fn name(term: Term) -> String {
    match term.constant() {
        Some(_) if term.width() == 1 => term.is_ones().to_string(),
        Some(value) => format!("(_ bv{value} {})", term.width()),
        None => format!("t{}", term.id),
    }
}

/// The term as bits, even if it is a truth value.
fn bits(term: Term) -> String {
    if term.width() == 1 { format!("(ite {} #b1 #b0)", name(term)) } else { name(term) }
}

fn as_sort(bits: String, is_truth: bool) -> String {
    if is_truth { format!("(= #b1 {bits})") } else { bits }
}

fn sort(sort: Sort) -> String {
    match sort {
        Sort::Bits(1) => "Bool".into(),
        Sort::Bits(width) => format!("(_ BitVec {width})"),
        Sort::Float(exponent, significand) => format!("(_ FloatingPoint {exponent} {significand})"),
    }
}
