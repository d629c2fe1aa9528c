//! What attributes promise, and the function's entry and return.

use ir::{Argument, Attribute, AttributeKind, FunctionConstant, Type};
use itertools::Itertools;

use super::pointer::UNKNOWN_TAG;
use super::{Encoder, Gap, Pointer, Result, Scalar, UndefInputs, Value, hint, unmodelled};
use crate::Subject;
use crate::smt::{ChoiceKind, Side, Term};

/// The attributes that say what a value is.
const ON_VALUES: [&str; 7] = [
    "nonnull",
    "align",
    "range",
    "nofpclass",
    "noundef",
    "dereferenceable",
    "dereferenceable_or_null",
];
/// The attributes that say what is done through a pointer.
const ON_USES: [&str; 7] =
    ["readnone", "readonly", "writeonly", "noalias", "captures", "nocapture", "nofree"];
/// The attributes that say how a value is passed.
const ON_PASSING: [&str; 5] = ["zeroext", "signext", "noext", "inreg", "immarg"];
/// What a function promises of itself, and keeps if all that it calls promises the same.
pub(super) const INHERITED: [&str; 7] =
    ["nounwind", "willreturn", "mustprogress", "nofree", "nosync", "norecurse", "nocallback"];
/// The attributes of a function that are modelled, or refused, wherever they bear on what it does.
const HANDLED: [&str; 9] = [
    "align",
    "builtin",
    "nobuiltin",
    "noreturn",
    "convergent",
    "returns_twice",
    "null_pointer_is_valid",
    "strictfp",
    "denormal_fpenv",
];

pub(super) fn name(attribute: &Attribute) -> &'static str {
    match attribute.kind {
        AttributeKind::Keyword(name, _) => name,
        _ => "",
    }
}

pub(super) fn integer(attribute: &Attribute, name: &str) -> Option<u64> {
    match attribute.keyword(name)? {
        &Argument::Integer(number) => Some(number),
        _ => None,
    }
}

/// Whether an attribute of a parameter or a result is more than [`Encoder::apply_attributes`] sees.
pub(super) fn is_promise(attribute: &Attribute) -> bool {
    !ON_VALUES.contains(&name(attribute))
}

/// Whether an attribute of a function is in [`HANDLED`], or turns off functions of the library.
pub(super) fn is_handled(attribute: &Attribute) -> bool {
    let is_about_builtins =
        matches!(&attribute.kind, AttributeKind::Text(it) if it.key.starts_with("no-builtin"));
    is_about_builtins || HANDLED.contains(&name(attribute))
}

/// Whether an attribute of a function may promise something that nothing checks.
pub(super) fn is_unchecked(attribute: &Attribute) -> bool {
    !hint::is_attribute(attribute)
        && !is_handled(attribute)
        && !INHERITED.contains(&name(attribute))
        && attribute.memory_effects().is_none()
}

pub(super) fn is_extension(attribute: &Attribute) -> bool {
    ["zeroext", "signext", "noext"].contains(&name(attribute))
}

/// An attribute's keyword, or all of a string attribute.
pub(super) fn label(attribute: &Attribute) -> String {
    match attribute.kind {
        AttributeKind::Keyword(name, _) => format!("`{name}`"),
        _ => format!("`{attribute}`"),
    }
}

/// Whether a promise only says what is done through a pointer, or how a value is passed.
pub(super) fn is_about_use(attribute: &Attribute) -> bool {
    ON_USES.contains(&name(attribute)) || ON_PASSING.contains(&name(attribute))
}

/// Which of some attributes change the way in which a value is passed.
pub(super) fn passing<'a>(
    attributes: impl IntoIterator<Item = &'a Attribute>,
) -> Vec<&'static str> {
    let names = attributes.into_iter().map(name);
    names
        .filter(|it| ON_PASSING.contains(it) || ["sret", "nest"].contains(it))
        .sorted()
        .dedup()
        .collect()
}

/// All that a caller must know of how to call a function, but for its types.
pub(super) fn convention(subject: Subject) -> (ir::CallingConvention, Vec<Vec<&'static str>>) {
    let function = subject.function();
    let places =
        function.parameters.iter().map(|it| &it.attributes).chain([&function.result_attributes]);
    (function.convention, places.map(passing).collect())
}

