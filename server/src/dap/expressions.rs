//! What a user may type: names, loads through them, and comparisons.
//!
//! ```text
//! condition   = comparison { ("&&" | "||") comparison }
//! comparison  = term [ ("==" | "!=" | "<" | "<=" | ">" | ">=") (term | constant) ]
//! term        = "%name" | "@name" | [ type ] "*" term
//! ```

use std::cmp::Ordering;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use interpret::{Kind, Machine, Place, Shape, Value};
use ir::{FloatKind, Key, Local, Namespace, Type};
use regex::Regex;

use super::variables::{self, Typed};

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[%@]"[^"]*"|&&|\|\||[=!<>]=|[-+\w$.%@]+|\S"#).expect("the pattern is valid")
});

/// Whether a comparison holds of two values in this order.
type Relation = fn(Option<Ordering>) -> bool;

pub(super) enum Expression {
    Local(String, Key),
    Global(String),
    Load(Option<Type>, Box<Self>),
    /// Takes the type of what it is compared with.
    Constant(String),
    Compare(Box<[Self; 2]>, Relation),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        const MAX_TOKENS: usize = 256;
        let tokens: Vec<_> = TOKEN.find_iter(text).map(|token| token.as_str()).collect();
        ensure!(tokens.len() <= MAX_TOKENS, "the expression is too long");
        let joined = |mut parts: Vec<Self>, join: fn(Vec<Self>) -> Self| {
            if parts.len() == 1 { parts.remove(0) } else { join(parts) }
        };
        let all = |tokens: &[&str]| {
            let parts = tokens.split(|&token| token == "&&").map(Self::comparison);
            Ok(joined(parts.collect::<Result<_>>()?, Self::All))
        };
        Ok(joined(tokens.split(|&token| token == "||").map(all).collect::<Result<_>>()?, Self::Any))
    }

    fn comparison(tokens: &[&str]) -> Result<Self> {
        let test = |(index, token): (usize, &&str)| -> Option<(usize, Relation)> {
            Some((
                index,
                match *token {
                    "==" => |order| order.is_some_and(Ordering::is_eq),
                    "!=" => |order| order.is_none_or(Ordering::is_ne),
                    "<" => |order| order.is_some_and(Ordering::is_lt),
                    "<=" => |order| order.is_some_and(Ordering::is_le),
                    ">" => |order| order.is_some_and(Ordering::is_gt),
                    ">=" => |order| order.is_some_and(Ordering::is_ge),
                    _ => return None,
                },
            ))
        };
        let Some((index, holds)) = tokens.iter().enumerate().find_map(test) else {
            return Self::term(tokens);
        };
        let right = match &tokens[index + 1..] {
            [word] if !word.starts_with(['%', '@']) => Self::Constant(word.to_string()),
            right => Self::term(right)?,
        };
        Ok(Self::Compare(Box::new([Self::term(&tokens[..index])?, right]), holds))
    }

    fn term(tokens: &[&str]) -> Result<Self> {
        Ok(match tokens {
            [name] if name.starts_with('%') => {
                Self::Local(name.to_string(), Key::of_token(Namespace::Local, name))
            }
            [name] if name.starts_with('@') => Self::Global(name.to_string()),
            ["*", rest @ ..] => Self::Load(None, Self::term(rest)?.into()),
            [ty, "*", rest @ ..] => Self::Load(Some(scalar_type(ty)?), Self::term(rest)?.into()),
            _ => bail!(
                "expected `%name`, `@name`, `*%pointer` or `i32 *%pointer`, or a comparison of one"
            ),
        })
    }

    /// Checks that a function has each value that is named.
    pub fn check(&self, place: &Place) -> Result<()> {
        match self {
            Self::Local(name, key) => local(place, name, *key).map(drop),
            Self::Global(_) | Self::Constant(_) => Ok(()),
            Self::Load(_, pointer) => pointer.check(place),
            Self::Compare(parts, _) => parts.iter().try_for_each(|part| part.check(place)),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().try_for_each(|part| part.check(place))
            }
        }
    }

    pub fn holds(&self, machine: &Machine, frame: usize) -> Result<bool> {
        let Typed { value, .. } = self.evaluate(machine, frame)?;
        Ok(value.is_defined() && value.bits().is_some_and(|bits| bits.bits() > 0))
    }

    pub fn evaluate(&self, machine: &Machine, frame: usize) -> Result<Typed> {
        let program = machine.program();
        let place = program.place(machine.stack().nth(frame).context("the call has ended")?);
        let shape =
            |ty: &Type| program.shape(place.module, ty).map_err(|fault| anyhow!(fault.message));
        let truth = match self {
            Self::Local(name, key) => {
                let found = variables::local(machine, frame, local(&place, name, *key)?);
                return found.with_context(|| format!("`{name}` has not been computed yet"));
            }
            Self::Global(name) => {
                let found = variables::global(
                    machine,
                    place.module,
                    Key::of_token(Namespace::Global, name),
                );
                return found.with_context(|| format!("there is no `{name}`"));
            }
            Self::Load(ty, pointer) => {
                let mut pointer = pointer.evaluate(machine, frame)?;
                pointer.pointee = ty.as_ref().map(shape).transpose()?.or(pointer.pointee);
                ensure!(pointer.pointee.is_some(), "name the type to load, as in `i32 *%p`");
                return pointer
                    .target(machine)
                    .context("the pointer is not to living memory of that size");
            }
            Self::Constant(text) => bail!("`{text}` has no type"),
            Self::Compare(parts, holds) => {
                let left = parts[0].evaluate(machine, frame)?;
                let right = match &parts[1] {
                    Self::Constant(text) => {
                        left.shape.parse(text).map_err(|message| anyhow!(message))?
                    }
                    right => right.evaluate(machine, frame)?.value,
                };
                holds(order(&left.shape, &left.value, &right))
            }
            Self::All(parts) => parts
                .iter()
                .try_fold(true, |all, it| anyhow::Ok(all && it.holds(machine, frame)?))?,
            Self::Any(parts) => parts
                .iter()
                .try_fold(false, |any, it| anyhow::Ok(any || it.holds(machine, frame)?))?,
        };
        Ok(Typed { shape: shape(&Type::BOOLEAN)?, value: truth.into(), pointee: None })
    }
}

