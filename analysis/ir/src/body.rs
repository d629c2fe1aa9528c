//! A function's blocks, instructions and values.

use std::borrow::Cow;
use std::ops::{Index, Range};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use crate::{
    BlockId, Conduct, Dominators, Graph, Id, Instruction, InstructionId, Key, Loops, Operand,
    Table, Term, Type, ValueId,
};

#[derive(Debug, Default)]
pub struct Body {
    /// The range of the body, with its braces.
    pub range: TextRange,
    /// The parameters, and then the results of instructions.
    pub values: Table<ValueId, Value>,
    pub blocks: Table<BlockId, Block>,
    /// The instructions, without lines whose opcode could not be read.
    pub instructions: Table<InstructionId, Instruction>,
    pub records: Vec<DebugRecord>,
    /// Every edge is known: no error has hidden a terminator or a label.
    pub has_known_flow: bool,
    /// No syntax error has hidden a parameter or an implicit number.
    pub has_known_names: bool,
    /// Lowering leaves it set only if some name is ambiguous. Most bodies are never asked.
    pub(crate) names: OnceLock<FxHashMap<Key, Local>>,
    pub(crate) graph: OnceLock<Box<Graph>>,
    pub(crate) dominators: OnceLock<Box<Dominators>>,
    pub(crate) loops: OnceLock<Box<Loops>>,
    pub(crate) conduct: OnceLock<Conduct>,
}

/// What `%name` can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Local {
    Value(ValueId),
    Block(BlockId),
}

#[derive(Clone, Copy, Debug)]
pub struct Name {
    /// The key of the name, or the number of an unnamed value or block.
    pub key: Key,
    /// The range of the token, a label's colon included. An implicit number has an empty one, where
    /// it would stand.
    pub range: TextRange,
    /// Two definitions have this name.
    pub is_ambiguous: bool,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub name: Name,
    pub ty: Type,
    pub definition: Definition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Parameter(usize),
    Instruction(InstructionId),
    /// A line whose opcode could not be read.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: Name,
    pub range: TextRange,
    pub instructions: Range<usize>,
    /// The block's last line has a syntax error.
    pub ends_broken: bool,
}

/// `#dbg_value(…)`
#[derive(Clone, Debug)]
pub struct DebugRecord {
    pub range: TextRange,
    /// The values that the record describes.
    pub operands: Box<[Operand]>,
}

impl Name {
    pub fn is_implicit(&self) -> bool {
        self.range.is_empty()
    }

    /// The name as an operand spells it, with `%`. `text` is the item's.
    pub fn spelling<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match (text[self.range].strip_suffix(':'), self.key.number()) {
            (_, Some(number)) => format!("%{number}").into(),
            (Some(label), _) => format!("%{label}").into(),
            _ => text[self.range].into(),
        }
    }
}

impl Block {
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = InstructionId> + Clone + use<> {
        self.instructions.clone().map(InstructionId::new)
    }
}

impl Operand {
    pub fn local(&self) -> Option<Local> {
        match self.term {
            Term::Value(value) => Some(Local::Value(value)),
            Term::Block(block) => Some(Local::Block(block)),
            _ => None,
        }
    }
}

impl Body {
    pub fn graph(&self) -> &Graph {
        let successors = |block| {
            let targets = self.terminator(block).into_iter().flat_map(|last| last.targets());
            targets.filter_map(Operand::block)
        };
        self.graph.get_or_init(|| Graph::new(self.blocks.ids().map(successors)).into())
    }

    pub fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(self.graph()).into())
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(self.graph(), self.dominators()).into())
    }

    pub fn conduct(&self) -> Conduct {
        *self.conduct.get_or_init(|| Conduct::of(self))
    }

    pub fn find(&self, key: Key) -> Option<Local> {
        let names = || self.locals().map(|local| (self.name(local).key, local)).collect();
        self.names.get_or_init(names).get(&key).copied()
    }

    pub fn name(&self, local: Local) -> &Name {
        match local {
            Local::Value(value) => &self[value].name,
            Local::Block(block) => &self[block].name,
        }
    }

    /// Values and blocks, in the order of the text.
    pub fn locals(&self) -> impl Iterator<Item = Local> {
        let start = |&local: &Local| self.name(local).range.start();
        let (blocks, values) =
            (self.blocks.ids().map(Local::Block), self.values.ids().map(Local::Value));
        itertools::Itertools::merge_by(blocks, values, move |block, value| {
            start(block) <= start(value)
        })
    }

    pub fn terminator(&self, block: BlockId) -> Option<&Instruction> {
        let last = &self[self[block].instructions().next_back()?];
        last.opcode.is_terminator().then_some(last)
    }

    /// The instruction whose result `operand` is.
    pub fn defining(&self, operand: &Operand) -> Option<&Instruction> {
        match self[operand.value()?].definition {
            Definition::Instruction(instruction) => Some(&self[instruction]),
            _ => None,
        }
    }

    pub fn instruction_at(&self, offset: TextSize) -> Option<InstructionId> {
        let after =
            self.instructions.partition_point(|instruction| instruction.range.start() <= offset);
        let id = InstructionId::new(after.checked_sub(1)?);
        self[id].range.contains_inclusive(offset).then_some(id)
    }

    /// The last block that starts at or before `offset`.
    pub fn block_at(&self, offset: TextSize) -> Option<BlockId> {
        let after = self.blocks.partition_point(|block| block.range.start() <= offset);
        after.checked_sub(1).map(BlockId::new)
    }

    /// Visits every operand of the instructions and then of the debug records, nested ones too.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Operand)) {
        let instructions = self.instructions.iter().map(|instruction| &instruction.operands);
        let records = self.records.iter().map(|record| &record.operands);
        instructions.chain(records).flatten().for_each(|operand| operand.walk(visit));
    }
}

macro_rules! indexes {
    ($($id:ident $table:ident $output:ident,)*) => {$(
        impl Index<$id> for Body {
            type Output = $output;

            fn index(&self, id: $id) -> &$output {
                &self.$table[id]
            }
        }
    )*};
}

indexes! {
    ValueId values Value,
    BlockId blocks Block,
    InstructionId instructions Instruction,
}
