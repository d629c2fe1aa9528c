//! From the solver's model to a scene that the interpreter can play.

use std::collections::BTreeMap;

use interpret::{Machine, Request};
use ir::{MemoryKind, Type};
use itertools::Itertools;
use num_bigint::BigUint;

use super::Stage;
use super::difference::Expected;
use super::run::{Answer, Datum, MAX_OBJECT_BYTES, Picks, Place, Scene, Script, Write};
use crate::encode::{
    Allocation, Behaviour, ForeignByte, Name, Pointer, Scalar, UndefInputs, World, leaves,
};
use crate::smt::{Choices, Model, Side, Term};
use crate::{Counterexample, Input};

/// Object number n lies at `FIRST_ADDRESS + (n << SPACING)`, or a little higher.
const FIRST_ADDRESS: u64 = 0x4000_0000;
const SPACING: u32 = 20;
const MAX_OBJECTS: u64 = 1024;
/// The most instructions of a replay.
const STEPS: u64 = 1_000_000;
/// The most bytes of an object that are shown.
const SHOWN_BYTES: u64 = 64;

/// The terms that a scene is made from.
pub(crate) struct Cast<'a, 'b> {
    stage: &'b Stage<'a>,
    world: &'b World<'a>,
    behaviours: &'b [Behaviour<'a>; 2],
    undef: UndefInputs,
    /// The objects that pointers from outside point into.
    objects: Vec<Term<'a>>,
    /// The source's globals, as the interpreter lays them out.
    memory: interpret::Memory,
}

/// A model, with the objects that it has.
struct Reading<'a, 'b> {
    cast: &'b Cast<'a, 'b>,
    model: &'b Model<'a>,
    /// Each object's number, place and address.
    places: Vec<(u64, Place, u64)>,
}

impl<'a> Stage<'a> {
    pub fn cast<'b>(
        &'b self,
        world: &'b World<'a>,
        behaviours: &'b [Behaviour<'a>; 2],
        undef: UndefInputs,
    ) -> Cast<'a, 'b> {
        let pointers = world.arguments.iter().flatten().filter(|it| it.ty.is_pointer());
        let passed = pointers.map(|it| Pointer::unpack(it.value.bits).object);
        let loaded = behaviours.iter().flat_map(|it| it.memory.loaded_objects.iter().copied());
        let is_open = |it: &Term| !it.is_constant() && !it.has(Choices::all(Side::Source));
        let objects = passed.chain(loaded).filter(is_open).unique().collect();
        let memory = Machine::new(&self.programs[0], Default::default()).memory;
        Cast { stage: self, world, behaviours, undef, objects, memory }
    }
}

