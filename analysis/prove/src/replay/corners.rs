//! Tries likely values before the solver is asked. Most wrong rewrites fail on one of them.

use std::time::Instant;

use ir::{Flag, FloatKind, Opcode, Operand, Type};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::Stage;
use super::difference::Expected;
use super::run::{Datum, Scene};
use crate::encode::leaves;
use crate::{Counterexample, Subject};

const TRIALS: usize = 200;
/// The most instructions of one run, and about the most of all runs together.
const STEPS: u64 = 1000;
const TOTAL_STEPS: usize = 20_000;
/// The most runs that go into making a counterexample simpler.
const SIMPLIFYING_TRIALS: usize = 400;

impl Stage<'_> {
    pub fn try_corners(&self, deadline: Instant) -> Option<Counterexample> {
        let source = self.subjects[0];
        if !self.subjects.into_iter().all(only_computes) {
            return None;
        }
        let types = source
            .function()
            .signature
            .parameters
            .iter()
            .map(|it| leaves(it, source.module.environment()));
        let types: Vec<_> = types.try_collect().ok()?;
        let corners =
            types.iter().flatten().map(|ty| self.corners(ty)).collect::<Option<Vec<_>>>()?;
        let attempt = |picks: &[usize]| {
            let mut scalars =
                corners.iter().zip(picks).map(|(corners, &pick)| corners[pick].clone());
            let arguments =
                types.iter().map(|it| scalars.by_ref().take(it.len()).collect()).collect();
            let scene = Scene { arguments, ..Scene::default() };
            (Instant::now() < deadline)
                .then(|| self.compare(&scene, STEPS, Expected::AnythingCertain).ok())?
        };
        let has_loops = self.subjects.iter().any(|it| !it.body().loops().all.is_empty());
        let length = if has_loops { STEPS as usize / 2 } else { source.body().instructions.len() };
        let trials = if corners.is_empty() { 1 } else { TRIALS.min(TOTAL_STEPS / length + 1) };
        let mut random = fastrand::Rng::with_seed(0);
        let (mut picks, mut found) = (0..trials).find_map(|_| {
            let picks = corners.iter().map(|it| random.usize(..it.len())).collect_vec();
            attempt(&picks).map(|found| (picks, found))
        })?;
        let mut budget = 0..SIMPLIFYING_TRIALS;
        for lane in 0..picks.len() {
            for (simpler, _) in (0..picks[lane]).zip(&mut budget) {
                let before = std::mem::replace(&mut picks[lane], simpler);
                if let Some(better) = attempt(&picks) {
                    found = better;
                    break;
                }
                picks[lane] = before;
            }
        }
        Some(found)
    }

    /// The likely values of a scalar, the simplest first.
    fn corners(&self, ty: &Type) -> Option<Vec<Datum>> {
        let width = ty.bits()?;
        let sign: BigInt = BigInt::from(1) << (width - 1);
        let mut numbers = match ty {
            Type::Float(kind) => {
                floats(*kind)?.into_iter().flat_map(|it| [it.into(), &sign + it]).collect_vec()
            }
            _ => [0, 1, -1, 2, -2, 3]
                .map(BigInt::from)
                .into_iter()
                .chain([&sign - 1, sign.clone(), width.into()])
                .collect(),
        };
        for subject in self.subjects {
            subject.body().walk(&mut |operand| {
                if let Some(number) = operand.wide_integer().filter(|_| ty.is_integer()) {
                    numbers.extend([number.clone(), &number - 1, &number + 1, -number]);
                }
                numbers
                    .extend(operand.float_bits().filter(|_| operand.ty == *ty).map(BigInt::from));
            });
        }
        let numbers =
            numbers.into_iter().map(|it| (it & (&sign * 2u8 - 1u8)).into_parts().1).unique();
        Some(
            numbers
                .map(|bits| Datum::Bits { bits, undef: BigUint::ZERO })
                .chain([Datum::Poison])
                .collect(),
        )
    }
}

/// The bits of 0, 1, 2, infinity, a NaN, and the least and the greatest number.
fn floats(kind: FloatKind) -> Option<[u128; 7]> {
    let fraction = match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Float => 23,
        FloatKind::Double => 52,
        _ => return None,
    };
    let (unit, end) = (1 << fraction, 1u128 << (kind.bits() - 1));
    let infinity = end - unit;
    Some([0, end / 2 - unit, end / 2, infinity, infinity + unit / 2, 1, infinity - 1])
}

/// Whether a function works on numbers alone, so that the interpreter tells of every choice it has.
fn only_computes(subject: Subject) -> bool {
    subject.body().instructions.iter().all(|instruction| {
        let is_call = instruction.opcode == Opcode::Call;
        let operands = if is_call { instruction.arguments() } else { &instruction.operands };
        let is_number = |it: &Operand| {
            !it.ty.scalar().is_pointer() && !matches!(it.term, ir::Term::Expression(_))
        };
        let is_open =
            |flag| !matches!(flag, Flag::Nnan | Flag::Ninf) && Opcode::FAdd.flags().contains(&flag);
        let is_integer_intrinsic = || {
            subject.callee_name(instruction).is_some_and(|name| name.starts_with("llvm."))
                && operands.iter().all(|it| it.ty.scalar().is_integer())
        };
        operands.iter().all(is_number)
            && !instruction.flags.iter().any(is_open)
            && (!is_call || is_integer_intrinsic())
    })
}
