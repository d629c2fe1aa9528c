//! Which intrinsic makes LLVM crash.
//!
//! Nearly every crash of the parser is in the upgrade of an old intrinsic that has unexpected
//! arguments. LLVM leaves a name that it does not know alone, so disguising names finds the one.

use std::ops::Range;

use protocol::request::{Failure, Llvm};
use rustc_hash::FxHashMap;
use syntax::{SyntaxKind, TextRange, literal};

/// Each trial reads the module again, and each crash costs a worker.
const LARGEST: usize = 4 << 20;

/// The first mention of an intrinsic without which `bytes`, decoded as `text`, does not crash LLVM.
pub(super) fn intrinsic(
    bytes: &[u8],
    text: &str,
    llvm: &dyn Llvm,
) -> Result<Option<TextRange>, Failure> {
    if bytes.len() > LARGEST {
        return Ok(None);
    }
    let mentions = mentions(text);
    let crashes_with_first = |count: usize| {
        let mut disguised = bytes.to_vec();
        for mention in mentions[count..].iter().flatten() {
            // No intrinsic has a capital here, and names stay distinct.
            let dot = text[*mention].find('.').unwrap_or_default();
            disguised[usize::from(mention.start()) + dot + 1].make_ascii_uppercase();
        }
        match super::verify(&disguised, llvm) {
            Err(Failure::Cancelled) => Err(Failure::Cancelled),
            ruling => Ok(matches!(ruling, Err(Failure::Crash(_)))),
        }
    };
    if mentions.is_empty() || crashes_with_first(0)? {
        return Ok(None);
    }
    let mut suspects: Range<usize> = 0..mentions.len();
    while suspects.len() > 1 {
        let middle = suspects.start.midpoint(suspects.end);
        match crashes_with_first(middle)? {
            true => suspects.end = middle,
            false => suspects.start = middle,
        }
    }
    Ok(Some(mentions[suspects.start][0]))
}

/// For each intrinsic, all of its mentions.
fn mentions(text: &str) -> Vec<Vec<TextRange>> {
    let mut indices = FxHashMap::default();
    let mut mentions = Vec::new();
    for token in syntax::tokens(text).filter(|token| token.kind == SyntaxKind::Global) {
        if let Some(name) = literal::intrinsic(&text[token.range]).filter(|&it| it != "llvm.") {
            let index = *indices.entry(name).or_insert_with(|| {
                mentions.push(Vec::new());
                mentions.len() - 1
            });
            mentions[index].push(token.range);
        }
    }
    mentions
}
