//! `qsort` and `bsearch`, which wait for the program at each comparison.

use std::ops::Range;

use super::builtin::Table;
use super::{Continuation, Effect, Library};
use crate::fault::{Fallible, require_defined};
use crate::memory::{Allocator, ObjectKind};
use crate::value::{Pointer, Value, sign_extend};

pub(super) const FUNCTIONS: Table = &[
    ("qsort", "v:pzzp", |it| {
        let (array, count) = (
            Array { start: it.pointer(0), size: it.unsigned(2), compare: it.pointer(3) },
            it.unsigned(1),
        );
        let count = if array.size == 0 { 0 } else { count };
        it.memory.check_writable(array.start, count.saturating_mul(array.size))?;
        let order = (0..count).collect();
        it.sort(
            Box::new(Sort { array, order, merged: Vec::new(), width: 1, runs: [0..0, 0..0] }),
            &Value::Void,
        )
    }),
    ("bsearch", "p:ppzzp", |it| {
        let array = Array { start: it.pointer(1), size: it.unsigned(3), compare: it.pointer(4) };
        it.search(
            Box::new(Search { array, key: it.pointer(0), candidates: 0..it.unsigned(2) }),
            &Value::Void,
        )
    }),
];

#[derive(Clone, Copy)]
struct Array {
    start: Pointer,
    /// The size of an element.
    size: u64,
    compare: Pointer,
}

/// A merge sort of the indices, so that it is stable, as glibc's is.
#[derive(Clone)]
pub(crate) struct Sort {
    array: Array,
    /// The indices, in sorted runs of `width`.
    order: Vec<u64>,
    merged: Vec<u64>,
    width: usize,
    /// What is left of the two runs that are being merged.
    runs: [Range<usize>; 2],
}

#[derive(Clone)]
pub(crate) struct Search {
    array: Array,
    key: Pointer,
    candidates: Range<u64>,
}

impl Array {
    fn element(self, index: u64) -> Pointer {
        self.start.offset(index.wrapping_mul(self.size))
    }

    fn ask(self, pair: [Pointer; 2], then: Continuation) -> Effect {
        Effect::Call { function: self.compare, arguments: pair.map(Value::from).into(), then }
    }
}

impl Library<'_> {
    /// What the comparison gave, if one has run.
    fn comparison(&self, result: &Value) -> Fallible<Option<i64>> {
        require_defined(result, "the result of the comparison")?;
        Ok((*result != Value::Void).then(|| sign_extend(result.low_bits(), self.int_width())))
    }

    pub(super) fn sort(&mut self, mut it: Box<Sort>, result: &Value) -> Fallible<Effect> {
        if let Some(index) =
            self.comparison(result)?.and_then(|order| it.runs[usize::from(order > 0)].next())
        {
            it.merged.push(it.order[index]);
        }
        let count = it.order.len();
        while it.runs.iter().any(Range::is_empty) {
            let Sort { order, merged, runs, width, .. } = &mut *it;
            merged.extend(runs.iter_mut().flatten().map(|index| order[index]));
            if merged.len() == count {
                (*order, *width) = (std::mem::take(merged), *width * 2);
            }
            if *width >= count {
                return self.rearrange(it.array, &it.order).map(Effect::from);
            }
            let [start, middle, end] =
                [0, 1, 2].map(|runs| (merged.len() + runs * *width).min(count));
            *runs = [start..middle, middle..end];
        }
        let pair = [0, 1].map(|run| it.array.element(it.order[it.runs[run].start]));
        Ok(it.array.ask(pair, Continuation::Sort(it)))
    }

    fn rearrange(&mut self, array: Array, order: &[u64]) -> Fallible<()> {
        let size = order.len() as u64 * array.size;
        let sorted = self.memory.create(
            ObjectKind::Heap(Allocator::Malloc),
            [size, 16],
            false,
            self.site,
        )?;
        for (position, &index) in (0..).zip(order) {
            self.memory.copy(
                sorted.offset(position * array.size),
                array.element(index),
                array.size,
            )?;
        }
        self.memory.copy(array.start, sorted, size)?;
        self.memory.free(sorted, Allocator::Malloc, self.site)
    }

    pub(super) fn search(&mut self, mut it: Box<Search>, result: &Value) -> Fallible<Effect> {
        let middle = |candidates: &Range<u64>| candidates.start.midpoint(candidates.end);
        match self.comparison(result)? {
            Some(0) => return Ok(it.array.element(middle(&it.candidates)).into()),
            Some(..0) => it.candidates.end = middle(&it.candidates),
            Some(_) => it.candidates.start = middle(&it.candidates) + 1,
            None => {}
        }
        if it.candidates.is_empty() {
            return Ok(Pointer::NULL.into());
        }
        Ok(it
            .array
            .ask([it.key, it.array.element(middle(&it.candidates))], Continuation::Search(it)))
    }
}
