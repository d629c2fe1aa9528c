//! One run of one function, in surroundings that a scene fixes.

use std::collections::{BTreeMap, VecDeque};

use interpret::{
    Byte, Choice, ChoiceKind, Host, Location, Machine, Memory, Outcome, Pointer, Program, Reply,
    Request, Shape, Value,
};
use ir::{InstructionId, Key};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Stage;
use crate::Subject;
use crate::smt::Side;

/// The most bytes of one object that are compared.
pub(super) const MAX_OBJECT_BYTES: u64 = 1 << 16;

/// Where a pointer points, in terms that mean the same in both runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    /// No object. The offset is the address.
    Nowhere,
    Given(usize),
    Global(String),
    /// An object that the function has made, by its number in the proof and its name.
    Own(u64, String),
}

/// A scalar, or what a byte or a word of memory holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Datum {
    Poison,
    Bits { bits: BigUint, undef: BigUint },
    Pointer(Place, u64),
}

/// The inputs of a run.
#[derive(Clone, Default)]
pub(super) struct Scene {
    /// The scalars of each argument.
    pub arguments: Vec<Vec<Datum>>,
    pub objects: Vec<Request>,
    pub globals: Vec<(String, Key)>,
    pub contents: Vec<Write>,
    /// What each call with effects writes, by its index.
    pub effects: FxHashMap<u64, Vec<Write>>,
    pub scripts: [Script; 2],
}

pub(super) type Write = (Place, u64, Datum);

/// What happens at each instruction of one function, each time that it runs.
#[derive(Clone, Default)]
pub(super) struct Script {
    pub answers: FxHashMap<InstructionId, VecDeque<Answer>>,
    pub allocas: FxHashMap<InstructionId, VecDeque<Place>>,
    pub picks: FxHashMap<InstructionId, VecDeque<Picks>>,
    /// Whether each use of `undef` takes a value. Otherwise its bits stay undefined.
    pub resolves_undef: bool,
    /// Whether to take the less usual of two results, such as the other zero under `nsz`.
    pub is_contrary: bool,
}

/// The bits of the scalars of an instruction's operands and of its result.
#[derive(Clone, Default)]
pub(super) struct Picks {
    pub operands: Vec<Vec<BigUint>>,
    pub result: Vec<BigUint>,
}

#[derive(Clone)]
pub(super) struct Answer {
    /// The scalars of the result, unless the call does not return.
    pub result: Option<Vec<Datum>>,
    /// The object that the call makes, with its size.
    pub allocation: Option<(Place, u64)>,
    pub has_effects: bool,

    pub reads_arguments: bool,
    pub reads_others: bool,
}

/// A value as it is compared and shown.
#[derive(Clone)]
pub(super) struct Seen {
    pub scalars: Vec<Datum>,
    pub text: String,
    pub value: Value,
}

pub(super) type Snapshot = BTreeMap<(Place, u64), Datum>;

/// A call with effects.
pub(super) struct Event {
    pub name: String,
    pub instruction: InstructionId,
    /// How many instructions ran before.
    pub time: usize,
    pub arguments: Vec<Seen>,

    pub memory: Snapshot,
}

pub(super) struct Run {
    pub outcome: Outcome,
    pub result: Option<Seen>,
    pub events: Vec<Event>,
    pub memory: Snapshot,
    /// Each instruction that ran, with its result.
    pub trace: Vec<(InstructionId, Value)>,
    /// The run met something that the Language Reference leaves open.
    pub has_chosen: bool,
    pub places: Places,
}

/// The objects of one run.
#[derive(Clone, Default)]
pub(super) struct Places(Vec<(Place, Pointer)>);

struct Surroundings<'a> {
    subject: Subject<'a>,
    program: &'a Program,
    scene: &'a Scene,
    script: Script,
    run: Run,
}

impl Seen {
    fn points_to(&self, place: &Place) -> bool {
        self.scalars.iter().any(|it| matches!(it, Datum::Pointer(own, _) if own == place))
    }
}

