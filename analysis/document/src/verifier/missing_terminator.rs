use ir::{Block, BlockId, Body, Function, Id, Type};

use super::conversion::zero;
use crate::wording::quote;
use crate::{Context, Edit, Report};

crate::declare_rule! {
    /// Finds a block that does not end in `ret`, `br` or another terminator.
    ///
    /// Control never falls through to the next block.
    ///
    /// ```llvm,bad
    /// define void @nothing() {
    /// entry:
    /// done:
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @nothing() {
    /// entry:
    ///   br label %done
    /// done:
    ///   ret void
    /// }
    /// ```
    "missing-terminator", Verify, Error
}

pub(super) fn check(context: &Context, function: &Function, body: &Body, report: &mut Report) {
    let is_closed = context.text(body.range).ends_with('}');
    if body.blocks.is_empty() && is_closed {
        report
            .at(body.range, "a function's body needs at least one block")
            .help("add a `ret`, or use `declare` with no braces");
    }
    for (id, block) in body
        .blocks
        .entries()
        .filter(|&(id, block)| !block.ends_broken && body.terminator(id).is_none())
    {
        let next = body.blocks.get(id.index() + 1);
        if next.is_none() && !is_closed {
            continue;
        }
        let last = block.instructions().next_back().map_or(block.range, |last| body[last].range);
        let message = match (block.name.is_implicit(), id) {
            (false, _) => {
                format!("block {} has no terminator", quote(block.name.spelling(context.source())))
            }
            (true, BlockId::ENTRY) => "the entry block has no terminator".into(),
            (true, _) => {
                "this follows a terminator, so it starts a block, which has no terminator".into()
            }
        };
        let diagnostic = report
            .at(last, message)
            .help("end it with `br`, `ret` or `unreachable`: control never falls through");
        let (assumption, terminator) = match next {
            Some(next) => (
                "it goes on to the next block",
                format!("br label {}", next.name.spelling(context.source())),
            ),
            None if !function.signature.result.is_known() => continue,
            None if function.signature.result == Type::Void => {
                ("the function returns", "ret void".into())
            }
            None => (
                "the function returns this",
                format!("ret {}", result(context, function, body, block)),
            ),
        };
        let line_end = context.item.lines_around(block.range).end();
        let following = next.map_or(body.range.end(), |next| next.name.range.end());
        let edit = if line_end < following {
            Edit::insert(line_end, format!("  {terminator}\n"))
        } else {
            Edit::insert(block.range.end(), format!(" {terminator}"))
        };
        diagnostic.unsafe_fix(format!("Add `{terminator}`, assuming that {assumption}"), [edit]);
    }
}

/// The block's last result, if it has the function's type, or else zero.
fn result(context: &Context, function: &Function, body: &Body, block: &Block) -> String {
    let ty = &function.signature.result;
    let last = block.instructions().next_back().and_then(|id| body[id].result);
    match last.filter(|&value| body[value].ty == *ty) {
        Some(value) => format!("{ty} {}", body[value].name.spelling(context.source())),
        None => zero(ty),
    }
}
