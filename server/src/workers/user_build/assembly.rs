//! Reads from `llc`'s assembly what the worker learns from the back end itself.

use protocol::tools::SpillKind;

const FUNCTION_START: &str = " -- Begin function";

/// One line of assembly.
pub(super) struct Line<'a> {
    /// The text, with its line end.
    pub text: &'a str,
    pub instruction: Option<Instruction<'a>>,
    /// Whether the line is debug info, which only the tags have caused.
    pub is_debug_info: bool,
}

pub(super) struct Instruction<'a> {
    /// The line in the tag, or 0.
    pub tag: u32,
    pub spill_kind: Option<SpillKind>,
    /// Whether the spill or the reload is said to be an operand of another instruction.
    pub is_folded: bool,
    /// The header of the innermost loop around the instruction.
    pub loop_header: Option<&'a str>,
}

/// What starts a comment.
pub(super) fn comment_marker(assembly: &str) -> &str {
    let before = assembly.split_once(FUNCTION_START).map(|(before, _)| before);
    before.and_then(|before| before.split_whitespace().next_back()).unwrap_or("#")
}

pub(super) fn lines(assembly: &str) -> impl Iterator<Item = Line<'_>> {
    let marker = comment_marker(assembly);
    let (mut tag, mut block, mut loop_header) = (0, "", None);
    let mut is_in_debug_section = false;
    assembly.split_inclusive('\n').map(move |text| {
        // On some targets an operand holds the marker too, but no space follows it there.
        let (code, comment) = text.split_once(&format!("{marker} ")).unwrap_or((text, ""));
        let mut words = code.split_whitespace();
        let first = words.next().unwrap_or_default();
        let label =
            first.strip_suffix(':').and_then(|label| label.find("BB").map(|at| &label[at..]));
        if label.is_some() || comment.starts_with("%bb.") || comment.contains(FUNCTION_START.trim())
        {
            (block, loop_header) = (label.unwrap_or_default(), None);
        }
        if comment.contains("Loop Header:") {
            loop_header = Some(block);
        } else if let Some((_, rest)) = comment.split_once("in Loop: Header=") {
            loop_header = rest.split_whitespace().next();
        }
        if matches!(first, ".section" | ".text" | ".data") {
            is_in_debug_section = code.contains(".debug_") || code.contains("__DWARF");
        }
        let is_debug_info = is_in_debug_section
            || first == ".loc"
            || first == ".file" && words.clone().next().is_some_and(|it| it.parse::<u32>().is_ok());
        if first == ".loc" {
            tag = words.nth(1).and_then(|line| line.parse().ok()).unwrap_or(0);
        }
        let is_instruction = text.starts_with('\t')
            && first.starts_with(|it: char| it.is_ascii_alphabetic() || it == '@');
        let spill_kind = [("Spill", SpillKind::Spill), ("Reload", SpillKind::Reload)];
        let spill_kind = spill_kind
            .into_iter()
            .find(|(word, _)| comment.trim_end().ends_with(word))
            .map(|it| it.1);
        let instruction =
            Instruction { tag, spill_kind, is_folded: comment.contains("Folded"), loop_header };
        Line { text, instruction: is_instruction.then_some(instruction), is_debug_info }
    })
}