impl<'a> Cast<'a, '_> {
    fn foreign_bytes(&self) -> impl Iterator<Item = &ForeignByte<'a>> {
        self.behaviours.iter().flat_map(|it| &it.memory.foreign)
    }

    /// The objects that are not chosen among named ones.
    fn opaque_objects(&self) -> impl Iterator<Item = Term<'a>> {
        self.objects.iter().copied().filter(|it| !it.has_constant_case())
    }

    /// What is true of any objects, and of those that the interpreter can make.
    pub fn facts(&self, roots: &[Term<'a>]) -> Term<'a> {
        let (world, terms, globals) = (self.world, self.world.terms, self.world.globals());
        let (mut facts, memory) = (Vec::new(), &self.memory);
        for &(number, key) in &globals {
            let mut programs = self.stage.programs.iter();
            let address = programs.find_map(|program| program.address(program.find(0, key)?));
            facts.extend(address.map(|it| world.base(number).is(it.address)));
            let room = address.and_then(|it| memory.view(it)).map_or(0, |view| view.size);
            let size = world.size(number);
            facts.extend(
                world.object(number).map(|it| size.equals(it.size) | size.at_most(size.like(room))),
            );
            // What only this module can name, nothing else points to or writes.
            if self.stage.subjects.iter().any(|it| it.is_internal(key)) {
                let written = self.foreign_bytes().filter(|it| it.call.is_some());
                facts.extend(written.map(|it| !(it.is_written & it.location.0.equals(number))));
                facts.extend(self.opaque_objects().map(|object| !object.equals(number)));
            } else if world.is_writable(number).is_zero() {
                // The model knows what a constant holds only where it is named.
                facts.extend(self.opaque_objects().map(|object| !object.equals(number)));
            }
        }
        for &object in &self.objects {
            let is_global = terms.any(globals.iter().map(|(number, _)| number.equals(object)));
            let (base, size) = (world.base(object), world.size(object));
            let start =
                (object.resize(base.width(), false) << base.like(SPACING)).plus(FIRST_ADDRESS);
            let is_placed =
                (base & base.like(-256)).equals(start) & size.at_most(size.like(MAX_OBJECT_BYTES));
            facts.push(
                object.is(0)
                    | World::is_local(object)
                    | is_global
                    | object.below(object.like(MAX_OBJECTS)) & is_placed,
            );
        }
        // The interpreter frees nothing for a function that it does not know.
        facts.extend(self.behaviours.iter().flat_map(|it| &it.memory.frees).map(|it| !*it));
        let own = terms.all(facts.into_iter().filter(|it| !it.has(Choices::all(Side::Source))));
        own & world.facts_without_overlap(&[roots, &[own]].concat())
    }

    /// What makes a counterexample easy to follow, the most wanted first.
    pub fn preferences(&self) -> Vec<Term<'a>> {
        let (world, terms) = (self.world, self.world.terms);
        let arguments = || world.arguments.iter().flatten();
        let calls = || self.behaviours.iter().flat_map(Behaviour::requests).map(|(call, _)| call);
        let results = || calls().flat_map(|call| &call.result);
        let objects = |test: &dyn Fn(Term<'a>) -> Term<'a>| {
            terms.all(self.objects.iter().map(|&it| test(it)))
        };
        let offsets = arguments()
            .filter(|it| it.ty.is_pointer())
            .map(|it| Pointer::unpack(it.value.bits).offset);
        let mut found = vec![
            terms.all(arguments().map(|it| !it.value.poison)),
            terms.all(
                self.foreign_bytes()
                    .map(|it| !it.byte.value.poison)
                    .chain(results().map(|it| !it.poison)),
            ),
            terms.all(self.foreign_bytes().filter(|it| it.call.is_some()).map(|it| !it.is_written)),
            terms.all(calls().map(|call| !call.halts)),
            objects(&|it| world.size(it).at_most(world.size(it).like(16))),
            objects(&|it| {
                it.at_most(it.like(world.globals().len() + self.objects.len() + 8))
                    & world.base(it).extract(0, 8).is(0)
            }),
            objects(&|it| it.is(0) | world.is_writable(it)),
            terms.all(offsets.map(|it| it.is(0))),
            terms.all(self.foreign_bytes().map(|it| it.byte.value.bits.is(0))),
        ];
        let stack =
            self.behaviours.iter().flat_map(|it| &it.allocations).map(|it| world.size(it.object));
        found.insert(0, terms.all(stack.map(|it| it.at_most(it.like(MAX_OBJECT_BYTES)))));
        if self.undef > UndefInputs::None {
            found.extend(arguments().map(|it| !it.is_undef));
        }
        let integers = || arguments().filter(|it| it.ty.is_integer()).map(|it| it.value.bits);
        found.push(terms.all(integers().map(|it| it.fits(it.width().min(5), true))));
        found.extend(integers().flat_map(|it| [it.is(0), it.fits(it.width().min(5), true)]));
        found.retain(|it| !it.is_constant() && !it.has(Choices::all(Side::Source)));
        found
    }

    pub fn wanted(&self) -> Vec<Term<'a>> {
        let (world, mut wanted) = (self.world, self.preferences());
        let globals = world.globals().into_iter().map(|(number, _)| number);
        for object in self.objects.iter().copied().chain(globals) {
            wanted.extend([
                object,
                world.base(object),
                world.size(object),
                world.is_writable(object),
            ]);
        }
        wanted.extend(
            world
                .arguments
                .iter()
                .flatten()
                .flat_map(|it| [it.value.bits, it.value.poison, it.is_undef]),
        );
        for ForeignByte { call, is_written, location, byte } in self.foreign_bytes() {
            wanted.extend(
                [*is_written, location.0, location.1, byte.object()]
                    .into_iter()
                    .chain(byte.value.terms())
                    .chain(*call),
            );
        }
        for behaviour in self.behaviours {
            for call in &behaviour.calls {
                wanted.extend(
                    [call.reach, call.halts]
                        .into_iter()
                        .chain(call.result.iter().flat_map(|it| it.terms())),
                );
            }
            wanted.extend(
                behaviour.allocations.iter().flat_map(|it| [it.reach, world.size(it.object)]),
            );
            for step in &behaviour.steps {
                let values = step
                    .values
                    .iter()
                    .flat_map(|(operands, result)| operands.iter().chain([result]));
                wanted
                    .extend(values.flat_map(|it| it.iter()).map(|it| it.bits).chain([step.reach]));
            }
        }
        wanted.into_iter().unique().collect()
    }

    /// The counterexample that a model is, if the interpreter agrees.
    pub fn replay(&self, model: &Model<'a>, is_undefined: bool) -> Result<Counterexample, String> {
        let mut reading = Reading { cast: self, model, places: Vec::new() };
        let mut scene = reading.scene();
        let expected = if is_undefined { Expected::UndefinedBehaviour } else { Expected::Anything };
        let mut play = |resolves_undef, is_contrary| {
            (scene.scripts[1].resolves_undef, scene.scripts[1].is_contrary) =
                (resolves_undef, is_contrary);
            self.stage.compare(&scene, STEPS, expected)
        };
        let mut found =
            play(true, false).or_else(|_| play(false, false)).or_else(|_| play(true, true))?;
        found.surroundings = reading.surroundings(&scene);
        found.debugger_arguments = debugger_arguments(&scene, &found);
        Ok(found)
    }
}

