//! rustc and clang pass a C struct in the same registers, but give those different types.

use analyses::summary::{Passed, Word};
use ir::{Architecture, Triple};

use super::prototypes::Side;

/// Whether one side is rustc's, and the two differ at most in how they spell a struct.
pub(super) fn agree(ours: Side, theirs: Side) -> bool {
    let (rust, other) = match (ours.summary.is_from_rustc, theirs.summary.is_from_rustc) {
        (true, false) => (ours, theirs),
        (false, true) => (theirs, ours),
        _ => return false,
    };
    let triple = rust.summary.triple.as_ref().map(|it| Triple::normalized(&it.value));
    let Some(Triple { architecture, .. }) = triple else { return false };
    let pair = Pair { rust, other, architecture };
    pair.parameters_agree() == Some(true) && pair.results_agree()
}

struct Pair<'a> {
    rust: Side<'a>,
    other: Side<'a>,
    architecture: Architecture,
}

impl Pair<'_> {
    /// Where rustc has one parameter for a struct, clang may have several.
    fn parameters_agree(&self) -> Option<bool> {
        let mut theirs = self.other.prototype.parameters.iter();
        for ours in &self.rust.prototype.parameters {
            let first = theirs.next()?;
            let is_struct = self.rust.is_struct(ours) || self.other.is_struct(first);
            if self.are_alike(ours, first) {
                continue;
            }
            is_struct.then_some(())?;
            let (wanted, mut found) =
                (self.words(self.rust, ours)?, self.words(self.other, first)?);
            while found.len() < wanted.len() {
                found.extend(self.words(self.other, theirs.next()?)?);
            }
            (found == wanted).then_some(())?;
        }
        Some(theirs.next().is_none())
    }

    fn results_agree(&self) -> bool {
        let (ours, theirs) = (&self.rust.prototype.result, &self.other.prototype.result);
        let (one, other) = (self.rust.shape(ours), self.other.shape(theirs));
        // On Arm, rustc returns a small struct in a whole register, and clang in as few bits as it has.
        let is_widened = matches!(self.architecture, Architecture::AArch64 | Architecture::Arm(_))
            && one.words.as_deref() == Some(&[Word::Integer])
            && one.size > other.size;
        self.are_alike(ours, theirs)
            || (one.is_aggregate || is_widened) && one.words.is_some() && one.words == other.words
    }

    /// Whether the two are passed in the same way, and have the same bits in the same registers.
    fn are_alike(&self, ours: &Passed, theirs: &Passed) -> bool {
        let (one, other) = (self.rust.shape(ours), self.other.shape(theirs));
        let has_same = |name| ours.attribute(name).is_some() == theirs.attribute(name).is_some();
        ["byval", "sret"].into_iter().all(has_same)
            && (one.leaves == other.leaves
                || one.size == other.size && one.words.is_some() && one.words == other.words)
    }

    fn words(&self, side: Side, passed: &Passed) -> Option<Vec<Word>> {
        passed.attribute("sret").is_none().then_some(())?;
        let copied = passed.attribute("byval").and_then(|it| Some(side.summary.shape(it.pointee?)));
        match (self.architecture, copied) {
            // Every argument lies on the stack. clang takes apart only a struct of up to 16 bytes.
            (Architecture::X86, _) => {
                let size = copied.unwrap_or(side.shape(passed)).size.filter(|&size| size <= 16)?;
                Some(vec![Word::Integer; size.div_ceil(4) as usize])
            }
            // WebAssembly passes the address of the copy.
            (Architecture::Wasm32 | Architecture::Wasm64, _) | (_, None) => {
                side.shape(passed).words.as_deref().map(Vec::from)
            }
            (_, Some(_)) => None,
        }
    }
}
