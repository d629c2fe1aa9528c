//! Calls to functions about which only their attributes are known.
//!
//! What the n-th call with effects returns and writes is an input, the same for both functions. That
//! is sound since they must make the same calls. A call that writes nothing is a function of its
//! arguments and of what it can read, so it may be moved or merged.

use ir::{
    Attribute, Function, Instruction, InstructionId, MemoryEffects, MemoryKind, ModRef, Type,
};
use itertools::Itertools;

use super::access::MAX_BYTES;
use super::attribute::{self, INHERITED};
use super::memory::{CallEffects, Change};
use super::pointer::OBJECT_BITS;
use super::site::{Promise, Site, is_fast_math};
use super::{
    Encoder, Gap, MemoryId, Pointer, Purpose, Result, Scalar, Value, World, library, unmodelled,
};
use crate::smt::{ChoiceKind, Side, Term};
use crate::subject::memory_effects;

pub(super) const COUNT_BITS: u32 = 16;

pub struct Call<'a> {
    pub instruction: InstructionId,
    pub reach: Term<'a>,
    /// The call does not return.
    pub halts: Term<'a>,
    pub result: Vec<Scalar<'a>>,
    /// What the callee gets, unless the model knows what it does.
    pub request: Option<Request<'a>>,
}

pub struct Request<'a> {
    /// How many calls with effects came before, if this is one.
    pub index: Option<Term<'a>>,
    pub callee: Pointer<'a>,
    /// The convention and the types, which must be the same.
    pub form: String,
    /// What the call's attributes promise of the callee.
    pub promises: Vec<Promise>,
    pub arguments: Vec<(Type, Scalar<'a>)>,
    /// The objects that the callee may read through its arguments.
    pub readable: Vec<Term<'a>>,
    pub memory: MemoryId,
    /// A digest of the memory that a call without effects can read.
    pub version: Term<'a>,
    pub effects: MemoryEffects,
    pub is_speculatable: bool,
}

impl Request<'_> {
    /// Whether the callee may keep a state of its own, so that no call of it can be left out.
    pub fn is_opaque(&self) -> bool {
        self.effects.on(MemoryKind::Inaccessible) == ModRef::ReadWrite
    }

    /// Whether all memory that others know is compared at this call.
    pub fn is_barrier(&self) -> bool {
        self.index.is_some() && self.reads(MemoryKind::Other) && self.reads(MemoryKind::Argument)
    }

    pub fn reads(&self, kind: MemoryKind) -> bool {
        matches!(self.effects.on(kind), ModRef::Read | ModRef::ReadWrite)
    }
}

