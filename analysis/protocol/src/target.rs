//! The machine that a module is meant for.

use serde::{Deserialize, Serialize};

/// The parts of a target that one source names, such as the flags or a `RUN:` line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TargetChoice {
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
}

/// The choice that holds for a module, once flags, the file and the configuration are weighed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Target {
    /// The triple. Without one, analyses use LLVM's default layout and code generation uses the host.
    pub triple: Option<String>,
    pub cpu: Option<String>,
    pub features: Option<String>,
    /// The part that the user chose outright. It overrides the module and its functions' attributes.
    pub explicit: TargetChoice,
}

impl Target {
    /// Takes each part from the first choice that has it. A CPU or features that were chosen along
    /// with another architecture than the winning one are passed over.
    pub fn choose(explicit: &TargetChoice, others: &[&TargetChoice]) -> Self {
        let choices = || std::iter::once(explicit).chain(others.iter().copied());
        let winner = choices().find(|choice| choice.triple.is_some()).unwrap_or(explicit);
        let fitting = || {
            choices().filter(|choice| {
                choice.triple.is_none() || choice.architecture_name() == winner.architecture_name()
            })
        };
        Self {
            triple: winner.triple.clone(),
            cpu: fitting().find_map(|choice| choice.cpu.clone()),
            features: fitting().find_map(|choice| choice.features.clone()),
            explicit: explicit.clone(),
        }
    }

    /// The flags that choose the target in `opt` and `llc`.
    pub fn flags(&self) -> Vec<String> {
        // These two are names of back ends, which no triple has.
        let triple = self.triple.as_deref().map(|name| match name {
            "x86-64" => "x86_64",
            "x86" => "i386",
            triple => triple,
        });
        let parts = [
            ("mtriple", triple),
            ("mcpu", self.cpu.as_deref()),
            ("mattr", self.features.as_deref()),
        ];
        parts.into_iter().filter_map(|(name, value)| Some(format!("-{name}={}", value?))).collect()
    }
}

impl TargetChoice {
    /// The architecture with its version: a CPU for `armv7` does not suit `thumbv6m`.
    fn architecture_name(&self) -> Option<&str> {
        self.triple.as_deref()?.split('-').next()
    }
}
