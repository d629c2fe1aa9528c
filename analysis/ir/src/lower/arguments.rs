//! The arguments of attributes.

use enumset::EnumSet;
use itertools::Itertools;
use syntax::flat::Node;
use syntax::language::{self, AttributeInfo};
use syntax::{SyntaxKind, literal};

use super::{Scope, literals, words};
use crate::{
    AllocKind, Argument, CaptureComponent, Captures, DenormalMode, Denormals, FloatClass,
    IntegerRange, MemoryEffects, MemoryKind, ModRef, UnwindTable,
};

impl Scope<'_> {
    /// The argument of an attribute, if it can be read.
    pub(super) fn argument(self, node: Node, info: &AttributeInfo) -> Option<Argument> {
        if node.children().nth(1).is_none() {
            let is_table = info.name == "uwtable";
            return Some(if is_table {
                Argument::UnwindTable(UnwindTable::Async)
            } else {
                Argument::None
            });
        }
        Some(match info.name {
            _ if info.argument == language::Argument::Type => Argument::Type(self.ty(node.first())),
            "align"
            | "alignstack"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "dead_on_return" => {
                Argument::Integer(integers(node)?.into_iter().exactly_one().ok()?)
            }
            "range" => {
                let bounds = words(node, SyntaxKind::Integer).map(literals::wide_integer);
                let (start, end) = bounds.collect_tuple()?;
                let ty = self.ty(node.first());
                Argument::Range(IntegerRange { ty, start: start?, end: end? }.into())
            }
            "denormal_fpenv" => Argument::Denormals(denormals(node)?),
            "memory" => Argument::Memory(memory(node)?),
            "nofpclass" => Argument::FloatClasses(float_classes(node)?),
            "captures" => Argument::Captures(captures(node)?),
            "initializes" => {
                let pairs = integers(node)?.into_iter().tuples();
                Argument::Initializes(pairs.map(|(start, end)| start..end).collect())
            }
            "allocsize" => {
                let (size, count) = one_or_two(node)?;
                Argument::AllocSize { size, count }
            }
            "vscale_range" => {
                let (minimum, maximum) = one_or_two(node)?;
                let maximum = Some(maximum.unwrap_or(minimum)).filter(|&bound| bound != 0);
                Argument::VScale { minimum, maximum }
            }
            "allockind" => Argument::AllocKind(
                node.string()?.split(',').map(AllocKind::named).collect::<Option<_>>()?,
            ),
            "uwtable" => Argument::UnwindTable(UnwindTable::named(enumerators(node).next()?)?),
            _ => return None,
        })
    }
}

/// The words between the parentheses. One that labels those after it is given without its colon.
fn enumerators(node: Node<'_>) -> impl Iterator<Item = &str> {
    words(node, SyntaxKind::Enumerator).map(|word| word.trim_end_matches(':'))
}

fn integers<T: TryFrom<i128>>(node: Node) -> Option<smallvec::SmallVec<[T; 2]>> {
    words(node, SyntaxKind::Integer).map(|word| literal::integer(word)?.try_into().ok()).collect()
}

fn one_or_two(node: Node) -> Option<(u32, Option<u32>)> {
    match integers(node)?[..] {
        [first] => Some((first, None)),
        [first, second] => Some((first, Some(second))),
        _ => None,
    }
}

/// The argument of `memory(…)`: `[ACCESS] {KIND: ACCESS}`
pub fn memory(node: Node) -> Option<MemoryEffects> {
    let (mut effects, mut words) = (MemoryEffects::uniform(ModRef::None), enumerators(node));
    while let Some(word) = words.next() {
        effects = match MemoryKind::named(word) {
            Some(kind) => effects.with(kind, ModRef::named(words.next()?)?),
            None if word == "target_mem" => {
                let access = ModRef::named(words.next()?)?;
                effects.with(MemoryKind::Target0, access).with(MemoryKind::Target1, access)
            }
            None => MemoryEffects::uniform(ModRef::named(word)?),
        };
    }
    Some(effects)
}

/// The argument of `denormal_fpenv(…)`: `[OUTPUT [| INPUT]] [float: OUTPUT [| INPUT]]`
pub fn denormals(node: Node) -> Option<Denormals> {
    let words = enumerators(node).collect_vec();
    let mut parts = words.split(|word| *word == "float").map(|modes| match modes {
        [] => Some([DenormalMode::Ieee; 2]),
        [both] => Some([DenormalMode::named(both)?; 2]),
        [output, input] => Some([DenormalMode::named(output)?, DenormalMode::named(input)?]),
        _ => None,
    });
    let default = parts.next()??;
    Some(Denormals { default, float: parts.next().unwrap_or(Some(default))? })
}

/// `MASK | CLASS…`
fn float_classes(node: Node) -> Option<EnumSet<FloatClass>> {
    use FloatClass::*;
    if let Some(mask) = node.number() {
        return EnumSet::try_from_u64(mask);
    }
    enumerators(node).try_fold(EnumSet::empty(), |classes, word| {
        let added = match word {
            "all" => EnumSet::all(),
            "nan" => [SignalingNan, QuietNan].into(),
            "inf" => [NegativeInfinity, PositiveInfinity].into(),
            "norm" => [NegativeNormal, PositiveNormal].into(),
            "sub" => [NegativeSubnormal, PositiveSubnormal].into(),
            "zero" => [NegativeZero, PositiveZero].into(),
            _ => EnumSet::only(FloatClass::named(word)?),
        };
        Some(classes | added)
    })
}

/// `{COMPONENT} [ret: COMPONENT…]`
fn captures(node: Node) -> Option<Captures> {
    use CaptureComponent::*;
    let (mut otherwise, mut through_result) = (EnumSet::empty(), None);
    for word in enumerators(node) {
        let added = match word {
            "ret" => *through_result.insert(EnumSet::empty()),
            "none" => EnumSet::empty(),
            _ => match CaptureComponent::named(word)? {
                Address => [Address, AddressIsNull].into(),
                Provenance => [Provenance, ReadProvenance].into(),
                component => EnumSet::only(component),
            },
        };
        *through_result.as_mut().unwrap_or(&mut otherwise) |= added;
    }
    Some(Captures { through_result: through_result.unwrap_or(otherwise), otherwise })
}
