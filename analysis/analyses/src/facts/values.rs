//! The facts about one value.

use document::wording::listed;
use ir::{Definition, Flag, Instruction, Opcode, Type};
use itertools::Itertools;
use num_bigint::BigInt;
use protocol::facts::{Bounds, SkipReason, ValueResponse};
use serde::Serialize;

use super::bits::Bits;
use super::scev::Scev;
use super::{Fact, Names, ValueSite, ranges};

/// The most patterns of a vector's lanes that the text for people lists.
const MOST_PATTERNS: usize = 16;

/// What LLVM knows about a value. For a vector the facts hold in every lane, and none need hold
/// while the value is poison.
#[derive(Clone, Debug, Serialize)]
pub struct ValueFacts {
    pub name: String,
    #[serde(rename = "type", serialize_with = "as_text")]
    pub ty: Type,
    /// Why it was not analysed.
    pub skipped: Option<&'static str>,
    pub known_bits: Option<Bits>,
    /// The bits of each lane of a vector, where some lane has more than they all share.
    pub lane_bits: Vec<Bits>,
    /// The bits that a search from a user finds, where LLVM's depth limit hides some.
    pub known_bits_as_operand: Option<Bits>,
    pub unsigned_range: Option<Bounds>,
    pub signed_range: Option<Bounds>,
    /// Whether the ranges hold only if nothing that the value is computed from is `undef`.
    pub range_assumes_no_undef: bool,
    pub sign_bits: Option<u32>,
    pub demanded_bits: Option<Bits>,
    pub non_zero: bool,
    pub power_of_two: bool,
    pub never_poison: bool,
    pub never_undef: bool,
    pub excluded_classes: Vec<String>,
    pub uniform: Option<bool>,
    pub scev: Option<Scev>,
    /// The flags that LLVM can prove and that the value's instruction lacks.
    pub provable_flags: Vec<&'static str>,
    #[serde(skip)]
    pub place: ValueSite,
    #[serde(skip)]
    pub(super) has_hidden_bits: bool,
    /// Whether the value is defined here, by an `or` without `disjoint`.
    #[serde(skip)]
    is_plain_or: bool,
}

impl ValueFacts {
    pub(super) fn new(names: Names, place: ValueSite, response: ValueResponse) -> Self {
        let value = &names.body[place.value];
        let instruction = match value.definition {
            Definition::Instruction(id) if place.user.is_none() => Some(&names.body[id]),
            _ => None,
        };
        let is_pointer = value.ty.scalar().is_pointer();
        let lacking = |name: &String| lacking_flag(instruction?, name);
        let excludes_zero = response.unsigned.as_ref().is_some_and(|bounds| bounds.least != "0");
        Self {
            name: names.value(place.value).into(),
            ty: value.ty.clone(),
            skipped: response.skip_reason.map(reason),
            known_bits: response.bits.map(|pattern| Bits::known(pattern, is_pointer)),
            lane_bits: response
                .lane_bits
                .into_iter()
                .map(|it| Bits::known(it, is_pointer))
                .collect(),
            known_bits_as_operand: response.bits_as_operand.map(|it| Bits::known(it, is_pointer)),
            non_zero: response.is_non_zero || excludes_zero && !response.assumes_no_undef,
            range_assumes_no_undef: response.assumes_no_undef,
            unsigned_range: response.unsigned,
            signed_range: response.signed,
            sign_bits: response.sign_bits,
            demanded_bits: response.demanded.map(Bits::demanded),
            power_of_two: response.is_power_of_two,
            never_poison: response.is_never_poison,
            never_undef: response.is_never_undef,
            excluded_classes: ranges::classes(response.excluded_classes),
            uniform: response.is_uniform,
            scev: response
                .evolution
                .and_then(|evolution| Scev::new(names, place.value, &evolution)),
            provable_flags: response.flags.iter().filter_map(lacking).collect(),
            place,
            has_hidden_bits: response.has_hidden_bits,
            is_plain_or: instruction
                .is_some_and(|or| or.opcode == Opcode::Or && !or.flags.contains(Flag::Disjoint)),
        }
    }

    /// The most useful first, and without those that follow from the ones before.
    pub fn lines(&self) -> Vec<Fact> {
        let is_recurrence = self.scev.as_ref().is_some_and(|scev| scev.header.is_some());
        let is_constant = self.known_bits.as_ref().is_some_and(|bits| bits.value().is_some());
        let scev = self.scev.as_ref().filter(|_| !is_constant).map(Scev::text);
        let classes = Some(&self.excluded_classes).filter(|classes| !classes.is_empty());
        let condition = if self.range_assumes_no_undef { ", if no input is `undef`" } else { "" };
        let lines = [("SCEV", scev.clone().filter(|_| is_recurrence)), ("Known bits", self.bits())];
        let lanes = self.lanes().into_iter().map(|text| ("By lane", Some(text)));
        let rest = [
            ("Depth limit", self.known_bits_as_operand.as_ref().map(past_depth_limit)),
            ("Range", self.range().filter(|_| !is_constant).map(|range| range + condition)),
            ("Sign bits", self.sign()),
            ("Float class", classes.map(|classes| self.in_lanes(ranges::never(classes)))),
            ("SCEV", scev.filter(|_| !is_recurrence)),
            ("Demanded bits", self.demanded_bits.as_ref().map(Bits::text)),
            ("Threads", self.uniform.map(|uniform| threads(uniform).into())),
            ("Value", self.guarantees(is_constant)),
            ("Flags", self.flags()),
            ("Not analysed", self.skipped.map(String::from)),
        ];
        let lines = lines.into_iter().chain(lanes).chain(rest);
        lines.filter_map(|(label, text)| Some(Fact::new(label, text?))).collect()
    }

