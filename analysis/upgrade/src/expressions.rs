//! Constant expressions that LLVM no longer has. They are folded, or else become instructions.

use document::{Context, Edit};
use ir::{
    AggregateKind, Entity, Family, Instruction, Key, Namespace, Opcode, Operand, Operation, Term,
};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use crate::change::{Change, line_break};
use crate::folding::fold;

pub(super) fn changes(context: &Context) -> Vec<Change> {
    let code = &context.item.code();
    let mut expander =
        Expander { context, code, lines: Vec::new(), next_name: 0, expanded: FxHashMap::default() };
    let (mut changes, item) = (Vec::new(), context.item.item());
    let instructions = item.body().iter().flat_map(|body| body.instructions.iter()).collect_vec();
    for instruction in instructions.into_iter().filter(|instruction| !instruction.is_broken) {
        let mut operands = instruction.operands.iter().enumerate();
        let Some(first) = operands.clone().find_map(|(_, operand)| removed(operand)) else {
            continue;
        };
        let mut edits = Vec::new();
        operands.try_for_each(|(index, operand)| {
            expander.operand(instruction, index, operand, &mut edits)
        });
        changes.push(change(first, edits));
    }
    let constants = match &item.entity {
        Entity::Variable(variable) => variable.initializer.as_slice(),
        Entity::Alias(alias) => alias.target.as_slice(),
        Entity::Metadata(operands) => operands,
        _ => &[],
    };
    constants.iter().for_each(|constant| fold_within(context, constant, &mut changes));
    changes
}

fn change(operation: &Operation, edits: Vec<Edit>) -> Change {
    let release = match operation.opcode {
        Opcode::ExtractValue
        | Opcode::InsertValue
        | Opcode::UDiv
        | Opcode::SDiv
        | Opcode::URem
        | Opcode::SRem => "15",
        opcode if opcode.family() == Family::FloatBinary => "15",
        Opcode::FNeg => "16",
        Opcode::Select => "17",
        Opcode::ICmp | Opcode::FCmp | Opcode::Shl => "19",
        Opcode::Mul => "21",
        _ => "18",
    };
    let obstacle = if edits.is_empty() { ", and no instruction can stand here" } else { "" };
    let what = format!("`{}` is not a constant expression{obstacle}", operation.opcode.name());
    Change::new(operation.opcode_range, release, &what, edits)
}

/// The first removed expression in `operand`.
fn removed(operand: &Operand) -> Option<&Operation> {
    match &operand.term {
        Term::Expression(operation) if !operation.opcode.is_constant() => Some(operation),
        _ => operand.parts().iter().find_map(removed),
    }
}

fn fold_within(context: &Context, operand: &Operand, changes: &mut Vec<Change>) {
    match &operand.term {
        Term::Expression(operation) if !operation.opcode.is_constant() => {
            let edit = fold(context.source(), operand)
                .map(|literal| Edit::replace(operand.range, literal));
            changes.push(change(operation, edit.into_iter().collect()));
        }
        _ => operand.parts().iter().for_each(|part| fold_within(context, part, changes)),
    }
}