/// The tag of each parameter. Only those get one for which it matters what is based on them.
pub(super) fn tags(subjects: [Subject; 2]) -> Result<Vec<u32>> {
    let tells_arguments_apart = subjects.iter().any(|subject| {
        let effects = subject.memory_effects();
        effects.on(ir::MemoryKind::Argument) != effects.on(ir::MemoryKind::Other)
    });
    let types = subjects[0].function().signature.parameters.iter().enumerate();
    let tag = |(index, ty): (usize, &Type)| {
        let is_limited = subjects.iter().any(|it| !use_promises(*it, index).is_empty());
        let is_tagged = ty.scalar().is_pointer() && (is_limited || tells_arguments_apart);
        Some(if is_tagged { index as u32 + 1 } else { 0 })
            .filter(|&tag| tag < UNKNOWN_TAG)
            .ok_or(Gap::Size)
    };
    types.map(tag).collect()
}

fn use_promises(subject: Subject, index: usize) -> Vec<String> {
    let attributes = subject.function().parameters[index].attributes.iter();
    attributes.filter(|it| ON_USES.contains(&name(it))).map(ToString::to_string).collect()
}

impl<'a> Encoder<'a, '_> {
    /// Whether a promise that is not checked is in doubt. The target's is not if the source made it too.
    pub(super) fn is_new_or_source<T: PartialEq>(
        &self,
        promise: impl Fn(Subject<'a>) -> T,
    ) -> bool {
        self.side == Side::Source
            || promise(self.subject) != promise(self.world.subject(Side::Source))
    }

    pub(super) fn enter_function(&mut self) -> Result<()> {
        let function = self.subject.function();
        if function.constants.iter().any(|(role, _)| *role == FunctionConstant::Prologue) {
            return unmodelled("`prologue`");
        }
        for attribute in self.subject.attributes(&function.attributes) {
            if ["naked", "presplitcoroutine"].contains(&name(attribute)) {
                return unmodelled(format!("`{attribute}`"));
            }
            if is_unchecked(attribute) && self.is_in_doubt(attribute) {
                self.maybe_undefined_if(self.terms.truth(true), label(attribute));
            }
        }
        for (index, parameter) in function.parameters.iter().enumerate() {
            self.doubt_promises(|it| &it.function().parameters[index].attributes);
            let value = self.parameter(index, &parameter.attributes)?;
            self.state.values[index] = Some(Value::new(value));
        }
        self.doubt_promises(|it| &it.function().result_attributes);
        Ok(())
    }

    /// Whether an unchecked attribute of the function may bear on the verdict.
    fn is_in_doubt(&self, attribute: &Attribute) -> bool {
        match (&attribute.kind, self.side) {
            // Of the strings that LLVM knows, only those that relax floating point allow a rewrite.
            (AttributeKind::Text(text), Side::Source) => {
                let mut operands = self.body.instructions.iter().flat_map(|it| &it.operands);
                text.key.ends_with("-fp-math")
                    && &*text.value == "true"
                    && operands.any(|it| matches!(it.ty.scalar(), Type::Float(_)))
            }
            _ => self.is_new_or_source(|it| {
                it.attributes(&it.function().attributes).any(|it| it.kind == attribute.kind)
            }),
        }
    }

    /// Notes the attributes at one place of the header that nothing checks.
    fn doubt_promises(&mut self, place: impl Fn(Subject<'a>) -> &'a [Attribute]) {
        let is_result =
            std::ptr::eq(place(self.subject), &*self.subject.function().result_attributes);
        for attribute in place(self.subject).iter().filter(|it| is_promise(it)) {
            let is_checked = is_about_use(attribute) && !(is_result && attribute.is("noalias"))
                || attribute.is("byval");

            let has_it = |subject| place(subject).iter().any(|it| it.kind == attribute.kind);
            if !is_checked && self.is_new_or_source(has_it) {
                self.maybe_undefined_if(self.terms.truth(true), label(attribute));
            }
        }
    }

    fn parameter(&mut self, index: usize, attributes: &[Attribute]) -> Result<Vec<Scalar<'a>>> {
        let ty = &self.subject.function().signature.parameters[index];
        let mut value = Vec::new();
        for argument in &self.world.arguments[index] {
            let mut scalar = argument.value;
            if self.mode.undef > UndefInputs::None && !argument.is_undef.is_zero() {
                let any = self.arbitrary(ChoiceKind::Undef, &argument.ty, scalar.bits);
                // An `undef` pointer has no object.
                let has_object = if argument.ty.is_pointer() {
                    !Pointer::unpack(scalar.bits).object.is(0)
                } else {
                    scalar.poison.like(0)
                };
                let any = if argument.ty.is_pointer() {
                    Pointer { offset: Pointer::unpack(any).offset, ..Pointer::unpack(scalar.bits) }
                        .pack()
                } else {
                    any
                };
                self.out.excused |= argument.is_undef & has_object;
                scalar.bits = argument.is_undef.select(any, scalar.bits);
            }
            value.push(scalar);
        }
        let copied = |subject: Subject<'a>| {
            subject.function().parameters[index]
                .attributes
                .iter()
                .find_map(|it| it.keyword("byval"))
        };
        if copied(self.subject) != copied(self.world.subject(Side::Source)) {
            return unmodelled("a change of `byval`");
        }
        if let Some(Argument::Type(copied)) = copied(self.subject) {
            let alignment = attributes.iter().find_map(|it| integer(it, "align"));
            value[0] = self.copy_argument(index, value[0], copied, alignment)?;
        }
        let promised =
            self.world.subject(Side::Source).function().parameters[index].attributes.iter();
        if promised.map(name).any(|it| it.starts_with("dereferenceable")) {
            self.out
                .memory
                .pinned
                .push(Pointer::unpack(self.world.arguments[index][0].value.bits).object);
        }
        self.apply_attributes(ty, value, &attributes.iter().collect_vec())
    }

    pub(super) fn leave_function(&mut self, result: &[Scalar<'a>]) -> Result<()> {
        let function = self.subject.function();
        let ty = &function.signature.result;
        self.undefined_if(self.terms.truth(self.subject.has_attribute("noreturn")));
        let result = self.apply_attributes(
            ty,
            result.to_vec(),
            &function.result_attributes.iter().collect_vec(),
        )?;
        for pointer in self.pointers_in(ty, &result)? {
            self.lose_track(pointer, |promise| {
                promise.contains("capture") && !promise.contains("ret: address, provenance")
            });
            self.observe_address(pointer, !self.world.is_on_heap(pointer.object));
            self.escape(pointer);
        }
        self.return_with(&result);
        Ok(())
    }

    /// Notes that a pointer goes where the model cannot check those promises of its parameter that
    /// `is_at_risk` accepts.
    pub(super) fn lose_track(&mut self, pointer: Pointer<'a>, is_at_risk: impl Fn(&str) -> bool) {
        for (index, &tag) in self.world.tags.iter().enumerate().filter(|&(_, &tag)| tag != 0) {
            for promise in use_promises(self.subject, index).iter().filter(|it| is_at_risk(it)) {
                if self.is_new_or_source(|it| use_promises(it, index).contains(promise)) {
                    self.maybe_undefined_if(pointer.tag.is(tag), format!("`{promise}`"));
                }
            }
        }
    }

    /// Makes a value poison, or the behaviour undefined, where it is not what its attributes say.
    pub(super) fn apply_attributes(
        &mut self,
        ty: &Type,
        mut value: Vec<Scalar<'a>>,
        attributes: &[&Attribute],
    ) -> Result<Vec<Scalar<'a>>> {
        for (scalar, leaf) in value.iter_mut().zip(self.leaves(ty)?) {
            for attribute in attributes {
                scalar.poison |= match attribute.kind {
                    AttributeKind::Keyword("nonnull", _) => {
                        self.is_null(Pointer::unpack(scalar.bits))
                    }
                    AttributeKind::Keyword("align", Argument::Integer(bytes)) => {
                        !self.is_aligned(Pointer::unpack(scalar.bits), bytes)
                    }
                    AttributeKind::Keyword(_, Argument::Range(ref range)) => {
                        let [start, end] =
                            [&range.start, &range.end].map(|it| scalar.bits.like(it.clone()));
                        !is_in_range(scalar.bits, start, end)
                    }
                    AttributeKind::Keyword(_, Argument::FloatClasses(classes)) => {
                        self.format(&leaf)?.is_in(classes.as_u64(), scalar.bits)
                    }
                    _ => continue,
                };
            }
            for attribute in attributes {
                match (name(attribute), integer(attribute, name(attribute))) {
                    ("noundef", _) => *scalar = Scalar::defined(self.require_defined(*scalar)),
                    ("dereferenceable", Some(bytes)) => {
                        self.require_dereferenceable(scalar, bytes, false)
                    }
                    ("dereferenceable_or_null", Some(bytes)) => {
                        self.require_dereferenceable(scalar, bytes, true)
                    }
                    _ => {}
                }
            }
        }
        Ok(value)
    }

    pub(super) fn require_dereferenceable(
        &mut self,
        scalar: &mut Scalar<'a>,
        bytes: u64,
        may_be_null: bool,
    ) {
        *scalar = Scalar::defined(self.require_defined(*scalar));
        let pointer = Pointer::unpack(scalar.bits);
        let is_valid = self.is_dereferenceable(pointer, pointer.offset.like(bytes));
        let is_null = self.terms.truth(may_be_null) & self.world.is_null(pointer);
        self.undefined_if(!is_valid & !is_null);
    }
}

pub(super) fn is_in_range<'a>(value: Term<'a>, start: Term<'a>, end: Term<'a>) -> Term<'a> {
    (value - start).below(end - start)
}