impl Places {
    fn pointer(&self, place: &Place, offset: u64, memory: &Memory) -> Pointer {
        let start = self.0.iter().find(|it| it.0 == *place).map_or(Pointer::NULL, |it| it.1);
        let mut pointer = start.offset(offset);
        pointer.address &= u64::MAX >> (64 - 8 * memory.word_size());
        pointer
    }

    pub fn datum(&self, scalar: &Value) -> Datum {
        match scalar {
            Value::Pointer(pointer) => {
                match self.0.iter().rfind(|it| pointer.is_in_object_of(it.1)) {
                    Some((place, start)) => {
                        Datum::Pointer(place.clone(), pointer.address.wrapping_sub(start.address))
                    }
                    None if pointer.is_in_object_of(Pointer::NULL) => {
                        Datum::Pointer(Place::Nowhere, pointer.address)
                    }
                    None => Datum::Pointer(Place::Own(0, "the stack".into()), 0),
                }
            }
            _ => scalar
                .bits()
                .map_or(Datum::Poison, |bits| Datum::Bits { bits, undef: scalar.undef_bits() }),
        }
    }

    fn value(
        &self,
        shape: &Shape,
        scalars: &mut impl Iterator<Item = Datum>,
        memory: &Memory,
    ) -> Value {
        if shape.is_list() {
            return Value::list(Vec::from_iter(
                shape.members().map(|(_, it)| self.value(it, scalars, memory)),
            ));
        }
        match scalars.next() {
            None => shape.zero(),
            Some(Datum::Poison) => Value::poison(),
            Some(Datum::Bits { bits, undef }) => {
                Value::partly_undef(bits, undef, Location::OUTSIDE)
            }
            Some(Datum::Pointer(place, offset)) => {
                Value::Pointer(self.pointer(&place, offset, memory))
            }
        }
    }

    fn write(&self, writes: &[Write], memory: &mut Memory) {
        for (place, offset, datum) in writes {
            let at = self.pointer(place, *offset, memory);
            match datum {
                Datum::Poison => memory.set_bytes(at, &[Byte::Poison]),
                Datum::Bits { bits, .. } => memory
                    .set_bytes(at, &[Byte::Bits { bits: bits.try_into().unwrap_or(0), undef: 0 }]),
                Datum::Pointer(place, offset) => {
                    memory.set_pointer(at, self.pointer(place, *offset, memory))
                }
            }
        }
    }

    fn snapshot(&self, memory: &Memory, is_seen: impl Fn(&Place) -> bool) -> Snapshot {
        let mut found = Snapshot::new();
        for &(ref place, start) in self.0.iter().filter(|it| is_seen(&it.0)) {
            let (bytes, mut offset) = (memory.bytes(start, MAX_OBJECT_BYTES), 0);
            while let Some(&byte) = bytes.get(offset as usize) {
                let (datum, size) = match (memory.pointer_at(start.offset(offset)), byte) {
                    (Some(pointer), _) if memory.view(pointer).is_some() => {
                        (self.datum(&Value::Pointer(pointer)), memory.word_size())
                    }
                    (_, Byte::Poison) => (Datum::Poison, 1),
                    (_, Byte::Bits { bits, undef }) => {
                        (Datum::Bits { bits: bits.into(), undef: undef.into() }, 1)
                    }
                };
                found.insert((place.clone(), offset), datum);
                offset += size;
            }
        }
        found
    }

    pub fn show(&self, shape: &Shape, value: &Value) -> String {
        match value {
            Value::Pointer(_) => self.datum(value).to_string(),
            _ => shape.show(value),
        }
    }

    fn see(&self, shape: &Shape, value: &Value) -> Seen {
        let (mut scalars, mut pending) = (Vec::new(), vec![value]);
        while let Some(part) = pending.pop() {
            match part {
                Value::Void => {}
                Value::List(members) => pending.extend(members.iter().rev()),
                _ => scalars.push(self.datum(part)),
            }
        }
        Seen { scalars, text: self.show(shape, value), value: value.clone() }
    }
}