/// `%stem`, or the next of `%stem.1` and so on that the function does not have.
pub(super) fn free_name(context: &Context, stem: &str, next: &mut usize) -> String {
    loop {
        let name = if *next == 0 { format!("%{stem}") } else { format!("%{stem}.{next}") };
        *next += 1;
        if context
            .item
            .body()
            .is_none_or(|body| body.find(Key::of_token(Namespace::Local, &name)).is_none())
        {
            return name;
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Source<'a> {
    Text(&'a str),
    /// The entries of one `phi` for one block must get one value, however each is spaced.
    Phi(TextSize),
}

struct Expander<'a> {
    context: &'a Context<'a>,
    /// The item's text without comments. Those stay where they are.
    code: &'a str,
    /// The instructions that the current operand needs.
    lines: Vec<String>,
    next_name: usize,
    /// The values made so far, by their place and their source.
    expanded: FxHashMap<(TextSize, Source<'a>), String>,
}

impl Expander<'_> {
    /// Stops at the first operand that has to stay a constant and does not fold.
    fn operand(
        &mut self,
        user: &Instruction,
        index: usize,
        operand: &Operand,
        edits: &mut Vec<Edit>,
    ) -> Option<()> {
        if removed(operand).is_none() {
            return Some(());
        }
        let place = match user.opcode {
            Opcode::Phi => self
                .context
                .item
                .body()?
                .terminator(user.operands.get(index + 1)?.block()?)?
                .range
                .start(),
            _ => user.range.start(),
        };
        let key = match user.opcode {
            Opcode::Phi => (place, Source::Phi(user.range.start())),
            _ => (place, Source::Text(&self.code[operand.range])),
        };
        let value = self.expanded.get(&key).cloned().unwrap_or_else(|| self.expand(operand));
        let lines = std::mem::take(&mut self.lines);
        let needs_constant = matches!(
            (user.opcode, index),
            (Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad, _)
                | (Opcode::Switch, 1..)
                | (Opcode::ShuffleVector, 2)
        );
        if !lines.is_empty() {
            (!needs_constant).then_some(())?;
            let line_break = line_break(&self.context.item, place);
            edits.push(Edit::insert(place, lines.join(&line_break) + &line_break));
        }
        edits.push(Edit::replace(operand.range, &value));
        self.expanded.insert(key, value);
        Some(())
    }

    /// What is to stand in place of `operand`, once [`Self::lines`] have run.
    fn expand(&mut self, operand: &Operand) -> String {
        let text = self.code;
        if removed(operand).is_none() {
            return text[operand.range].into();
        }
        if let Term::Expression(_) = operand.term
            && let Some(literal) = fold(text, operand)
        {
            return literal;
        }
        let values = operand.parts().iter().map(|part| self.expand(part)).collect_vec();
        match &operand.term {
            Term::Expression(operation) => {
                self.define(instruction(text, operand.range, operation, &values))
            }
            Term::Aggregate(shape, _) => self.aggregate(operand, *shape, &values),
            _ => substitute(text, operand.range, operand.parts(), &values),
        }
    }

    /// The constant members stay in the aggregate, and the others are inserted.
    fn aggregate(&mut self, operand: &Operand, shape: AggregateKind, values: &[String]) -> String {
        let (text, members) = (self.code, operand.parts());
        let constants = values
            .iter()
            .map(|value| if value.starts_with('%') { "poison".into() } else { value.clone() });
        let mut whole = substitute(text, operand.range, members, &constants.collect_vec());
        let type_of = |operand: &Operand| {
            operand.type_range.map_or_else(|| operand.ty.to_string(), |range| text[range].into())
        };
        for (index, (member, value)) in
            members.iter().zip(values).enumerate().filter(|(_, (_, value))| value.starts_with('%'))
        {
            let (opcode, index_type) = if shape == AggregateKind::Vector {
                ("insertelement", "i32 ")
            } else {
                ("insertvalue", "")
            };
            whole = self.define(format!(
                "{opcode} {} {whole}, {} {value}, {index_type}{index}",
                type_of(operand),
                type_of(member)
            ));
        }
        whole
    }

    fn define(&mut self, instruction: String) -> String {
        let name = free_name(self.context, "const", &mut self.next_name);
        self.lines.push(format!("{name} = {instruction}"));
        name
    }
}

/// The text of `range`, with `values` in place of the `parts`.
fn substitute(text: &str, range: TextRange, parts: &[Operand], values: &[String]) -> String {
    let edits = parts
        .iter()
        .zip(values)
        .map(|(part, value)| Edit::replace(part.range - range.start(), value));
    document::decode(&Edit::apply(text[range].as_bytes(), &edits.collect_vec())).into_owned()
}

/// An instruction has no parentheses, and names the type of two like operands once.
fn instruction(text: &str, range: TextRange, operation: &Operation, values: &[String]) -> String {
    let head =
        text[range].split('(').next().unwrap_or_default().trim_end().trim_end_matches(" inrange");
    let is_binary =
        matches!(operation.opcode.family(), Family::IntegerBinary | Family::FloatBinary)
            || matches!(operation.opcode, Opcode::ICmp | Opcode::FCmp);
    if let (true, [Operand { type_range: Some(ty), .. }, _], [left, right]) =
        (is_binary, &*operation.operands, values)
    {
        return format!("{head} {} {left}, {right}", &text[*ty]);
    }
    let starts = operation
        .operands
        .iter()
        .map(Operand::full_range)
        .chain(operation.written.as_ref().map(|written| written.range));
    let start = starts.map(TextRange::start).min().unwrap_or(range.start());
    let inside = substitute(
        text,
        TextRange::new(start, range.end() - TextSize::new(1)),
        &operation.operands,
        values,
    );
    format!("{head} {}", inside.trim_end().replace(", inrange ", ", "))
}
