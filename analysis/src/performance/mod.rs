//! Register pressure, spills and accesses that can merge.

use schemars::JsonSchema;
use serde::Deserialize;

/// When spills cost enough for a warning.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {}
