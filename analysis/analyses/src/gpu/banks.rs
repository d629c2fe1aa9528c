//! How many lanes of a warp wait for one bank of shared memory.

use document::wording::counted;
use document::{Context, Report};
use ir::Body;
use itertools::Itertools;
use protocol::request::{Failure, Llvm};

use super::Vendor;
use super::accesses::{Access, Warp};
use crate::operations::function_attribute;

const BANK_BYTES: u64 = 4;
/// A back end merges the fields of a struct of this size.
const SMALL_STRUCT: u64 = 16;
/// Where lanes are not evenly spaced, someone has chosen the layout, and may have weighed a
/// conflict below this degree.
const NOTABLE_IF_UNEVEN: usize = 4;

pub fn report_conflicts(
    context: &Context,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let warp = Warp::trace(context, body, true, llvm)?;
    let cpu = function_attribute(context, "target-cpu").or(context.module.target().cpu.as_deref());
    let banks = if cpu.is_some_and(|cpu| cpu.starts_with("gfx95")) { 64 } else { 32 };
    for family in warp.families.iter().filter(|family| !family.fills_structs(SMALL_STRUCT)) {
        let access = family.first();
        let ways = degree(access.lanes.iter().copied(), access.size, banks);
        let stride = access.stride();
        // AMD's GPUs serve the widest loads in groups of lanes that are not neighbours.
        let is_modelled = warp.vendor == Vendor::Nvidia || access.size < 16 || access.is_store;
        if ways < 2 || stride.is_none() && (ways < NOTABLE_IF_UNEVEN || !is_modelled) {
            continue;
        }
        let spread = stride.map(|it| format!(": neighbouring lanes are {} bytes apart", it.abs()));
        let article = if matches!(ways, 8 | 11 | 18) { "an" } else { "a" };
        let fault = format!("has {article} {ways}-way bank conflict{}", spread.unwrap_or_default());
        let diagnostic = warp.report(context, body, family, &fault, report);
        diagnostic.metric("ways", ways as f64);
        stride.map(|stride| diagnostic.metric("stride_bytes", stride as f64));
        let Some((stride, padding)) = stride.and_then(|it| Some((it, padding(access, it, banks)?)))
        else {
            diagnostic.help("pad or swizzle the rows, so that the lanes fall in different banks");
            continue;
        };
        let (row, added) = (stride.unsigned_abs(), counted(padding, "byte"));
        diagnostic.help(format!("pad each row of {row} bytes with {added}, to {}", row + padding));
        diagnostic.metric("padding_bytes", padding as f64);
    }
    Ok(())
}

/// The most words that one bank must give to lanes that are served together. Lanes that read the
/// same word share it.
fn degree(lanes: impl Iterator<Item = (u32, i64)>, size: u64, banks: u64) -> usize {
    let together = banks * BANK_BYTES / size.max(BANK_BYTES);
    let words = lanes.flat_map(|(lane, at)| {
        let first = at.div_euclid(BANK_BYTES as i64);
        (first..)
            .take(size.div_ceil(BANK_BYTES) as usize)
            .map(move |word| (u64::from(lane) / together, word))
    });
    let loads = words.unique().counts_by(|(group, word)| (group, word.rem_euclid(banks as i64)));
    loads.into_values().max().unwrap_or(0)
}

/// The fewest bytes to add to the stride that keep the alignment and end the conflict.
fn padding(access: &Access, stride: i64, banks: u64) -> Option<u64> {
    (1..=banks).map(|elements| elements * access.size).find(|&added| {
        let padded = stride + stride.signum() * added as i64;
        // A narrow access may start anywhere in its word.
        (0..BANK_BYTES as i64).step_by(access.size as usize).all(|start| {
            let lanes = access.lanes.iter().zip(0..);
            degree(
                lanes.map(|(&(lane, _), index)| (lane, start + index * padded)),
                access.size,
                banks,
            ) == 1
        })
    })
}
