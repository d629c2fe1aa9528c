use analyses::constants::ConstantAnalysis;
use analyses::libc;
use document::{Context, Report};
use ir::{BlockId, Flag, Id, InstructionId, Key, Namespace, Opcode, Type};

use crate::rules::{Check, rule};

rule! {
    /// Finds a path that falls into `unreachable` where a `ret` seems to be missing.
    ///
    /// A front end that closes a function's last block with `unreachable` lets the optimizer delete every path that gets there.
    /// The rule reports an `unreachable` that a plain branch leads to, with no call on the way that might not return, if it ends
    /// the function's text or follows a store or a call of the C library. It is silent in the output of clang and rustc, which write that only when asked.
    ///
    /// ```llvm,bad
    /// define i32 @sign(i32 %n) {
    /// entry:
    ///   %negative = icmp slt i32 %n, 0
    ///   br i1 %negative, label %then, label %end
    /// then:
    ///   ret i32 -1
    /// end:
    ///   unreachable
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @sign(i32 %n) {
    /// entry:
    ///   %negative = icmp slt i32 %n, 0
    ///   br i1 %negative, label %then, label %end
    /// then:
    ///   ret i32 -1
    /// end:
    ///   ret i32 1
    /// }
    /// ```
    "missing-return", Suspicious, Warning, Check::Constants(check)
}

/// The most blocks that are followed back from one `unreachable`.
const MOST_BLOCKS: usize = 16;

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    let (body, result) = (analysis.body, &analysis.function.signature.result);
    let lasts = body.blocks.iter().filter_map(|block| block.instructions().next_back());
    let ends = lasts.filter(|&id| body[id].opcode == Opcode::Unreachable && analysis.can_run(id));
    for end in ends {
        let Some(Approach { has_work, is_branch }) = approach(analysis, end) else { continue };
        let is_last = end.index() + 1 == body.instructions.len();
        let is_missing = has_work && (is_last || *result != Type::Void)
            || is_branch && is_last && *result != Type::Void;
        let is_meant = ["noreturn", "naked"]
            .iter()
            .any(|it| analysis.attribute(&analysis.function.attributes, it).is_some());
        if is_missing && !is_meant && !is_from_known_compiler(analysis.context) {
            let diagnostic =
                report.at(body[end].range, "this path reaches `unreachable` without returning");
            let path = analysis.path(BlockId::ENTRY, body[end].block);
            diagnostic.label = path.map(|path| format!("reached by {path}"));
            diagnostic.help("add the `ret`, or call `llvm.trap` first if the path is an error");
        }
    }
}

/// The straight code that ends in an `unreachable`.
struct Approach {
    has_work: bool,
    /// Whether a conditional `br` leads into it.
    is_branch: bool,
}

/// There is none if something on the way may well end the program, or a `switch` leads there.
fn approach(analysis: &ConstantAnalysis, end: InstructionId) -> Option<Approach> {
    let (body, mut block, mut has_work) = (analysis.body, analysis.body[end].block, false);
    for _ in 0..MOST_BLOCKS {
        for id in body[block].instructions() {
            let site = analysis.call_site(id).filter(|site| !site.name.starts_with("llvm.dbg."));
            let returns =
                site.is_none_or(|site| site.library_name().is_some_and(is_plain_library_call));
            if !returns
                || body[id].flags.contains(Flag::Volatile)
                || body[id].opcode == Opcode::LandingPad
            {
                return None;
            }
            has_work |= site.is_some() || body[id].opcode == Opcode::Store;
        }
        let mut before = body
            .graph()
            .predecessors(block)
            .iter()
            .filter(|&&it| body.dominators().is_reachable(it));
        match (before.next(), before.next()) {
            (Some(&only), None) if body.graph().successors(only).len() == 1 => block = only,
            (first, second) => {
                let all = first.into_iter().chain(second).chain(before);
                let is_branch = all
                    .filter_map(|&it| body.terminator(it))
                    .any(|it| it.opcode == Opcode::Br && it.operands.len() == 3);
                return (is_branch || first.is_none()).then_some(Approach { has_work, is_branch });
            }
        }
    }
    None
}

fn is_plain_library_call(name: &str) -> bool {
    libc::function(name).is_some() && !["raise", "_Exit", "_longjmp"].contains(&name)
}

fn is_from_known_compiler(context: &Context) -> bool {
    let list = context.lookup(Key::named(Namespace::Metadata, b"llvm.ident"));
    let idents = list
        .into_iter()
        .flat_map(|list| &list.references)
        .filter_map(|it| context.lookup(it.key)?.first_string());
    idents.take(1).any(|ident| ["clang", "rustc", "flang"].iter().any(|name| ident.contains(name)))
}
