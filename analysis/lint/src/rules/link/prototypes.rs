//! How a declaration, or a call without a prototype, differs from its definition.

use analyses::summary::{Content, Offsets, Passed, Prototype, Shape, Summary};
use document::wording::{counted, quote};
use ir::CallingConvention;
use itertools::Itertools;

use super::rust_abi;
use crate::program::{Linked, Program};

pub(super) struct Mismatch<'a> {
    pub declared: Linked<'a>,
    pub defined: Linked<'a>,
    /// The declaration's name, or the call.
    pub place: &'a Offsets,
    pub ours: Side<'a>,
    pub theirs: Side<'a>,
    pub difference: Difference,
}

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub summary: &'a Summary,
    pub prototype: &'a Prototype,
}

pub(super) struct Difference {
    /// The words for each side, which follow "takes" or "returns" in one of them.
    pub clauses: [String; 2],
    /// Whether the callee is given, or the caller gets, only more than it needs.
    pub is_harmless: bool,
    /// Whether the two lay out a struct in different ways.
    pub is_of_struct: bool,
}

pub(super) fn mismatches<'a>(program: &Program<'a>) -> Vec<Mismatch<'a>> {
    let mut found = Vec::new();
    for (declared, defined) in program.resolved().chain(program.overridden()) {
        let (Content::Function(ours), Content::Function(theirs)) =
            (&declared.symbol.content, &defined.symbol.content)
        else {
            continue;
        };
        let side = |prototype| Side { summary: declared.member.summary, prototype };
        let theirs = Side { summary: defined.member.summary, prototype: &theirs.prototype };
        // Clang declares a function so when it needs only the address.
        let is_placeholder = !ours.is_called
            && ours.prototype.convention() == CallingConvention::C
            && side(&ours.prototype).text() == "void ()";
        let whole = (!ours.prototype.is_unprototyped() && !is_placeholder).then(|| {
            (&declared.symbol.place, &ours.prototype, difference(side(&ours.prototype), theirs))
        });
        let calls = ours.calls.iter().map(|call| {
            (
                &call.place,
                &call.prototype,
                call_difference(side(&call.prototype), theirs, call.uses_result),
            )
        });
        found.extend(whole.into_iter().chain(calls).filter_map(
            |(place, prototype, difference)| {
                let (ours, difference) = (side(prototype), difference?);
                Some(Mismatch { declared, defined, place, ours, theirs, difference })
            },
        ));
    }
    found
}

impl<'a> Side<'a> {
    pub fn text(self) -> String {
        self.prototype.text(self.summary)
    }

    pub fn shape(self, passed: &Passed) -> &'a Shape {
        self.summary.shape(passed.shape)
    }

    /// The scalars that `passed` come to. A back end passes a struct as its fields, one by one.
    fn leaves(self, passed: &[Passed]) -> Option<String> {
        passed.iter().map(|it| self.shape(it).leaves.as_deref()).collect()
    }

    pub fn is_struct(self, passed: &Passed) -> bool {
        self.shape(passed).is_aggregate
            || ["byval", "sret"].iter().any(|name| passed.attribute(name).is_some())
    }

    /// How many structs are passed as values, and how many in memory.
    fn struct_counts(self) -> [usize; 2] {
        let all = || self.prototype.parameters.iter().chain([&self.prototype.result]);
        let values = all().filter(|it| self.shape(it).is_aggregate).count();
        [values, all().filter(|it| self.is_struct(it)).count() - values]
    }
}

fn difference(ours: Side, theirs: Side) -> Option<Difference> {
    let [one, other] = [ours, theirs].map(|side| side.prototype);
    if one.convention() != other.convention() {
        return Some(plain([one, other].map(|it| format!("is {}", quote(it.convention())))));
    }
    if one.is_variadic != other.is_variadic {
        let words = |it: &Prototype| if it.is_variadic { "is variadic" } else { "is not variadic" };
        return Some(plain([one, other].map(|it| words(it).into())));
    }
    if rust_abi::agree(ours, theirs) {
        return attributes(ours, theirs).filter(|it| !it.is_of_struct);
    }
    parameter_types(ours, theirs)
        .or_else(|| result_type(ours, theirs))
        .or_else(|| attributes(ours, theirs))
}

