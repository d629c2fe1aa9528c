//! Cuts a snapshot into the units that can be compared with earlier ones, line by line.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHasher;

/// A function, a machine function, a loop, or the global variables.
pub(super) struct Unit {
    /// Such as `@main`. Only a function of IR has a name that starts with `@`.
    pub name: String,
    /// The function that a loop or a machine function belongs to.
    pub function: Option<String>,
    pub is_loop: bool,
    pub hash: u64,
    pub bytes: Range<u64>,
}

pub(super) struct Units {
    pub all: Vec<Unit>,
    pub is_whole: bool,
    /// The end of the last line of IR, or 0. A log also holds whatever else LLVM prints.
    pub end: u64,
    /// Whether a second module has begun, as the program's own output does after the last snapshot.
    is_over: bool,
    /// What the banner says that the pass ran on.
    subject: String,
    /// The start of the line that closes the last unit, while that is open.
    closing: Option<&'static [u8]>,
    /// The comment that spells out the next function's attributes.
    attributes: Option<(u64, Range<u64>)>,
}

const MODULE_ID: &[u8] = b"; ModuleID";
const GLOBALS: &str = "globals";
const MACHINE_CODE: &str = "# Machine code for function ";
/// A loop goes on to the end of its snapshot, so no line closes it.
const LOOP_END: &str = "\0";

impl Units {
    pub fn new(title: &str) -> Self {
        let subject = title.split_once(" on ").map_or("", |(_, subject)| subject).into();
        Self {
            all: Vec::new(),
            is_whole: false,
            end: 0,
            is_over: false,
            subject,
            closing: None,
            attributes: None,
        }
    }

    /// Takes the next line, and gives the unit that it belongs to.
    pub fn add(&mut self, line: &[u8], bytes: Range<u64>) -> Option<&Unit> {
        self.is_over |= line.starts_with(MODULE_ID) && (self.is_whole || !self.all.is_empty());
        if self.is_over {
            return None;
        } else if self.closing.is_none() {
            self.open(line, &bytes)?;
        }
        self.closing.take_if(|closing| line.starts_with(closing));
        let unit = self.all.last_mut()?;
        if unit.name.starts_with('@') {
            self.end = bytes.end;
        }
        (unit.hash, unit.bytes.end) = (hash(unit.hash, without_slot_index(line)), bytes.end);
        Some(unit)
    }

    /// Starts or resumes a unit, if the line belongs to one.
    #[expect(clippy::disallowed_methods, reason = "the log is too large to be a document")]
    fn open(&mut self, line: &[u8], bytes: &Range<u64>) -> Option<()> {
        let text = document::decode(line);
        if (self.is_whole || text.starts_with("declare ")) && syntax::starts_item(&text) {
            self.end = bytes.end;
        }
        let (hash, start) = self.attributes.take().unwrap_or((0, bytes.clone()));
        let (name, function, closing) = if text.starts_with("define ") {
            let name = &text[text.find('@')?..];
            let end = name.strip_prefix("@\"").map_or(name.find('('), |it| Some(it.find('"')? + 3));
            (name[..end?].into(), None, "}")
        } else if let Some(rest) = text.strip_prefix(MACHINE_CODE) {
            let name = rest.rsplit_once(':')?.0;
            (format!("machine code of @{name}"), Some(format!("@{name}")), "# End machine code")
        } else if text.starts_with("; Preheader:") || text.starts_with("; Loop:") {
            let function = self.subject.split_once(" in function ").map(|(_, it)| format!("@{it}"));
            (self.subject.clone(), function, LOOP_END)
        } else if text.starts_with('@') {
            if self.all.last().is_some_and(|unit| unit.name == GLOBALS) {
                return Some(());
            }
            (GLOBALS.into(), None, "@")
        } else {
            self.is_whole |= line.starts_with(MODULE_ID);
            self.attributes =
                text.starts_with("; Function Attrs:").then(|| (self::hash(0, line), bytes.clone()));
            return None;
        };
        self.all.push(Unit { name, function, is_loop: closing == LOOP_END, hash, bytes: start });
        self.closing = Some(closing.as_bytes());
        Some(())
    }
}

/// A unit without the `16B` that some passes print before each machine instruction.
pub fn without_slot_indexes(unit: &[u8]) -> Vec<u8> {
    if !unit.starts_with(MACHINE_CODE.as_bytes()) {
        return unit.into();
    }
    unit.split_inclusive(|&byte| byte == b'\n').flat_map(without_slot_index).copied().collect()
}

fn without_slot_index(line: &[u8]) -> &[u8] {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    line[digits..].strip_prefix(if digits > 0 { &b"B\t"[..] } else { b"\t" }).unwrap_or(line)
}

/// Adds a line to a hash. The numbers of metadata and of attribute groups are left out, since they
/// depend on what else a snapshot holds.
fn hash(so_far: u64, line: &[u8]) -> u64 {
    let (mut hasher, mut rest) = (FxHasher::with_seed(so_far as usize), line.trim_ascii_end());
    while let Some(sigil) = memchr::memchr2(b'!', b'#', rest) {
        hasher.write(&rest[..=sigil]);
        let digits = rest[sigil + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        rest = &rest[sigil + 1 + digits..];
    }
    hasher.write(rest);
    hasher.finish()
}
