//! A file's place in a suite of lit tests.

use std::path::Path;

use crate::files;

/// Whether it lies in an `Inputs` folder of its suite. Tests read such files, and lit does not run
/// them, so their RUN and CHECK lines are data.
pub(super) fn is_test_input(file: &Path) -> bool {
    let file = files::absolute(file);
    let folders = file.ancestors().skip(1);
    let is_suite =
        |folder: &Path| ["lit.cfg", "lit.cfg.py"].iter().any(|it| folder.join(it).is_file());
    let depth = folders.clone().position(|folder| folder.ends_with("Inputs"));
    depth.is_some_and(|depth| !folders.take(depth + 1).any(is_suite))
}
