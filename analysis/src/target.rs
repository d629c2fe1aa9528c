//! The machine that a module is meant for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TargetChoice {
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
}

/// The choice that holds for a module, once flags, the file and the configuration are weighed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    /// Without one, analyses use LLVM's default layout and code generation uses the host.
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
    /// The part that the user chose outright. It overrides the module and its functions' attributes.
    pub explicit: TargetChoice,
}
