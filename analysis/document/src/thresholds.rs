//! The `[spill-pressure]` table of `irlens.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

/// When spills cost enough for a warning. A count of 0 acts as 1.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {
    /// Spills and reloads together, on each trip of an innermost loop without calls.
    pub per_trip: u32,
    /// The percentage of that loop's machine instructions that they must make up.
    pub loop_percent: u8,
    /// Spills outside loops, each weighted by how likely it is to run.
    pub outside_loops: u32,
    /// Spilled vector registers in an AMDGPU function.
    pub vgpr_spills: u32,
    /// Spilled scalar registers in an AMDGPU function.
    pub sgpr_spills: u32,
    /// The size in bytes of a dynamically indexed array that lands in AMDGPU scratch memory.
    pub scratch_array_bytes: u32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            per_trip: 2,
            loop_percent: 10,
            outside_loops: 16,
            vgpr_spills: 1,
            sgpr_spills: 16,
            scratch_array_bytes: 1,
        }
    }
}
