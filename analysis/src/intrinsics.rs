//! Whether LLVM knows an intrinsic.

use serde::{Deserialize, Serialize};

use crate::question::Question;

#[derive(Debug, Serialize, Deserialize)]
pub struct FindIntrinsic {
    /// Without the `@`.
    pub name: String,
    /// A module of its declaration alone: whether LLVM upgrades an old name depends on the type.
    pub declaration: String,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Known,
    /// LLVM replaces it while parsing.
    Upgraded,
    /// With the name that was most likely meant.
    Unknown(Option<String>),
}

impl Question for FindIntrinsic {
    const NAME: &'static str = "find-intrinsic";
    type Answer = Standing;
}
