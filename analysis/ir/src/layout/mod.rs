//! Where things lie in memory: the data layout, and the sizes of types under it.

mod data_layout;
mod sizes;
mod targets;

pub use data_layout::{DataLayout, LayoutSource, Mangling};
pub use sizes::{StructLayout, TypeSizes};