impl<'a> Encoder<'a, '_> {
    /// Runs a call, and returns its arguments and its result.
    pub(super) fn call(
        &mut self,
        id: InstructionId,
        call: &'a Instruction,
    ) -> Result<(Vec<Value<'a>>, Vec<Scalar<'a>>)> {
        let name = self.subject.callee_name(call);
        let intrinsic = name.as_deref().and_then(|name| name.strip_prefix("llvm."));
        let callee = self.subject.callee(call);
        let site = self.site(call, callee, intrinsic)?;
        let is_inert = intrinsic.is_some_and(super::intrinsic::is_inert);
        let mut arguments = Vec::new();
        for (operand, attributes) in
            call.arguments().iter().zip(&site.arguments).filter(|_| !is_inert)
        {
            let value = self.operand(operand)?.to_vec();
            arguments.push(Value::new(self.apply_attributes(&operand.ty, value, attributes)?));
        }
        let library = name.as_deref().filter(|_| library::is_builtin(self.subject, call));
        let computed = match (intrinsic, library) {
            _ if is_inert => Some(Vec::new()),
            (Some(name), _) => self.intrinsic(name, call, &arguments)?,
            (_, Some(name)) if callee.is_some_and(|it| it.body.is_none()) => {
                self.library(name, id, &arguments)?
            }
            _ => None,
        };
        let result = match computed {
            Some(result) => {
                self.check_contract(name.as_deref().unwrap_or_default(), call, &site, &arguments);
                // An allocator that is said to give no `null` is taken by LLVM never to fail.
                if library.is_some()
                    && site.result.iter().any(|it| it.is("nonnull") || it.is("dereferenceable"))
                {
                    self.inexact_if(
                        self.world.is_memory_short(),
                        "a `nonnull` allocation that fails",
                    );
                }
                let (reach, halts) = (self.state.reach, self.terms.truth(false));
                self.out.calls.push(Call {
                    instruction: id,
                    reach,
                    halts,
                    result: result.clone(),
                    request: None,
                });
                self.undefined_if(self.terms.truth(site.has("noreturn")));
                result
            }
            None => {
                match (library, callee, &name) {
                    (Some(name), ..) => self.inexact(format!("what the library's `@{name}` does")),
                    (_, Some(Function { body: Some(_), .. }), Some(name)) => {
                        self.inexact(format!("what `@{name}` does"))
                    }
                    (_, _, Some(name)) if self.is_builtin_on_other_side(name) => {
                        self.inexact(format!("whether `@{name}` is the library's"))
                    }
                    (_, None, _) => self.inexact("an indirect call"),
                    _ => {}
                }
                let result = self.unknown_call(id, call, &site, &arguments)?;
                self.apply_flags(call, &arguments, result)?
            }
        };
        let result = self.apply_attributes(&call.ty, result, &site.result)?;
        Ok((arguments, self.apply_metadata(call, result)?))
    }

    fn unknown_call(
        &mut self,
        id: InstructionId,
        call: &Instruction,
        site: &Site,
        values: &[Value<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let (terms, reach) = (self.terms, self.state.reach);
        let pointers = self.passed_pointers(site, values, call)?;
        let request = self.request(call, site, values, &pointers)?;
        self.check_own_promises(call, site, &request, &pointers);

        let key = match request.index {
            Some(index) => vec![index],
            None => {
                let plain = |it: &(Type, Scalar<'a>)| {
                    [it.1.poison, it.1.poison.select(it.1.bits.like(0), it.1.bits)]
                };
                let arguments = request.arguments.iter().flat_map(plain);
                [self.world.address(request.callee), request.version]
                    .into_iter()
                    .chain(arguments)
                    .collect()
            }
        };
        let objects = pointers.iter().map(|(pointer, _)| pointer.object).collect_vec();
        let mut result = self.foreign_result(&call.ty, &key, &objects)?;
        if request.index.is_none() && self.side == Side::Source && self.overstates() {
            // For poison the callee may give what it gives for any value.
            let has_poison = terms.any(request.arguments.iter().map(|(_, it)| it.poison));
            self.inexact_if(has_poison, "poison as an argument of a call without effects");
        }
        let returned = site.arguments.iter().position(|it| it.iter().any(|it| it.is("returned")));
        if let Some(index) = returned.filter(|&index| call.arguments()[index].ty == call.ty) {
            result = values[index].to_vec();
        }
        if let Some(index) = request.index {
            self.apply_effects(index, site, &request, &pointers);
        }
        for (pointer, attributes) in &pointers {
            match attributes.iter().find(|it| it.is("nocapture") || it.is("captures")) {
                None if request.is_opaque() => self.escape(*pointer),
                Some(limit) if limit.is("nocapture") || limit.to_string() == "captures(none)" => {}
                _ => self.may_escape(*pointer),
            }
        }
        let always_returns =
            |has: &dyn Fn(&str) -> bool| terms.truth(has("willreturn") && has("nounwind"));
        let intrinsic = self.subject.callee_name(call).filter(|name| name.starts_with("llvm."));
        let halts = match intrinsic.as_deref() {
            Some("llvm.trap" | "llvm.ubsantrap") => terms.truth(true),
            Some("llvm.sideeffect") => terms.truth(false),
            _ => terms.input("halts", &key, 1),
        };
        let is_sure_to_return =
            always_returns(&|name| site.has(name)) & terms.truth(!halts.is_ones());
        // The target may drop this promise, but need not keep one that the source breaks.
        self.undefined_if(halts & is_sure_to_return & terms.truth(self.side == Side::Source));
        let halts = halts & !is_sure_to_return;
        self.undefined_if(
            halts & always_returns(&|name| site.has(name) || self.subject.has_attribute(name)),
        );
        if request.index.is_none() {
            self.inexact_if(halts, "whether a call without effects returns");
        }
        self.undefined_if(!halts & terms.truth(site.has("noreturn")));
        let has_seen_all = request.is_barrier();
        self.out.calls.push(Call {
            instruction: id,
            reach,
            halts,
            result: result.clone(),
            request: Some(request),
        });
        let may_unwind = !site.has("nounwind") && intrinsic.is_none();
        self.end_if(halts, may_unwind && !has_seen_all);
        Ok(result)
    }

    fn request(
        &mut self,
        call: &Instruction,
        site: &Site,
        values: &[Value<'a>],
        pointers: &[Passed<'a, '_>],
    ) -> Result<Request<'a>> {
        let (Some(details), Some(callee)) = (call.call(), call.callee()) else {
            return unmodelled("this call");
        };
        let callee = self.operand(callee)?[0];
        let callee = Pointer::unpack(self.require_defined(callee));
        let is_null = self.world.is_null(callee)
            & self.terms.truth(!self.subject.has_attribute("null_pointer_is_valid"));
        self.undefined_if(is_null);
        let mut arguments = Vec::new();
        for ((operand, value), attributes) in
            call.arguments().iter().zip(values).zip(&site.arguments)
        {
            if let Some(ty) = copied_type(attributes) {
                arguments.extend(self.copied_bytes(value[0], ty)?);
                continue;
            }
            arguments.extend(
                self.leaves(&operand.ty)?
                    .into_iter()
                    .zip(self.pick_again(value, ChoiceKind::Passed)),
            );
        }
        let mut effects = memory_effects(site.function.iter().copied());
        // Declarations often leave out the attributes that LLVM gives to its intrinsics.
        let is_intrinsic =
            self.subject.callee_name(call).is_some_and(|name| name.starts_with("llvm."));
        if is_intrinsic && effects == MemoryEffects::uniform(ModRef::ReadWrite) {
            effects = MemoryEffects::uniform(ModRef::None)
                .with(MemoryKind::Inaccessible, ModRef::ReadWrite);
        }
        let reads =
            effects != MemoryEffects::uniform(ModRef::None) && self.mode.purpose == Purpose::Prove;
        let seen =
            if reads && !effects.may_write() { self.state.memory } else { MemoryId::INITIAL };
        let types = arguments.iter().map(|(ty, _)| ty).join(", ");
        let readable = pointers
            .iter()
            .filter(|(_, its)| !its.iter().any(|it| it.is("writeonly") || it.is("readnone")));
        let passing = [&site.result]
            .into_iter()
            .chain(&site.arguments)
            .map(|it| attribute::passing(it.iter().copied()));
        Ok(Request {
            readable: readable.map(|(pointer, _)| pointer.object).collect(),
            index: effects.may_write().then_some(self.state.call_count),
            callee,
            form: format!(
                "{:?} {} ({types}) {:?}",
                details.convention,
                details.signature,
                passing.collect_vec()
            ),
            promises: site.promises(call, library::is_builtin(self.subject, call)),
            arguments,
            memory: self.state.memory,
            version: self.out.memory.version(seen),
            effects,
            is_speculatable: site.has("speculatable"),
        })
    }

    /// What a callee gets for a `byval` argument: each byte, and the object that it points into.
    fn copied_bytes(&mut self, pointer: Scalar<'a>, ty: &Type) -> Result<Vec<(Type, Scalar<'a>)>> {
        let size = Some(self.size(ty)?).filter(|&size| size <= MAX_BYTES).ok_or(Gap::Size)?;
        let pointer = self.range(pointer, self.length(size), false);
        let bytes = self.read(pointer, size);
        let parts =
            bytes.into_iter().flat_map(|it| [it.value, Scalar { bits: it.provenance, ..it.value }]);
        let parts = self.pick_again(&parts.collect_vec(), ChoiceKind::Passed);
        Ok(parts.into_iter().map(|it| (Type::Integer(it.bits.width()), it)).collect())
    }

    fn passed_pointers<'s>(
        &mut self,
        site: &'s Site,
        values: &[Value<'a>],
        call: &Instruction,
    ) -> Result<Vec<Passed<'a, 's>>> {
        let mut found = Vec::new();
        for ((operand, value), attributes) in
            call.arguments().iter().zip(values).zip(&site.arguments)
        {
            if copied_type(attributes).is_some() {
                continue;
            }
            let value = self.pick_again(value, ChoiceKind::Passed);
            found.extend(
                self.pointers_in(&operand.ty, &value)?.into_iter().map(|it| (it, &attributes[..])),
            );
        }
        Ok(found)
    }

    /// Notes where a call may break what the function, or the call itself, promises.
    fn check_own_promises(
        &mut self,
        call: &Instruction,
        site: &Site,
        request: &Request<'a>,
        pointers: &[Passed<'a, '_>],
    ) {
        let (terms, yes) = (self.terms, self.terms.truth(true));
        for promise in INHERITED.into_iter().filter(|it| !site.has(it)) {
            if self.side == Side::Target
                && self.subject.has_attribute(promise)
                && self.is_new_or_source(|it| it.has_attribute(promise))
            {
                self.maybe_undefined_if(yes, format!("`{promise}`"));
            }
        }
        let own = self.subject.memory_effects();
        let exceeds = |kind, allowed: ModRef| allowed.or(request.effects.on(kind)) != allowed;
        let mut breaks = terms.truth(
            MemoryKind::ALL.iter().any(|&it| it != MemoryKind::Argument && exceeds(it, own.on(it))),
        );
        for (pointer, attributes) in pointers {
            let [as_argument, as_other] = [MemoryKind::Argument, MemoryKind::Other]
                .map(|it| terms.truth(exceeds(MemoryKind::Argument, own.on(it))));
            let is_other = pointer.tag.is(0) | pointer.tag.is(super::pointer::UNKNOWN_TAG);
            breaks |= !World::is_local(pointer.object)
                & (!pointer.tag.is(0) & as_argument | is_other & as_other);
            let kept = attributes.iter().map(ToString::to_string).collect_vec();
            self.lose_track(*pointer, |promise| !kept.iter().any(|it| it == promise));
        }
        if self.is_new_or_source(|it| it.memory_effects()) {
            self.maybe_undefined_if(breaks, "`memory` on a function with calls");
        }
        let has_noalias = |it: crate::Subject| {
            it.function()
                .parameters
                .iter()
                .map(|it| it.attributes.iter().any(|it| it.is("noalias")))
                .collect_vec()
        };
        if has_noalias(self.subject).contains(&true) && self.is_new_or_source(has_noalias) {
            self.maybe_undefined_if(yes, "`noalias` in a function with calls");
        }
        if call.flags.contains(ir::Flag::Tail) || call.flags.contains(ir::Flag::MustTail) {
            let passes_stack = terms.any(pointers.iter().map(|(it, _)| World::is_local(it.object)));
            self.maybe_undefined_if(
                passes_stack | self.out.memory.any_escaped(self.state.memory),
                "`tail`",
            );
        }
        let unchecked = site.result.iter().chain(site.arguments.iter().flatten());
        let unchecked = unchecked.filter(|it| {
            attribute::is_promise(it) && !attribute::is_about_use(it) && !it.is("returned")
        });
        let keywords = site.function.iter().filter(|it| !attribute::name(it).is_empty());
        let of_function =
            keywords.filter(|it| attribute::is_unchecked(it) && !it.is("speculatable"));
        for attribute in
            unchecked.chain(of_function).chain(site.result.iter().filter(|it| it.is("noalias")))
        {
            self.inexact(format!("{} on a call", attribute::label(attribute)));
        }
        if let Some(flag) = call.flags.iter().find(|it| is_fast_math(*it)) {
            self.inexact(format!("`{}` on a call", flag.name()));
        }
    }

    fn foreign_result(
        &mut self,
        ty: &Type,
        key: &[Term<'a>],
        arguments: &[Term<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        let mut result = Vec::new();
        for (lane, leaf) in self.leaves(ty)?.iter().enumerate() {
            let name = format!("result {lane}");
            if !leaf.is_pointer() {
                result.push(self.out.memory.foreign_value(&name, key, self.world.width(leaf)));
                continue;
            }
            let offset = self.out.memory.foreign_value(&name, key, self.world.pointer_bits);
            let any = self.terms.input(&format!("object of {name}"), key, OBJECT_BITS);
            let object = self.out.memory.foreign_object(self.state.memory, any, arguments);
            self.out.memory.loaded_objects.push(object);
            let pointer = Pointer { tag: self.world.unknown_tag(), object, offset: offset.bits };
            result.push(Scalar { bits: pointer.pack(), ..offset });
        }
        Ok(result)
    }

    fn apply_effects(
        &mut self,
        index: Term<'a>,
        site: &Site,
        request: &Request<'a>,
        pointers: &[Passed<'a, '_>],
    ) {
        let may_write = |kind| request.effects.on(kind).may_write();
        let written = pointers.iter().filter(|(_, attributes)| {
            may_write(MemoryKind::Argument)
                && !attributes.iter().any(|it| it.is("readonly") || it.is("readnone"))
        });
        // Any `int` may be `errno`.
        let writes_others = may_write(MemoryKind::Other) || may_write(MemoryKind::Errno);
        if writes_others && !may_write(MemoryKind::Other) {
            self.inexact("`errnomem`");
        }
        let is_kept =
            site.has("nofree") || self.world.subject(Side::Source).has_attribute("nofree");
        let effects = CallEffects {
            index,
            arguments: pointers.iter().map(|(pointer, _)| pointer.object).collect(),
            written_arguments: written.map(|(pointer, _)| pointer.object).collect(),
            writes_others,
            is_barrier: request.is_barrier(),
            may_free: !is_kept,
        };
        self.state.memory = self.out.memory.change(self.state.memory, Change::Call(effects));
        self.state.call_count = index.plus(1);
    }
}

fn copied_type<'a>(attributes: &[&'a Attribute]) -> Option<&'a Type> {
    match attributes.iter().find_map(|it| it.keyword("byval"))? {
        ir::Argument::Type(ty) => Some(ty),
        _ => None,
    }
}

/// A pointer among the arguments, with its attributes.
type Passed<'a, 's> = (Pointer<'a>, &'s [&'s Attribute]);
