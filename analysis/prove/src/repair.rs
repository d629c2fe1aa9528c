//! Finds a flag without which a wrong rewrite is right.

use std::time::Duration;

use document::Edit;
use ir::{Flag, Instruction};
use itertools::Itertools;
use syntax::TextRange;

use crate::smt::Session;
use crate::{Counterexample, Options, Repair, Subject, Verdict, proof};

/// The most flags that are tried, and the time for all of them.
const MAX_FLAGS: usize = 6;
const TIME_LIMIT: Duration = Duration::from_secs(1);

pub(crate) fn find(
    [source, target]: [Subject; 2],
    counterexample: &Counterexample,
    options: Options,
    session: &mut Session,
) -> Option<Repair> {
    let range_of = |instruction: &Instruction| instruction.range + target.item.start;
    let instructions = target
        .body()
        .instructions
        .iter()
        .sorted_by_key(|it| range_of(it) != counterexample.culprit);
    let flags = instructions.flat_map(|it| {
        it.flags.iter().filter(|&flag| is_promise(flag)).map(move |flag| (it, flag))
    });
    session.within(TIME_LIMIT, |session| {
        flags.take(MAX_FLAGS).find_map(|(instruction, flag)| {
            let range = flag_range(target, instruction, flag)? + target.item.start;
            let mut document = target.document.clone();
            document.edit(range, "");
            let mended = Subject::new(
                &document,
                document.module_at(range.start())?,
                target.item.key()?,
                target.layout,
            )?;
            let is_right =
                matches!(proof::decide([source, mended], options, session), Verdict::Correct);
            is_right.then(|| Repair {
                flag: flag.name(),
                line: target.line_of(range),
                edit: Edit::delete(range),
            })
        })
    })
}

fn is_promise(flag: Flag) -> bool {
    use Flag::*;
    matches!(
        flag,
        Nuw | Nsw | Nusw | Exact | Disjoint | Nneg | SameSign | InBounds | Fast | Nnan | Ninf | Nsz
    )
}

/// The range in the item of a flag, with the space after it.
fn flag_range(subject: Subject, instruction: &Instruction, flag: Flag) -> Option<TextRange> {
    let opcode =
        subject.item.syntax().token_at_offset(instruction.opcode_range.start()).right_biased()?;
    let mut tokens = std::iter::successors(Some(opcode), |token| token.next_token())
        .take_while(|token| instruction.range.contains_range(token.text_range()));
    let own = tokens.find(|token| token.text() == flag.name())?.text_range();
    let space = tokens.next().filter(|token| token.text().trim_matches(' ').is_empty());
    Some(space.map_or(own, |space| own.cover(space.text_range())))
}
