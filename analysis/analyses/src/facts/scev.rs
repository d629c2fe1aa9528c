//! SCEV's expressions, in LLVM's notation and in words.

use document::wording::{listed, shortened};
use ir::{BlockId, Definition, ValueId};
use itertools::Itertools;
use protocol::facts::{Evolution, Expression, TaggedValue, WrapFlags};
use serde::Serialize;

use super::Names;

/// The longest expression in text for people. JSON has all that LLVM sent.
const LONGEST: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Scev {
    /// The expression as LLVM prints it, with `…` for any part that is cut off.
    pub expression: String,
    pub description: Option<String>,
    /// What it comes to where it stands, after loops that have ended.
    pub here: Option<String>,
    /// The value in the last trip of the loop that it stands in.
    pub last: Option<String>,
    /// The header of the loop that it is a recurrence of.
    #[serde(skip)]
    pub(super) header: Option<BlockId>,
    /// The expression without flags, and without the name of its own loop.
    #[serde(skip)]
    pub(super) brief: String,
}

impl Scev {
    /// Words a value's evolution. There is none for a value that SCEV takes as it is.
    pub(super) fn new(names: Names, value: ValueId, evolution: &Evolution) -> Option<Self> {
        let Evolution { expression, here, last } = evolution;
        let is_itself = |&subject: &TaggedValue| names.subject(subject) == Some(value);
        let is_opaque = matches!(expression, Expression::Value(subject) if is_itself(subject));
        if is_opaque && here.is_none() && last.is_none() {
            return None;
        }
        let own = match names.body[value].definition {
            Definition::Instruction(id) => {
                let loops = names.body.loops();
                loops.innermost(names.body[id].block).map(|id| loops[id].header)
            }
            _ => None,
        };
        let header = match expression {
            Expression::Recurrence { header, .. } => {
                names.instruction(*header).map(|end| end.block)
            }
            _ => None,
        };
        let words = words(names, expression, names.body[value].ty.is_pointer());
        let end = last.as_ref().map(|last| match own.filter(|_| is_recurrence(last)) {
            Some(own) => format!("ends `{}` at {}", names.block(own), last.quoted(names)),
            None => format!("ends at {}", last.quoted(names)),
        });
        let settled = here.as_ref().map(|here| format!("is {} here", here.quoted(names)));
        let parts = [words, end, settled, wrap_words(expression).map(String::from)];
        Some(Self {
            expression: expression.notation(names),
            description: Some(parts.iter().flatten().join(", ")).filter(|text| !text.is_empty()),
            here: here.as_ref().map(|here| here.notation(names)),
            last: last.as_ref().map(|last| last.notation(names)),
            header,
            brief: print(expression, names, Style::Brief(own)),
        })
    }

    pub(super) fn text(&self) -> String {
        let shown = shortened(&self.expression, LONGEST);
        let cut = shown.contains('…').then_some("too complex to show in full");
        let words = self.description.as_deref().into_iter().chain(cut).join(", ");
        format!("`{shown}` {words}").trim_end().into()
    }
}

#[derive(Clone, Copy)]
enum Style {
    Full,
    /// No flags, and no name for the loop with this header.
    Brief(Option<BlockId>),
}

/// The ways to write an expression with a function's own names.
pub trait Notation {
    /// The expression as LLVM prints it.
    fn notation(&self, names: Names) -> String;
    /// The expression without flags.
    fn brief(&self, names: Names) -> String;
    /// The expression for a sentence: a number as it is, and all else as code.
    fn quoted(&self, names: Names) -> String;
}

impl Notation for Expression {
    fn notation(&self, names: Names) -> String {
        print(self, names, Style::Full)
    }

    fn brief(&self, names: Names) -> String {
        print(self, names, Style::Brief(None))
    }

    fn quoted(&self, names: Names) -> String {
        quote(&self.notation(names))
    }
}

