//! From the lines of a slice's tags back to the source's names.

use std::borrow::Cow;

use document::Item;
use ir::{BlockId, Body, Id, Instruction, ValueId};
use protocol::facts::TaggedValue;

use crate::slice;

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub body: &'a Body,
    pub source: &'a str,
}

impl<'a> Names<'a> {
    pub fn new(function: &'a Item) -> Option<Self> {
        Some(Self { body: function.body()?, source: function.text() })
    }

    pub fn value(self, value: ValueId) -> Cow<'a, str> {
        self.body[value].name.spelling(self.source)
    }

    pub fn block(self, block: BlockId) -> Cow<'a, str> {
        self.body[block].name.spelling(self.source)
    }

    pub fn instruction(self, line: u32) -> Option<&'a Instruction> {
        Some(&self.body[slice::instruction(self.body, line)?])
    }

    pub fn subject(self, subject: TaggedValue) -> Option<ValueId> {
        match subject {
            TaggedValue::Argument(index) => Some(ValueId::new(index as usize)),
            TaggedValue::Result(line) => self.instruction(line)?.result,
        }
    }

    /// The name of the block that holds the instruction with this tag.
    pub fn block_of(self, line: u32) -> Cow<'a, str> {
        self.instruction(line).map_or("…".into(), |instruction| self.block(instruction.block))
    }

    /// The tag that stands for a block.
    pub fn block_line(self, block: BlockId) -> u32 {
        self.body[block].instructions().next_back().map_or(0, slice::line)
    }
}
