//! How much of each transaction with global memory a warp uses.

use document::{Context, Report};
use ir::Body;
use itertools::Itertools;
use protocol::request::{Failure, Llvm};

use super::Vendor;
use super::accesses::{Access, Warp};

/// An access that uses less of its transactions than this gets a warning.
const POOR_SHARE: f64 = 0.5;
/// The largest struct whose fields, read one by one, stay in the cache between the reads.
const SMALL_STRUCT: u64 = 32;
/// With fewer lanes than this, little is lost however they lie.
const FEWEST_LANES: usize = 8;

pub fn report_uncoalesced(
    context: &Context,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let warp = Warp::trace(context, body, false, llvm)?;
    let transaction = match warp.vendor {
        Vendor::Nvidia => 32,
        Vendor::Amd => 64,
    };
    for family in warp.families.iter().filter(|family| !family.fills_structs(SMALL_STRUCT)) {
        let access = family.first();
        let (count, used) = traffic(access, transaction);
        let share = used as f64 / (count * transaction) as f64;
        if share >= POOR_SHARE || count < FEWEST_LANES as u64 {
            continue;
        }
        let spread = match access.stride() {
            Some(stride) => {
                format!("neighbouring lanes are {} bytes apart", grouped(stride.unsigned_abs()))
            }
            None => "its lanes are scattered".into(),
        };
        let percent = document::wording::rounded(100.0 * share);
        let fault = format!(
            "is not coalesced: {spread}, so a warp needs {count} transactions of {transaction} bytes and uses {percent}% of each"
        );
        let diagnostic = warp.report(context, body, family, &fault, report);
        diagnostic.help(
            "give neighbouring threads neighbouring elements: swap the indices, keep each field in \
             an array of its own, or go through shared memory",
        );
        access.stride().map(|stride| diagnostic.metric("stride_bytes", stride as f64));
        diagnostic.metric("transactions", count as f64).metric("used_percent", 100.0 * share);
    }
    Ok(())
}

/// The transactions that an access needs and the bytes that it uses, if the lowest address starts
/// a transaction.
fn traffic(access: &Access, transaction: u64) -> (u64, u64) {
    let lowest = access.lanes.iter().map(|&(_, at)| at).min().unwrap_or_default();
    let starts = access.lanes.iter().map(|&(_, at)| at.abs_diff(lowest));
    let bytes = starts.flat_map(|start| start..start + access.size).unique().collect_vec();
    (bytes.iter().map(|byte| byte / transaction).unique().count() as u64, bytes.len() as u64)
}

/// A number with commas between its thousands.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
