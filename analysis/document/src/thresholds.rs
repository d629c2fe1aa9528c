//! The `[spill-pressure]` table of `irlens.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

/// When spills cost enough for a warning. A count of 0 acts as 1.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Thresholds {
    /// Spills and reloads together, on an average trip of a loop. By default 2, or none for a loop
    /// that reaches `per-call`.
    pub per_trip: Option<u32>,
    /// The percentage of all that the trip runs that they must make up. By default 2. For a loop that
    /// reaches `per-call` it is 1, or 0 if that has no inner loop.
    pub loop_percent: Option<u8>,
    /// A loop's spills and reloads in one call of its function, from which those defaults drop.
    pub per_call: u32,
    /// Spills outside loops, each weighted by how likely it is to run.
    pub outside_loops: u32,
    /// Spilled vector registers in an AMDGPU function, or spilled registers in an NVPTX kernel.
    pub vgpr_spills: u32,
    /// Spilled scalar registers in an AMDGPU function.
    pub sgpr_spills: u32,
    /// The size in bytes of an array that gets a `local-memory` warning.
    pub scratch_array_bytes: u32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            per_trip: None,
            loop_percent: None,
            per_call: 500,
            outside_loops: 16,
            vgpr_spills: 1,
            sgpr_spills: 16,
            scratch_array_bytes: 1,
        }
    }
}

impl Thresholds {
    /// Whether a loop's spills and reloads cost enough. `share` is theirs of all that it runs.
    pub fn is_reached(&self, per_trip: f64, per_call: f64, share: f64, is_innermost: bool) -> bool {
        let (least, percent) = match () {
            () if Self::reaches(per_call, self.per_call) => (None, u8::from(!is_innermost)),
            () => (Some(2), 2),
        };
        self.per_trip.or(least).is_none_or(|least| Self::reaches(per_trip, least))
            && 100.0 * share >= self.loop_percent.unwrap_or(percent).into()
    }

    /// Whether an amount reaches a count. Frequencies are rounded as LLVM propagates them.
    pub fn reaches(amount: f64, count: u32) -> bool {
        amount + 0.01 >= count.max(1).into()
    }
}