impl Stage<'_> {
    /// Runs one function for at most `steps` instructions, and returns its arguments too.
    pub(super) fn run(
        &self,
        side: Side,
        scene: &Scene,
        steps: u64,
    ) -> Result<(Run, Vec<Seen>), String> {
        let (subject, program) = (self.subjects[side as usize], &*self.programs[side as usize]);
        let options = interpret::Options { trace: true, has_library: false, ..Default::default() };
        let (mut machine, mut places) = (Machine::new(program, options), Places::default());
        let (memory, shape) =
            (&mut machine.memory, |ty| program.shape(0, ty).map_err(|it| it.message));
        for (index, &request) in scene.objects.iter().enumerate() {
            places
                .0
                .push((Place::Given(index), memory.allocate(request).map_err(|it| it.message)?));
        }
        for (name, key) in &scene.globals {
            let address = program.find(0, *key).and_then(|it| program.address(it));
            places.0.extend(address.map(|it| (Place::Global(name.clone()), it)));
        }
        for (_, start) in places.0.iter().filter(|it| !self.is_constant(scene, &it.0)) {
            let size = memory.view(*start).map_or(0, |view| view.size.min(MAX_OBJECT_BYTES));
            memory.set_bytes(*start, &vec![Byte::Bits { bits: 0, undef: 0 }; size as usize]);
        }
        places.write(&scene.contents, memory);
        let signature = &subject.function().signature;
        let mut arguments = Vec::new();
        for (ty, scalars) in signature.parameters.iter().zip(&scene.arguments) {
            let value = places.value(&shape(ty)?, &mut scalars.iter().cloned(), memory);
            arguments.push(places.see(&shape(ty)?, &value));
        }
        let function =
            subject.item.key().and_then(|key| program.find(0, key)).ok_or("it has no name")?;
        machine.start(function, arguments.iter().map(|it| it.value.clone()).collect());

        let (events, trace, memory) = (Vec::new(), Vec::new(), Snapshot::new());
        let run = Run {
            outcome: Outcome::Paused,
            result: None,
            events,
            memory,
            trace,
            has_chosen: false,
            places,
        };
        let mut host = Surroundings {
            subject,
            program,
            scene,
            script: scene.scripts[side as usize].clone(),
            run,
        };
        let (outcome, mut run) = (machine.run(&mut host, steps), host.run);
        if let Outcome::Returned(value) = &outcome {
            let result = run.places.see(&shape(&signature.result)?, value);
            let is_seen = |it: &Place| !matches!(it, Place::Own(..)) || result.points_to(it);
            run.memory = run.places.snapshot(&machine.memory, is_seen);
            run.result = Some(result);
        }
        Ok((Run { outcome, ..run }, arguments))
    }

    /// Whether an object is a function, or a global whose value is fixed.
    fn is_constant(&self, scene: &Scene, place: &Place) -> bool {
        let global =
            scene.globals.iter().find(|it| matches!(place, Place::Global(name) if *name == it.0));
        let item = global
            .and_then(|it| self.subjects.iter().find_map(|subject| subject.module.lookup(it.1)));
        item.is_some_and(|item| match &item.entity {
            ir::Entity::Variable(variable) => {
                variable.is_constant && variable.initializer.is_some()
            }
            _ => true,
        })
    }

    /// The instruction of one of the functions that a location is, if it is one.
    pub(super) fn instruction(&self, side: Side, at: Location) -> Option<InstructionId> {
        own_instruction(&self.programs[side as usize], self.subjects[side as usize], at)
    }
}

fn own_instruction(program: &Program, subject: Subject, at: Location) -> Option<InstructionId> {
    let place = (at != Location::OUTSIDE).then(|| program.place(at))?;
    place.instruction.filter(|_| place.item.id == subject.item.id)
}

