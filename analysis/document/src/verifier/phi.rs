use ir::{BlockId, Body, Function, Instruction, Opcode, Operand};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::wording::quote;
use crate::{Context, Edit, Report};

crate::declare_rule! {
    /// Finds a `phi` that does not have one entry for each edge into its block, or that is not at
    /// the top of the block.
    ///
    /// ```llvm,bad
    /// define i32 @pick(i1 %c) {
    /// entry:
    ///   br i1 %c, label %then, label %done
    /// then:
    ///   br label %done
    /// done:
    ///   %x = phi i32 [ 1, %then ]
    ///   ret i32 %x
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @pick(i1 %c) {
    /// entry:
    ///   br i1 %c, label %then, label %done
    /// then:
    ///   br label %done
    /// done:
    ///   %x = phi i32 [ 1, %then ], [ 0, %entry ]
    ///   ret i32 %x
    /// }
    /// ```
    "phi", Verify, Error
}

/// How many blocks a message lists.
const LISTED: usize = 5;
/// How many `phi`s of a block are reported for having too few entries. Each costs all its edges.
const MOST_SHORT: usize = 100;

pub(super) fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    for block in body.blocks.iter() {
        let mut first_other: Option<&Instruction> = None;
        let mut short = 0;
        for instruction in block.instructions().map(|id| &body[id]) {
            match (instruction.opcode, first_other) {
                (Opcode::Phi, Some(other)) => {
                    report
                        .at(
                            instruction.opcode_range,
                            "a `phi` must come before the other instructions of its block",
                        )
                        .related(other.opcode_range, "this comes first")
                        .help("move it to the top of the block");
                }
                (Opcode::Phi, None) if body.has_known_flow && !instruction.is_broken => {
                    let edges = body.graph().predecessors(instruction.block).len();
                    let is_short = instruction.incoming().count() < edges;
                    short += usize::from(is_short);
                    if !is_short || short <= MOST_SHORT {
                        entries(context, body, instruction, report);
                    }
                }
                (Opcode::Phi, None) | (_, Some(_)) => {}
                // LLVM turns these calls into debug records, which are not instructions.
                _ if instruction.callee().is_some_and(|callee| {
                    syntax::literal::is_intrinsic(context.text(callee.range), "llvm.dbg.")
                }) => {}
                _ => first_other = Some(instruction),
            }
        }
    }
}

fn entries(context: &Context, body: &Body, phi: &Instruction, report: &mut Report) -> Option<()> {
    let predecessors = body.graph().predecessors(phi.block);
    let known = |label: &Operand| label.block().filter(|&block| !body[block].name.is_ambiguous);
    let blocks: Vec<BlockId> =
        phi.incoming().map(|(_, label)| known(label)).collect::<Option<_>>()?;
    let name = |block: BlockId| body[block].name.spelling(context.source());
    let list = |blocks: &[BlockId]| {
        let more = if blocks.len() > LISTED { ", …" } else { "" };
        format!(
            "{}{more}",
            blocks.iter().take(LISTED).map(|&block| quote(name(block))).format(", ")
        )
    };
    if blocks.iter().sorted_unstable().eq(predecessors) {
        return repeated_edges(context, phi, predecessors, report);
    }
    let mut open = predecessors.iter().copied().counts();
    let mut take = |block: BlockId| {
        open.get_mut(&block).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    let extra: Vec<_> = phi.incoming().zip(blocks).filter(|&(_, block)| !take(block)).collect();
    let missing: Vec<BlockId> = predecessors.iter().copied().filter(|&block| take(block)).collect();
    let Some(&((_, label), block)) = extra.first() else {
        let diagnostic =
            report.at(phi.range, format!("this `phi` has no entry for {}", list(&missing)));
        diagnostic.related(body.terminator(missing[0])?.range, "control comes from here");
        diagnostic.help("a `phi` needs one entry for each edge into its block");
        return Some(());
    };
    let diagnostic = report.at(
        label.range,
        if predecessors.contains(&block) {
            format!(
                "this `phi` has more entries for {} than there are edges from it",
                quote(name(block))
            )
        } else {
            format!("{} does not branch to {}", quote(name(block)), quote(name(phi.block)))
        },
    );
    match (&missing[..], extra.len()) {
        ([], _) if predecessors.is_empty() => diagnostic.help("nothing branches to this block"),
        ([], _) => diagnostic
            .help(format!("remove the entry: control comes only from {}", list(predecessors))),
        (&[only], 1) => diagnostic
            .help(format!("control comes from {}, which has no entry", quote(name(only))))
            .unsafe_fix(
                format!("Assume that {} was meant", quote(name(only))),
                [Edit::replace(label.range, name(only))],
            ),
        _ => diagnostic.help(format!("there is no entry for {}", list(&missing))),
    };
    Some(())
}

/// Two edges from one block must carry one value. Constants have many spellings, so only names and
/// integers are compared.
fn repeated_edges(
    context: &Context,
    phi: &Instruction,
    predecessors: &[BlockId],
    report: &mut Report,
) -> Option<()> {
    predecessors.iter().tuple_windows().find(|(one, other)| one == other)?;
    let mut firsts = FxHashMap::default();
    let identity = |value: &Operand| {
        Some((value.value(), value.integer())).filter(|identity| *identity != (None, None))
    };
    let (value, label, first) = phi.incoming().find_map(|(value, label)| {
        let first = *firsts.entry(label.block()).or_insert(value);
        (identity(first)? != identity(value)?).then_some((value, label, first))
    })?;
    let message =
        format!("the entries for {} have different values", quote(context.text(label.range)));
    report.at(value.range, message).related(first.range, "the other value");
    Some(())
}
