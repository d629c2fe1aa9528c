//! The source variables that values hold.

use document::Context;
use document::wording::quote;
use ir::{Body, Namespace, Operand, ValueId};
use rustc_hash::FxHashMap;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, TextRange};

use super::DebugNode;
use crate::operations::intrinsic;

/// How many of a value's debug records are read.
const MAX_RECORDS: usize = 8;

pub struct Variables<'a> {
    context: &'a Context<'a>,
    body: &'a Body,
    /// The debug records, or calls of debug intrinsics, that describe each value alone.
    records: FxHashMap<ValueId, Vec<TextRange>>,
}

impl<'a> Variables<'a> {
    pub fn new(context: &'a Context<'a>, body: &'a Body) -> Self {
        let is_debug = |call| intrinsic(context, call).is_some_and(|name| name.starts_with("dbg."));
        let calls = body.instructions.iter().filter(|it| is_debug(it));
        let calls = calls.filter_map(|call| Some((call.range, call.arguments().first()?)));
        let written = body.records.iter().filter_map(|it| Some((it.range, it.operands.first()?)));
        let mut records = FxHashMap::<_, Vec<_>>::default();
        for (range, operand) in written.chain(calls) {
            let wrapped = || operand.parts().first().and_then(Operand::value);
            if let Some(value) = operand.value().or_else(wrapped) {
                records.entry(value).or_default().push(range);
            }
        }
        Self { context, body, records }
    }

    /// The name of the variable that is the value, or that lies at it. Of several, the first wins.
    pub fn name(&self, value: ValueId) -> Option<String> {
        self.records.get(&value)?.iter().take(MAX_RECORDS).find_map(|&record| {
            let references = &self.context.item.references;
            let first = references.partition_point(|it| it.range.start() < record.start());
            let inside = references[first..].iter().take_while(|it| it.range.end() <= record.end());
            let mut nodes = inside.filter(|it| it.key.namespace() == Namespace::Metadata);
            let variable = DebugNode::of(self.context.module, nodes.next()?.key)?;
            variable.text("name").filter(|_| !self.computes(record)).map(String::from)
        })
    }

    /// The value's name in backticks: the source's if it has one, or else the IR's.
    pub fn quoted(&self, value: ValueId) -> String {
        self.name(value).map_or_else(|| self.written(value), quote)
    }

    /// Both names, as in "`sum` (`%7`)".
    pub fn described(&self, value: ValueId) -> String {
        match self.name(value) {
            Some(name) => format!("{} ({})", quote(name), self.written(value)),
            None => self.written(value),
        }
    }

    fn written(&self, value: ValueId) -> String {
        quote(self.body[value].name.spelling(self.context.source()))
    }

    /// Whether a record's variable is only computed from its value, as `i + 1` is from `i`.
    fn computes(&self, record: TextRange) -> bool {
        let statement = self.context.item.syntax().covering_element(record).into_node();
        let nodes = statement.into_iter().flat_map(|it| it.descendants());
        let mut tokens = nodes
            .filter_map(ast::SpecializedNode::cast)
            .flat_map(|node| node.syntax().descendant_tokens().collect::<Vec<_>>());
        tokens.any(|token| token.text() == "DW_OP_stack_value")
    }
}
