//! What the text leaves unwritten: implicit numbers, and the source lines behind `!dbg`.

use document::{Document, Module, PlacedItem};
use ir::{BlockId, Body, Definition, Local};
use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use crate::debug_info;
use crate::debug_info::DebugNode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: TextSize,
    pub text: String,
    /// Whether the hint follows the text that it is about, rather than leads it.
    pub is_trailing: bool,
}

pub fn implicit_numbers(document: &Document, range: TextRange) -> impl Iterator<Item = Hint> {
    bodies(document, range)
        .flat_map(|(_, item, body)| numbers(item, body))
        .filter(move |hint| range.contains_inclusive(hint.offset))
}

/// The source line of each instruction whose line differs from that of the instruction before. No
/// source file is read.
pub fn source_lines(document: &Document, range: TextRange) -> impl Iterator<Item = Hint> {
    bodies(document, range).flat_map(move |(module, item, body)| lines(module, item, body, range))
}

fn bodies(
    document: &Document,
    range: TextRange,
) -> impl Iterator<Item = (&Module, PlacedItem<'_>, &Body)> {
    crate::items_in(document, range)
        .filter_map(|(module, item)| Some((module, item, item.item().body()?)))
}

fn numbers<'a>(item: PlacedItem<'a>, body: &'a Body) -> impl Iterator<Item = Hint> {
    // Where nothing is numbered, the entry block's number matters only if a `phi` names it.
    let mut shows_entry =
        body.locals().filter(|&local| body.name(local).key.number().is_some()).nth(1).is_some();
    body.walk(&mut |operand| shows_entry |= operand.block() == Some(BlockId::ENTRY));
    let implicit =
        body.locals().filter(|&local| body.has_known_names && body.name(local).is_implicit());
    implicit.filter_map(move |local| {
        let name = body.name(local);
        let (number, start) = (name.key.number()?, name.range.start());
        let (offset, text, is_trailing) = match local {
            Local::Block(BlockId::ENTRY) => (
                shows_entry.then(|| body.range.start() + TextSize::new(1))?,
                format!("{number}:"),
                true,
            ),
            Local::Block(_) => (start, format!("{number}:"), false),
            Local::Value(value) => match body[value].definition {
                Definition::Parameter(_) => (start, format!("%{number}"), true),
                _ => (start, format!("%{number} ="), false),
            },
        };
        Some(Hint { offset: item.start + offset, text, is_trailing })
    })
}

fn lines(module: &Module, item: PlacedItem, body: &Body, range: TextRange) -> Vec<Hint> {
    let located = body.instructions.iter().filter_map(|instruction| {
        Some((
            item.start + instruction.range.end(),
            debug_info::attached(&instruction.attachments)?,
        ))
    });
    let located: Vec<_> = located.take_while(|&(end, _)| end <= range.end()).collect();
    // One from before the range, so that scrolling does not change which hints there are.
    let first = located.partition_point(|&(end, _)| end < range.start()).saturating_sub(1);
    let mut files = FxHashMap::default();
    let mut previous = String::new();
    let hints = located[first..].iter().filter_map(|&(offset, key)| {
        let location = DebugNode::of(module, key)?;
        let line = location.number("line").filter(|&line| line > 0)?;
        let name = || Some(document::wording::shortened(location.file(module)?.base_name(), 60));
        let text =
            format!("{}:{line}", files.entry(location.key("scope")).or_insert_with(name).as_ref()?);
        let is_new = std::mem::replace(&mut previous, text.clone()) != text;
        (is_new && offset >= range.start()).then_some(Hint { offset, text, is_trailing: true })
    });
    hints.collect()
}
