//! Which spills cost enough for a warning, and what to say about them.

use document::wording::{counted, rounded};
use document::{Diagnostic, Report, Thresholds};
use ir::{Body, InstructionId, LoopId};
use itertools::Itertools;
use protocol::allocation::{Allocation, Region};
use rustc_hash::FxHashSet;

use super::SpillAnalysis;
use crate::operations::{headline, is_real_call};
use crate::slice;
use crate::source::{Variables, function_phrase, loop_node, loop_phrase};

/// A loop that makes fewer trips than this, for each call of its function, is cold. LLVM's
/// guess is halved by each guard before a loop, so it is low for many that matter.
const COLD: f64 = 0.05;
/// About how many instructions a modest callee runs.
const CALL_INSTRUCTIONS: f64 = 50.0;
const MOST_RELATED: usize = 8;

pub(super) fn loop_instructions(
    body: &Body,
    id: LoopId,
) -> impl Iterator<Item = InstructionId> + Clone {
    body.loops()[id].own_blocks.iter().flat_map(|&block| body[block].instructions())
}

impl SpillAnalysis<'_> {
    /// Reports the spills that cost.
    pub fn warn(&self, report: &mut Report) {
        let Some(allocation) = self.allocation() else { return };
        let function = self.context.item.function().map_or(&[][..], |it| &it.attributes);
        if let Some(resources) = &allocation.resources {
            self.amdgpu_spills(resources, report);
        } else if let Some(counts) = &allocation.ptxas {
            self.nvptx_spills(counts, report);
        } else if !self.context.attributes(function).any(|attribute| attribute.is("cold")) {
            let costly = self.costly_loops(allocation);
            // Entering and leaving such a loop spills too, and that goes once the loop is fixed.
            if let Some(outside) = allocation.regions.first().filter(|_| costly.is_empty()) {
                self.straight_spills(outside, report);
            }
            for (id, region, share) in costly {
                self.loop_spills(id, region, share, report);
            }
        }
    }

    pub(super) fn thresholds(&self) -> &Thresholds {
        &self.context.options().spill_pressure
    }

    /// Each loop's spills are weighed against all that a trip runs, its calls and inner loops too.
    /// Gives their share of that.
    fn costly_loops<'r>(&self, allocation: &'r Allocation) -> Vec<(LoopId, &'r Region, f64)> {
        let regions = &allocation.regions;
        let own =
            |it: &Region| it.frequency * (it.instructions_run + CALL_INSTRUCTIONS * it.calls_run);
        let mut work = regions.iter().map(own).collect_vec();
        for (index, region) in regions.iter().enumerate().skip(1).rev() {
            work[region.parent] += work[index];
        }
        let weight = |region: &Region| region.frequency * region.traffic();
        let outer: FxHashSet<usize> = regions.iter().map(|region| region.parent).collect();
        let costly = regions.iter().enumerate().skip(1).filter_map(|(index, region)| {
            let (share, is_innermost) = (weight(region) / work[index], !outer.contains(&index));
            let is_costly =
                self.thresholds().is_reached(region.traffic(), weight(region), share, is_innermost);
            (is_costly && region.frequency >= COLD).then_some((region, share))
        });
        // The back end may have made several loops of one, and the costliest stands for them.
        let ranked = costly.sorted_by(|left, right| weight(right.0).total_cmp(&weight(left.0)));
        let place = |(region, share): (&'r Region, f64)| {
            Some((slice::source_loop(self.body, &region.lines)?, region, share))
        };
        ranked.filter_map(place).unique_by(|&(id, ..)| id).collect()
    }

    fn loop_spills(&self, id: LoopId, region: &Region, share: f64, report: &mut Report) {
        let inside = loop_instructions(self.body, id);
        let class = self.spilled_class(region, inside.clone());
        let message = format!(
            "{} runs out of {}s on {}: {} spills and reloads among about {:.0} instructions per trip ({} and {})",
            loop_phrase(self.context, self.body, id),
            self.pressure.registers.classes[class].name,
            self.target(),
            rounded(region.traffic()),
            region.instructions_run,
            counted(rounded(region.spills_run), "spill"),
            counted(rounded(region.reloads_run), "reload"),
        );
        let advice = self.loop_advice(id, class, region);
        let places = advice.call.map_or_else(|| inside.collect(), |call| vec![call]);
        let Some(diagnostic) = self.at_peak(class, places, message, report) else { return };
        diagnostic.source = loop_node(self.context, id);
        let regions = self.allocation().map_or(&[][..], |allocation| &allocation.regions);
        let parent = |inner: &&Region| regions.get(inner.parent).filter(|_| inner.parent > 0);
        for outer in std::iter::successors(parent(&region), parent).take(MOST_RELATED) {
            let around = slice::source_loop(self.body, &outer.lines).filter(|&it| it != id);
            let Some(around) = around.filter(|_| rounded(outer.traffic()) > 0.0) else { continue };
            let message = format!(
                "{} is around it, and adds {} spills and reloads per trip",
                loop_phrase(self.context, self.body, around),
                rounded(outer.traffic()),
            );
            let mut header = self.body[self.body.loops()[around].header].instructions();
            header.next().map(|first| diagnostic.related(headline(&self.body[first]), message));
        }
        diagnostic.help(advice.text).metric("spills_per_trip", rounded(region.traffic()));
        diagnostic.metric("share_percent", 100.0 * share);
        diagnostic.metric("instructions_per_trip", rounded(region.instructions_run));
        diagnostic.metric("spills_per_call", rounded(region.frequency * region.traffic()));
    }

    fn straight_spills(&self, region: &Region, report: &mut Report) {
        if !Thresholds::reaches(region.spills_run, self.thresholds().outside_loops) {
            return;
        }
        let (body, loops) = (self.body, self.body.loops());
        let outside =
            body.instructions.ids().filter(|&id| loops.innermost(body[id].block).is_none());
        let class = self.spilled_class(region, outside.clone());
        let message = format!(
            "{} runs out of {}s on {}: {}{}",
            function_phrase(self.context),
            self.pressure.registers.classes[class].name,
            self.target(),
            region.spill_counts,
            if loops.all.is_empty() { "" } else { " outside its loops" },
        );
        let peak = self.pressure.peak(outside.clone())[class];
        let fits = self.pressure.registers.classes[class].available >= Some(peak);
        let calls = outside.clone().filter(|&id| is_real_call(self.context, &body[id]));
        let call = self.pressure.peak_point(class, calls);
        let advice = "compute or load values nearer to their uses";
        let (places, help) = match call.filter(|&call| self.pressure.after(call)[class] > 0) {
            Some(call) if fits => (
                vec![call],
                format!("{}: {advice}, on the same side of it", self.across(call, class)),
            ),
            _ if fits => (body.instructions.ids().collect(), advice.into()),
            _ => (outside.collect(), advice.into()),
        };
        if let Some(diagnostic) = self.at_peak(class, places, message, report) {
            diagnostic.help(help).metric("spills_per_call", rounded(region.traffic()));
        }
    }

    /// Folded spills and reloads name no register, so the fullest class stands in for them.
    fn spilled_class(
        &self,
        region: &Region,
        instructions: impl Iterator<Item = InstructionId>,
    ) -> usize {
        let mut words = [0; 3];
        for (letters, count) in region.spilled_words.iter().chain(&region.reloaded_words) {
            words[self.pressure.registers.class_of(letters)] += count;
        }
        let most = words.iter().position_max().filter(|&class| words[class] > 0);
        most.unwrap_or_else(|| self.pressure.fullest(self.pressure.peak(instructions)))
    }

    /// Reports at the one of `places` where the most registers of a class are live.
    pub(super) fn at_peak<'r>(
        &self,
        class: usize,
        places: Vec<InstructionId>,
        message: String,
        report: &'r mut Report,
    ) -> Option<&'r mut Diagnostic> {
        let (pressure, body) = (&self.pressure, self.body);
        let point = pressure.peak_point(class, places.into_iter())?;
        let live = pressure.live_after(point).into_iter();
        let live = live.filter(|&value| pressure.demand(value)[class] > 0).collect_vec();
        let demand = pressure.after(point)[class];
        let remark = match pressure.registers.classes[class].available >= Some(demand) {
            true if is_real_call(self.context, &body[point]) => ", across this call",
            true => ", and the back end needs more for values of its own",
            false => "",
        };
        let (values, registers) =
            (counted(live.len(), "value"), pressure.describe_class(class, demand));
        let diagnostic = report.at(headline(&body[point]), message + &self.caveat());
        diagnostic.label(format!("the peak: {values} live here would take {registers}{remark}"));
        let variables = Variables::new(self.context, body);
        for value in live.into_iter().take(MOST_RELATED) {
            let span = counted(pressure.lifetime(value), "instruction");
            let message = format!("{} is live for {span}", variables.described(value));
            diagnostic.related(body[value].name.range, message);
        }
        Some(diagnostic)
    }
}
