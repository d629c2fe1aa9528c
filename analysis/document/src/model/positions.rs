//! Offsets as lines and columns, and back.

use syntax::{TextRange, TextSize};

use super::Document;
use crate::{Encoding, Position};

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

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position, encoding: Encoding) -> TextSize {
        let start = self.line_start(position.line);
        let line =
            self.slice(TextRange::new(start, self.line_start(position.line.saturating_add(1))));
        let line = syntax::lines::first(&line);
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
