//! A file's place in a suite of lit tests.

use std::path::Path;

use crate::files;

/// Whether `file` is in an `Inputs` folder of its suite. Tests read such files and lit does not run
/// them, so their RUN and CHECK lines are data.
pub(crate) fn is_test_input(file: &Path) -> bool {
    let file = files::absolute(file);
    // Most paths are settled without asking the disk.
    if !file.ancestors().any(is_inputs) {
        return false;
    }
    let mut folders = file.ancestors().skip(1).skip_while(|it| !is_inputs(it) && !is_suite(it));
    folders.next().is_some_and(is_inputs) && folders.any(is_suite)
}

/// The root of the suite that an absolute path is in. A loose test's is its own folder.
pub(crate) fn suite_root(file: &Path) -> &Path {
    // lit runs the configurations from the root down, and anyone can put one in `/tmp`.
    let folders = || file.ancestors().skip(1).take_while(|folder| !files::is_shared(folder));
    let configured = folders().find(|folder| has_configuration(folder));
    configured.or_else(|| folders().find(|it| is_suite(it))).or(file.parent()).unwrap_or(file)
}

fn is_inputs(folder: &Path) -> bool {
    folder.ends_with("Inputs")
}

/// Whether `folder` is a suite's root. A copy of a few tests often comes without lit's
/// configuration.
fn is_suite(folder: &Path) -> bool {
    ["test", "tests"].iter().any(|name| folder.ends_with(name)) || has_configuration(folder)
}

fn has_configuration(folder: &Path) -> bool {
    ["lit.cfg", "lit.cfg.py"].iter().any(|name| folder.join(name).is_file())
}
