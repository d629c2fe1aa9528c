//! The log of `-print-after-all`, `-print-before-all` or `-print-changed`, which may be far larger
//! than memory. One pass over it notes where each snapshot is, and what it changed.

mod extract;
mod units;

use std::io::{self, BufRead};
use std::ops::Range;

pub use extract::standalone;
use memchr::memmem;
use rustc_hash::FxHashMap;
use syntax::container::banner_title;
pub use units::without_slot_indexes;
use units::{Unit, Units};

#[derive(Debug, Default)]
pub struct Dump {
    pub snapshots: Vec<Snapshot>,
    /// The first line with the text that was sought. Reading stops after its snapshot.
    pub found: Option<Found>,
    /// What each function, loop or set of globals last was.
    latest: FxHashMap<String, Version>,
}

#[derive(Debug)]
pub struct Snapshot {
    pub title: String,
    /// The line of its banner, from 1.
    pub line: u64,
    /// Its module or its functions in the log. A loop and machine code are neither.
    pub bytes: Range<u64>,
    /// Whether it holds a whole module.
    pub is_whole: bool,
    /// Whether it holds something that the query asks for.
    pub is_wanted: bool,
    /// Whether it holds something that no earlier one does.
    pub is_first: bool,
    pub changes: Vec<Change>,
}

/// A difference from the last snapshot that held the same function.
#[derive(Debug)]
pub struct Change {
    pub name: String,
    pub before: Range<u64>,
    pub after: Range<u64>,
    pub maker: Maker,
}

/// The pass that made a change.
#[derive(Clone, Copy, Debug)]
pub struct Maker {
    /// The index of its snapshot.
    snapshot: usize,
    /// Whether loop passes ran too since the function was last shown. Their snapshots show only a part of it.
    follows_loop_passes: bool,
}

#[derive(Debug)]
pub struct Found {
    pub snapshot: usize,
    pub line: u64,
    pub text: String,
    /// What made the line, unless the log starts with it.
    pub maker: Option<Maker>,
    unit: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    /// The only function to look at, without its `@`.
    pub function: Option<&'a str>,
    /// A text to find.
    pub text: Option<&'a str>,
}

#[derive(Debug)]
struct Version {
    hash: u64,
    bytes: Range<u64>,
    snapshot: usize,
    /// Whether a snapshot of one of its loops has come since.
    precedes_loop: bool,
}

/// The most of a line that is looked at. The rest of a longer one passes as further lines.
const MAX_LINE_LENGTH: u64 = 16 << 20;

impl Dump {
    pub fn read(mut log: impl BufRead, query: Query) -> io::Result<Self> {
        let (mut dump, mut units) = (Self::default(), None::<Units>);
        let (mut line, mut offset, mut number) = (Vec::new(), 0, 0);
        let sought = query.text.map(memmem::Finder::new);
        while io::Read::take(&mut log, MAX_LINE_LENGTH).read_until(b'\n', &mut line)? > 0 {
            let bytes = offset..offset + line.len() as u64;
            (offset, number) = (bytes.end, number + 1);
            if let Some(title) = title(&line) {
                dump.finish(units.replace(Units::new(title)), query);
                if dump.found.is_some() {
                    return Ok(dump);
                }
                dump.snapshots.push(Snapshot::new(title, number, offset));
            } else if let Some(unit) = units.as_mut().and_then(|units| units.add(&line, bytes))
                && dump.found.is_none()
                && query.wants(unit)
                && sought.as_ref().is_some_and(|sought| sought.find(&line).is_some())
            {
                let (snapshot, text) = (dump.snapshots.len() - 1, document::decode(&line));
                let (text, unit) = (text.trim().into(), unit.name.clone());
                dump.found = Some(Found { snapshot, line: number, text, maker: None, unit });
            }
            line.clear();
        }
        dump.finish(units, query);
        Ok(dump)
    }

    pub fn name(&self, maker: Maker) -> String {
        let doubt = if maker.follows_loop_passes { " or a loop pass" } else { "" };
        format!("{}{doubt}", self.snapshots[maker.snapshot].pass())
    }

