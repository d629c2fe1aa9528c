//! `malloc`, `new`, and their kin.

use super::builtin::Table;
use super::{EINVAL, ENOMEM, Effect, Library};
use crate::fault::Fallible;
use crate::memory::Allocator::{self, Malloc, New, NewArray};
use crate::memory::ObjectKind;
use crate::value::Pointer;

pub(super) const FUNCTIONS: Table = &[
    ("malloc", "p:z", |it| it.allocate(it.unsigned(0), 1, false).map(Effect::from)),
    ("calloc", "p:zz", |it| {
        it.allocate(it.unsigned(0).saturating_mul(it.unsigned(1)), 1, true).map(Effect::from)
    }),
    ("realloc", "p:pz", |it| it.reallocate(it.unsigned(1))),
    ("reallocarray", "p:pzz", |it| it.reallocate(it.unsigned(1).saturating_mul(it.unsigned(2)))),
    ("aligned_alloc memalign", "p:zz", |it| match it.unsigned(0) {
        alignment if alignment.is_power_of_two() => {
            it.allocate(it.unsigned(1), alignment, false).map(Effect::from)
        }
        _ => it.set_errno(EINVAL).map(|()| Pointer::NULL.into()),
    }),
    ("posix_memalign", "i:pzz", |it| {
        let alignment = it.unsigned(1);
        if !alignment.is_power_of_two() || alignment < it.memory.word_size() {
            return it.number(EINVAL);
        }
        match it.allocate(it.unsigned(2), alignment, false)? {
            object if object.is_null() => it.number(ENOMEM),
            object => it.memory.write_pointer(it.pointer(0), object).and_then(|()| it.number(0)),
        }
    }),
    ("free", "v:p", |it| it.release(Malloc)),
    ("malloc_usable_size", "z:p", |it| match it.pointer(0) {
        object if object.is_null() => it.number(0),
        object => it.number(it.memory.freeable(object, Malloc)?.size),
    }),
    ("_Znwm _Znwj", "p:z", |it| it.new_object(New, 1)),
    ("_Znam _Znaj", "p:z", |it| it.new_object(NewArray, 1)),
    ("_ZnwmRKSt9nothrow_t", "p:zp", |it| it.new_object(New, 1)),
    ("_ZnamRKSt9nothrow_t", "p:zp", |it| it.new_object(NewArray, 1)),
    ("_ZnwmSt11align_val_t", "p:zz", |it| it.new_object(New, it.unsigned(1))),
    ("_ZnamSt11align_val_t", "p:zz", |it| it.new_object(NewArray, it.unsigned(1))),
    ("_ZdlPv", "v:p", |it| it.release(New)),
    ("_ZdaPv", "v:p", |it| it.release(NewArray)),
    ("_ZdlPvSt11align_val_t", "v:pz", |it| it.release(New)),
    ("_ZdaPvSt11align_val_t", "v:pz", |it| it.release(NewArray)),
    ("_ZdlPvm _ZdlPvj", "v:pz", |it| it.release_sized(New)),
    ("_ZdaPvm _ZdaPvj", "v:pz", |it| it.release_sized(NewArray)),
    ("_ZdlPvmSt11align_val_t", "v:pzz", |it| it.release_sized(New)),
    ("_ZdaPvmSt11align_val_t", "v:pzz", |it| it.release_sized(NewArray)),
];

/// No system gives more than this, so a program that asks for more expects to be refused.
const IMPOSSIBLE_SIZE: u64 = 1 << 40;

impl Library<'_> {
    pub(super) fn heap_object(
        &mut self,
        from: Allocator,
        [size, alignment]: [u64; 2],
        is_zeroed: bool,
    ) -> Fallible<Pointer> {
        let natural = if self.memory.word_size() < 4 { 2 } else { 16 };
        let alignment = alignment.clamp(natural, IMPOSSIBLE_SIZE).next_power_of_two();
        self.memory.create(ObjectKind::Heap(from), [size, alignment], is_zeroed, self.site)
    }

    /// What `malloc` gives: null for an impossible size.
    pub(super) fn allocate(
        &mut self,
        size: u64,
        alignment: u64,
        is_zeroed: bool,
    ) -> Fallible<Pointer> {
        if size >= IMPOSSIBLE_SIZE.min(1 << (self.memory.word_size() * 8 - 1)) {
            return self.set_errno(ENOMEM).map(|()| Pointer::NULL);
        }
        self.heap_object(Malloc, [size, alignment], is_zeroed)
    }

    fn new_object(&mut self, from: Allocator, alignment: u64) -> Fallible<Effect> {
        self.heap_object(from, [self.unsigned(0), alignment], false).map(Effect::from)
    }

    /// The object always moves, so that any pointer to the old one is caught.
    fn reallocate(&mut self, size: u64) -> Fallible<Effect> {
        let old = self.pointer(0);
        if old.is_null() {
            return self.allocate(size, 1, false).map(Effect::from);
        }
        let kept = self.memory.freeable(old, Malloc)?.size.min(size);
        let new = if size == 0 { Pointer::NULL } else { self.allocate(size, 1, false)? };
        if size == 0 || !new.is_null() {
            self.memory.copy(new, old, kept)?;
            self.release(Malloc)?;
        }
        Ok(new.into())
    }

    fn release(&mut self, from: Allocator) -> Fallible<Effect> {
        let object = self.pointer(0);
        if object.is_null() {
            Ok(().into())
        } else {
            self.memory.free(object, from, self.site).map(Effect::from)
        }
    }

    fn release_sized(&mut self, from: Allocator) -> Fallible<Effect> {
        if !self.pointer(0).is_null() {
            let (object, size) = (self.memory.freeable(self.pointer(0), from)?, self.unsigned(1));
            if object.size != size {
                let message = format!("this deletes {} as one of {size}", object.describe());
                return Err(object.explain(crate::FaultKind::InvalidFree.fault(message)));
            }
        }
        self.release(from)
    }
}
