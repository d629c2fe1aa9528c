//! Which pass made each instruction of a result.

use std::collections::VecDeque;

use document::listing::Listing;
use protocol::tools::FunctionBlame;
use rustc_hash::FxHashMap;
use syntax::flat::Node;
use syntax::lines::{self, LineTable};
use syntax::{SyntaxKind, literal};

use crate::input::bare_name;

/// A result of passes, and where its instructions came from.
pub struct BlamedText {
    pub text: String,
    /// The origin of each instruction, by its line, counted from 0.
    pub origins: FxHashMap<usize, InstructionOrigin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstructionOrigin {
    Input,
    Pass(String),
}

impl BlamedText {
    /// Matches the passes that LLVM lists for each function with the instructions of `text`.
    pub(crate) fn new(text: String, functions: Vec<FunctionBlame>) -> Self {
        // Functions that have only numbers share the empty name.
        let mut by_name: FxHashMap<String, VecDeque<Vec<String>>> = FxHashMap::default();
        for blame in functions {
            by_name.entry(blame.function).or_default().push_back(blame.passes);
        }
        let (listing, lines) = (Listing::new(&text), LineTable::new(text.as_bytes()));
        let mut origins = FxHashMap::default();
        for function in listing.functions() {
            let passes = by_name.get_mut(&bare_name(&text[function.name]));
            let passes = passes.and_then(VecDeque::pop_front).unwrap_or_default();
            let tree = listing.parse(function);
            for (instruction, pass) in tree.root().descendants().filter(is_code).zip(passes) {
                let line = lines.line_of(function.range.start() + instruction.range().start());
                let origin = if pass.is_empty() {
                    InstructionOrigin::Input
                } else {
                    InstructionOrigin::Pass(pass)
                };
                origins.insert(line, origin);
            }
        }
        Self { text, origins }
    }

    /// The text, with the pass's name as a comment after each instruction that a pass made.
    pub fn annotated(&self) -> String {
        const COLUMN: usize = 64;
        let annotate = |(number, line): (usize, &str)| match self.origins.get(&number) {
            Some(InstructionOrigin::Pass(pass)) => format!("{line:COLUMN$} ; {pass}\n"),
            _ => format!("{line}\n"),
        };
        lines::split(&self.text).enumerate().map(annotate).collect()
    }
}

/// Whether `node` is an instruction to LLVM, which reads a call of `llvm.dbg.*` as a record.
fn is_code(node: &Node) -> bool {
    let callee = || node.child(SyntaxKind::Operand).map_or("", Node::text);
    node.kind() == SyntaxKind::Instruction && !literal::is_intrinsic(callee(), "llvm.dbg.")
}
