//! Edits that write down what LLVM can prove. Their ranges are in the item.

use document::edit::{ImplicitNumbers, deletion, insert_flags};
use document::wording::shortened;
use document::{Context, Edit, Item};
use ir::{Body, Definition, Flag, Instruction, Opcode, Type, ValueId};
use itertools::Itertools;
use num_bigint::BigInt;
use protocol::request::Llvm;
use syntax::{TextRange, TextSize};

use super::{FactsError, Topic, ValueFacts, ValueSite, explain};
use crate::slice::SliceError;

const PROVABLE: [Flag; 6] =
    [Flag::Nuw, Flag::Nsw, Flag::Disjoint, Flag::Nneg, Flag::Exact, Flag::SameSign];
const LONGEST_CONSTANT: usize = 40;

#[derive(Clone, Debug)]
pub struct FactAction {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// The integers that an action at `offset` could be about: an operand there, and the result of
/// the instruction.
pub fn places_at(body: &Body, offset: TextSize) -> Vec<ValueSite> {
    let named = match Topic::at(body, offset) {
        Some((_, Topic::Value(place))) => Some(place),
        _ => None,
    };
    let instruction = body.instruction_at(offset).map(|id| &body[id]);
    let result = instruction.and_then(|instruction| instruction.result).map(ValueSite::definition);
    let is_wanted = |place: &ValueSite| {
        body[place.value].ty.scalar().is_integer() || instruction.is_some_and(lacks_flags)
    };
    named.into_iter().chain(result).dedup().filter(is_wanted).collect()
}

pub fn offers(
    context: &Context,
    llvm: &dyn Llvm,
    places: &[ValueSite],
) -> Result<Vec<FactAction>, FactsError> {
    let (item, body) = (context.item.item(), context.item.body().ok_or(SliceError::NoBody)?);
    let values = explain(context, llvm, places, &[])?.values;
    let flags = values.iter().filter_map(|facts| {
        let title = format!("Add `{}`, which LLVM can prove", facts.provable_flags.join(" "));
        Some(FactAction { title, edits: vec![flags_edit(item, body, facts)?] })
    });
    let constants = values.iter().filter_map(|facts| constant(item, body, facts));
    Ok(flags
        .chain(constants.map(|it| FactAction { edits: context.keep_comments(it.edits), ..it }))
        .collect())
}

/// Whether it is worth asking LLVM for this instruction's flags.
pub fn lacks_flags(instruction: &Instruction) -> bool {
    let lacks =
        |flag| instruction.opcode.flags().contains(flag) && !instruction.flags.contains(*flag);
    match instruction.opcode {
        Opcode::GetElementPtr => lacks(&Flag::InBounds),
        _ => PROVABLE.iter().any(lacks),
    }
}

/// Adds every flag that LLVM can prove in the function.
pub fn all_flags(context: &Context, llvm: &dyn Llvm) -> Result<Vec<Edit>, FactsError> {
    let (item, body) = (context.item.item(), context.item.body().ok_or(SliceError::NoBody)?);
    let lacking = body.instructions.iter().filter(|instruction| lacks_flags(instruction));
    let places =
        lacking.filter_map(|lacking| lacking.result).map(ValueSite::definition).collect_vec();
    let values = explain(context, llvm, &places, &[])?.values;
    Ok(values.iter().filter_map(|facts| flags_edit(item, body, facts)).collect())
}

fn flags_edit(item: &Item, body: &Body, facts: &ValueFacts) -> Option<Edit> {
    let flags = Some(&facts.provable_flags).filter(|flags| !flags.is_empty())?;
    insert_flags(&item.node_at(defining(body, facts.place.value)?.range)?, &flags.join(" "))
}

/// Offers a value's constant: for one operand at a use, and for all of them at the definition.
fn constant(item: &Item, body: &Body, facts: &ValueFacts) -> Option<FactAction> {
    let ValueSite { value, user, edge } = facts.place;
    let instruction = defining(body, value);
    if facts.range_assumes_no_undef
        || instruction.is_some_and(|call| call.flags.contains(Flag::MustTail))
    {
        return None;
    }
    let constant = literal(&facts.ty, &facts.constant()?);
    let mut uses = Vec::new();
    match user.map(|user| &body[user]) {
        None => body.walk(&mut |operand| uses.push(operand)),
        Some(phi) if edge.is_some() => {
            uses.extend(phi.incoming().filter(|pair| pair.1.block() == edge).map(|pair| pair.0));
        }
        Some(user) => uses.extend(&user.operands),
    }
    uses.retain(|operand| operand.value() == Some(value));
    let removed = instruction.filter(|&it| user.is_none() && !uses.is_empty() && can_go(body, it));
    let stays = |range: &TextRange| removed.is_none_or(|gone| !gone.range.contains_range(*range));
    let ranges = uses.iter().map(|operand| operand.range).filter(stays);
    let mut edits = ranges.map(|range| Edit::replace(range, &constant)).collect_vec();
    edits.extend(removed.map(|gone| deletion::statement(item, gone.range)));
    let (name, shown) = (&facts.name, shortened(&constant, LONGEST_CONSTANT));
    let title =
        format!("Replace `{name}` with `{shown}`{}", if user.is_some() { " here" } else { "" });
    (!edits.is_empty()).then_some(FactAction { title, edits })
}

fn literal(ty: &Type, value: &BigInt) -> String {
    let scalar = if *ty.scalar() == Type::BOOLEAN {
        (*value != BigInt::ZERO).to_string()
    } else {
        value.to_string()
    };
    if ty.vector().is_some() { format!("splat ({} {scalar})", ty.scalar()) } else { scalar }
}

fn defining(body: &Body, value: ValueId) -> Option<&Instruction> {
    match body[value].definition {
        Definition::Instruction(id) => Some(&body[id]),
        _ => None,
    }
}

/// Whether the instruction has no effect, and no implicit number depends on it.
fn can_go(body: &Body, instruction: &Instruction) -> bool {
    instruction.is_pure() && ImplicitNumbers::all(body).allow_deleting(body, instruction)
}
