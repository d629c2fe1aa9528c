//! Expressions with the operators of C.

use ir::Type;
use itertools::Itertools;

use super::line::{is_name, is_type, is_value, usual_type};
use super::signs::Sign;
use super::types::{c_types, declared_type};
use super::words::comparison;
use super::{Habit, Line};
use crate::Edit;
use crate::verifier::conversion::{fresh_name, line_before, truth_test};
use crate::wording::quote;

const ELEMENT: &str = "compute the address with `getelementptr`, and then `load` from it";

/// One operator between two values, after the name of a result.
struct Binary<'a> {
    written_type: Option<&'a str>,
    operands: [&'a str; 2],
    symbol: &'a str,
}

impl<'a> Binary<'a> {
    fn of(line: &Line<'a>) -> Option<Self> {
        let head = Some(line.head()).filter(|&head| head > 0 && line.body().is_some())?;
        let (written_type, left) = match c_types(line).into_iter().find(|ty| ty.first == head) {
            Some(ty) => (Some(ty.ir?), ty.end),
            None if is_type(line.text(head)) => (Some(line.text(head)), head + 1),
            None => (None, head),
        };
        let operator = left + 1 + usize::from(line.is_suffix(left + 1));
        let right = line.len() - 1 - usize::from(line.is_suffix(line.len() - 1));
        let operands = [left, right].map(|at| line.text(at));
        (operator < right && operands.into_iter().all(is_value)).then(|| Self {
            written_type,
            operands,
            symbol: line.context.text(line.span(operator, right)),
        })
    }

    /// The type in which C would compute: a float before an integer, and then the wider one.
    fn common_type(&self, line: &Line) -> Option<String> {
        let named = self.operands.iter().filter_map(|value| line.type_of(value));
        let named = named.max_by_key(|ty| (ty.is_pointer(), ty.is_float(), ty.bits()));
        let literals = self.operands.map(usual_type);
        let wider = ["double", "i64"].into_iter().find(|&ty| literals.contains(&Some(ty)));
        let declared = || {
            let types = self.operands.iter().filter_map(|value| declared_type(line, value)?.ir);
            types.dedup().exactly_one().ok()
        };
        Some(match (self.written_type, named, wider) {
            (Some(written), ..) => written.into(),
            (_, Some(Type::Integer(..=64)), Some(wider)) => wider.into(),
            (_, Some(named), _) => named.to_string(),
            _ => wider.or_else(declared).or(literals[0])?.into(),
        })
    }
}

/// `%sum = %a + %b`
pub(super) fn binary(line: &Line) -> Option<Habit> {
    let binary = Binary::of(line)?;
    let Binary { operands: [left, right], symbol, .. } = binary;
    if matches!(symbol, "&&" | "||") {
        return Some(logical(line, &binary));
    }
    let ty = binary.common_type(line)?;
    let is_float = ["half", "bfloat", "float", "double", "x86_fp80", "fp128"].contains(&&*ty);
    let is_pointer = |value| match usual_type(value) {
        Some(literal) => literal == "ptr" || value == "0",
        None => binary.written_type.is_some() || !is_variable(line, value),
    };
    let (opcode, assumption) = match (symbol, is_float) {
        _ if ty == "ptr" && !binary.operands.into_iter().all(is_pointer) => return None,
        _ if let Some((predicate, assumption)) =
            comparison(symbol, is_float, Sign::of_operands(line)) =>
        {
            (&*format!("{} {predicate}", if is_float { "fcmp" } else { "icmp" }), assumption)
        }
        _ if ty == "ptr" => return None,
        // C would count in a wider type.
        ("+" | "-" | "<<", _) if ty == "i1" => return None,
        ("+", true) => ("fadd", ""),
        ("-", true) => ("fsub", ""),
        ("*", true) => ("fmul", ""),
        ("/", true) => ("fdiv", ""),
        ("%", true) => ("frem", ""),
        ("+", false) => ("add", ""),
        ("-", false) => ("sub", ""),
        ("*", false) => ("mul", ""),
        ("/", false) => Sign::of_operands(line).assuming("sdiv", "udiv"),
        ("%", false) => Sign::of_operands(line).assuming("srem", "urem"),
        ("&", false) => ("and", ""),
        ("|", false) => ("or", ""),
        ("^", false) => ("xor", ""),
        ("<<", false) => ("shl", ""),
        (">>", false) => Sign::of_first_operand(line).assuming("ashr", "lshr"),
        _ => return None,
    };
    let code = format!("{opcode} {ty} {left}, {right}");
    let message = format!("IR has no operator {}; the instruction is `{opcode}`", quote(symbol));
    let edit = Edit::replace(line.span(line.head(), line.len()), &code);
    Some(Habit::new(message, format!("Use {}{assumption}", quote(code)), [edit]))
}