fn local(place: &Place, name: &str, key: Key) -> Result<ir::ValueId> {
    match place.item.body().and_then(|body| body.find(key)) {
        Some(Local::Value(value)) => Ok(value),
        _ => bail!("`{}` has no value `{name}`", place.item.name().unwrap_or_default()),
    }
}

fn scalar_type(word: &str) -> Result<Type> {
    let integer =
        word.strip_prefix('i').and_then(|width| width.parse().ok()).filter(|&width| width > 0);
    let ty = integer.map(Type::Integer).or(FloatKind::named(word).map(Type::Float));
    ty.or((word == "ptr").then_some(Type::Pointer(0)))
        .with_context(|| format!("`{word}` is no scalar type"))
}

/// Integers are compared as signed, as they are shown. Poison equals only poison.
fn order(shape: &Shape, left: &Value, right: &Value) -> Option<Ordering> {
    let number = |value| shape.show(value).parse::<f64>().ok();
    let signed = |value: &Value| {
        let bits = value.bits()?;
        Some((shape.width() == 1 || !bits.bit(u64::from(shape.width()) - 1), bits))
    };
    match shape.kind {
        _ if !left.is_defined() || !right.is_defined() => {
            (left == right).then_some(Ordering::Equal)
        }
        Kind::Integer(_) => signed(left).partial_cmp(&signed(right)),
        Kind::Float(_) => number(left)?.partial_cmp(&number(right)?),
        Kind::Pointer { .. } => left.bits().partial_cmp(&right.bits()),
        _ => (left == right).then_some(Ordering::Equal),
    }
}
