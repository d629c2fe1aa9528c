//! What both functions share: their arguments, and the objects in memory.
//!
//! Objects have numbers. Those of globals and of `alloca`s are constants, and an input may have any
//! that is not an `alloca`'s. The place and the size of each are functions of its number.

use std::cell::RefCell;

use ir::{AttachmentKind, Entity, InstructionId, Key, Linkage, Type};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::pointer::{OBJECT_BITS, TAG_BITS, UNKNOWN_TAG};
use super::{Gap, Pointer, Result, Scalar, allocation, attribute, leaves, unmodelled};
use crate::Subject;
use crate::smt::{Choices, Op, Side, Term, Terms};

/// The bit of an object's number that says that the function itself has made it.
const LOCAL: u64 = 1 << (OBJECT_BITS - 1);
/// The bit that says that, besides, no pointer to it can leave the function.
const PRIVATE: u64 = LOCAL >> 1;

pub struct World<'a> {
    pub terms: &'a Terms,
    subjects: [Subject<'a>; 2],
    pub pointer_bits: u32,
    /// The scalars of each argument.
    pub arguments: Vec<Vec<Argument<'a>>>,
    /// The tag of each parameter's pointers.
    pub(super) tags: Vec<u32>,
    /// The `alloca`s whose addresses may leave the function, with their counterparts.
    pub(super) escaping: allocation::Escaping,
    null_is_valid: bool,
    known: RefCell<FxHashMap<u64, Object<'a>>>,
    numbers: RefCell<FxHashMap<Name<'a>, u64>>,
}

pub struct Argument<'a> {
    pub ty: Type,
    pub value: Scalar<'a>,
    pub is_undef: Term<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Global(Key),
    /// The copy that a `byval` parameter points to.
    Copy(usize),
    /// One run of an `alloca` or a `malloc`, with its size. One that has a counterpart is named by the source's.
    Allocation(Side, InstructionId, u32, Term<'a>),
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub name: Name<'a>,
    pub size: Term<'a>,
    /// Another module defines it, and may make it larger.
    pub may_be_larger: bool,
    /// Its address does not matter, so it may be another's too.
    pub may_be_merged: bool,
    pub alignment: u64,
    pub is_writable: bool,
    pub is_on_heap: bool,
}

