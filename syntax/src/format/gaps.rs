//! What LLVM prints between two tokens.

use crate::SyntaxKind::*;
use crate::flat::{Node, Tree};

/// The indentation of instructions.
pub(super) const INSTRUCTION: usize = 2;
/// The indentation of cases, of debug records, and of a line that a comment has split.
pub(super) const CONTINUATION: usize = 4;
/// The indentation of an `invoke`'s destinations and a `landingpad`'s clauses.
const CLAUSE: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Space,
    Line { indent: usize, blank: Blank },
}

/// Whether an empty line comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blank {
    Never,
    /// One, where the text has any.
    Kept,
    Always,
}

impl Blank {
    /// What holds for the next line break of a gap with comments in it. A blank line that is due
    /// comes at the first break, and one that is forbidden is so only at the last.
    pub fn take(&mut self, is_last: bool) -> Self {
        match self {
            Self::Always => std::mem::replace(self, Self::Kept),
            Self::Never if !is_last => Self::Kept,
            _ => *self,
        }
    }
}

#[derive(Clone, Copy)]
struct Leaf<'a> {
    token: Node<'a>,
    parent: Node<'a>,
}

struct Walk<'a, 'v> {
    previous: Option<Leaf<'a>>,
    /// The gap before the next token, if a node that starts a line has set it.
    pending: Option<Gap>,
    visit: &'v mut dyn FnMut(Gap, Node<'a>),
}

/// Visits each token with the gap before it.
pub(super) fn visit<'a>(tree: &'a Tree, first: Gap, visit: &mut dyn FnMut(Gap, Node<'a>)) {
    Walk { previous: None, pending: Some(first), visit }.node(tree.root());
}

impl<'a> Walk<'a, '_> {
    fn node(&mut self, parent: Node<'a>) {
        for child in parent.children() {
            self.pending = self.pending.or_else(|| self.line_break(parent, child));
            if !child.kind().is_token() {
                self.node(child);
                continue;
            }
            let leaf = Leaf { token: child, parent };
            let is_spaced = self.previous.is_some_and(|previous| is_spaced(previous, leaf));
            let gap = self.pending.take().unwrap_or(if is_spaced { Gap::Space } else { Gap::None });
            (self.visit)(gap, child);
            self.previous = Some(leaf);
        }
    }

    fn line_break(&self, parent: Node, child: Node) -> Option<Gap> {
        let previous = self.previous?;
        let opens = previous.token.kind() == Label || previous.parent.kind() == Body;
        let blank = if opens { Blank::Never } else { Blank::Kept };
        let opcode = || parent.child(Opcode).map_or("", Node::text);
        let (indent, blank) = match (parent.kind(), child.kind()) {
            (Block, Name) => (0, if opens { Blank::Never } else { Blank::Always }),
            (Block, Instruction) | (Body, UseListOrder) => (INSTRUCTION, blank),
            (Block, DebugRecord) => (CONTINUATION, blank),
            (Body, RightBrace) => (0, Blank::Never),
            (ModuleAsm, Quoted) if parent.children().count() > 3 => (CONTINUATION, Blank::Never),
            (Instruction, Case) => (CONTINUATION, Blank::Kept),
            (Instruction, RightBracket) if opcode() == "switch" => (INSTRUCTION, Blank::Never),
            (Instruction, Keyword | Flag) => match (opcode(), child.text()) {
                ("invoke" | "callbr", "to") | ("landingpad", _) => (CLAUSE, Blank::Never),
                _ => return None,
            },
            _ => return None,
        };
        Some(Gap::Line { indent, blank })
    }
}

fn is_spaced(left: Leaf, right: Leaf) -> bool {
    let (outer, inner) = (left.parent.kind(), right.parent.kind());
    match (left.token.kind(), right.token.kind()) {
        (_, Comma | Colon | Star | RightParen | RightAngle) => false,
        (LeftParen | LeftAngle | Bang, _) | (LeftBrace, RightBrace) => false,
        (Pipe, _) | (_, Pipe) if outer == Attribute => false,
        (LeftBracket, _) => outer == Incoming || inner == Bundle,
        (_, RightBracket) => inner == Incoming || outer == Bundle,
        (LeftBrace, _) => !matches!(outer, MetadataTuple | Field),
        (_, RightBrace) => !matches!(inner, MetadataTuple | Field),
        (Comma, _) if outer == Attribute => {
            !["allocsize", "vscale_range"].iter().any(|name| left.parent.text().starts_with(name))
        }
        (Comma | Label | Colon, _) => true,
        (Equals, _) => outer != Attribute,
        (_, Equals) => inner != Attribute,
        (_, LeftParen) => {
            matches!(inner, FunctionType | ConstantExpression | SplatConstant | WrappedPointer)
        }
        (Keyword, Quoted) => inner != StringConstant,
        _ => true,
    }
}
