//! The intrinsics that LLVM knows.

use serde::{Deserialize, Serialize};

use crate::request::{Request, Reuse};

/// Asks whether LLVM knows an intrinsic.
#[derive(Debug, Serialize, Deserialize)]
pub struct FindIntrinsic {
    /// The name, without its `@`.
    pub name: String,
    /// A module of its declaration alone: whether LLVM upgrades an old name depends on the type.
    pub declaration: String,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum IntrinsicStatus {
    Known,
    /// LLVM replaces it while parsing.
    Upgraded,
    /// LLVM does not know it. Holds the name that was most likely meant.
    Unknown(Option<String>),
}

impl Request for FindIntrinsic {
    const NAME: &'static str = "find-intrinsic";
    type Response = IntrinsicStatus;
}

/// Asks for LLVM's table of intrinsics.
#[derive(Serialize, Deserialize)]
pub struct ListIntrinsics;

impl Request for ListIntrinsics {
    const NAME: &'static str = "intrinsics";
    /// The sender keeps the table.
    const REUSE: Reuse = Reuse::Worker;
    type Response = Vec<Intrinsic>;
}

/// An intrinsic. Its types are IR, with capital letters for those that a call chooses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intrinsic {
    /// The name, without `@` and without the types that overload it.
    pub name: String,
    pub is_for_one_target: bool,
    pub result: String,
    pub parameters: Vec<String>,
    /// What the capital letters may be, in words.
    pub bounds: String,
}

impl Intrinsic {
    pub fn declaration(&self) -> String {
        let separator = if self.bounds.is_empty() { "" } else { " ; " };
        let parameters = self.parameters.join(", ");
        format!("{} @{}({parameters}){separator}{}", self.result, self.name, self.bounds)
    }
}
