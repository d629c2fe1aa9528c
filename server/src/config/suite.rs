//! A file's place in a suite of lit tests.

use std::path::Path;

use crate::files;

/// Whether `file` is in an `Inputs` folder of its suite. Tests read such files and lit does not run
/// them, so their RUN and CHECK lines are data.
pub(super) fn is_test_input(file: &Path) -> bool {
    let file = files::absolute(file);
    // Most paths are settled without asking the disk.
    if !file.ancestors().any(is_inputs) {
        return false;
    }
    let mut folders = file.ancestors().skip(1).skip_while(|it| !is_inputs(it) && !is_suite(it));
    folders.next().is_some_and(is_inputs) && folders.any(is_suite)
}

fn is_inputs(folder: &Path) -> bool {
    folder.ends_with("Inputs")
}

/// Whether `folder` is a suite's root. A copy of a few tests often comes without lit's
/// configuration.
fn is_suite(folder: &Path) -> bool {
    ["test", "tests"].iter().any(|name| folder.ends_with(name))
        || ["lit.cfg", "lit.cfg.py"].iter().any(|name| folder.join(name).is_file())
}
