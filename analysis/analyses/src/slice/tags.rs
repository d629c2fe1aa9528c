//! How LLVM's responses about a slice lead back to the source.
//!
//! A slice has no debug info of its own, so its tags are plain `!dbg` locations. Those outlive the
//! parser's upgrade of old intrinsics, which drops any other attachment. A whole module may have
//! locations already, and so gets [`protocol::tools::LINE_TAG`].

use ir::{Body, Id, InstructionId, LoopId};
use itertools::Itertools;
use protocol::tools::NUMBERED_PREFIX;

/// The number of the `DISubprogram` that is every tag's scope.
pub(super) const SCOPE: usize = 3;
/// The number of the flag `Debug Info Version`, the last of the nodes that every slice starts with.
pub(super) const VERSION_FLAG: usize = 4;

/// What LLVM printed of a slice, with the names that the source has.
pub fn source_spelling(text: &str) -> String {
    text.replace(&format!("@{NUMBERED_PREFIX}"), "@")
}

/// The instruction whose tag has this line. Line 0 stands for none.
pub fn instruction(body: &Body, line: u32) -> Option<InstructionId> {
    let index = (line as usize).checked_sub(1)?;
    (index < body.instructions.len()).then(|| InstructionId::new(index))
}

/// The loop that a machine's loop with these tags was compiled from. Instructions move into and out
/// of loops, so the one that most of them come from wins.
pub fn source_loop(body: &Body, lines: &[u32]) -> Option<LoopId> {
    let instructions = lines.iter().filter_map(|&line| instruction(body, line));
    let votes = instructions.map(|id| body.loops().innermost(body[id].block)).counts();
    votes.into_iter().max_by_key(|&(id, count)| (count, id))?.0
}

/// The line of an instruction's tag.
pub fn line(instruction: InstructionId) -> u32 {
    instruction.index() as u32 + 1
}

/// The nodes that the tags refer to. They come first, as LLVM is slow to resolve forward references.
pub(super) fn scope_nodes() -> String {
    format!(
        "!0 = !DIFile(filename: \"slice\", directory: \"\")
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !0, emissionKind: NoDebug)
!2 = !DISubroutineType(types: !{{}})
!{SCOPE} = distinct !DISubprogram(name: \"slice\", file: !0, type: !2, spFlags: DISPFlagDefinition, unit: !1)
!{VERSION_FLAG} = !{{i32 2, !\"Debug Info Version\", i32 3}}
!llvm.dbg.cu = !{{!1}}
"
    )
}
