//! Where things lie in memory: the addresses that pointers hold, and the fields that they name.

mod address;
mod description;
mod fields;

use std::ops::Deref;

pub use address::{Address, ScaledIndex};
pub use description::{FieldDescription, LayoutDescription, StructDescription};
use document::{Context, Module};
pub use fields::Field;
use ir::{DataLayout, Triple, TypeSizes};

/// The sizes of types, and the addresses in one item.
pub struct Layout<'a> {
    sizes: TypeSizes<'a>,
    context: &'a Context<'a>,
}

impl<'a> Layout<'a> {
    /// The structs that are measured are remembered, so make one layout for a whole item.
    pub fn new(context: &'a Context<'a>) -> Self {
        Self::with(data_layout(context.module), context)
    }

    pub fn with(data: DataLayout, context: &'a Context<'a>) -> Self {
        Self { sizes: TypeSizes::new(data, context), context }
    }
}

impl<'a> Deref for Layout<'a> {
    type Target = TypeSizes<'a>;

    fn deref(&self) -> &TypeSizes<'a> {
        &self.sizes
    }
}

/// The layout of a target that the user chose over the module's, else the module's own, else that
/// of its target.
pub fn data_layout(module: &Module) -> DataLayout {
    let target = module.target();
    let chosen = target.explicit.triple.as_deref();
    let is_overridden = chosen.is_some() && chosen != module.triple();
    if module.data_layout().is_some_and(|written| !written.is_empty()) && !is_overridden {
        return module.environment().parsed_layout.clone();
    }
    let triple = match module.triple() {
        Some(own) if chosen.is_none() && target.triple.as_deref() == Some(own) => {
            Some(Triple::new(own))
        }
        _ => module.target_triple(),
    };
    triple.and_then(DataLayout::of_triple).unwrap_or_default()
}
