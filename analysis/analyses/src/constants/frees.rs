//! The uses of a heap object that every path has freed before.

use std::collections::HashMap;

use ir::{BlockId, Detail, InstructionId, IntegerPredicate, Opcode, Operand, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::flow::{self, Effect, History};
use super::origins::{Origin, Origins};
use super::{Action, CallSite, ConstantAnalysis};
use crate::libc::{self, CType};

/// The most comparisons of one pointer with null that each of its frees is held against.
const MOST_NULL_TESTS: usize = 16;

pub struct UseAfterFree<'a> {
    pub instruction: InstructionId,
    pub pointer: &'a Operand,
    /// How the object is used. Without an action, it is freed again.
    pub action: Option<Action>,
    /// A call that has freed it, and leads here.
    pub free: InstructionId,
    /// The call that has made it, if that is in this function.
    pub allocation: Option<InstructionId>,
}

impl<'a> CallSite<'a> {
    /// The pointer that one of C's, C++'s or Rust's deallocators is given.
    pub fn freed(&self) -> Option<&'a Operand> {
        let name = self.library_name()?;
        // With `nothrow_t` or a place as its other argument, a `delete` may do nothing.
        let is_delete = ["_ZdlPv", "_ZdaPv"]
            .iter()
            .filter_map(|it| name.strip_prefix(it))
            .any(|rest| ["", "m", "j"].contains(&rest));
        let frees = name == "free" || is_delete || name.ends_with("__rust_dealloc");
        self.instruction.arguments().first().filter(|pointer| frees && pointer.ty.is_pointer())
    }
}

impl<'a> ConstantAnalysis<'a> {
    pub fn uses_after_free(&self) -> &[UseAfterFree<'a>] {
        self.uses_after_free.get_or_init(|| {
            let has_frees = self.calls.iter().any(|site| site.freed().is_some());
            if has_frees { self.find_uses_after_free() } else { Vec::new() }
        })
    }

    fn find_uses_after_free(&self) -> Vec<UseAfterFree<'a>> {
        let origins = Origins::new(self);
        let where_null = self.where_null(&origins);
        let frees = self.calls.iter().filter_map(|site| {
            let origin = origins.of(site.freed()?)?;
            let is_null = |&block| self.body.dominators().dominates(block, site.instruction.block);
            let mut tested = where_null.get(&origin).into_iter().flatten().take(MOST_NULL_TESTS);
            (!tested.any(is_null)).then_some((origin, site.id))
        });
        let frees =
            frees.into_group_map().into_iter().sorted_by_key(|(_, calls)| calls[0]).collect_vec();
        let indices: FxHashMap<Origin, usize> =
            frees.iter().enumerate().map(|(index, it)| (it.0, index)).collect();
        // The flag says that the object may be alive.
        let mut histories: Vec<History> =
            frees.iter().map(|it| vec![(origins.start(it.0), Effect::Set)]).collect();
        let mut uses = FxHashMap::default();
        for (id, pointer, action) in self.uses_of_pointers() {
            if let Some(&index) = origins.of(pointer).and_then(|origin| indices.get(&origin))
                && uses.insert((index, id), (pointer, action)).is_none()
            {
                histories[index].push((id, Effect::Test));
            }
        }
        for (history, (_, calls)) in histories.iter_mut().zip(&frees) {
            history.extend(calls.iter().map(|&call| (call, Effect::Clear)));
        }
        // The first use of an object says all there is to say.
        let failing = flow::failing_tests(self.body, &histories).into_iter();
        let failing = failing.unique_by(|&(index, id)| (index, uses[&(index, id)].1.is_some()));
        let found = failing.filter_map(|(index, instruction)| {
            let ((origin, calls), (pointer, action)) = (&frees[index], uses[&(index, instruction)]);
            let others = || calls.iter().copied().filter(|&call| call != instruction);
            let free = others()
                .rfind(|&call| self.precedes(call, instruction))
                .or_else(|| others().next())?;
            let made = origins.start(*origin);
            let is_made =
                matches!(origin, Origin::Value(value) if self.body[made].result == Some(*value));
            let allocation = (is_made && self.body[made].opcode.is_call()).then_some(made);
            Some(UseAfterFree { instruction, pointer, action, free, allocation })
        });
        found.collect()
    }

    /// For each pointer, the blocks that a comparison leads to only if it is null. To free it there does nothing.
    fn where_null(&self, origins: &Origins<'_, 'a>) -> HashMap<Origin, Vec<BlockId>> {
        let branches = self.instructions.iter().filter(|it| it.opcode == Opcode::Br);
        let null_sides = branches.filter_map(|branch| {
            let test = self.body.defining(branch.operands.first()?)?;
            let [pointer, null] = &*test.operands else { return None };
            let side = match test.detail {
                Detail::IntegerPredicate(IntegerPredicate::Eq) => 0,
                Detail::IntegerPredicate(IntegerPredicate::Ne) => 1,
                _ => return None,
            };
            let block = *self.body.graph().successors(branch.block).get(side)?;
            let is_only_way = self.body.graph().predecessors(block).len() == 1;
            (is_only_way && matches!(null.term, Term::Null))
                .then_some((origins.of(pointer)?, block))
        });
        null_sides.into_group_map()
    }

    /// The accesses, the frees, and the pointers that the C library is given to read.
    fn uses_of_pointers(
        &self,
    ) -> impl Iterator<Item = (InstructionId, &'a Operand, Option<Action>)> {
        let accesses = self.accesses.iter().map(|it| (it.instruction, it.pointer, Some(it.action)));
        let frees = self.calls.iter().filter_map(|site| Some((site.id, site.freed()?, None)));
        let passed = self.calls.iter().filter(|site| site.freed().is_none()).flat_map(|site| {
            let parameters = site
                .library_name()
                .and_then(libc::function)
                .into_iter()
                .flat_map(|it| &it.parameters);
            let pointers = site
                .instruction
                .arguments()
                .iter()
                .zip(parameters)
                .filter(|it| *it.1 == CType::Pointer);
            pointers.map(|(pointer, _)| (site.id, pointer, Some(Action::Read)))
        });
        accesses.chain(frees).chain(passed)
    }
}
