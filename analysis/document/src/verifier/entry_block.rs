use ir::{BlockId, Body, Function};

use crate::{Context, Report};

crate::declare_rule! {
    /// Finds a branch to a function's first block.
    ///
    /// The entry block runs once, so a loop needs a block of its own.
    ///
    /// ```llvm,bad
    /// define void @spin() {
    /// loop:
    ///   br label %loop
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @spin() {
    /// entry:
    ///   br label %loop
    /// loop:
    ///   br label %loop
    /// }
    /// ```
    "entry-block", Verify, Error
}

pub(super) fn check(_: &Context, function: &Function, body: &Body, report: &mut Report) {
    let terminators = body.blocks.ids().filter_map(|block| body.terminator(block));
    let mut targets = terminators.flat_map(|terminator| terminator.targets());
    let Some(target) = targets.find(|target| target.block() == Some(BlockId::ENTRY)) else {
        return;
    };
    let entry = &body[BlockId::ENTRY].name;
    if !entry.is_ambiguous && !function.is_broken {
        report
            .at(target.range, "nothing may branch to the entry block")
            .related(entry.range, "the first block is the entry")
            .help("put a new block before it that only branches to it");
    }
}
