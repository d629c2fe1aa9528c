use ir::{BlockId, Body, Function, Local, Opcode, Operand, Term};

use crate::edit::rename_locals::Spellings;
use crate::{Context, Report};

crate::declare_rule! {
    /// Finds a numbered value or block whose number is not higher than those before it.
    ///
    /// Unnamed parameters, blocks and results all take numbers from one count, even where none is
    /// written: the entry block does, and so does a call whose result is not used. Gaps are allowed.
    ///
    /// ```llvm,bad
    /// define i32 @next(i32 %0) {
    ///   %1 = add i32 %0, 1
    ///   ret i32 %1
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @next(i32 %0) {
    ///   %2 = add i32 %0, 1
    ///   ret i32 %2
    /// }
    /// ```
    "numbering", Verify, Error
}

/// Reports the first alone: one typo shifts every later number, and the fix corrects them all.
pub(super) fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    let numbered =
        || body.locals().filter_map(|local| Some((local, body.name(local).key.number()?)));
    let mut pairs = numbered().zip(numbered().skip(1));
    let Some(((earlier, highest), (local, number))) =
        pairs.find(|((_, before), (_, after))| after <= before)
    else {
        return;
    };
    if !body.has_known_names {
        return;
    }
    let taker = match earlier {
        _ if !body.name(earlier).is_implicit() => format!("`%{highest}` is defined here"),
        Local::Block(BlockId::ENTRY) => {
            format!("the entry block has no label, so it is `%{highest}`")
        }
        Local::Block(_) => format!("a block without a label starts here, and it is `%{highest}`"),
        Local::Value(_) => format!("this has no name, so it is `%{highest}`"),
    };
    let message = format!("`%{number}` is out of order: the next free number is {}", highest + 1);
    let diagnostic =
        report.at(body.name(local).range, message).related(body.name(earlier).range, taker);
    let spellings = Spellings::consecutive(body);
    // A fix changes one item, and the `blockaddress` that leads to such a block may be in another.
    let jumps =
        body.instructions.iter().filter(|instruction| instruction.opcode == Opcode::IndirectBr);
    let mut targets = jumps.flat_map(|jump| jump.targets()).filter_map(Operand::local);
    if targets.any(|target| spellings.changes(target)) {
        diagnostic
            .help("the editor's action \"Renumber values and blocks\" also updates `blockaddress`");
        return;
    }
    let edits = spellings.edits_within(context, body);
    let mut is_guess = body.locals().any(|local| body.name(local).is_ambiguous);
    body.walk(&mut |operand| is_guess |= matches!(operand.term, Term::Undefined));
    if is_guess {
        diagnostic
            .unsafe_fix("Renumber, assuming that a use means the nearest written number", edits)
    } else {
        diagnostic.safe_fix("Renumber the function", edits)
    };
}
