//! Compiles every function of some files, on every core and with a progress bar.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use analyses::profile::FunctionProfile;
use anyhow::{Result, bail};
use document::wording::{counted, listed, quote};
use document::{Context, Document};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use protocol::request::Failure;
use rayon::prelude::*;
use syntax::TextSize;

use super::pool::llvm;

/// The figures of one file's functions, in the order of the text.
#[derive(Default)]
pub(super) struct Profiles {
    pub functions: Vec<FunctionProfile>,
    /// Where each of them starts in the document.
    pub starts: Vec<TextSize>,
    /// Why some functions have none.
    pub failures: Vec<String>,
}

/// A bar that draws only on a terminal, and grows as files are read.
pub(super) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} functions");
    ProgressBar::new(0).with_style(style.expect("the template is well formed"))
}

/// Profiles the functions that are `wanted`.
pub(super) fn of(
    document: &Document,
    wanted: impl Fn(&Context) -> bool,
    bar: &ProgressBar,
) -> Result<Profiles> {
    let items =
        document.modules().flat_map(|module| module.items().map(move |item| (module, item)));
    let functions = items
        .filter(|&(module, item)| item.body().is_some() && wanted(&Context::new(module, item)));
    // The largest go first, so that no core is left alone with one at the end.
    let functions = functions.sorted_by_key(|(_, item)| Reverse(item.text().len()));
    bar.inc_length(functions.len() as u64);
    let results = functions.par_bridge().map(|(module, item)| {
        let result = FunctionProfile::new(document, &Context::new(module, item), llvm());
        bar.inc(1);
        (item, result)
    });
    let (mut functions, mut failed) = (Vec::new(), BTreeMap::<String, Vec<_>>::new());
    for (item, result) in results.collect::<Vec<_>>().into_iter().sorted_by_key(|it| it.0.start) {
        match result {
            Ok(profile) => functions.push((profile, item.start)),
            Err(failure @ Failure::Unavailable(_)) => bail!(failure),
            Err(failure) => failed.entry(failure.summary()).or_default().push(item),
        }
    }
    let failures = failed.into_iter().map(|(reason, items)| {
        let others = (items.len() > 1).then(|| counted(items.len() - 1, "more function"));
        let names = [quote(items[0].name().unwrap_or_default())].into_iter().chain(others);
        format!("no figures for {}: {reason}", listed(&names.collect_vec(), "and"))
    });
    let (functions, starts) = functions.into_iter().unzip();
    Ok(Profiles { functions, starts, failures: failures.collect() })
}
