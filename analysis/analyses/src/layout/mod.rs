//! Where things lie in memory: the data layout, the sizes of types, and addresses.

mod address;
mod data_layout;
mod fields;
mod picture;
mod sizes;
mod targets;

pub use address::{Address, ScaledIndex};
pub use data_layout::{DataLayout, Origin};
pub use fields::Field;
pub use picture::{FieldPicture, Picture, StructPicture};
pub use sizes::{Layout, StructLayout};