impl<'a> World<'a> {
    pub fn new(terms: &'a Terms, subjects: [Subject<'a>; 2]) -> Result<Self> {
        let layout = subjects[0].sizes().data;
        let pointer_bits = layout.pointer_bits(0) as u32;
        if layout.index_bits(0) != u64::from(pointer_bits) || !(8..=64).contains(&pointer_bits) {
            return unmodelled("this layout of pointers");
        }
        if !subjects.map(attribute::convention).iter().all_equal() {
            return unmodelled("a change of how arguments or results are passed");
        }
        let scalars = |it: Subject| {
            let signature = &it.function().signature;
            let types = signature.parameters.iter().chain([&signature.result]);
            types.map(|ty| leaves(ty, it.module.environment())).collect::<Result<Vec<_>>>()
        };
        if scalars(subjects[0])? != scalars(subjects[1])? {
            return unmodelled("a change of a struct in the signature");
        }
        let has_valid_null = |it: &Subject| it.has_attribute("null_pointer_is_valid");
        let mut world = Self {
            terms,
            subjects,
            pointer_bits,
            arguments: Vec::new(),
            tags: attribute::tags(subjects)?,
            escaping: allocation::Escaping::new(subjects),
            null_is_valid: subjects.iter().any(has_valid_null),
            known: RefCell::default(),
            numbers: RefCell::default(),
        };
        let count = subjects[0].function().parameters.len();
        world.arguments = (0..count).map(|index| world.argument(index)).try_collect()?;
        Ok(world)
    }

    pub fn subject(&self, side: Side) -> Subject<'a> {
        self.subjects[side as usize]
    }

    fn argument(&self, index: usize) -> Result<Vec<Argument<'a>>> {
        let (terms, source) = (self.terms, self.subjects[0]);
        let function = source.function();
        // The source is undefined for the inputs that this rules out.
        let is_defined = function.parameters[index].attributes.iter().any(|it| it.is("noundef"));
        let types = leaves(&function.signature.parameters[index], source.module.environment())?;
        let scalars = types.into_iter().enumerate().map(|(lane, ty)| {
            let input = |what, width| terms.input(&format!("{what} {index} {lane}"), &[], width);
            let flag = |what| terms.truth(!is_defined) & input(what, 1);
            let bits = if ty.is_pointer() {
                let object = input("object", OBJECT_BITS - 1).resize(OBJECT_BITS, false);
                let tag = terms.number(self.tags[index], TAG_BITS);
                Pointer { tag, object, offset: input("offset", self.pointer_bits) }.pack()
            } else {
                input("argument", self.width(&ty))
            };
            Argument { ty, value: Scalar { bits, poison: flag("poison") }, is_undef: flag("undef") }
        });
        Ok(scalars.collect())
    }

    /// The width of the term that holds a scalar.
    pub fn width(&self, leaf: &Type) -> u32 {
        leaf.bits().map_or(TAG_BITS + OBJECT_BITS + self.pointer_bits, |bits| bits as u32)
    }

    /// Whether `malloc` may fail.
    pub(super) fn is_memory_short(&self) -> Term<'a> {
        self.terms.input("memory is short", &[], 1)
    }

    pub(super) fn unknown_tag(&self) -> Term<'a> {
        let is_tagging = self.tags.iter().any(|&tag| tag != 0);
        self.terms.number(if is_tagging { UNKNOWN_TAG } else { 0 }, TAG_BITS)
    }

    /// The number of an object, which is the same for both functions.
    pub(super) fn add(&self, object: Object<'a>, is_private: bool) -> Result<Term<'a>> {
        let mut numbers = self.numbers.borrow_mut();
        let next = numbers.len() as u64 + 1;
        if next >= PRIVATE {
            return Err(Gap::Size);
        }
        let kind = match object.name {
            Name::Global(_) => 0,
            _ if is_private => LOCAL | PRIVATE,
            _ => LOCAL,
        };
        let number = *numbers.entry(object.name).or_insert(kind | next);
        self.known.borrow_mut().entry(number).or_insert(object);
        Ok(self.terms.number(number, OBJECT_BITS))
    }

    /// The number of a global. Where both modules have it, they must agree on what it is.
    pub(super) fn global(&self, key: Key) -> Result<Term<'a>> {
        let described = self.subjects.iter().filter_map(|subject| self.describe(*subject, key));
        let described: Vec<_> = described.try_collect()?;
        let (Some((before, old)), Some((after, new))) = (described.first(), described.last())
        else {
            return unmodelled("a global that is not declared");
        };
        let traits = |it: &Object<'a>| (it.size, it.is_writable, it.may_be_larger);
        if traits(before) != traits(after) || before.alignment > after.alignment || old != new {
            return unmodelled(format!("a change of `{}`", self.subjects[0].name_of(key)));
        }
        self.add(*after, false)
    }

    /// A global as one module has it, with the text of its value if that is constant.
    fn describe(&self, subject: Subject<'a>, key: Key) -> Option<Result<(Object<'a>, &'a str)>> {
        let item = subject.module.lookup(key)?.item();
        let symbol = item.entity.symbol()?;
        let object = Object {
            name: Name::Global(key),
            size: self.terms.number(1, self.pointer_bits),
            may_be_larger: false,
            may_be_merged: symbol.unnamed_addr == Some(ir::UnnamedAddr::Global),
            alignment: 1,
            is_writable: false,
            is_on_heap: false,
        };
        Some(match &item.entity {
            _ if symbol.linkage == Linkage::ExternWeak => unmodelled("`extern_weak`"),
            _ if symbol.attachments.iter().any(|it| it.is(AttachmentKind::AbsoluteSymbol)) => {
                unmodelled("`!absolute_symbol`")
            }
            Entity::Function(function) => {
                let written =
                    function.attributes.iter().find_map(|it| attribute::integer(it, "align"));
                Ok((Object { alignment: written.unwrap_or(1), ..object }, ""))
            }
            Entity::Variable(variable) => {
                let sizes = subject.sizes();
                let value = variable.initializer.as_ref().filter(|_| variable.is_constant);
                let object = Object {
                    size: object.size.like(sizes.size(&variable.ty).unwrap_or(0)),
                    may_be_larger: variable.initializer.is_none()
                        || symbol.linkage.is_replaceable(),
                    alignment: variable.alignment.or(sizes.alignment(&variable.ty)).unwrap_or(1),
                    is_writable: !variable.is_constant,
                    ..object
                };
                let fits = object.size.sign().is_zero();
                let text = value.map_or("", |value| &item.text()[value.range]);
                if fits { Ok((object, text)) } else { Err(Gap::Size) }
            }
            _ => unmodelled("an alias"),
        })
    }

    pub fn object(&self, number: Term) -> Option<Object<'a>> {
        self.known.borrow().get(&number.small()?).copied()
    }

    /// The globals that have come up, with their numbers.
    pub fn globals(&self) -> Vec<(Term<'a>, Key)> {
        let key = |(number, object): (Term<'a>, Object)| match object.name {
            Name::Global(key) => Some((number, key)),
            _ => None,
        };
        self.objects().into_iter().filter_map(key).collect()
    }

    fn objects(&self) -> Vec<(Term<'a>, Object<'a>)> {
        let known = self.known.borrow();
        let sorted = known.iter().sorted_by_key(|&(&number, _)| number);
        sorted.map(|(&number, &object)| (self.terms.number(number, OBJECT_BITS), object)).collect()
    }

    pub fn is_local(object: Term<'_>) -> Term<'_> {
        object.sign()
    }

    pub fn is_private(object: Term<'_>) -> Term<'_> {
        object.sign() & object.bit(OBJECT_BITS - 2)
    }

    fn any_size(&self, object: Term<'a>) -> Term<'a> {
        self.terms.input("size", &[object], self.pointer_bits - 1).resize(self.pointer_bits, false)
    }

    pub fn size(&self, object: Term<'a>) -> Term<'a> {
        by_cases(object, &mut |object| match self.object(object) {
            Some(known) if !known.may_be_larger => known.size,
            _ if object.is_zero() && !self.null_is_valid => self.terms.number(0, self.pointer_bits),
            _ => self.any_size(object),
        })
    }

    pub fn base(&self, object: Term<'a>) -> Term<'a> {
        by_cases(object, &mut |object| {
            let any = self.terms.input("base", &[object], self.pointer_bits);
            if object.is_zero() { any.like(0) } else { any }
        })
    }

    pub(super) fn low_bits_of_base(&self, object: Term<'a>, bits: u32) -> Term<'a> {
        by_cases(object, &mut |object| match self.object(object) {
            Some(known) if known.alignment.ilog2() >= bits => self.terms.number(0, bits),
            _ => self.base(object).extract(0, bits),
        })
    }

    pub fn is_writable(&self, object: Term<'a>) -> Term<'a> {
        by_cases(object, &mut |object| match self.object(object) {
            Some(known) => self.terms.truth(known.is_writable),
            None => self.terms.input("writable", &[object], 1),
        })
    }

    /// Whether the object can be freed.
    pub fn is_on_heap(&self, object: Term<'a>) -> Term<'a> {
        by_cases(object, &mut |object| {
            self.object(object).map_or(self.terms.input("heap", &[object], 1), |it| {
                self.terms.truth(it.is_on_heap)
            })
        })
    }

    pub fn address(&self, pointer: Pointer<'a>) -> Term<'a> {
        self.base(pointer.object) + pointer.offset
    }

    /// Whether a pointer is in its object, or just past it.
    pub(super) fn is_within(&self, pointer: Pointer<'a>) -> Term<'a> {
        pointer.offset.at_most(self.size(pointer.object))
    }

    pub fn is_null(&self, pointer: Pointer<'a>) -> Term<'a> {
        if self.object(pointer.object).is_some() && self.is_within(pointer).is_ones() {
            return self.terms.truth(false);
        }
        self.address(pointer).is(0)
    }

    /// What is true of the objects that `roots` mention.
    pub fn facts(&self, roots: &[Term<'a>]) -> Term<'a> {
        self.facts_about(roots, |_| true)
    }

    /// As [`Self::facts`], where all objects but those on the stack have been placed apart.
    pub fn facts_without_overlap(&self, roots: &[Term<'a>]) -> Term<'a> {
        self.facts_about(roots, |object| !World::is_local(object).is_zero())
    }

    fn facts_about(&self, roots: &[Term<'a>], may_overlap: fn(Term) -> bool) -> Term<'a> {
        let (terms, base) = (self.terms, Op::Input("base".into()));
        let (mut placed, mut mentioned) = (Vec::new(), Vec::new());
        for term in Term::walk(roots, |_| true) {
            let is_about_object = matches!(term.op(), Op::Input(name) if ["size", "base", "writable", "heap"].contains(&&*name));
            mentioned.extend(is_about_object.then(|| term.arguments()[0]));
            // An alignment needs no more than the low bits.
            if term.op() != Op::Extract(0) || term.width() > 12 {
                placed.extend(
                    term.arguments().iter().filter_map(|it| it.as_op::<1>(&base)).flatten(),
                );
            }
        }
        let is_fixed = |term: &Term| !term.has(Choices::all(Side::Source));
        let placed = placed.into_iter().filter(is_fixed).unique().collect_vec();
        let any_may_be_known = mentioned.iter().any(|object| !object.is_constant());
        let known = self.objects().into_iter().filter(|(number, _)| {
            mentioned.contains(number) || any_may_be_known && World::is_private(*number).is_zero()
        });
        let mut facts = known.map(|(number, object)| self.facts_of(number, object)).collect_vec();
        if any_may_be_known {
            let null = terms.number(0, OBJECT_BITS);
            facts.push(terms.input("base", &[null], self.pointer_bits).is(0));
            facts.push(terms.truth(self.null_is_valid) | self.any_size(null).is(0));
        }
        for &object in &placed {
            let (base, size) = (self.base(object), self.size(object));
            facts.push((object.is(0) | !base.is(0)) & !base.overflows(&Op::Add, size, false));
        }
        let pairs = placed
            .into_iter()
            .array_combinations()
            .filter(|pair| pair.iter().copied().any(may_overlap));
        facts.extend(pairs.map(|[a, b]| self.are_apart(a, b)));
        terms.all(facts.into_iter().filter(is_fixed))
    }

    fn facts_of(&self, number: Term<'a>, object: Object<'a>) -> Term<'a> {
        let (terms, size) = (self.terms, self.any_size(number));
        let bits = object.alignment.ilog2().min(self.pointer_bits - 1);
        terms.all([
            if object.may_be_larger { object.size.at_most(size) } else { object.size.equals(size) },
            if bits == 0 { terms.truth(true) } else { self.base(number).extract(0, bits).is(0) },
            terms.input("writable", &[number], 1).is(u8::from(object.is_writable)),
            terms.input("heap", &[number], 1).is(u8::from(object.is_on_heap)),
        ])
    }

    fn are_apart(&self, a: Term<'a>, b: Term<'a>) -> Term<'a> {
        let mergeable =
            self.objects().into_iter().filter(|(_, it)| it.may_be_merged && !it.is_writable);
        let merged = mergeable.map(|(number, _)| {
            a.equals(number) & !self.is_writable(b) | b.equals(number) & !self.is_writable(a)
        });
        let precedes =
            |a, b| self.size(a).is(0) | (self.base(a) + self.size(a)).at_most(self.base(b));
        self.terms.any(merged) | a.equals(b) | precedes(a, b) | precedes(b, a)
    }
}

/// Applies `case` to each object that a term selects among, so that what is known of it is used.
pub(super) fn by_cases<'a>(
    object: Term<'a>,
    case: &mut impl FnMut(Term<'a>) -> Term<'a>,
) -> Term<'a> {
    fn visit<'a>(
        object: Term<'a>,
        case: &mut impl FnMut(Term<'a>) -> Term<'a>,
        done: &mut FxHashMap<Term<'a>, Term<'a>>,
    ) -> Term<'a> {
        if let Some(&known) = done.get(&object) {
            return known;
        }
        let result = match object.as_op(&Op::Ite) {
            Some([condition, a, b]) => condition.select(visit(a, case, done), visit(b, case, done)),
            None => case(object),
        };
        done.insert(object, result);
        result
    }
    visit(object, case, &mut FxHashMap::default())
}