impl<'a> Reading<'a, '_> {
    fn scene(&mut self) -> Scene {
        let (world, model, mut scene) = (self.cast.world, self.model, Scene::default());
        for (number, key) in world.globals() {
            let subject =
                self.cast.stage.subjects.into_iter().find(|it| it.module.lookup(key).is_some());
            let name = subject.map_or("", |it| it.name_of(key)).to_string();
            self.places.push((
                model.small(number),
                Place::Global(name.clone()),
                model.small(world.base(number)),
            ));
            scene.globals.push((name, key));
        }
        for &object in &self.cast.objects {
            let (number, address) = (model.small(object), model.small(world.base(object)));
            if (1..MAX_OBJECTS).contains(&number) && self.place(number).is_none() {
                self.places.push((number, Place::Given(scene.objects.len()), address));
                let (size, is_constant) =
                    (model.small(world.size(object)), !model.holds(world.is_writable(object)));
                scene.objects.push(Request {
                    size,
                    alignment: 1,
                    address: Some(address),
                    is_constant,
                });
            }
        }
        for Allocation { object, .. } in self.cast.behaviours.iter().flat_map(|it| &it.allocations)
        {
            let Some(Name::Allocation(side, id, ..)) = world.object(*object).map(|it| it.name)
            else {
                continue;
            };
            let (subject, number) = (world.subject(side), model.small(*object));
            let name = subject.body()[id]
                .result
                .map(|it| subject.body()[it].name.spelling(subject.item.item().text()));
            self.places.push((number, Place::Own(number, name.unwrap_or_default().into()), 0));
        }
        let may_be_undef = self.cast.undef > UndefInputs::None;
        scene.arguments = Vec::from_iter(world.arguments.iter().map(|scalars| {
            Vec::from_iter(scalars.iter().map(|it| match self.datum(&it.ty, it.value) {
                Datum::Poison => Datum::Poison,
                _ if may_be_undef && model.holds(it.is_undef) => {
                    let width = it.ty.bits().unwrap_or(world.pointer_bits.into());
                    Datum::Bits { bits: BigUint::ZERO, undef: (BigUint::from(1u8) << width) - 1u8 }
                }
                datum => datum,
            }))
        }));
        let written = self.cast.foreign_bytes().filter(|it| model.holds(it.is_written));
        for (call, bytes) in written.into_group_map_by(|it| it.call.map(|index| model.small(index)))
        {
            *call.map_or(&mut scene.contents, |index| scene.effects.entry(index).or_default()) =
                self.writes(&bytes);
        }
        scene.scripts = [Side::Source, Side::Target].map(|side| self.script(side));
        scene
    }

    fn place(&self, number: u64) -> Option<&(u64, Place, u64)> {
        self.places.iter().find(|it| it.0 == number)
    }

    fn datum(&self, ty: &Type, scalar: Scalar<'a>) -> Datum {
        if self.model.holds(scalar.poison) {
            return Datum::Poison;
        } else if !ty.is_pointer() {
            return Datum::Bits { bits: self.model.number(scalar.bits), undef: BigUint::ZERO };
        }
        let pointer = Pointer::unpack(self.model.value(scalar.bits));
        let place =
            self.place(self.model.small(pointer.object)).map_or(Place::Nowhere, |it| it.1.clone());
        Datum::Pointer(place, self.model.small(pointer.offset))
    }

    /// The bytes by their places, where those of a pointer make one write.
    fn writes(&self, bytes: &[&ForeignByte<'a>]) -> Vec<Write> {
        let (model, word) = (self.model, u64::from(self.cast.world.pointer_bits / 8));
        let by_place = bytes
            .iter()
            .map(|it| ((model.small(it.location.0), model.small(it.location.1)), it.byte));
        let (mut rest, mut found) = (BTreeMap::from_iter(by_place), Vec::new());
        while let Some(((number, offset), first)) = rest.pop_first() {
            let Some((_, place, _)) = self.place(number) else { continue };
            let others = (1..word)
                .map_while(|index| rest.get(&(number, offset.wrapping_add(index))).copied());
            let is_alike = |it: &crate::encode::Byte<'a>| {
                !model.holds(it.value.poison)
                    && model.value(it.object()) == model.value(first.object())
            };
            let mut parts = [first]
                .into_iter()
                .chain(others)
                .take_while(is_alike)
                .map(|it| model.small(it.value.bits))
                .collect_vec();
            let target =
                self.place(model.small(first.object())).filter(|_| parts.len() as u64 == word);
            let datum =
                target.map_or(self.datum(&Type::Integer(8), first.value), |(_, target, base)| {
                    if !self.cast.stage.subjects[0].layout.is_big_endian {
                        parts.reverse();
                    }
                    (1..word)
                        .for_each(|index| _ = rest.remove(&(number, offset.wrapping_add(index))));
                    Datum::Pointer(
                        target.clone(),
                        parts.iter().fold(0, |all, byte| all << 8 | byte).wrapping_sub(*base),
                    )
                });
            found.push((place.clone(), offset, datum));
        }
        found
    }

    fn script(&self, side: Side) -> Script {
        let (model, subject) = (self.model, self.cast.stage.subjects[side as usize]);
        let behaviour = &self.cast.behaviours[side as usize];
        let mut script = Script { resolves_undef: true, ..Script::default() };
        for call in behaviour.calls.iter().filter(|it| model.holds(it.reach)) {
            let types = leaves(&subject.body()[call.instruction].ty, subject.module.environment())
                .unwrap_or_default();
            let result = types.iter().zip(&call.result).map(|(ty, &it)| self.datum(ty, it));
            let asks =
                |test: fn(&crate::encode::Request) -> bool| call.request.as_ref().is_some_and(test);
            script.answers.entry(call.instruction).or_default().push_back(Answer {
                allocation: behaviour
                    .allocations
                    .iter()
                    .find(|it| it.instruction == call.instruction && it.reach == call.reach)
                    .and_then(|it| {
                        let place = self.place(model.small(it.object))?.1.clone();
                        Some((place, model.small(self.cast.world.size(it.object))))
                    }),
                result: (!model.holds(call.halts)).then(|| result.collect()),
                has_effects: asks(|it| it.index.is_some()),

                reads_arguments: asks(|it| it.reads(MemoryKind::Argument)),
                reads_others: asks(|it| it.reads(MemoryKind::Other)),
            });
        }
        for Allocation { instruction, object, .. } in
            behaviour.allocations.iter().filter(|it| model.holds(it.reach))
        {
            script
                .allocas
                .entry(*instruction)
                .or_default()
                .extend(self.place(model.small(*object)).map(|it| it.1.clone()));
        }
        let numbers =
            |scalars: &[Scalar<'a>]| scalars.iter().map(|it| model.number(it.bits)).collect();
        for step in behaviour.steps.iter().filter(|it| model.holds(it.reach)) {
            let picks = step.values.as_ref().map(|(operands, result)| Picks {
                operands: operands.iter().map(|it| numbers(it)).collect(),
                result: numbers(result),
            });
            script.picks.entry(step.instruction).or_default().push_back(picks.unwrap_or_default());
        }
        script
    }

    /// Describes the objects, and what calls do to them.
    fn surroundings(&self, scene: &Scene) -> Vec<Input> {
        let given = scene.objects.iter().enumerate().map(|(index, object)| {
            let (address, place) = (object.address.unwrap_or(0), Place::Given(index));
            let kind = if object.is_constant { "constant byte" } else { "byte" };
            let size = document::wording::counted(object.size as usize, kind);
            let contents = contents(scene, &place, object.size).join(" ");
            Input {
                name: place.to_string(),
                value: format!("{size} at {address:#x}: {contents}").trim_end_matches(": ").into(),
            }
        });
        let globals = scene.globals.iter().filter_map(|(name, _)| {
            let place = Place::Global(name.clone());
            let end = scene
                .contents
                .iter()
                .filter(|it| it.0 == place)
                .map(|it| it.1.saturating_add(1))
                .max()?;
            Some(Input { name: name.clone(), value: contents(scene, &place, end).join(" ") })
        });
        let effects =
            scene.effects.iter().sorted_by_key(|it| it.0).filter(|it| !it.1.is_empty()).map(
                |(index, writes)| {
                    let writes = writes.iter().map(|(place, offset, it)| {
                        format!("{it} to {}", Datum::Pointer(place.clone(), *offset))
                    });
                    Input {
                        name: format!("call {}", index + 1),
                        value: format!("writes {}", writes.format(", ")),
                    }
                },
            );
        given.chain(globals).chain(effects).collect()
    }
}

