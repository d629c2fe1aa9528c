use std::collections::VecDeque;

use ir::{BlockId, Body, Definition, Function, InstructionId, Opcode, Operand, Table};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::wording::quote;
use crate::{Context, Report};

crate::declare_rule! {
    /// Finds a use of a value that control can reach without passing the value's definition.
    ///
    /// A `phi` uses each value at the end of the block that it comes from. Unreachable code may use
    /// anything.
    ///
    /// ```llvm,bad
    /// define i32 @late(i1 %c) {
    /// entry:
    ///   br i1 %c, label %then, label %done
    /// then:
    ///   %x = add i32 1, 2
    ///   br label %done
    /// done:
    ///   ret i32 %x
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @late(i1 %c) {
    /// entry:
    ///   br i1 %c, label %then, label %done
    /// then:
    ///   %x = add i32 1, 2
    ///   br label %done
    /// done:
    ///   %merged = phi i32 [ %x, %then ], [ 0, %entry ]
    ///   ret i32 %merged
    /// }
    /// ```
    "dominance", Verify, Error
}

/// The most errors that show a path, since each path costs a search of the function.
const PATHS: usize = 16;
/// How many blocks are shown at each end of a long path.
const PATH_END: usize = 3;

struct Use<'a> {
    operand: &'a Operand,
    user: InstructionId,
    definition: InstructionId,
    /// The block that the value comes from, if the user is a `phi`.
    incoming: Option<BlockId>,
}

pub(super) fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    if !body.has_known_flow {
        return;
    }
    let mut reported = FxHashSet::default();
    for (user, instruction) in
        body.instructions.entries().filter(|(_, instruction)| !instruction.is_broken)
    {
        for (index, operand) in instruction.operands.iter().enumerate() {
            let Some(value) = operand.value().filter(|&value| !body[value].name.is_ambiguous)
            else {
                continue;
            };
            let Definition::Instruction(definition) = body[value].definition else { continue };
            let incoming = match (
                instruction.opcode,
                instruction.operands.get(index + 1).and_then(Operand::block),
            ) {
                // An entry for a block that is no predecessor has its own message.
                (Opcode::Phi, Some(from))
                    if body
                        .graph()
                        .predecessors(instruction.block)
                        .binary_search(&from)
                        .is_ok() =>
                {
                    Some(from)
                }
                (Opcode::Phi, _) => continue,
                _ => None,
            };
            let usage = Use { operand, user, definition, incoming };
            if !is_dominated(body, &usage) && reported.insert(value) {
                explain(context, body, &usage, reported.len() <= PATHS, report);
            }
        }
    }
}

fn is_dominated(body: &Body, usage: &Use) -> bool {
    let (definition, user) = (&body[usage.definition], &body[usage.user]);
    if usage.incoming.is_none() && definition.block == user.block && usage.definition < usage.user {
        return true;
    }
    let (dominators, block) = (body.dominators(), usage.incoming.unwrap_or(user.block));
    if !dominators.is_reachable(block) {
        return true;
    }
    let normal = definition
        .targets()
        .next()
        .and_then(Operand::block)
        .filter(|_| definition.opcode == Opcode::Invoke);
    let Some(normal) = normal else {
        return (usage.incoming.is_some() || definition.block != block)
            && dominators.dominates(definition.block, block);
    };
    // The result of an `invoke` exists only along its normal edge.
    let mut entries = body.graph().predecessors(normal).iter();
    usage.incoming == Some(definition.block) && user.block == normal
        || dominators.dominates(normal, block)
            && entries.all(|&from| from == definition.block || dominators.dominates(normal, from))
}

fn explain(context: &Context, body: &Body, usage: &Use, shows_path: bool, report: &mut Report) {
    let (definition, name) = (&body[usage.definition], quote(context.text(usage.operand.range)));
    let label = |block: BlockId| {
        if body[block].name.is_implicit() && block == BlockId::ENTRY {
            "the entry".into()
        } else {
            quote(&body[block].name.spelling(context.source())[1..])
        }
    };
    let defined = definition.result.map_or(definition.range, |result| body[result].name.range);
    let (home, block) = (label(definition.block), usage.incoming.unwrap_or(body[usage.user].block));
    if usage.incoming.is_none() && usage.definition == usage.user {
        report
            .at(usage.operand.range, format!("{name} is defined in terms of itself"))
            .help("only a `phi` can carry a value around a loop");
    } else if usage.incoming.is_none() && definition.block == block {
        let diagnostic =
            report.at(usage.operand.range, format!("{name} is used before it is defined"));
        diagnostic.related(defined, "defined here").help("move the definition above this use");
    } else {
        let diagnostic = report
            .at(usage.operand.range, format!("{name} is not defined on every path to this use"));
        diagnostic.related(defined, format!("defined in {home}"));
        if let Some(path) =
            shows_path.then(|| path_avoiding(body, block, definition.block)).flatten()
        {
            let mut names: Vec<String> = path.into_iter().map(label).collect();
            if names.len() > 2 * PATH_END + 1 {
                names.splice(PATH_END..names.len() - PATH_END, ["…".into()]);
            }
            diagnostic
                .label(format!("reached by {}, which skips {home}", names.iter().format(" → ")));
        }
        diagnostic.help(match definition.opcode {
            Opcode::Invoke => "an `invoke` has a result only where it returns normally".into(),
            _ if usage.incoming.is_some() => {
                format!("the entry for {} needs a value that is defined there", label(block))
            }
            _ => format!("merge the paths with a `phi` in {}", label(block)),
        });
    }
}

/// A shortest path from the entry to `goal`.
fn path_avoiding(body: &Body, goal: BlockId, avoided: BlockId) -> Option<Vec<BlockId>> {
    let mut towards_goal = Table::filled(body.blocks.len(), None);
    let mut queue = VecDeque::from([goal]);
    while let Some(block) = queue.pop_front().filter(|&block| block != avoided) {
        if block == BlockId::ENTRY {
            return Some(std::iter::successors(Some(block), |&step| towards_goal[step]).collect());
        }
        for &from in
            body.graph().predecessors(block).iter().filter(|&&from| from != avoided && from != goal)
        {
            if towards_goal[from].is_none() {
                towards_goal[from] = Some(block);
                queue.push_back(from);
            }
        }
    }
    None
}
