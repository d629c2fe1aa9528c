//! The source line of an instruction, a loop or a function, through inlining.

use std::fmt;
use std::path::{Path, PathBuf};

use document::wording::quote;
use document::{Context, Item, Module};
use ir::{AttachmentKind, Body, Id, InstructionId, Key, LoopId};
use serde::{Deserialize, Serialize};
use syntax::{TextSize, literal};

use super::{DebugNode, SourceFile, SourceLocation, attached};
use crate::demangle::demangle;

/// How many instructions on each side are asked for a line, where one has none of its own.
const NEIGHBOURS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourcePlace {
    /// The innermost of the inlined places that is in the user's own code.
    pub location: SourceLocation,
    /// The source function that holds the location.
    function: Option<String>,
    /// The function that it was inlined into.
    host: Option<String>,
}

impl SourcePlace {
    /// The place of a `DILocation` or a `DISubprogram`.
    pub fn of_node(module: &Module, key: Key) -> Option<Self> {
        let node = DebugNode::of(module, key)?;
        let callers = node.chain(module, "inlinedAt");
        let frame = |node: DebugNode| {
            let location = node.location(module).filter(|location| location.line > 0)?;
            Some((location, node.text("name").map(String::from).or_else(|| node.function(module))))
        };
        let mut frames = Vec::from_iter(std::iter::once(node).chain(callers).filter_map(frame));
        let (outermost, host) = frames.pop()?;
        let own = frames.into_iter().find(|(inner, _)| inner.file.is_beside(&outermost.file));
        Some(match own {
            Some((location, function)) => Self { location, function, host },
            None => Self { location: outermost, function: host, host: None },
        })
    }

    pub fn of_function(context: &Context) -> Option<Self> {
        Self::of_node(context.module, attached(&context.item.function()?.symbol.attachments)?)
    }

    pub fn of_instruction(context: &Context, id: InstructionId) -> Option<Self> {
        let node = nearest_node(context.module, context.item.body()?, id);
        node.and_then(|key| Self::of_node(context.module, key))
            .or_else(|| Self::of_function(context))
    }

    /// The place of the code at an offset in a function.
    pub fn at(context: &Context, offset: TextSize) -> Option<Self> {
        match context.item.body()?.instruction_at(offset) {
            Some(id) => Self::of_instruction(context, id),
            None => Self::of_function(context),
        }
    }

    /// The place without its folders and column, as in `inflate.c:97`.
    pub fn line(&self) -> String {
        format!("{}:{}", self.location.file.base_name(), self.location.line)
    }
}

/// Writes, say, "inffast.c:97 in `inflate_fast` (inlined into `inflate`)".
impl fmt::Display for SourcePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line())?;
        self.function.iter().try_for_each(|name| write!(f, " in {}", quote(name)))?;
        self.host.iter().try_for_each(|name| write!(f, " (inlined into {})", quote(name)))
    }
}

impl SourceFile {
    /// The path at which the file was compiled.
    pub fn path(&self) -> PathBuf {
        Path::new(&self.directory).join(&self.name)
    }

    /// Whether the file is of the same project as `main`, and no header of a library.
    fn is_beside(&self, main: &Self) -> bool {
        let (path, main_path) = (self.path(), main.path());
        let folders = [main_path.parent(), Some(Path::new(&main.directory))].into_iter().flatten();
        path == main_path
            || !self.name.starts_with("..") && Path::new(&self.name).is_relative()
            || folders.filter(|it| it.parent().is_some()).any(|folder| path.starts_with(folder))
    }
}

/// The location of an instruction, or else of the nearest in its block that has a line.
fn nearest_node(module: &Module, body: &Body, id: InstructionId) -> Option<Key> {
    let block = &body[body[id].block].instructions;
    let later = (id.index()..block.end).take(NEIGHBOURS);
    let earlier = (block.start..id.index()).rev().take(NEIGHBOURS);
    let nodes = later.chain(earlier).map(|index| &body[InstructionId::new(index)].attachments);
    nodes.filter_map(|attachments| attached(attachments)).find(|&key| has_line(module, key))
}

fn has_line(module: &Module, key: Key) -> bool {
    DebugNode::of(module, key).is_some_and(|node| node.number("line") > Some(0))
}

/// The location of a loop's statement, or else of the start of its header.
pub fn loop_node(context: &Context, id: LoopId) -> Option<Key> {
    let (module, body) = (context.module, context.item.body()?);
    let this = &body.loops()[id];
    let statement = this.latches.iter().find_map(|&latch| {
        let properties = body.terminator(latch)?.attachment(AttachmentKind::Loop)?.node()?;
        let nodes = module.lookup(properties)?.item().references.iter();
        nodes.map(|it| it.key).find(|&key| has_line(module, key))
    });
    let start = |&block: &ir::BlockId| {
        let mut instructions = body[block].instructions();
        let first = instructions.find(|&id| body[id].opcode != ir::Opcode::Phi)?;
        nearest_node(module, body, first)
    };
    statement.or_else(|| this.own_blocks.iter().take(NEIGHBOURS).find_map(start))
}

/// "the loop at a.c:7 in `f`", or without debug info "the loop `%header`".
pub fn loop_phrase(context: &Context, body: &Body, id: LoopId) -> String {
    match loop_node(context, id).and_then(|key| SourcePlace::of_node(context.module, key)) {
        Some(place) => format!("the loop at {place}"),
        None => {
            format!("the loop `{}`", body[body.loops()[id].header].name.spelling(context.source()))
        }
    }
}

/// "`f` at a.c:3", or without debug info the function's demangled or written name.
pub fn function_phrase(context: &Context) -> String {
    let written = context.item.name().unwrap_or("@");
    match SourcePlace::of_function(context) {
        Some(place) => {
            format!("{} at {}", quote(place.function.as_deref().unwrap_or(written)), place.line())
        }
        None => quote(demangle(written).as_deref().unwrap_or(written)),
    }
}

/// A function's name, demangled and without sigil or quotes.
pub fn function_name(function: &Item) -> Option<String> {
    let written = function.name().filter(|_| function.function().is_some())?;
    Some(demangle(written).unwrap_or_else(|| match literal::name(written) {
        literal::Spelling::Text(name) => String::from_utf8_lossy(&name).into(),
        literal::Spelling::Number(number) => number.to_string(),
    }))
}