/// The first bytes of an object, as the debugger reads them, but for pointers.
fn contents(scene: &Scene, place: &Place, size: u64) -> Vec<String> {
    let mut found = vec!["00".to_string(); size.min(SHOWN_BYTES) as usize];
    for (_, offset, datum) in scene.contents.iter().filter(|it| it.0 == *place) {
        let Some(rest) = found.get_mut(*offset as usize..).filter(|it| !it.is_empty()) else {
            continue;
        };
        rest[0] = match datum {
            Datum::Poison => "pp".into(),
            Datum::Bits { bits, .. } => format!("{bits:02x}"),
            Datum::Pointer(..) => format!("({datum})"),
        };
    }
    found.extend((size > SHOWN_BYTES).then(|| "…".into()));
    found
}

/// The debugger gives each pointer an object of its own, and answers no call.
fn debugger_arguments(scene: &Scene, found: &Counterexample) -> Option<Vec<String>> {
    let places = scene.arguments.iter().flatten().filter_map(|it| match it {
        Datum::Pointer(place @ Place::Given(_), _) => Some(place),
        _ => None,
    });
    let is_plain =
        |it: &Write| matches!(it, (Place::Given(_), _, Datum::Poison | Datum::Bits { .. }));
    if !places.into_iter().all_unique() || !scene.contents.iter().all(is_plain) {
        return None;
    }
    let spell = |(scalars, shown): (&Vec<Datum>, &Input)| match &scalars[..] {
        [Datum::Pointer(place @ Place::Given(index), offset)] => {
            let size = Some(scene.objects[*index].size)
                .filter(|&size| size <= SHOWN_BYTES && *offset <= size)?;
            Some(format!("bytes {} +{offset}", contents(scene, place, size).join(" ")))
        }
        [Datum::Pointer(place, 0)] => Some(place.to_string()),
        _ => (!scalars.iter().any(|it| matches!(it, Datum::Pointer(..))))
            .then(|| shown.value.clone()),
    };
    scene.arguments.iter().zip(&found.arguments).map(spell).collect()
}
