//! The spills of the user's `llc`.
//!
//! Its assembly shows each loop's spills, and its remarks the function's. Neither tells how often a
//! loop runs or what registers there are, so those come from the worker's compile of the same slice.

use itertools::Itertools;
use protocol::allocation::{AllocateRegisters, Allocation, Region, Resources, SpillCounts};
use protocol::tools::SpillKind;
use rustc_hash::FxHashSet;
use syntax::Release;

use super::assembly::{self, Instruction};
use super::job::{Job, JobError, Output, REMARKS_FILE};
use super::prepare::{Prepared, bare_name};
use super::remarks::{self, Record};

pub(super) fn allocate(job: &Job, request: AllocateRegisters) -> Result<Allocation, JobError> {
    let mut allocation = job.linked.send(&request)?.map_err(JobError::Refused)?;
    let (output, name) = compile(job, &request)?;
    let records = remarks::read(&output.remarks)
        .into_iter()
        .filter(|it| it.remark.function == name)
        .collect_vec();
    let total = total(&records);
    let text = output.text();
    let instructions = assembly::lines(&text).filter_map(|line| line.instruction);
    let loops =
        instructions.filter(|it| it.loop_header.is_some()).into_group_map_by(|it| it.loop_header);

    let tags = allocation
        .regions
        .iter()
        .map(|region| FxHashSet::from_iter(region.lines.iter().copied()))
        .collect_vec();
    let mut counts = vec![SpillCounts::default(); allocation.regions.len()];
    for instructions in loops.values() {
        let shared =
            |&index: &usize| instructions.iter().filter(|it| tags[index].contains(&it.tag)).count();
        // A loop that the function lacks is one of its callee's.
        if let Some(index) = (1..counts.len()).max_by_key(shared).filter(|index| shared(index) > 0)
        {
            counts[index] = [counts[index], count(instructions, total)].into_iter().sum();
        }
    }
    let in_loops = counts.iter().copied().sum();
    counts.first_mut().into_iter().for_each(|outside| *outside = less(total, in_loops));
    allocation.regions.iter_mut().zip(counts).for_each(|(region, counts)| recount(region, counts));
    allocation.resources = allocation.resources.map(|linked| resources(&records, linked));
    Ok(allocation)
}

/// Compiles the slice, and gives the name of its function too.
fn compile(job: &Job, request: &AllocateRegisters) -> Result<(Output, String), JobError> {
    let slice = request.slice.replacen("emissionKind: NoDebug", "emissionKind: LineTablesOnly", 1);
    let tagged = document::parse(&slice);
    let is_tagged =
        |item: &document::PlacedItem| item.body().is_some() && item.text().contains("!dbg");
    let name = tagged
        .modules()
        .flat_map(|it| it.items())
        .find(is_tagged)
        .and_then(|it| it.item().name().map(bare_name));
    let release = job.release.max(Release::OPAQUE_POINTERS);
    let mut prepared = Prepared::new(&upgrade::respell(slice.as_bytes(), release).bytes);
    let mut flags = prepared.target_flags(&request.target);
    flags.extend((job.release < release).then(|| "-opaque-pointers".into()));
    prepared.remove_attributes(&request.target, request.optimizes);
    let mut text = prepared.finish("slice");
    if request.optimizes {
        prepared.expose_globals()?;
        let arguments = [&flags[..], &["-passes=default<O2>".into()]].concat();
        text = job.run("opt", &arguments, &prepared.finish("slice"))?.stdout;
    }
    // Without its own assembler, `llc` copies inline assembly unread, and so opens no file for it.
    flags.extend(
        ["-O2", "-no-integrated-as", "-pass-remarks-analysis=kernel-resource-usage"]
            .map(String::from),
    );
    flags.push(format!("-pass-remarks-output={REMARKS_FILE}"));
    flags.push("-pass-remarks-filter=regalloc|kernel-resource-usage".into());
    let flags = super::flags::merged(flags, &request.flags);
    Ok((job.run("llc", &flags, &text)?, name.unwrap_or_default()))
}

fn value(records: &[Record], key: &str) -> Option<u32> {
    records.iter().find_map(|record| record.values.get(key)?.parse().ok())
}

/// The counts in the allocator's remark on the whole function. Of several rounds, the last counts.
fn total(records: &[Record]) -> SpillCounts {
    let last = records.iter().rposition(|record| record.name == "SpillReloadCopies");
    let count = |key| last.and_then(|last| value(&records[last..=last], key)).unwrap_or(0);
    SpillCounts {
        spills: count("NumSpills"),
        folded_spills: count("NumFoldedSpills"),
        reloads: count("NumReloads"),
        folded_reloads: count("NumFoldedReloads"),
    }
}

/// The counts of one loop. Some targets call every spill folded, which the `total` shows.
fn count(instructions: &[Instruction], total: SpillCounts) -> SpillCounts {
    let mut counts = SpillCounts::default();
    for instruction in instructions {
        *match instruction.spill_kind {
            Some(SpillKind::Spill) if instruction.is_folded && total.folded_spills > 0 => {
                &mut counts.folded_spills
            }
            Some(SpillKind::Reload) if instruction.is_folded && total.folded_reloads > 0 => {
                &mut counts.folded_reloads
            }
            Some(SpillKind::Spill) => &mut counts.spills,
            Some(SpillKind::Reload) => &mut counts.reloads,
            None => continue,
        } += 1;
    }
    counts
}

fn less(all: SpillCounts, part: SpillCounts) -> SpillCounts {
    SpillCounts {
        spills: all.spills.saturating_sub(part.spills),
        folded_spills: all.folded_spills.saturating_sub(part.folded_spills),
        reloads: all.reloads.saturating_sub(part.reloads),
        folded_reloads: all.folded_reloads.saturating_sub(part.folded_reloads),
    }
}

/// Gives a region other counts. Each spill is taken to run as often as the worker's do on average.
fn recount(region: &mut Region, new: SpillCounts) {
    let old = std::mem::replace(&mut region.spill_counts, new);
    let scaled = |run: f64, old: u32, new: u32| {
        f64::from(new) * if old == 0 { 1.0 } else { run / f64::from(old) }
    };
    region.spills_run =
        scaled(region.spills_run, old.spills + old.folded_spills, new.spills + new.folded_spills);
    region.reloads_run = scaled(
        region.reloads_run,
        old.reloads + old.folded_reloads,
        new.reloads + new.folded_reloads,
    );
}

/// What an AMD GPU's back end reports of a kernel. For another function, the worker's figures stand.
fn resources(records: &[Record], linked: Resources) -> Resources {
    Resources {
        sgpr_spills: value(records, "SGPRSpill").unwrap_or(linked.sgpr_spills),
        vgpr_spills: value(records, "VGPRSpill").unwrap_or(linked.vgpr_spills),
        sgprs: value(records, "NumSGPR"),
        vgprs: value(records, "NumVGPR"),
        scratch_bytes: value(records, "ScratchSize"),
        occupancy: value(records, "Occupancy"),
    }
}
