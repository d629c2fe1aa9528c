//! Loads and stores of aggregates so large that code generation crawls.

use document::Context;
use ir::{Instruction, Opcode, Type};

use crate::operations::accessed_type;

/// A back end splits an aggregate into its scalars, and then takes time in their square.
pub const HUGE: u64 = 1024;
/// How many members of a type are looked at. Named structs can nest to an exponential size.
const MAX_STEPS: usize = 4 * HUGE as usize;

pub(crate) const TOO_SLOW: &str =
    "it loads or stores a huge aggregate, which takes too long to compile";

/// The number of scalars that a load or a store moves, if that is huge.
pub fn huge_count(context: &Context, access: &Instruction) -> Option<u64> {
    let is_access = matches!(access.opcode, Opcode::Load | Opcode::Store);
    let ty = is_access.then(|| accessed_type(access)).filter(|ty| ty.is_aggregate())?;
    let (mut pending, mut count) = (vec![(ty, 1u64)], 0u64);
    for _ in 0..MAX_STEPS {
        let Some((ty, copies)) = pending.pop() else { break };
        match (ty, context.fields(ty)) {
            (Type::Array(array), _) => {
                pending.push((&array.element, copies.saturating_mul(array.count)))
            }
            (_, Some(fields)) => pending.extend(fields.types.iter().map(|field| (field, copies))),
            _ => count = count.saturating_add(copies),
        }
    }
    let count = pending.iter().fold(count, |count, &(_, copies)| count.saturating_add(copies));
    (count >= HUGE).then_some(count)
}

pub(crate) fn has_huge(context: &Context) -> bool {
    let mut instructions =
        context.item.body().into_iter().flat_map(|body| body.instructions.iter());
    instructions.any(|instruction| huge_count(context, instruction).is_some())
}