impl Host for Surroundings<'_> {
    fn choose(&mut self, choice: Choice) -> Option<BigUint> {
        self.run.has_chosen = true;
        let id = own_instruction(self.program, self.subject, choice.at)?;
        let picks = self.script.picks.get(&id).and_then(VecDeque::front);
        match choice.kind {
            ChoiceKind::Undef if !self.script.resolves_undef => None,
            ChoiceKind::Undef => picks?.operands.get(choice.operand)?.get(choice.lane).cloned(),
            ChoiceKind::Freeze | ChoiceKind::Nan => picks?.result.get(choice.lane).cloned(),
            ChoiceKind::ZeroSign | ChoiceKind::Fuse => Some(self.script.is_contrary.into()),
        }
    }

    fn call(
        &mut self,
        name: &str,
        at: Location,
        arguments: &[Value],
        memory: &mut Memory,
    ) -> Option<Reply> {
        let instruction = own_instruction(self.program, self.subject, at)?;
        let (call, run) = (&self.subject.body()[instruction], &mut self.run);
        let answer = self.script.answers.get_mut(&instruction)?.pop_front()?;
        if let Some((place, size)) = answer.allocation.filter(|it| it.1 <= MAX_OBJECT_BYTES) {
            let start = memory
                .allocate(Request { size, alignment: 16, address: None, is_constant: false })
                .ok()?;
            if name == "calloc" {
                memory.set_bytes(start, &vec![Byte::Bits { bits: 0, undef: 0 }; size as usize]);
            }
            run.places.0.push((place, start));
        }
        if answer.has_effects {
            let mut seen = Vec::new();
            for (operand, value) in call.arguments().iter().zip(arguments) {
                seen.push(run.places.see(&self.program.shape(0, &operand.ty).ok()?, value));
            }
            let is_passed = |place: &Place| seen.iter().any(|it| it.points_to(place));
            let is_seen = |it: &Place| {
                answer.reads_arguments && is_passed(it)
                    || answer.reads_others && !matches!(it, Place::Own(..))
            };
            let (snapshot, time) = (run.places.snapshot(memory, is_seen), run.trace.len());
            run.places.write(
                self.scene.effects.get(&(run.events.len() as u64)).map_or(&[], |it| it),
                memory,
            );
            let name = name.into();
            run.events.push(Event { name, instruction, time, arguments: seen, memory: snapshot });
        }
        let shape = self.program.shape(0, &call.ty).ok()?;
        Some(answer.result.map_or(Reply::Exit, |it| {
            Reply::Return(run.places.value(&shape, &mut it.into_iter(), memory))
        }))
    }

    fn trace(&mut self, at: Location, result: &Value) {
        if let Some(id) = own_instruction(self.program, self.subject, at) {
            self.script.picks.get_mut(&id).and_then(VecDeque::pop_front);
            if let (Some(queue), &Value::Pointer(start)) =
                (self.script.allocas.get_mut(&id), result)
            {
                let is_alloca = self.subject.body()[id].opcode == ir::Opcode::Alloca;
                self.run
                    .places
                    .0
                    .extend(queue.pop_front().filter(|_| is_alloca).map(|place| (place, start)));
            }
            self.run.trace.push((id, result.clone()));
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Nowhere => f.write_str("null"),
            Self::Given(index) => write!(f, "object{}", index + 1),
            Self::Global(name) => f.write_str(name),
            Self::Own(_, name) => f.write_str(name),
        }
    }
}

/// Spells a pointer, or a byte.
impl std::fmt::Display for Datum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Poison => f.write_str("poison"),
            Self::Bits { undef, .. } if *undef != BigUint::ZERO => f.write_str("undef"),
            Self::Bits { bits, .. } => write!(f, "{bits:#04x}"),
            Self::Pointer(place, 0) => place.fmt(f),
            Self::Pointer(place, offset) => write!(f, "{place}{:+}", offset.cast_signed()),
        }
    }
}