    /// Whether its lines say no more than that nothing is known.
    pub fn is_blank(&self) -> bool {
        self.lines().len() == usize::from(self.known_bits.as_ref().is_some_and(Bits::is_unknown))
    }

    /// The one integer that it can be, as signed.
    pub(super) fn constant(&self) -> Option<BigInt> {
        let bits = self.known_bits.as_ref().filter(|_| self.ty.scalar().is_integer())?;
        bits.value().or_else(|| ranges::only_value(self.signed_range.as_ref()?))
    }

    pub(super) fn says_more_than(&self, definition: &Self) -> bool {
        let gist = |facts: &Self| {
            let ranges = [facts.unsigned_range.clone(), facts.signed_range.clone()];
            (facts.known_bits.clone(), ranges, facts.non_zero, facts.excluded_classes.clone())
        };
        self.skipped.is_none() && gist(self) != gist(definition)
    }

    fn in_lanes(&self, text: String) -> String {
        if self.ty.vector().is_some() { text + ", in every lane" } else { text }
    }

    fn bits(&self) -> Option<String> {
        match (&self.known_bits, self.ty.scalar()) {
            (Some(bits), _) => Some(self.in_lanes(bits.text())),
            (None, Type::Integer(width)) => Some(format!("`?×{width}` none known")),
            (None, _) => None,
        }
    }

    /// A line for each pattern of known bits, with the lanes that have it.
    fn lanes(&self) -> Vec<String> {
        let line = |bits: &Bits| {
            let lanes = self.lane_bits.iter().positions(|other| other == bits).collect_vec();
            let lanes = match lanes[..] {
                [first, _, .., last] if last - first + 1 == lanes.len() => {
                    format!("{first} to {last}")
                }
                _ => lanes.iter().join(", "),
            };
            format!("{lanes}: {}", bits.text())
        };
        let patterns = self.lane_bits.iter().unique_by(|bits| &bits.pattern);
        patterns.take(MOST_PATTERNS).map(line).collect()
    }

    fn range(&self) -> Option<String> {
        if let Some(only) = self.constant() {
            let is_boolean = *self.ty.scalar() == Type::BOOLEAN;
            let truth = (only != BigInt::ZERO).to_string();
            return Some(format!(
                "always {}",
                if is_boolean { truth } else { ranges::number(&only) }
            ));
        }
        let (unsigned, signed) = (self.unsigned_range.as_ref(), self.signed_range.as_ref());
        if unsigned == signed {
            return unsigned.map(ranges::half_open);
        }
        let kinds = [("signed", signed), ("unsigned", unsigned)];
        let shown = kinds.iter().filter_map(|(kind, bounds)| {
            Some(format!("{kind} {}", ranges::half_open(bounds.as_ref()?)))
        });
        Some(shown.collect::<Vec<_>>().join(", "))
    }

    fn sign(&self) -> Option<String> {
        let (bits, count) = (self.known_bits.as_ref()?, self.sign_bits? as usize);
        let fitting = bits.pattern.len() - count + 1;
        (count > bits.sign_bits()).then(|| format!("{count}, so it fits a signed `i{fitting}`"))
    }

    fn guarantees(&self, is_constant: bool) -> Option<String> {
        let is_pointer = self.ty.scalar().is_pointer();
        let poison = if self.never_undef { "never poison or undef" } else { "never poison" };
        let guarantees = [
            (self.non_zero && !is_constant, if is_pointer { "non-null" } else { "non-zero" }),
            (self.power_of_two && !is_constant, "a power of two"),
            (self.never_poison, poison),
        ];
        let held: Vec<_> = guarantees.iter().filter(|held| held.0).map(|held| held.1).collect();
        (!held.is_empty()).then(|| held.join(", "))
    }

    fn flags(&self) -> Option<String> {
        let flags: Vec<_> = self.provable_flags.iter().map(|flag| format!("`{flag}`")).collect();
        match (flags.is_empty(), self.is_plain_or) {
            _ if self.skipped.is_some() => None,
            (true, false) => None,
            (true, true) => Some("its operands may share bits, so `disjoint` is not proven".into()),
            (false, true) => Some("its operands share no bits, so it could be `disjoint`".into()),
            (false, false) => Some(format!("it could be {}", listed(&flags, "and"))),
        }
    }
}

fn reason(gap: SkipReason) -> &'static str {
    match gap {
        SkipReason::Unreachable => "no path leads here",
        SkipReason::TooWide => "its type is too wide",
        SkipReason::Lost => "LLVM drops it as it parses",
    }
}

/// LLVM may have replaced the instruction by one that takes other flags.
fn lacking_flag(instruction: &Instruction, name: &str) -> Option<&'static str> {
    let flag = Flag::named(name)?;
    let lacks = instruction.opcode.flags().contains(&flag) && !instruction.flags.contains(flag);
    lacks.then(|| flag.name())
}

fn past_depth_limit(seen: &Bits) -> String {
    let seen = seen.text();
    format!(
        "InstCombine stops at its depth limit before it learns this; from a user it sees {seen}"
    )
}

fn threads(is_uniform: bool) -> &'static str {
    if is_uniform {
        "uniform: the same in every thread of a wave"
    } else {
        "divergent: it may differ between the threads of a wave"
    }
}

fn as_text<S: serde::Serializer>(ty: &Type, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(ty)
}
