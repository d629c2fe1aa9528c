//! Constant expressions that LLVM no longer has. They are folded, or else become instructions.

use document::edit::deletion;
use document::{Context, Edit};
use ir::{AggregateKind, Entity, Family, Instruction, Opcode, Operand, Operation, Term};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize};

use crate::change::{Change, free_name, line_break};
use crate::folding::fold;

pub(super) fn changes(context: &Context) -> Vec<Change> {
    let code = &context.item.code();
    let mut expander =
        Expander { context, code, lines: Vec::new(), next_name: 0, expanded: FxHashMap::default() };
    let (mut changes, item) = (Vec::new(), context.item.item());
    let instructions = item.body().iter().flat_map(|body| body.instructions.iter()).collect_vec();
    for instruction in instructions.into_iter().filter(|instruction| !instruction.is_broken) {
        let mut operands = instruction.operands.iter().enumerate();
        let Some(first) = operands.clone().find_map(|(_, operand)| first_removed(operand)) else {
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
    let release = syntax::release::first_without_expression(operation.opcode).0.to_string();
    let reason = if edits.is_empty() { ", and no instruction can stand here" } else { "" };
    let what = format!("`{}` is not a constant expression{reason}", operation.opcode.name());
    Change::new(operation.opcode_range, &release, &what, edits)
}

/// The first expression in `operand` that LLVM no longer has.
fn first_removed(operand: &Operand) -> Option<&Operation> {
    match &operand.term {
        Term::Expression(operation) if !operation.opcode.is_constant() => Some(operation),
        _ => operand.parts().iter().find_map(first_removed),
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

/// What tells apart the values that are made at one offset.
#[derive(PartialEq, Eq, Hash)]
enum ExpansionKey<'a> {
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
    /// The values made so far, by the offset of their instructions.
    expanded: FxHashMap<(TextSize, ExpansionKey<'a>), String>,
}

impl Expander<'_> {
    /// Adds the edits for one operand. Fails if it has to stay a constant and does not fold.
    fn operand(
        &mut self,
        user: &Instruction,
        index: usize,
        operand: &Operand,
        edits: &mut Vec<Edit>,
    ) -> Option<()> {
        if first_removed(operand).is_none() {
            return Some(());
        }
        let offset = match user.opcode {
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
            Opcode::Phi => (offset, ExpansionKey::Phi(user.range.start())),
            _ => (offset, ExpansionKey::Text(&self.code[operand.range])),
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
            let line_break = line_break(&self.context.item, offset);
            edits.push(Edit::insert(offset, lines.join(&line_break) + &line_break));
        }
        edits.push(Edit::replace(operand.range, &value));
        self.expanded.insert(key, value);
        Some(())
    }

    /// What is to stand in place of `operand`, once [`Self::lines`] have run.
    fn expand(&mut self, operand: &Operand) -> String {
        let text = self.code;
        if first_removed(operand).is_none() {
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
                self.define(self.instruction(operand.range, operation, &values))
            }
            Term::Aggregate(kind, _) => self.aggregate(operand, *kind, &values),
            _ => edited(text, operand.range, replacements(operand.parts(), &values)),
        }
    }

    /// Builds an aggregate. The constant members stay in it, and the others are inserted.
    fn aggregate(&mut self, operand: &Operand, kind: AggregateKind, values: &[String]) -> String {
        let (text, members) = (self.code, operand.parts());
        let constants = values
            .iter()
            .map(|value| if value.starts_with('%') { "poison".into() } else { value.clone() });
        let mut whole =
            edited(text, operand.range, replacements(members, &constants.collect_vec()));
        let type_of = |operand: &Operand| {
            operand.type_range().map_or_else(|| operand.ty.to_string(), |range| text[range].into())
        };
        for (index, (member, value)) in
            members.iter().zip(values).enumerate().filter(|(_, (_, value))| value.starts_with('%'))
        {
            let (opcode, index_type) = if kind == AggregateKind::Vector {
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

    /// The expression at `range` as an instruction on `values`. An instruction has no parentheses and
    /// no `inrange`, and names the type of two like operands once.
    fn instruction(&self, range: TextRange, operation: &Operation, values: &[String]) -> String {
        let node = self.context.item.node_at::<ast::Operation>(range);
        let Some(node) = node.as_ref().map(AstNode::syntax) else { return self.code[range].into() };
        let words = node.tokens(SyntaxKind::Flag).chain(node.tokens(SyntaxKind::Predicate));
        let head =
            words.map(|word| word.text_range()).fold(operation.opcode_range, TextRange::cover);
        let head = &self.code[head];
        let is_binary =
            matches!(operation.opcode.family(), Family::IntegerBinary | Family::FloatBinary)
                || matches!(operation.opcode, Opcode::ICmp | Opcode::FCmp);
        if let (true, [first, _], [left, right]) = (is_binary, &*operation.operands, values)
            && let Some(ty) = first.type_range()
        {
            return format!("{head} {} {left}, {right}", &self.code[ty]);
        }
        let parts = node.children().map(|child| (child.kind(), child.text_range()));
        let (in_ranges, parts): (Vec<_>, Vec<_>) =
            parts.partition(|it| it.0 == SyntaxKind::InRange);
        let start = parts.first().map_or(range.start(), |(_, first)| first.start());
        let inside = TextRange::new(start, range.end() - TextSize::of(')'));
        let marks = in_ranges.into_iter().filter(|(_, mark)| inside.contains_range(*mark));
        let deletions = marks.map(|(_, mark)| deletion::token(&self.context.item, mark));
        let edits = replacements(&operation.operands, values).chain(deletions);
        format!("{head} {}", edited(self.code, inside, edits).trim_end())
    }

    fn define(&mut self, instruction: String) -> String {
        let name = free_name(self.context, "const", &mut self.next_name);
        self.lines.push(format!("{name} = {instruction}"));
        name
    }
}

/// The edits that put `values` in place of the `parts`.
fn replacements(parts: &[Operand], values: &[String]) -> impl Iterator<Item = Edit> {
    parts.iter().zip(values).map(|(part, value)| Edit::replace(part.range, value))
}

/// The text of `range`, with the `edits` inside it made.
fn edited(text: &str, range: TextRange, edits: impl Iterator<Item = Edit>) -> String {
    let edits = edits.map(|edit| Edit { range: edit.range - range.start(), ..edit }).collect_vec();
    document::decode(&Edit::apply(text[range].as_bytes(), &edits)).into_owned()
}
