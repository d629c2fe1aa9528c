//! Which intrinsic makes LLVM crash.
//!
//! Nearly every crash of the parser is in the upgrade of an old intrinsic that has unexpected
//! arguments. LLVM leaves a name that it does not know alone, so disguising names finds the one.

use std::ops::Range;

use document::Module;
use itertools::Itertools;
use protocol::request::{Failure, Llvm};
use rustc_hash::FxHashMap;
use syntax::{TextRange, literal};

use super::requests::verify;

/// The largest module that is searched. Each trial reads it again, and a crash costs a worker.
const MAX_SIZE: usize = 4 << 20;

/// The first mention of an intrinsic without which `module`, saved as `bytes`, does not crash LLVM.
pub(super) fn responsible_intrinsic(
    module: &Module,
    bytes: &[u8],
    llvm: &dyn Llvm,
) -> Result<Option<TextRange>, Failure> {
    if bytes.len() > MAX_SIZE {
        return Ok(None);
    }
    let mentions = mentions(module);
    let crashes_with_first = |count: usize| {
        let mut disguised = bytes.to_vec();
        for mention in mentions[count..].iter().flatten() {
            // No intrinsic has a capital here, and names stay distinct.
            let name = &mut disguised[Range::<usize>::from(*mention)];
            if let Some(letter) = name.iter_mut().skip_while(|byte| **byte != b'.').nth(1) {
                letter.make_ascii_uppercase();
            }
        }
        match verify(&disguised, llvm) {
            Err(Failure::Cancelled) => Err(Failure::Cancelled),
            result => Ok(matches!(result, Err(Failure::Crash(_)))),
        }
    };
    if mentions.is_empty() || crashes_with_first(0)? {
        return Ok(None);
    }
    let mut candidates: Range<usize> = 0..mentions.len();
    while candidates.len() > 1 {
        let middle = candidates.start.midpoint(candidates.end);
        if crashes_with_first(middle)? {
            candidates.end = middle;
        } else {
            candidates.start = middle;
        }
    }
    Ok(Some(mentions[candidates.start][0]))
}

/// For each intrinsic, all of its mentions, in the order of the text and from the module's start.
fn mentions(module: &Module) -> Vec<Vec<TextRange>> {
    let mut by_name: FxHashMap<&str, Vec<TextRange>> = FxHashMap::default();
    for placed in module.items() {
        let (item, start) = (placed.item(), placed.start - module.range().start());
        for name in item.definition.iter().chain(&item.references).map(|it| it.range) {
            if let Some(intrinsic) =
                literal::intrinsic(&item.text()[name]).filter(|&it| it != "llvm.")
            {
                by_name.entry(intrinsic).or_default().push(name + start);
            }
        }
    }
    by_name.into_values().sorted_by_key(|mentions| mentions[0].start()).collect()
}
