//! `irlens dump`.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::num::NonZero;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use document::wording::counted;
use protocol::verify::{ModuleText, Verify};
use tools::dump::{self, Dump, Query, Snapshot};

use super::pool::llvm;
use super::status::Status;
use super::terminal;
use crate::report::{self, inert};

#[derive(clap::Args)]
pub(super) struct Args {
    /// What -print-after-all, -print-before-all or -print-changed wrote, or `-` for standard input
    file: PathBuf,
    /// List the snapshots: `*` marks a change, and `+` the first sight of a function [default]
    #[arg(long, group = "view")]
    list: bool,
    /// Print what changed in this snapshot
    #[arg(long, value_name = "N", group = "view")]
    diff: Option<NonZero<usize>>,
    /// Print this snapshot as a module that stands alone
    #[arg(long, value_name = "N", group = "view")]
    extract: Option<NonZero<usize>>,
    /// Name the pass that first made a line with this text
    #[arg(long, value_name = "TEXT", group = "view", allow_hyphen_values = true)]
    find: Option<String>,
    /// Look only at this function
    #[arg(long, value_name = "NAME", conflicts_with = "extract")]
    function: Option<String>,
}

/// A log, and where its snapshots are.
struct Log {
    file: File,
    dump: Dump,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let function = args.function.as_deref().map(|name| name.trim_start_matches('@'));
    let query = Query { function, text: args.find.as_deref().map(str::trim) };
    let name = report::name(&args.file);
    let log = Log::read(&args.file, query).with_context(|| format!("{name}: cannot read it"))?;
    let snapshots = &log.dump.snapshots;
    ensure!(!snapshots.is_empty(), "{name} has no snapshot; LLVM prints them on standard error");
    if let Some(function) = function {
        ensure!(snapshots.iter().any(|it| it.is_wanted), "no snapshot holds `@{function}`");
    }
    match (args.diff, args.extract, &log.dump.found) {
        (Some(number), ..) => log.diff(log.snapshot(number)?)?,
        (_, Some(number), _) => log.extract(log.snapshot(number)?)?,
        (.., Some(found)) => terminal::print(&format!("{}\n", found.describe(&log.dump)))?,
        _ if let Some(text) = query.text => {
            terminal::note(format!("No snapshot has `{text}`."));
            return Ok(Status::Findings);
        }
        _ => list(snapshots, function.is_some())?,
    }
    Ok(Status::Success)
}

fn list(snapshots: &[Snapshot], is_filtered: bool) -> Result<()> {
    let width = snapshots.len().to_string().len();
    let shown =
        Vec::from_iter(snapshots.iter().zip(1..).filter(|(it, _)| it.is_wanted || !is_filtered));
    let line = |&(snapshot, number): &(&Snapshot, usize)| {
        let mark = match snapshot.changes[..] {
            [] if snapshot.is_first => '+',
            [] => ' ',
            _ => '*',
        };
        format!("{number:width$} {mark} {}\n", inert::line(&snapshot.title))
    };
    shown
        .chunks(1024)
        .try_for_each(|chunk| terminal::print(&String::from_iter(chunk.iter().map(line))))?;
    let changed = shown.iter().filter(|(snapshot, _)| !snapshot.changes.is_empty()).count();
    terminal::note(format!("{}, {changed} with a change.", counted(shown.len(), "snapshot")));
    Ok(())
}

impl Log {
    fn read(path: &Path, query: Query) -> io::Result<Self> {
        let mut file =
            File::open(if path == Path::new("-") { "/dev/stdin".as_ref() } else { path })?;
        // A pipe cannot be read twice.
        if file.rewind().is_err() {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut file, &mut copy)?;
            copy.rewind()?;
            file = copy;
        }
        Ok(Self { dump: Dump::read(BufReader::with_capacity(1 << 20, &file), query)?, file })
    }

    fn snapshot(&self, number: NonZero<usize>) -> Result<&Snapshot> {
        let all = &self.dump.snapshots;
        let missing = || format!("there is no snapshot {number}: the log has {}", all.len());
        all.get(number.get() - 1).with_context(missing)
    }

    fn bytes(&self, range: &Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start).try_into()?];
        self.file.read_exact_at(&mut bytes, range.start).context("cannot read the log again")?;
        Ok(bytes)
    }

    fn diff(&self, snapshot: &Snapshot) -> Result<()> {
        for change in &snapshot.changes {
            let (before, after) = (self.bytes(&change.before)?, self.bytes(&change.after)?);
            let [before, after] = [before, after].map(|it| dump::without_slot_indexes(&it));
            let (name, pass) = (&change.name, self.dump.name(change.maker));
            let names = ["before", "after"].map(|side| format!("{name} {side} {pass}"));
            let [old, new] = names.each_ref().map(|name| inert::line(name));
            terminal::print_patch(&report::diff::between([&old, &new], &before, &after))?;
        }
        match snapshot.changes[..] {
            [] if snapshot.is_first => terminal::note("No earlier snapshot holds the same code."),
            [] => terminal::note("Nothing changed."),
            _ => {}
        }
        Ok(())
    }

    fn extract(&self, snapshot: &Snapshot) -> Result<()> {
        ensure!(
            !snapshot.bytes.is_empty(),
            "that snapshot holds no module or function of IR; for a loop, dump with `-print-module-scope`"
        );
        let mut bytes = self.bytes(&snapshot.bytes)?;
        if !snapshot.is_whole {
            let wholes = self.dump.snapshots.iter().filter(|it| it.is_whole);
            let nearest = wholes.min_by_key(|it| it.line.abs_diff(snapshot.line));
            let whole = nearest.map(|it| self.bytes(&it.bytes)).transpose()?;
            bytes = dump::standalone(&bytes, whole.as_deref());
            terminal::note(
                "note: the snapshot lacks its module, so declarations and metadata are guessed; \
                 `-print-module-scope` dumps them",
            );
        }
        terminal::print_verbatim(&bytes)?;
        let verdict = llvm().send(&Verify(ModuleText(bytes.into())))?;
        ensure!(verdict.accepts(), "LLVM rejects this module; `irlens check` says why");
        Ok(())
    }
}
