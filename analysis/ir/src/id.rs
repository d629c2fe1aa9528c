//! Dense ids, and tables indexed by them.

use std::ops::{Deref, Index, IndexMut};

pub use cranelift_entity::EntityRef as Id;
use cranelift_entity::{PrimaryMap, entity_impl};

macro_rules! ids {
    ($($id:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);
        entity_impl!($id);
    )*};
}

// All but loops are numbered in the order of the text.
ids!(ValueId BlockId InstructionId LoopId);

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

/// A [`PrimaryMap`] that is also a slice of its values. Ids follow the text, so tables are often
/// sliced, and searched by offset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<I: Id, T>(PrimaryMap<I, T>);

impl<I: Id, T> Table<I, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(PrimaryMap::with_capacity(capacity))
    }

    pub fn filled(length: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; length].into())
    }

    pub fn next_id(&self) -> I {
        self.0.next_key()
    }

    pub fn push(&mut self, value: T) -> I {
        self.0.push(value)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<I, T> {
        (0..self.0.len()).map(I::new)
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.iter().enumerate().map(|(index, value)| (I::new(index), value))
    }
}

impl<I: Id, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(PrimaryMap::new())
    }
}

impl<I: Id, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<I: Id, T> Deref for Table<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_values_slice()
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id]
    }
}
