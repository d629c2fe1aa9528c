//! How two runs differ, in words.

use interpret::{Fault, Outcome, Value};
use ir::{Id, InstructionId, Opcode, ValueId};
use itertools::{EitherOrBoth, Itertools};

use super::Stage;
use super::run::{Datum, Event, Place, Run, Scene, Seen, Snapshot};
use crate::smt::Side;
use crate::{Counterexample, Input, Line};

/// The most lines of one run that are shown.
const MAX_LINES: usize = 60;

struct Difference {
    /// What the target does, and what the source does instead.
    deeds: [String; 2],
    /// The target's instruction that made the poison, with the reason.
    cause: Option<(InstructionId, String)>,
    /// For the source and the target, how many instructions ran before and which comes next.
    ends: [(usize, Option<InstructionId>); 2],
    is_undefined: bool,
}

/// What [`Stage::compare`] is to look for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    Anything,
    UndefinedBehaviour,
    /// A difference from a source that has no choices.
    AnythingCertain,
}

impl Stage<'_> {
    /// Runs both functions. The error says why that shows no difference.
    pub(super) fn compare(
        &self,
        scene: &Scene,
        steps: u64,
        expected: Expected,
    ) -> Result<Counterexample, String> {
        let same = || "the interpreter sees no difference".to_string();
        let (old, arguments) = self.run(Side::Source, scene, steps)?;
        if matches!(old.outcome, Outcome::Undefined(_))
            || expected == Expected::AnythingCertain && old.has_chosen
        {
            return Err(same());
        }
        let (new, _) = self.run(Side::Target, scene, steps)?;
        for run in [&old, &new] {
            match &run.outcome {
                Outcome::NotModelled(fault) | Outcome::Limit(fault) => {
                    return Err(format!("the interpreter cannot replay it: {}", fault.message));
                }
                Outcome::Paused => return Err("its replay does not end".into()),
                _ => {}
            }
        }
        let difference = self.difference(&old, &new, expected).ok_or_else(same)?;
        Ok(self.counterexample(difference, [&old, &new], &arguments))
    }

    fn difference(&self, old: &Run, new: &Run, expected: Expected) -> Option<Difference> {
        let stop = |side, run: &Run| {
            let at =
                run.outcome.fault().and_then(|fault| self.instruction(side, *fault.stack.last()?));
            (
                run.trace.len(),
                at.or(run
                    .events
                    .last()
                    .filter(|_| matches!(run.outcome, Outcome::Exited(_)))
                    .map(|it| it.instruction)),
            )
        };
        let ends = [stop(Side::Source, old), stop(Side::Target, new)];
        let plain = |deeds, ends| Difference { deeds, cause: None, ends, is_undefined: false };
        if let Outcome::Undefined(fault) = &new.outcome {
            return Some(self.undefined(fault, ending(old), ends));
        } else if expected == Expected::UndefinedBehaviour {
            return None;
        }
        let at = |event: &Event| (event.time, Some(event.instruction));
        for pair in old.events.iter().zip_longest(&new.events) {
            return match pair {
                EitherOrBoth::Both(a, b)
                    if a.name == b.name && a.arguments.len() == b.arguments.len() =>
                {
                    let mut arguments = a.arguments.iter().zip(&b.arguments);
                    if let Some(cause) = arguments.find_map(|(a, b)| self.changed_value(a, b)) {
                        Some(Difference {
                            cause,
                            ..plain([calling(b), calling(a)], [at(a), at(b)])
                        })
                    } else if let Some([new, old]) = changed_memory(&a.memory, &b.memory) {
                        Some(plain(
                            [format!("calls `@{}` with {new}", b.name), format!("has {old}")],
                            [at(a), at(b)],
                        ))
                    } else {
                        continue;
                    }
                }

                EitherOrBoth::Both(a, b) => Some(plain([calling(b), calling(a)], [at(a), at(b)])),
                EitherOrBoth::Left(a) => Some(plain([ending(new), calling(a)], [at(a), ends[1]])),
                EitherOrBoth::Right(b) => Some(plain([calling(b), ending(old)], [ends[0], at(b)])),
            };
        }
        let (Some(a), Some(b)) = (&old.result, &new.result) else {
            let traps = |run: &Run| matches!(run.outcome, Outcome::Aborted(_));
            return (traps(old) != traps(new)).then(|| plain([ending(new), ending(old)], ends));
        };
        if let Some(cause) = self.changed_value(a, b) {
            return Some(Difference { cause, ..plain([ending(new), ending(old)], ends) });
        }
        let [new, old] = changed_memory(&old.memory, &new.memory)?;
        Some(plain([format!("leaves {new}"), format!("leaves {old}")], ends))
    }

    fn undefined(
        &self,
        fault: &Fault,
        instead: String,
        ends: [(usize, Option<InstructionId>); 2],
    ) -> Difference {
        let target = self.subjects[1];
        let line = ends[1].1.map(|it| format!(" on line {}", target.line_of(target.range_of(it))));
        let deed =
            format!("has undefined behaviour{} ({})", line.unwrap_or_default(), fault.message);
        let origin = fault.notes.first().filter(|_| fault.kind == interpret::FaultKind::Poison);
        let cause = origin
            .and_then(|(at, reason)| Some((self.instruction(Side::Target, *at)?, reason.clone())));
        Difference { deeds: [deed, instead], cause, ends, is_undefined: true }
    }

    /// If the target's value is not one that the source allows, what made it poison.
    fn changed_value(&self, old: &Seen, new: &Seen) -> Option<Option<(InstructionId, String)>> {
        let lane = old.scalars.iter().zip(&new.scalars).position(|(a, b)| differs(a, b))?;
        Some(match scalars(&new.value).get(lane) {
            Some(Value::Poison(poison)) => {
                self.instruction(Side::Target, poison.at).map(|it| (it, poison.reason()))
            }
            _ => None,
        })
    }

    fn counterexample(
        &self,
        difference: Difference,
        runs: [&Run; 2],
        arguments: &[Seen],
    ) -> Counterexample {
        let ([source, target], [deed, instead]) = (self.subjects, &difference.deeds);
        let because = difference.cause.as_ref().map(|(id, reason)| {
            let (instruction, line) = (&target.body()[*id], target.line_of(target.range_of(*id)));
            match instruction
                .flags
                .iter()
                .find(|flag| reason.contains(&format!("`{}`", flag.name())))
            {
                Some(flag) => format!(", because of `{}` on line {line}", flag.name()),
                None => format!(", because of line {line}: {reason}"),
            }
        });
        // Two NaNs are spelt alike.
        let because = because.or_else(|| (deed == instead).then(|| ", but with other bits".into()));
        let [old, new] = [Side::Source, Side::Target].map(|side| self.title(side));
        let mut lines = [Side::Source, Side::Target]
            .map(|side| self.lines(side, runs[side as usize], difference.ends[side as usize]));
        if let Some(last) = lines[1]
            .last_mut()
            .filter(|_| difference.is_undefined && difference.ends[1].1.is_some())
        {
            last.outcome = "undefined behaviour".into();
        }
        let header = target.item.definition.map_or(target.item.entity_range, |it| it.range)
            + target.item.start;
        let last = lines[1].last().map_or(header, |line| line.range);
        let argument = |(index, seen): (usize, &Seen)| Input {
            name: source.body()[ValueId::new(index)].name.spelling(source.item.text()).into(),
            value: format!("{} {}", source.function().signature.parameters[index], seen.text),
        };
        let arguments = arguments.iter().enumerate().map(argument).collect_vec();
        Counterexample {
            reason: format!("{new} {deed} where {old} {instead}{}", because.unwrap_or_default()),
            debugger_arguments: Some(arguments.iter().map(|it| it.value.clone()).collect()),
            arguments,
            surroundings: Vec::new(),
            runs: lines,
            culprit: difference.cause.map_or(last, |(id, _)| target.range_of(id)),
            repair: None,
        }
    }

    fn lines(
        &self,
        side: Side,
        run: &Run,
        (count, next): (usize, Option<InstructionId>),
    ) -> Vec<Line> {
        let (subject, program) = (self.subjects[side as usize], &self.programs[side as usize]);
        let line = |(id, value): &(InstructionId, Value)| {
            let instruction = &subject.body()[*id];
            let outcome = match (program.shape(0, &instruction.ty), &run.result) {
                (_, Some(result))
                    if instruction.opcode == Opcode::Ret && !result.scalars.is_empty() =>
                {
                    result.text.clone()
                }
                (Ok(shape), _) if !matches!(value, Value::Void) => run.places.show(&shape, value),
                _ => String::new(),
            };
            Line { range: subject.range_of(*id), outcome }
        };
        let next = next.map(|id| Line { range: subject.range_of(id), outcome: String::new() });
        run.trace[count.saturating_sub(MAX_LINES)..count].iter().map(line).chain(next).collect()
    }
}

fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::List(members) => members.iter().flat_map(scalars).collect(),
        _ => vec![value],
    }
}

/// Whether it is certain that `new` may not stand for `old`.
fn differs(old: &Datum, new: &Datum) -> bool {
    match (old, new) {
        (Datum::Poison, _) => false,
        (_, Datum::Poison) => true,
        (Datum::Bits { bits, undef }, Datum::Bits { bits: other, undef: other_undef }) => {
            (bits ^ other | other_undef | undef) != *undef
        }
        (Datum::Pointer(..), Datum::Bits { .. }) => true,
        (Datum::Pointer(a @ Place::Own(..), _), Datum::Pointer(b @ Place::Own(..), _))
            if a != b =>
        {
            false
        }
        (Datum::Bits { undef, .. }, Datum::Pointer(..)) => undef.count_ones() == 0,
        (Datum::Pointer(..), Datum::Pointer(..)) => old != new,
    }
}

/// What the target's memory and the source's hold, where they first differ.
fn changed_memory(old: &Snapshot, new: &Snapshot) -> Option<[String; 2]> {
    old.iter().find_map(|(key @ (place, offset), before)| {
        let after = new.get(key).filter(|after| differs(before, after))?;
        Some([
            format!("{after} at `{}`", Datum::Pointer(place.clone(), *offset)),
            before.to_string(),
        ])
    })
}

fn calling(event: &Event) -> String {
    format!("calls `@{}({})`", event.name, event.arguments.iter().map(|it| &it.text).format(", "))
}

fn ending(run: &Run) -> String {
    match (&run.outcome, &run.result) {
        (_, Some(result)) if !result.scalars.is_empty() => format!("returns {}", result.text),
        (_, Some(_)) => "returns".into(),
        (Outcome::Aborted(_), _) => "traps".into(),
        _ => "makes a call that never returns".into(),
    }
}
