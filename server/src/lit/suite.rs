//! The configuration through which lit finds a test, and the stand-in for a test's unsaved text.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::config::suite_root;

/// A build's `llvm-lit` knows the configuration of each of its suites. Any other suite gets ours.
const CONFIGURATION: &str = r#"
import json, os, lit.formats
with open(os.path.join(os.path.dirname(__file__), "settings.json")) as file:
    settings = json.load(file)
own = os.path.realpath(os.path.join(settings["root"], "lit.cfg.py"))
of_build = lit_config.params.get("config_map", {}).get(own)
if of_build:
    lit_config.load_config(config, of_build)
else:
    config.test_format = lit.formats.ShTest()
    config.suffixes = settings["suffixes"]
    config.environment["PATH"] = settings["path"]
    config.available_features.update(settings["features"])
    config.substitutions.extend(map(tuple, settings["substitutions"]))
    vars(config).update(settings["attributes"])
config.name = settings["name"]
config.test_source_root = settings["source"]
config.environment.update(settings["environment"])
"#;

pub(crate) struct TestFile {
    /// An absolute path.
    pub path: PathBuf,
    /// What to run in place of the file's content.
    pub content: Option<Vec<u8>>,
    /// Whether some checks were taken out, so that a prefix may have none.
    pub is_narrowed: bool,
}

/// A test as lit knows it.
pub(super) struct Entry {
    /// The index of its file.
    pub index: usize,
    /// The name that lit prints.
    pub name: String,
    /// The path by which lit finds it.
    pub argument: PathBuf,
    /// The stand-in for its suite's root, if it has one, and the real root.
    pub mirror: Option<[String; 2]>,
}

/// Writes a configuration below `folder` for each suite that `tests` are in. The entries are in the
/// order in which lit starts them.
pub(super) fn configure(tests: &[TestFile], settings: &Value, folder: &Path) -> Result<Vec<Entry>> {
    let roots = tests.iter().enumerate().map(|(index, test)| {
        // Text of its own takes a suite of its own.
        ((suite_root(&test.path), test.content.is_some().then_some(index)), index)
    });
    let mut entries = Vec::new();
    for (number, ((root, own), indices)) in roots.into_group_map().into_iter().sorted().enumerate()
    {
        let home = folder.join(number.to_string());
        fs::create_dir(&home)?;
        let members = indices.iter().map(|&index| &tests[index]);
        let mirror = (own.is_some() || needs_quotes(root))
            .then(|| mirror(members, &folder.join(format!("{number}-source"))));
        let mirror = mirror.transpose().context("cannot make a copy of the test")?;
        let extensions = indices.iter().filter_map(|&index| tests[index].path.extension());
        let mut settings = settings.clone();
        settings["name"] = json!(number.to_string());
        settings["root"] = json!(root.to_str().context("lit takes only paths in UTF-8")?);
        settings["source"] = json!(mirror.as_deref().unwrap_or(root));
        settings["suffixes"] = extensions.unique().map(|it| format!(".{}", it.display())).collect();
        settings["environment"] = match own.filter(|&index| tests[index].is_narrowed) {
            Some(_) => json!({"FILECHECK_OPTS": "--allow-unused-prefixes"}),
            None => json!({}),
        };
        fs::write(home.join("settings.json"), settings.to_string())?;
        fs::write(home.join("lit.site.cfg.py"), CONFIGURATION)?;
        for index in indices {
            let relative = tests[index].path.strip_prefix(root)?;
            entries.push(Entry {
                index,
                name: format!("{number} :: {}", relative.display()),
                argument: home.join(relative),
                mirror: mirror.as_deref().map(|it| [it, root].map(|it| it.display().to_string())),
            });
        }
    }
    entries.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(entries)
}

/// lit puts a path in place of `%s` as it is, and then reads the line as a shell would.
fn needs_quotes(path: &Path) -> bool {
    path.to_string_lossy().contains(|it: char| it.is_whitespace() || "'\"\\|&;<>*?%".contains(it))
}

/// Makes `copy` a stand-in for the suite of `tests`, in which only they themselves are no links. So `%S`
/// and each `lit.local.cfg` work as they do in place. Returns `copy`.
pub(super) fn mirror<'a>(
    tests: impl IntoIterator<Item = &'a TestFile>,
    copy: &Path,
) -> io::Result<PathBuf> {
    for test in tests {
        let root = suite_root(&test.path);
        let (mut real, mut here) = (root.to_owned(), copy.to_owned());
        for next in test.path.strip_prefix(root).map_err(io::Error::other)? {
            if !here.exists() {
                fs::create_dir(&here)?;
                for entry in fs::read_dir(&real).into_iter().flatten().flatten() {
                    symlink(entry.path(), here.join(entry.file_name()))?;
                }
            }
            real.push(next);
            here.push(next);
            // A write must not go through a link, to the user's own file.
            if here.is_symlink() {
                fs::remove_file(&here)?;
            }
        }
        fs::write(here, test.content.clone().map_or_else(|| fs::read(&test.path), Ok)?)?;
    }
    Ok(copy.into())
}
