//! A baseline: the findings that a project has accepted for now.
//!
//! After the header, each line is one finding: its file from the baseline's folder, its rule, item and
//! site, and its fingerprint, with tabs between. The first four are what is matched.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::literal;

use super::repository::Repository;
use super::{FileReport, LocatedDiagnostic};
use crate::files;

const HEADER: &str = "# irlens baseline, format ";
const VERSION: u32 = 1;
/// Stands for an empty field, which an editor might trim.
const NOTHING: &str = "-";

pub(crate) struct Baseline {
    folder: PathBuf,
    /// For each file, its lines.
    files: BTreeMap<String, Vec<Entry>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The rule, the item and the site.
    finding: String,
    fingerprint: String,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let name = super::name(path);
        let bytes =
            files::read(path).with_context(|| format!("cannot read the baseline {name}"))?;
        Self::parse(path, &String::from_utf8_lossy(&bytes)).context(name)
    }

    /// The baseline at `path`, or an empty one if there is no such file yet.
    pub fn read_or_new(path: &Path) -> Result<Self> {
        let is_new = files::stamp(path).is_none_or(|(size, _)| size == 0);
        if is_new { Ok(Self::new(path)) } else { Self::read(path) }
    }

    fn new(path: &Path) -> Self {
        let folder = files::absolute(path).parent().map(PathBuf::from).unwrap_or_default();
        Self { folder, files: BTreeMap::new() }
    }

    fn parse(path: &Path, text: &str) -> Result<Self> {
        let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).zip(1..);
        let version =
            lines.next().and_then(|(line, _)| line.strip_prefix(HEADER)?.parse::<u32>().ok());
        let version = version
            .with_context(|| format!("it is no baseline, which starts `{HEADER}{VERSION}`"))?;
        ensure!(
            version == VERSION,
            "it has format {version}, and this irlens reads format {VERSION}"
        );
        let mut baseline = Self::new(path);
        for (line, number) in lines.filter(|(line, _)| !line.is_empty() && !line.starts_with("# "))
        {
            let Some((file, rule, item, site, fingerprint)) = line.split('\t').collect_tuple()
            else {
                let is_marker =
                    ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it));
                let fault = if is_marker {
                    "is the marker of a merge conflict"
                } else {
                    "is not five fields with tabs between"
                };
                bail!("line {number} {fault}");
            };
            let entry =
                Entry { finding: [rule, item, site].join("\t"), fingerprint: fingerprint.into() };
            baseline.files.entry(file.into()).or_default().push(entry);
        }
        Ok(baseline)
    }

    /// Drops the findings that the baseline has. Gives their number, and that of the entries for
    /// this file that nothing matched.
    pub fn hide(&self, report: &mut FileReport) -> (usize, usize) {
        let Some(entries) = self.files.get(&self.field(&report.path)) else { return (0, 0) };
        let mut left = FxHashMap::<&str, usize>::default();
        entries.iter().for_each(|entry| *left.entry(&entry.finding).or_default() += 1);
        let before = report.diagnostics.len();
        report.diagnostics.retain(|diagnostic| {
            let count = left.get_mut(&*finding(diagnostic)).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_none()
        });
        let hidden = before - report.diagnostics.len();
        (hidden, entries.len() - hidden)
    }

    /// Replaces the entries of the reports' files. Those of other files stay while the file exists.
    pub fn record(&mut self, reports: &[FileReport]) {
        let repository = Repository::of(reports);
        self.files.retain(|file, _| {
            self.folder.join(OsStr::from_bytes(&literal::unescape(file))).exists()
        });
        for report in reports {
            let entry = |it| Entry {
                finding: finding(it),
                fingerprint: it.fingerprint(&repository, &report.path),
            };
            self.files
                .insert(self.field(&report.path), report.diagnostics.iter().map(entry).collect());
        }
    }

    pub fn text(&self) -> String {
        let lines = self.files.iter().flat_map(|(file, entries)| {
            entries
                .iter()
                .sorted()
                .map(move |it| format!("{file}\t{}\t{}\n", it.finding, it.fingerprint))
        });
        std::iter::once(format!("{HEADER}{VERSION}\n")).chain(lines).collect()
    }

    fn field(&self, file: &Path) -> String {
        let file = files::absolute(file);
        let shared =
            file.components().zip(self.folder.components()).take_while(|(a, b)| a == b).count();
        let up = self.folder.components().skip(shared).map(|_| Component::ParentDir);
        let relative: PathBuf = up.chain(file.components().skip(shared)).collect();
        literal::escape(relative.as_os_str().as_bytes()).replace('#', "\\23")
    }
}

fn finding(LocatedDiagnostic { rule, identity, .. }: &LocatedDiagnostic) -> String {
    let field = |text: &str| {
        if text.is_empty() { NOTHING.into() } else { literal::escape(text.as_bytes()) }
    };
    [rule.name, &identity.item, &identity.site].map(field).join("\t")
}
