//! An option of one of LLVM's programs.

use std::fmt;

use syntax::TextRange;
use syntax::lit::Word;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// The name, without its dashes.
    pub name: String,
    pub value: Option<String>,
    pub range: TextRange,
}

/// The parts of a name that show an option to run other programs or code.
const RUNS_CODE: [&str; 9] =
    ["plugin", "exec", "view", "viewbfi", "show", "assembler", "channel", "symbolizer", "dot"];
/// The options with a word for a value that change how `llc` allocates registers.
const ALLOCATING: [&str; 7] = [
    "target-abi",
    "float-abi",
    "frame-pointer",
    "relocation-model",
    "code-model",
    "regalloc",
    "misched",
];
/// The parts of a name that show an option to change only what is checked or printed.
const REPORTING: [&str; 14] = [
    "S", "asm", "debug", "print", "remarks", "show", "stats", "verify", "time", "dump", "encoding",
    "names", "wasm", "f",
];

impl Flag {
    /// Reads `-NAME`, `-NAME=VALUE` and `-NAME VALUE`. No word is the program's input.
    pub(super) fn read<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<Self> {
        let mut flags: Vec<Self> = Vec::new();
        for word in words {
            let (text, range) = (word.text(), word.range);
            let option = text.strip_prefix('-').map(|rest| rest.trim_start_matches('-'));
            match (option.filter(|it| !it.is_empty()), flags.last_mut()) {
                (Some(option), _) => {
                    let parts = option.split_once('=');
                    let name = parts.map_or(option, |(name, _)| name).into();
                    flags.push(Self { name, value: parts.map(|(_, it)| it.into()), range });
                }
                (None, Some(last)) if last.value.is_none() && last.takes(text) => {
                    (last.value, last.range) = (Some(text.into()), last.range.cover(range));
                }
                (None, _) if text == "-" => {}
                // Such as `%loadpolly`, or a second input.
                (None, _) => {
                    flags.push(Self { name: String::new(), value: Some(text.into()), range })
                }
            }
        }
        flags
    }

    fn takes(&self, word: &str) -> bool {
        self.name == "o" || word != "-" && self.name != "S" && self.level().is_none()
    }

    /// Whether the option chooses the triple, the CPU or the features.
    pub fn is_target(&self) -> bool {
        matches!(self.name.as_str(), "mtriple" | "march" | "mcpu" | "mattr")
    }

    /// The `2` of `-O2` or `-O=2`.
    pub fn level(&self) -> Option<&str> {
        match self.name.strip_prefix('O')? {
            "" => self.value.as_deref(),
            level => matches!(level, "0" | "1" | "2" | "3" | "s" | "z").then_some(level),
        }
    }

    /// Whether the option may load or run code, or reach a file outside the program's own folder.
    pub fn is_hazardous(&self) -> bool {
        let is_listing = self.name.contains("show-") && self.value.is_none();
        let is_path = |value: &str| value.contains(['/', '%']) || value.contains("diff");
        self.name.is_empty()
            || self.name == "load"
            || self.name.ends_with("-path") && self.value.is_some()
            || self.has_part(&RUNS_CODE) && !is_listing
            || self.value.as_deref().is_some_and(|it| is_path(it) || it.starts_with("dot-"))
    }

    /// Whether the option of `llc` may change where it spills, and does nothing else.
    pub fn bears_on_allocation(&self) -> bool {
        let is_plain =
            |value: &str| matches!(value, "true" | "false") || value.parse::<i64>().is_ok();
        let is_switch = self.value.as_deref().is_none_or(is_plain) && !self.has_part(&REPORTING);
        !self.is_hazardous()
            && !self.is_target()
            && self.level() != Some("2")
            && (is_switch || ALLOCATING.contains(&self.name.as_str()))
    }

    /// Whether the option may change what LLVM knows about a value or a loop.
    pub fn bears_on_facts(&self) -> bool {
        ["scalar-evolution", "scev-", "data-layout"]
            .iter()
            .any(|start| self.name.starts_with(start))
    }

    fn has_part(&self, parts: &[&str]) -> bool {
        self.name.split('-').any(|part| parts.contains(&part))
    }
}

/// Writes the option as one word.
impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name.as_str(), &self.value) {
            ("", Some(word)) => f.write_str(word),
            (name, Some(value)) => write!(f, "-{name}={value}"),
            (name, None) => write!(f, "-{name}"),
        }
    }
}
