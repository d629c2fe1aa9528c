//! What the user chose, by flag, editor setting or `irlens.toml`.

use protocol::target::TargetChoice;

use crate::{RuleSet, Thresholds};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub rules: RuleSet,
    /// The target from a flag or the editor. It overrides what the file says.
    pub target: TargetChoice,
    /// The target from `irlens.toml`. It holds where the file says nothing.
    pub fallback_target: TargetChoice,
    pub spill_pressure: Thresholds,
    /// Whether lit tests read the file, which has no RUN line of its own to show it.
    pub is_test_input: bool,
}
