//! One test for each file in `cases`.

use std::fs;
use std::path::Path;

use datatest_stable::Result;
use testing::{comments, llvm};

datatest_stable::harness! {
    { test = old_file, root = "tests/cases", pattern = r"\.old\.ll$" },
    { test = valid_file, root = "tests/cases", pattern = r"\.valid\.ll$" },
}

/// LLVM rejects `NAME.old.ll`, which upgrades to `NAME.new.ll` with the notices in `NAME.snap`.
fn old_file(path: &Path, old: String) -> Result<()> {
    let stem = path.canonicalize()?.with_extension("").with_extension("");
    let new = fs::read_to_string(stem.with_extension("new.ll"))?;
    assert!(llvm::error(&old).is_some());
    assert_eq!(llvm::error(&new), None);

    let upgraded = irlens_upgrade::upgrade(old.as_bytes());
    assert_eq!(String::from_utf8(upgraded.bytes)?, new);
    assert_eq!(irlens_upgrade::text(&new), new);

    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(stem.parent().unwrap());
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| {
        insta::assert_debug_snapshot!(stem.file_name().unwrap().to_str(), upgraded.notices)
    });

    for seed in 0..4 {
        let littered = comments::littered(&old, seed);
        comments::assert_kept(&littered, &irlens_upgrade::text(&littered));
    }
    Ok(())
}

/// LLVM accepts `NAME.valid.ll`, and reads the same module once its typed pointers are gone.
fn valid_file(_: &Path, valid: String) -> Result<()> {
    let new = irlens_upgrade::text(&valid);
    assert!(!new.contains('*'), "{new}");
    assert_eq!(llvm::optimize(&new, "verify"), llvm::optimize(&valid, "verify"));
    Ok(())
}
