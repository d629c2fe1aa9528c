//! The attributes and the metadata that make promises, and the checks of those about values.

use std::cmp::Ordering;
use std::fmt::Display;

use enumset::{EnumSet, EnumSetType};
use ir::{Argument, AttachmentKind, Attribute, AttributeKind, CaptureComponent, FloatClass};
use ir::{Instruction, MemoryEffects, MemoryKind, ModRef};
use num_bigint::BigInt;

use super::Scope;
use crate::fault::{Fallible, require_defined};
use crate::memory::{Memory, Term, Terms};
use crate::semantics::{Exact, float};
use crate::shape::Shape;
use crate::value::{Location, Value};

/// What is promised about one argument or result.
#[derive(Clone, Default)]
pub(crate) struct Promises {
    /// `noundef`, or something that implies it, by name.
    pub defined: Option<&'static str>,
    /// Whether any of the next four can make poison.
    makes_poison: bool,
    is_nonnull: bool,
    pub alignment: u64,
    /// The value lies in one range of each list.
    ranges: Vec<Vec<[Value; 2]>>,
    excluded: EnumSet<FloatClass>,
    dereferenceable: u64,
    dereferenceable_or_null: u64,
    pub terms: Terms,
    /// The type of the copy that `byval` makes.
    pub copied: Option<Shape>,
    pub is_returned: bool,
    pub passing: EnumSet<Passing>,
}

/// The attributes that decide where a value is passed, on which both sides must agree.
#[derive(Debug, EnumSetType)]
pub(crate) enum Passing {
    ZeroExt,
    SignExt,
    InReg,
    ByVal,
    InAlloca,
    Sret,
    Nest,
    SwiftSelf,
    SwiftAsync,
    SwiftError,
}

/// What is promised about a call as a whole.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contract {
    pub memory: Option<MemoryEffects>,
    pub is_nofree: bool,
    pub is_nounwind: bool,
    pub is_noreturn: bool,
    pub is_norecurse: bool,
    pub is_willreturn: bool,
}

impl Passing {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Contract {
    pub fn of<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> Self {
        let mut contract = Self::default();
        for attribute in attributes {
            if let Some(own) = attribute.memory_effects() {
                let known = contract.memory.unwrap_or(own);
                let both = |kind| ModRef::ALL[own.on(kind) as usize & known.on(kind) as usize];
                let kinds = MemoryKind::ALL.iter();
                contract.memory = Some(kinds.fold(own, |all, &kind| all.with(kind, both(kind))));
            }
            contract.is_nofree |= attribute.is("nofree");
            contract.is_nounwind |= attribute.is("nounwind");
            contract.is_noreturn |= attribute.is("noreturn");
            contract.is_norecurse |= attribute.is("norecurse");
            contract.is_willreturn |= attribute.is("willreturn");
        }
        contract
    }

    /// What the call may do to memory and whether it may free, unless it may do anything.
    #[inline]
    pub fn effects(&self) -> Option<(MemoryEffects, bool)> {
        let allowed =
            self.memory.or(self.is_nofree.then(|| MemoryEffects::uniform(ModRef::ReadWrite)));
        allowed.map(|allowed| (allowed, !self.is_nofree))
    }
}

impl<'a> Scope<'a> {
    pub fn promises(&self, attributes: impl Iterator<Item = &'a Attribute>) -> Fallible<Promises> {
        let mut it = Promises::default();
        for attribute in attributes {
            let AttributeKind::Keyword(name, argument) = &attribute.kind else { continue };
            it.passing.extend(EnumSet::<Passing>::all().iter().filter(|it| it.name() == *name));
            match (*name, argument) {
                ("noundef", _) => it.defined = Some("noundef"),
                ("nonnull", _) => it.is_nonnull = true,
                ("returned", _) => it.is_returned = true,
                ("align", &Argument::Integer(bytes)) => it.alignment = it.alignment.max(bytes),
                (_, &Argument::Integer(bytes)) => it.add_dereferenceable(name, bytes),
                ("byval", Argument::Type(ty)) => it.copied = Some(self.shape(ty)?),
                ("sret" | "byref", Argument::Type(ty)) => {
                    it.add_dereferenceable("dereferenceable", self.shape(ty)?.store_size);
                }
                (_, Argument::Range(range)) => {
                    let width = range.ty.bits().unwrap_or(1) as u32;
                    let bound = |bound: &BigInt| bound.truncate(width).into_value();
                    it.ranges.push(vec![[&range.start, &range.end].map(bound)]);
                }
                (_, Argument::FloatClasses(classes)) => it.excluded |= *classes,
                (_, Argument::Initializes(ranges)) => {
                    it.terms.initializes = Some(ranges[..].into())
                }
                _ => it.terms.set.extend(term(name, argument)),
            }
        }
        Ok(it.finished())
    }

