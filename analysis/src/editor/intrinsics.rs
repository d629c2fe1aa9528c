//! LLVM's own table of intrinsics.

use serde::{Deserialize, Serialize};
use syntax::language::intrinsics::stems;

use crate::question::{Question, Reuse};

#[derive(Serialize, Deserialize)]
pub struct ListIntrinsics;

impl Question for ListIntrinsics {
    const NAME: &'static str = "intrinsics";
    /// Whoever asks keeps the table.
    const REUSE: Reuse = Reuse::Worker;
    type Answer = Vec<Intrinsic>;
}

/// Its types are IR, with capital letters for those that a call chooses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intrinsic {
    /// Without `@`, and without the types that overload it.
    pub name: String,
    pub is_for_one_target: bool,
    pub result: String,
    pub parameters: Vec<String>,
    /// What the capital letters may be, in words.
    pub bounds: String,
}

/// Gets the table, which may mean starting LLVM. It is empty where there is no LLVM.
pub type Table<'a> = &'a dyn Fn() -> &'static [Intrinsic];

impl Intrinsic {
    /// `name` has no `@`, and may end in types.
    pub fn find<'a>(table: &'a [Self], name: &str) -> Option<&'a Self> {
        stems(name).find_map(|stem| table.iter().find(|intrinsic| intrinsic.name == stem))
    }

    pub fn declaration(&self) -> String {
        let separator = if self.bounds.is_empty() { "" } else { " ; " };
        let parameters = self.parameters.join(", ");
        format!("{} @{}({parameters}){separator}{}", self.result, self.name, self.bounds)
    }
}
