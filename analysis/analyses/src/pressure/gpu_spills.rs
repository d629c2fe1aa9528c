//! Warnings about a GPU's spills, which name the budget of registers and what sets it.

use document::wording::counted;
use document::{Report, Thresholds};
use protocol::allocation::Resources;
use protocol::gpu::PtxasCounts;

use super::SpillAnalysis;
use super::registers::{GENERAL, VECTOR};
use crate::operations::function_attribute;
use crate::source::function_phrase;

/// The most registers that a thread can have on an NVIDIA GPU.
const NVIDIA_REGISTERS: u32 = 255;

impl SpillAnalysis<'_> {
    pub(super) fn amdgpu_spills(&self, resources: &Resources, report: &mut Report) {
        let thresholds = self.thresholds();
        let class = match () {
            () if Thresholds::reaches(resources.vgpr_spills.into(), thresholds.vgpr_spills) => {
                VECTOR
            }
            () if Thresholds::reaches(resources.sgpr_spills.into(), thresholds.sgpr_spills) => {
                GENERAL
            }
            () => return,
        };
        let (name, registers) =
            (function_phrase(self.context), &self.pressure.registers.classes[class]);
        let message =
            format!("{name} runs out of {}s on {}: {resources}", registers.name, self.target());
        let budget = counted(registers.available.unwrap_or_default(), registers.name);
        let everywhere = self.body.instructions.ids().collect();
        let Some(diagnostic) = self.at_peak(class, everywhere, message, report) else { return };
        diagnostic.help(format!("the budget is {budget}, {}", self.budget_cause(class)));
        let figures = [
            ("vgpr_spills", Some(resources.vgpr_spills)),
            ("sgpr_spills", Some(resources.sgpr_spills)),
            ("scratch_bytes", resources.scratch_bytes),
            ("occupancy", resources.occupancy),
        ];
        for (name, value) in figures {
            value.map(|value| diagnostic.metric(name, value));
        }
    }

    pub(super) fn nvptx_spills(&self, counts: &PtxasCounts, report: &mut Report) {
        // Spills that only the debug option causes are not in the kernel that ships.
        let shipped = counts.without_debug.as_deref().unwrap_or(counts);
        if !Thresholds::reaches(
            (shipped.spill_store_bytes / 4).into(),
            self.thresholds().vgpr_spills,
        ) {
            return;
        }
        let name = function_phrase(self.context);
        let message = format!("{name} runs out of registers on {}: {counts}", counts.gpu);
        let limits = ["nvvm.maxnreg", "nvvm.minctasm", "nvvm.maxntid", "nvvm.reqntid"];
        let limit = limits.into_iter().find_map(|key| self.attribute(key));
        let help = match limit.filter(|_| counts.registers < NVIDIA_REGISTERS) {
            Some(limit) => {
                format!("the budget is set by {limit}; relax that, or keep fewer values live")
            }
            None => "give each thread less to hold: a smaller tile, or more threads for it".into(),
        };
        let everywhere = self.body.instructions.ids();
        let class = self.pressure.fullest(self.pressure.peak(everywhere.clone()));
        let Some(diagnostic) = self.at_peak(class, everywhere.collect(), message, report) else {
            return;
        };
        diagnostic.help(help).metric("registers", counts.registers);
        diagnostic.metric("spill_store_bytes", counts.spill_store_bytes);
        diagnostic.metric("spill_load_bytes", counts.spill_load_bytes);
        diagnostic.metric("stack_bytes", counts.stack_bytes);
    }

    /// One of the function's string attributes, as it is written.
    fn attribute(&self, key: &str) -> Option<String> {
        Some(format!("`\"{key}\"=\"{}\"`", function_attribute(self.context, key)?))
    }

    fn budget_cause(&self, class: usize) -> String {
        const GROUP_SIZE: &str = "amdgpu-flat-work-group-size";
        let written = |key| self.attribute(key);
        let direct = if class == VECTOR { "amdgpu-num-vgpr" } else { "amdgpu-num-sgpr" };
        let available = self.pressure.registers.classes[class].available.unwrap_or_default();
        // LLVM reserves a few of either kind for itself.
        let is_all = available >= if class == VECTOR { 240 } else { 88 };
        match (written(direct).or_else(|| written("amdgpu-waves-per-eu")), written(GROUP_SIZE)) {
            _ if is_all => format!(
                "all that a wave can have, so no `\"{direct}\"` raises it; keep fewer values live"
            ),
            (Some(limit), _) => format!("set by {limit}; relax that, or keep fewer values live"),
            (_, Some(size)) => format!("set by {size}; a smaller work group raises it"),
            _ => format!("set by the default `\"{GROUP_SIZE}\"` of 1024; a smaller one raises it"),
        }
    }
}
