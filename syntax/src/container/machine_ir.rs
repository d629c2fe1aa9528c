//! Machine IR: YAML documents, of which the first may be a block of IR and each other is a function.

use super::Part;
use crate::{TextRange, lines, range_in};

pub(super) const DOCUMENT_START: &str = "---";
const DOCUMENT_END: &str = "...";
const NAME: &str = "name:";

/// A machine function, or one of its blocks.
#[derive(Clone, Debug)]
pub struct Section<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub blocks: Vec<Section<'a>>,
}

pub fn is_machine_ir(text: &str) -> bool {
    let is_comment = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let mut lines = lines::split(text).filter(|line| !is_comment(line));
    let is_opening = |line: &str| line.starts_with(DOCUMENT_START) || line.starts_with(NAME);
    // A diff starts with `---` too.
    lines.next().is_some_and(is_opening) && !lines.next().is_some_and(|it| it.starts_with("+++ "))
}

pub(super) fn parts(text: &str) -> Vec<Part> {
    let mut lines = lines::with_ends(text).skip_while(|line| !line.starts_with(DOCUMENT_START));
    let Some(opening) = lines.next().filter(|line| line[DOCUMENT_START.len()..].trim() == "|")
    else {
        return vec![Part::not_ir(0..text.len())];
    };
    let start = range_in(text, opening).end().into();
    let last = lines.find(|line| !line.starts_with(char::is_whitespace) && !line.starts_with(';'));
    let end = last.map_or(text.len(), |line| range_in(text, line).start().into());
    let module = Part { is_ir: true, ..Part::not_ir(start..end) };
    let parts = [Part::not_ir(0..start), module, Part::not_ir(end..text.len())];
    parts.into_iter().filter(|part| !part.range.is_empty()).collect()
}

pub fn functions(text: &str) -> Vec<Section<'_>> {
    let (mut functions, mut is_open) = (Vec::<Section>::new(), false);
    for line in lines::split(text).filter(|line| !line.trim().is_empty()) {
        let range = range_in(text, line);
        let section = |name| Section { name, range, blocks: Vec::new() };
        if let Some(name) = line.strip_prefix(NAME) {
            functions.push(section(name.trim().trim_matches(['\'', '"'])));
            is_open = true;
        }
        is_open &= !line.starts_with(DOCUMENT_START) && !line.starts_with(DOCUMENT_END);
        let Some(function) = functions.last_mut().filter(|_| is_open) else { continue };
        let label = line.trim_start().split([':', ' ']).next().filter(|it| it.starts_with("bb."));
        function.blocks.extend(label.map(section));
        function.range = function.range.cover(range);
        if let Some(block) = function.blocks.last_mut() {
            block.range = block.range.cover(range);
        }
    }
    functions
}
