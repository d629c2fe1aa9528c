//! Offsets as lines and columns, and back.

use std::ops::Range;

use syntax::{TextRange, TextSize, lines};

use super::Document;
use crate::{Encoding, Excerpt, Position};

/// How many bytes of its line an excerpt keeps on either side of the place.
const CONTEXT_BYTES: usize = 160;

impl Document {
    pub fn position(&self, offset: TextSize, encoding: Encoding) -> Position {
        let line = self.line_of(offset);
        let start = self.line_start(line);
        let surplus = self.surplus_before(offset, encoding) - self.surplus_before(start, encoding);
        Position { line, column: u32::from(offset - start) - surplus }
    }

    fn surplus_before(&self, offset: TextSize, encoding: Encoding) -> u32 {
        let part = &self.parts[self.part_index(offset)];
        if part.items.extent().surplus.over(encoding) == 0 {
            return part.start.surplus.over(encoding);
        }
        let (start, entry) = part.items.seek(|start| part.start.bytes + start.bytes <= offset);
        let start = part.start + start;
        (start.surplus + entry.item.surplus_before(offset - start.bytes)).over(encoding)
    }

    /// The excerpt for a range that lies in one item.
    pub fn excerpt(&self, range: TextRange, encoding: Encoding) -> Excerpt {
        let [start, end] = [range.start(), range.end()].map(|it| self.position(it, encoding));
        let Some(context) = self.context_at(range.start()) else {
            return Excerpt { start, end, ..Excerpt::default() };
        };
        let (text, place) = (context.source(), Range::<usize>::from(range - context.item.start));
        let first = text.floor_char_boundary(place.start.saturating_sub(CONTEXT_BYTES));
        let before = &text[first..place.start];
        let before = &before[lines::start(before, before.len())..];
        let rest =
            lines::first(&text[place.start..text.floor_char_boundary(place.end + CONTEXT_BYTES)]);
        let marked = before.len()..before.len() + rest.len().min(place.len());
        Excerpt { start, end, line: [before, rest].concat().into(), marked }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position, encoding: Encoding) -> TextSize {
        let start = self.line_start(position.line);
        let line =
            self.slice(TextRange::new(start, self.line_start(position.line.saturating_add(1))));
        let line = lines::first(&line);
        let mut column = 0;
        let before = line.chars().take_while(|&character| {
            column += encoding.width(character);
            column <= position.column
        });
        start + before.map(TextSize::of).sum::<TextSize>()
    }

    /// The whole lines that `range` touches, with the last one's end.
    pub fn lines_around(&self, range: TextRange) -> TextRange {
        TextRange::new(
            self.line_start(self.line_of(range.start())),
            self.line_start(self.line_of(range.end()) + 1),
        )
    }

    pub fn line_of(&self, offset: TextSize) -> u32 {
        let part = &self.parts[self.part_index(offset)];
        let (start, entry) = part.items.seek(|start| part.start.bytes + start.bytes <= offset);
        let start = part.start + start;
        start.lines
            + entry.item.newlines().partition_point(|&newline| start.bytes + newline < offset)
                as u32
    }

    /// The end of the text, for a line past it.
    pub fn line_start(&self, line: u32) -> TextSize {
        let Some(newline) = line.checked_sub(1) else { return TextSize::default() };
        let part = &self.parts[self.parts.partition_point(|part| part.start.lines <= newline) - 1];
        let (start, entry) = part.items.seek(|start| part.start.lines + start.lines <= newline);
        let start = part.start + start;
        let found = entry.item.newlines().get((newline - start.lines) as usize);
        found.map_or(self.end(), |&offset| start.bytes + offset + TextSize::new(1))
    }
}