    /// Compares the last snapshot with what came before.
    fn finish(&mut self, units: Option<Units>, query: Query) {
        let Some((units, index)) = units.zip(self.snapshots.len().checked_sub(1)) else { return };
        let last_whole =
            self.snapshots[..index].iter().rposition(|it| it.is_whole && units.is_whole);
        let snapshot = &mut self.snapshots[index];
        (snapshot.bytes.end, snapshot.is_whole) =
            (units.end.max(snapshot.bytes.start), units.is_whole);
        // A snapshot from before a pass shows the work of the pass before that.
        let is_early = snapshot.title.starts_with("Before");
        let maker = |earlier, follows_loop_passes| Maker {
            snapshot: if is_early { earlier } else { index },
            follows_loop_passes,
        };
        for unit in units.all.into_iter().filter(|unit| query.wants(unit)) {
            let Unit { name, hash, bytes, function, is_loop } = unit;
            let owner = function.and_then(|name| self.latest.get_mut(&name)).map(|owner| {
                owner.precedes_loop |= is_loop;
                owner.snapshot
            });
            let version =
                Version { hash, bytes: bytes.clone(), snapshot: index, precedes_loop: false };
            let earlier = self.latest.insert(name.clone(), version);
            let follows_loop = earlier.as_ref().is_some_and(|it| it.precedes_loop);
            let maker = |since| maker(since, follows_loop);
            let since = earlier.as_ref().map(|it| it.snapshot).or(owner).or(last_whole);
            if let Some(found) = self.found.as_mut().filter(|found| found.unit == name) {
                found.maker = since.map(maker);
            }
            snapshot.is_wanted = true;
            let (before, since) = match (earlier, last_whole) {
                (Some(earlier), _) if earlier.hash == hash => continue,
                (Some(earlier), _) => (earlier.bytes, earlier.snapshot),
                (None, Some(whole)) => (0..0, whole),
                (None, None) => {
                    snapshot.is_first = true;
                    continue;
                }
            };
            snapshot.changes.push(Change { name, before, after: bytes, maker: maker(since) });
        }
        if units.is_whole {
            let gone =
                self.latest.extract_if(|name, it| it.snapshot < index && name.starts_with('@'));
            let mut gone = Vec::from_iter(gone);
            gone.sort_by_key(|(_, earlier)| earlier.bytes.start);
            snapshot.changes.extend(gone.into_iter().map(
                |(name, Version { bytes, snapshot, .. })| Change {
                    name,
                    before: bytes,
                    after: 0..0,
                    maker: maker(snapshot, false),
                },
            ));
        }
    }
}

impl Snapshot {
    fn new(title: &str, line: u64, start: u64) -> Self {
        let (is_whole, is_wanted, is_first, changes) = Default::default();
        Self {
            title: title.into(),
            line,
            bytes: start..start,
            is_whole,
            is_wanted,
            is_first,
            changes,
        }
    }

    /// The pass, and what it ran on.
    pub fn pass(&self) -> &str {
        self.title.trim_start_matches("Before ").trim_start_matches("After ")
    }
}

impl Found {
    /// Answers "which pass first made this line?".
    pub fn describe(&self, dump: &Dump) -> String {
        let place = format!("snapshot {}, line {}", self.snapshot + 1, self.line);
        match self.maker {
            Some(maker) => {
                format!("{} made `{}` ({place})", dump.name(maker), self.text)
            }
            None => format!("`{}` is there from the start of the log ({place})", self.text),
        }
    }
}

impl Query<'_> {
    fn wants(&self, unit: &Unit) -> bool {
        let name = unit.function.as_deref().unwrap_or(&unit.name).trim_start_matches('@');
        self.function.is_none_or(|function| function == name.trim_matches('"'))
    }
}

fn title(line: &[u8]) -> Option<&str> {
    let is_possible = [&b"***"[..], b"; ***", b"# ***"].iter().any(|start| line.starts_with(start));
    banner_title(str::from_utf8(Some(line).filter(|_| is_possible)?).ok()?)
}
