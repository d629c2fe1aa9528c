//! Which pass made each instruction of a result.

use std::collections::VecDeque;

use document::listing::Listing;
use itertools::Itertools;
use protocol::tools::{FunctionBlame, InstructionBlame};
use rustc_hash::FxHashMap;
use syntax::flat::Node;
use syntax::lines::{self, LineTable};
use syntax::{SyntaxKind, literal};

use crate::input::bare_name;

/// A result of passes, and where its instructions came from.
pub struct BlamedText {
    pub text: String,
    /// The origin of each instruction, by its line, counted from 0.
    pub origins: FxHashMap<usize, InstructionBlame>,
}

impl BlamedText {
    /// Matches the passes that LLVM lists for each function with the instructions of `text`.
    pub(crate) fn new(text: String, functions: Vec<FunctionBlame>) -> Self {
        // Functions that have only numbers share the empty name.
        let mut by_name: FxHashMap<String, VecDeque<Vec<InstructionBlame>>> = FxHashMap::default();
        for blame in functions {
            by_name.entry(blame.function).or_default().push_back(blame.instructions);
        }
        let (listing, lines) = (Listing::new(&text), LineTable::new(text.as_bytes()));
        let mut origins = FxHashMap::default();
        for function in listing.functions() {
            let passes = by_name.get_mut(&bare_name(&text[function.name]));
            let passes = passes.and_then(VecDeque::pop_front).unwrap_or_default();
            let tree = listing.parse(function);
            for (instruction, origin) in tree.root().descendants().filter(is_code).zip(passes) {
                let line = lines.line_of(function.range.start() + instruction.range().start());
                origins.insert(line, origin);
            }
        }
        Self { text, origins }
    }

    /// The text, with the pass's name as a comment after each instruction that a pass made or
    /// gave a flag.
    pub fn annotated(&self) -> String {
        // The name of a pass then ends within half a window.
        const COLUMN: usize = 48;
        let annotate = |(number, line): (usize, &str)| {
            let origin = self.origins.get(&number);
            let maker = origin.and_then(|origin| origin.pass.clone());
            match maker
                .into_iter()
                .chain(origin.into_iter().flat_map(added_flags))
                .join(", ")
                .as_str()
            {
                "" => format!("{line}\n"),
                passes => format!("{line:COLUMN$} ; {passes}\n"),
            }
        };
        lines::split(&self.text).enumerate().map(annotate).collect()
    }
}

/// For each pass that gave an instruction flags, words such as "indvars added nuw nsw".
pub fn added_flags(origin: &InstructionBlame) -> impl Iterator<Item = String> {
    origin.flags.chunk_by(|one, next| one.1 == next.1).map(|flags| {
        format!("{} added {}", flags[0].1, flags.iter().map(|(flag, _)| flag).format(" "))
    })
}

/// Whether `node` is an instruction to LLVM, which reads a call of `llvm.dbg.*` as a record.
fn is_code(node: &Node) -> bool {
    let callee = || node.child(SyntaxKind::Operand).map_or("", Node::text);
    node.kind() == SyntaxKind::Instruction && !literal::is_intrinsic(callee(), "llvm.dbg.")
}