/// Without a prototype, C knows no attributes, and a result that is not used may have any type.
fn call_difference(ours: Side, theirs: Side, uses_result: bool) -> Option<Difference> {
    let arguments = parameter_types(ours, theirs).filter(|_| !theirs.prototype.is_variadic);
    arguments.or_else(|| result_type(ours, theirs).filter(|_| uses_result))
}

fn parameter_types(ours: Side, theirs: Side) -> Option<Difference> {
    let [one, other] = [ours, theirs].map(|side| &side.prototype.parameters);
    if ours.leaves(one)? == theirs.leaves(other)? {
        return None;
    }
    let differs = |(one, other): (&Passed, &Passed)| {
        ours.leaves(std::slice::from_ref(one)) != theirs.leaves(std::slice::from_ref(other))
    };
    let first = one.iter().zip(other).position(differs).filter(|_| one.len() == other.len());
    let Some(index) = first else {
        let clauses = [one, other].map(|it| format!("takes {}", counted(it.len(), "argument")));
        let is_of_struct = ours.struct_counts() != theirs.struct_counts();
        return Some(Difference { is_of_struct, ..plain(clauses) });
    };
    let is_of_struct = ours.is_struct(&one[index]) || theirs.is_struct(&other[index]);
    Some(Difference { is_of_struct, ..plain(parameter_clauses(ours, theirs, index)) })
}

fn result_type(ours: Side, theirs: Side) -> Option<Difference> {
    let [one, other] =
        [ours, theirs].map(|side| side.leaves(std::slice::from_ref(&side.prototype.result)));
    let is_of_struct = [ours, theirs].iter().any(|side| side.is_struct(&side.prototype.result));
    (one? != other?).then(|| Difference { is_of_struct, ..plain(result_clauses(ours, theirs)) })
}

fn attributes(ours: Side, theirs: Side) -> Option<Difference> {
    let [one, other] = [ours, theirs].map(|side| side.prototype);
    let pairs = one.parameters.iter().zip(&other.parameters).enumerate();
    let pairs = pairs.filter(|_| one.parameters.len() == other.parameters.len());
    let parameters = pairs.filter_map(|(index, (given, taken))| {
        let is_harmless = attribute_harm([(ours, given), (theirs, taken)])?;
        let is_of_struct = ours.is_struct(given) != theirs.is_struct(taken);
        Some(Difference {
            clauses: parameter_clauses(ours, theirs, index),
            is_harmless,
            is_of_struct,
        })
    });
    let result = attribute_harm([(theirs, &other.result), (ours, &one.result)])
        .map(|is_harmless| Difference { is_harmless, ..plain(result_clauses(ours, theirs)) });
    parameters.chain(result).min_by_key(|it| it.is_harmless)
}

/// If the giver's and the taker's attributes differ, whether that does no harm.
fn attribute_harm(ends: [(Side, &Passed); 2]) -> Option<bool> {
    let [given, taken] = ends.map(|(side, passed)| {
        let attributes = passed.attributes.iter();
        let size = |pointee| side.summary.shape(pointee).size;
        attributes.map(|it| (&*it.name, it.pointee.and_then(size))).sorted().collect_vec()
    });
    let is_only_extended = taken.is_empty() && matches!(given[..], [("zeroext" | "signext", _)]);
    (given != taken).then_some(is_only_extended)
}

fn parameter_clauses(ours: Side, theirs: Side, index: usize) -> [String; 2] {
    let [one, other] =
        [ours, theirs].map(|it| quote(it.prototype.parameters[index].text(it.summary)));
    [format!("takes argument {} as {one}", index + 1), format!("takes it as {other}")]
}

fn result_clauses(ours: Side, theirs: Side) -> [String; 2] {
    [ours, theirs].map(|it| format!("returns {}", quote(it.prototype.result.text(it.summary))))
}

fn plain(clauses: [String; 2]) -> Difference {
    Difference { clauses, is_harmless: false, is_of_struct: false }
}