/// `%both = %a && %b`. The instruction works bit by bit, so each side first becomes an `i1`.
fn logical(line: &Line, binary: &Binary) -> Habit {
    let opcode = if binary.symbol == "&&" { "and" } else { "or" };
    let message =
        format!("IR has no operator `{}`; the instruction is `{opcode}` on `i1`", binary.symbol);
    let mut edits = Vec::new();
    let mut truth = |value: &str, side| {
        if let Ok(number) = value.parse::<f64>() {
            return Some((number != 0.0).to_string());
        }
        if usual_type(value) == Some("i1") || line.type_of(value)? == Type::BOOLEAN {
            return Some(value.into());
        }
        let test =
            truth_test(&line.type_of(value)?, value).filter(|_| !is_variable(line, value))?;
        let name = fresh_name(line.body()?, line.before(line.head() - 1), side);
        edits.push(line_before(line.context, line.range(0).start(), &format!("{name} = {test}")));
        Some(name)
    };
    let sides = truth(binary.operands[0], "left").zip(truth(binary.operands[1], "right"));
    // A type before the name has a fix of its own, at the place where the new lines would go.
    let habit = match sides.filter(|_| line.head() == 2) {
        Some((left, right)) => {
            let code = format!("{opcode} i1 {left}, {right}");
            edits.push(Edit::replace(line.span(line.head(), line.len()), code));
            Habit::new(
                message,
                format!("Use `{opcode}`, assuming that all but zero is true"),
                edits,
            )
        }
        None => Habit::without_fix(message),
    };
    habit.help("it works bit by bit, so compare a value of any other type with zero first")
}

/// Whether the name is the address of a variable, whose value was likely meant.
fn is_variable(line: &Line, name: &str) -> bool {
    line.global(name).is_some() || line.held_by(name).is_some()
}

/// Any other expression. It takes several instructions, or a type that the line does not tell.
pub(super) fn other(line: &Line) -> Option<Habit> {
    let head =
        Some(line.head()).filter(|&it| it > 0 && it == line.stop && line.body().is_some())?;
    let first = head + usize::from(is_type(line.text(head)));
    let [one, two] = [first, first + 1].map(|at| line.text(at));
    let is_operator = |text: &str| {
        text.starts_with(['+', '-', '*', '/', '&', '|', '^', '<', '>'])
            || ["%", "=", "!"].contains(&text)
    };
    let is_pointer = |at| line.type_of(line.text(at)).is_some_and(|ty| ty.is_pointer());
    let has = |symbol| line.find(first, |it| it == symbol).is_some();
    let is_unary = is_value(two) && first + 2 == line.len();
    let is_cast = is_type(two) || c_types(line).iter().any(|ty| ty.first == first + 1);
    let starts_expression = is_value(one) || is_value(two) && "(*&-!~".contains(one);
    let (what, help) = match one {
        _ if has("?") => {
            ("operator `?:`", "choose with `select`, as in `select i1 %c, i32 %a, i32 %b`")
        }
        "(" if is_cast => {
            ("cast in parentheses", "each conversion is an instruction, as in `sext i32 %a to i64`")
        }
        "*" if is_unary => ("unary `*`", "read memory with `load`, as in `load i32, ptr %p`"),
        "&" if is_unary => {
            ("unary `&`", "only memory has an address: the name of an `alloca` or a global is one")
        }
        "-" if is_unary => ("unary `-`", "subtract an integer from 0 with `sub`, or use `fneg`"),
        "!" if is_unary => ("unary `!`", "compare with zero, as in `icmp eq i32 %a, 0`"),
        "~" if is_unary => ("unary `~`", "flip every bit with `xor`, as in `xor i32 %a, -1`"),
        _ if !starts_expression => return None,
        _ if is_name(one) && two == "[" => ("operator `[]`", ELEMENT),
        _ if one.ends_with('-') && two == ">" => ("operator `->`", ELEMENT),
        _ if line.find(first + 1, is_operator).is_none() => return None,
        _ if (first..line.len()).any(is_pointer) => (
            "arithmetic on pointers",
            "step to another address with `getelementptr`, or `load` the value that is there",
        ),
        _ => ("expressions", "write one instruction for each operator, and name each result"),
    };
    Some(Habit::without_fix(format!("IR has no {what}")).help(help))
}