    /// Adds the promises that an instruction's metadata makes about its result.
    pub fn attached_promises(
        &self,
        mut it: Promises,
        instruction: &'a Instruction,
        at: Location,
    ) -> Fallible<Promises> {
        use AttachmentKind::*;
        for attachment in &instruction.attachments {
            let values = || self.attached(attachment).iter().map(|value| self.constant(value, at));
            let number = || values().next().transpose().map(|it| it.map_or(0, |it| it.low_bits()));
            match attachment.kind {
                Some(NoUndef) => it.defined = Some("!noundef"),
                Some(NonNull) => it.is_nonnull = true,
                Some(Align) => it.alignment = it.alignment.max(number()?),
                Some(kind @ (Dereferenceable | DereferenceableOrNull)) => {
                    it.add_dereferenceable(kind.name(), number()?);
                }
                Some(Range) => {
                    let bounds = values().collect::<Fallible<Vec<_>>>()?;
                    it.ranges.push(bounds.as_chunks().0.to_vec());
                }
                _ => {}
            }
        }
        Ok(it.finished())
    }
}

fn term(name: &str, argument: &Argument) -> Option<Term> {
    Some(match (name, argument) {
        ("noalias", _) => Term::NoAlias,
        ("readonly", _) => Term::ReadOnly,
        ("readnone", _) => Term::ReadNone,
        ("writeonly", _) => Term::WriteOnly,
        ("nofree", _) => Term::NoFree,
        ("nocapture", _) => Term::NoCapture,
        ("dead_on_return", _) => Term::DeadOnReturn,
        ("dead_on_unwind", _) => Term::DeadOnUnwind,
        (_, Argument::Captures(captures)) => match captures.through_result | captures.otherwise {
            kept if kept.contains(CaptureComponent::Provenance) => return None,
            kept if kept.contains(CaptureComponent::ReadProvenance) => Term::ReadCapture,
            _ => Term::NoCapture,
        },
        _ => return None,
    })
}

impl Promises {
    fn add_dereferenceable(&mut self, name: &str, bytes: u64) {
        let known = match name {
            "dereferenceable" => &mut self.dereferenceable,
            "dereferenceable_or_null" => &mut self.dereferenceable_or_null,
            _ => return,
        };
        *known = bytes.max(*known);
        self.defined = self.defined.or(Some("dereferenceable"));
    }

    fn finished(mut self) -> Self {
        // On `byval`, `align` is that of the copy.
        let is_aligned = self.alignment > 1 && self.copied.is_none();
        self.makes_poison =
            self.is_nonnull || is_aligned || !self.ranges.is_empty() || !self.excluded.is_empty();
        self
    }

    /// Whether every defined value keeps the promises.
    pub fn needs_only_definition(&self) -> bool {
        !self.makes_poison && self.dereferenceable | self.dereferenceable_or_null == 0
    }

    pub fn is_empty(&self) -> bool {
        self.needs_only_definition()
            && self.defined.is_none()
            && self.terms.is_empty()
            && self.copied.is_none()
            && !self.is_returned
    }

    /// Turns a value that breaks a promise into poison, or fails if that is undefined.
    #[inline]
    pub fn check(
        &self,
        value: &mut Value,
        shape: &Shape,
        (at, what): (Location, &dyn Display),
        memory: &Memory,
    ) -> Fallible<()> {
        if self.makes_poison && (shape.is_list() || self.broken(shape, value).is_some()) {
            *value = shape.map(value, &mut |shape, scalar| match self.broken(shape, scalar) {
                Some(cause) => Value::poison_for(at, cause, vec![(shape.clone(), scalar.clone())]),
                None => scalar.clone(),
            });
        }
        let Some(name) = self.defined else { return Ok(()) };
        require_defined(value, format_args!("{what}, which is `{name}`,"))?;
        let Value::Pointer(pointer) = *value else { return Ok(()) };
        let or_null = if pointer.is_null() { 0 } else { self.dereferenceable_or_null };
        match self.dereferenceable.max(or_null) {
            0 => Ok(()),
            size => memory.check_dereferenceable(pointer, size, || {
                format!("{what} promises {} to be dereferenceable", crate::fault::bytes(size))
            }),
        }
    }

    #[inline]
    fn broken(&self, shape: &Shape, scalar: &Value) -> Option<&'static str> {
        let is_outside = |ranges: &Vec<[Value; 2]>| {
            !ranges.iter().any(|[start, end]| {
                let (is_after, is_before) =
                    (scalar.compare(start).is_ge(), scalar.compare(end).is_lt());
                if start.compare(end) == Ordering::Greater {
                    is_after || is_before
                } else {
                    is_after && is_before
                }
            })
        };
        match scalar {
            _ if !scalar.is_defined() => None,
            Value::Pointer(pointer) if self.is_nonnull && pointer.is_null() => {
                Some("`nonnull` is promised of a null pointer")
            }
            Value::Pointer(pointer) => {
                let is_misaligned = pointer.address & (self.alignment.max(1) - 1) != 0;
                (is_misaligned && self.copied.is_none())
                    .then_some("the pointer lacks its promised `align`")
            }
            _ if self.ranges.iter().any(is_outside) => {
                Some("the value is outside its promised `range`")
            }
            _ => {
                let class = float::class(shape.float()?, scalar.float_bits());
                self.excluded.contains(class).then_some("`nofpclass` rules the value out")
            }
        }
    }
}