fn is_recurrence(expression: &Expression) -> bool {
    matches!(expression, Expression::Recurrence { .. })
}

fn print(expression: &Expression, names: Names, style: Style) -> String {
    let all = |operands: &[Expression], separator: &str| {
        operands.iter().map(|operand| print(operand, names, style)).join(separator)
    };
    let flags =
        |wrap: &WrapFlags| if matches!(style, Style::Full) { wrap_flags(*wrap) } else { "" };
    match expression {
        Expression::Value(subject) => {
            names.subject(*subject).map_or("…".into(), |value| names.value(value).into())
        }
        Expression::Text(text) => crate::slice::source_spelling(text),
        Expression::Cast { operator, from, to, operand } => {
            format!("({operator} {from} {} to {to})", print(operand, names, style))
        }
        Expression::Operation { operator, operands, wrap } => {
            format!("({}){}", all(operands, &format!(" {operator} ")), flags(wrap))
        }
        Expression::Recurrence { header, operands, wrap } => {
            let recurrence = format!("{{{}}}{}", all(operands, ",+,"), flags(wrap));
            match (style, names.instruction(*header)) {
                (Style::Brief(Some(own)), Some(end)) if end.block == own => recurrence,
                _ => format!("{recurrence}<{}>", names.block_of(*header)),
            }
        }
        Expression::Elided => "…".into(),
    }
}

fn wrap_words(expression: &Expression) -> Option<&'static str> {
    let Expression::Recurrence { wrap, .. } = expression else { return None };
    match (wrap.nuw, wrap.nsw) {
        (true, true) => Some("never wraps"),
        (true, false) => Some("never wraps as unsigned"),
        (false, true) => Some("never wraps as signed"),
        (false, false) => wrap.nw.then_some("never comes round to its start"),
    }
}

fn wrap_flags(wrap: WrapFlags) -> &'static str {
    match (wrap.nuw, wrap.nsw) {
        (true, true) => "<nuw><nsw>",
        (true, false) => "<nuw>",
        (false, true) => "<nsw>",
        (false, false) if wrap.nw => "<nw>",
        (false, false) => "",
    }
}

pub(super) fn quote(notation: &str) -> String {
    let is_number = notation.trim_start_matches('-').bytes().all(|digit| digit.is_ascii_digit());
    let shown = shortened(notation, LONGEST);
    if is_number { shown } else { format!("`{shown}`") }
}

/// An expression in words. Only a recurrence has them, or a cast of one.
pub fn words(names: Names, expression: &Expression, is_pointer: bool) -> Option<String> {
    if let Expression::Cast { operator, from, operand, .. } = expression {
        let inner = words(names, operand, operator == "ptrtoint")?;
        return Some(format!("the `{operator}` of the `{from}` that {inner}"));
    }
    let (mut start, mut steps) = (expression, Vec::new());
    while let Expression::Recurrence { header, operands, .. } = start
        && let [first, rest @ ..] = &operands[..]
    {
        steps.insert(0, step(names, rest, &names.block_of(*header), is_pointer));
        start = first;
    }
    let steps = Some(listed(&steps, "and")).filter(|steps| !steps.is_empty())?;
    Some(format!("starts at {}, steps {steps}", start.quoted(names)))
}

fn step(names: Names, steps: &[Expression], header: &str, is_pointer: bool) -> String {
    let amount = |step: &Expression| match step.quoted(names) {
        amount if !is_pointer => amount,
        amount if amount == "1" || amount == "-1" => amount + " byte",
        amount => amount + " bytes",
    };
    match steps {
        [only] => format!("by {} each trip of `{header}`", amount(only)),
        [first, growth] => {
            let (first, growth) = (amount(first), amount(growth));
            format!("by {first} at first and by {growth} more each trip of `{header}`")
        }
        _ => format!("as a polynomial of degree {} in the trips of `{header}`", steps.len()),
    }
}
