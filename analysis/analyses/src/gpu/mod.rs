//! How a GPU's kernel uses memory: transactions, banks, and what lands in local memory.

mod accesses;
mod banks;
mod local_memory;
mod transactions;

pub use accesses::has_accesses;
pub use banks::report_conflicts;
use document::Context;
use ir::Architecture;
pub use local_memory::{has_candidates, report_local_memory};
pub use transactions::report_uncoalesced;

use crate::operations::is_twin_of_kernel;
use crate::pressure::Unoptimized;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Vendor {
    Nvidia,
    Amd,
}

impl Vendor {
    pub fn of(context: &Context) -> Option<Self> {
        match context.module.architecture() {
            Architecture::Nvptx | Architecture::Nvptx64 => Some(Self::Nvidia),
            Architecture::AmdGcn => Some(Self::Amd),
            _ => None,
        }
    }

    /// The vendor, if the function is one whose code is worth judging.
    fn of_optimized(context: &Context) -> Option<Self> {
        Self::of(context).filter(|_| {
            Unoptimized::of(context).is_none()
                && !is_twin_of_kernel(context)
                && !crate::aggregates::has_huge(context)
        })
    }
}
