//! Function bodies, in two passes: names first, since a use may come before its definition.

use rustc_hash::FxHashMap;
use syntax::flat::{self, Node, View};
use syntax::{SyntaxKind, TextRange};

use super::Scope;
use crate::{
    Block, BlockId, Body, DebugRecord, Definition, Id, Instruction, InstructionId, Key, Local,
    Name, Namespace, Operand, Table, Type, Unsupported, Value, ValueId,
};

pub(super) fn lower(scope: Scope, function: flat::Function, parameters: &[Type]) -> Option<Body> {
    let node = function.body()?;
    if node.child(SyntaxKind::UseListOrder).is_some() {
        scope.mark_unsupported(Unsupported::UseListOrder);
    }
    let body = Body {
        range: node.range(),
        has_known_flow: true,
        has_known_names: !function.is_broken(),
        ..Body::default()
    };
    let mut names =
        Names { body, locals: FxHashMap::default(), next_number: 0, results: Vec::new() };
    names.reserve(function, parameters.len());
    for (index, (parameter, ty)) in function.parameters().zip(parameters).enumerate() {
        let implicit_range = TextRange::empty(parameter.range().end());
        names.declare_value(
            parameter.name(),
            implicit_range,
            ty.clone(),
            Definition::Parameter(index),
        );
    }
    function.blocks().for_each(|block| names.declare_block(scope, block));

    let Names { mut body, locals, results, .. } = names;
    let is_ambiguous = locals.len() < body.values.len() + body.blocks.len();
    body.names = locals.into();
    body.instructions = Table::with_capacity(results.len());
    for (id, block) in function.blocks().enumerate() {
        lower_block(scope, &mut body, BlockId::new(id), block, &results);
    }
    body.has_known_flow &= body.blocks.ids().all(|block| has_known_edges(&body, block));
    if !is_ambiguous {
        body.names.take();
    }
    Some(body)
}

fn has_known_edges(body: &Body, block: BlockId) -> bool {
    let is_known =
        |target: &Operand| target.block().is_some_and(|block| !body[block].name.is_ambiguous);
    body.terminator(block).is_some_and(|last| !last.is_broken && last.targets().all(is_known))
}

fn lower_block(
    scope: Scope,
    body: &mut Body,
    id: BlockId,
    block: flat::Block,
    results: &[Option<ValueId>],
) {
    for node in block.children() {
        let scope = Scope { body: Some(body), ..scope };
        if node.kind() == SyntaxKind::DebugRecord {
            let operands = scope.wrapped(node);
            body.records.push(DebugRecord { range: node.range(), operands });
            continue;
        }
        let Some(operation) = flat::Operation::cast(node).and_then(|node| scope.operation(node))
        else {
            continue;
        };
        let attachments = scope.attachments(node);
        let result = results[body.instructions.len()];
        if let Some(value) = result {
            body.values[value].ty = operation.ty.clone();
            // Of two definitions, later uses most likely mean the later one.
            let name = body[value].name;
            if name.is_ambiguous
                && !name.is_implicit()
                && let Some(names) = body.names.get_mut()
            {
                names.insert(name.key, Local::Value(value));
            }
        }
        let (range, is_broken) = (node.range(), node.is_broken());
        body.instructions.push(Instruction {
            operation,
            range,
            block: id,
            result,
            attachments,
            is_broken,
        });
    }
}

struct Names {
    body: Body,
    locals: FxHashMap<Key, Local>,
    next_number: u64,
    /// The result of each instruction.
    results: Vec<Option<ValueId>>,
}

impl Names {
    fn reserve(&mut self, function: flat::Function, parameters: usize) {
        let lines = || function.blocks().flat_map(|block| block.children());
        let named = parameters + lines().filter(|line| line.name().is_some()).count();
        let blocks = function.blocks().count();
        self.body.values = Table::with_capacity(named);
        self.body.blocks = Table::with_capacity(blocks);
        self.body
            .records
            .reserve_exact(lines().filter(|line| line.kind() == SyntaxKind::DebugRecord).count());
        self.locals.reserve(named + blocks);
    }

    fn declare_block(&mut self, scope: Scope, block: flat::Block) {
        let (id, range, first) = (self.body.blocks.next_id(), block.range(), self.results.len());
        let name = self.name(block.name(), TextRange::empty(range.start()));
        let ends_broken = block.children().last().is_some_and(Node::is_broken);
        self.body.blocks.push(Block { name, range, instructions: first..first, ends_broken });
        self.bind(Local::Block(id));
        block.instructions().for_each(|instruction| self.declare_instruction(scope, instruction));
        self.body.blocks[id].instructions.end = self.results.len();
    }

    fn declare_instruction(&mut self, scope: Scope, node: flat::Operation) {
        let (token, implicit_range) = (node.name(), TextRange::empty(node.range().start()));
        let opcode = node.opcode();
        if node.is_broken() && (token.is_none() || node.child(SyntaxKind::Equals).is_none()) {
            // It may have been a label, or have taken a number.
            self.body.has_known_names &= opcode.is_some_and(|opcode| !opcode.is_call());
        }
        let Some(opcode) = opcode else {
            self.body.has_known_flow = false;
            if node.child(SyntaxKind::Equals).is_some() {
                self.declare_value(token, implicit_range, Type::Unknown, Definition::Broken);
            }
            return;
        };
        let definition = Definition::Instruction(InstructionId::new(self.results.len()));
        let has_result = token.is_some() || scope.has_result(node, opcode);
        let result = has_result
            .then(|| self.declare_value(token, implicit_range, Type::Unknown, definition));
        self.results.push(result);
    }

    fn declare_value(
        &mut self,
        token: Option<Node>,
        implicit_range: TextRange,
        ty: Type,
        definition: Definition,
    ) -> ValueId {
        let name = self.name(token, implicit_range);
        let id = self.body.values.push(Value { name, ty, definition });
        self.bind(Local::Value(id));
        id
    }

    /// The name that `token` gives, or else the next number. LLVM takes an empty name for none.
    fn name(&mut self, token: Option<Node>, implicit_range: TextRange) -> Name {
        let key = match token.map(Node::text) {
            None | Some("%\"\"" | "\"\":") => Key::numbered(Namespace::Local, self.next_number),
            Some(text) => Key::of_token(Namespace::Local, text),
        };
        if let Some(number) = key.number() {
            self.next_number = self.next_number.max(number + 1);
        }
        Name { key, range: token.map_or(implicit_range, Node::range), is_ambiguous: false }
    }

    fn bind(&mut self, local: Local) {
        let key = self.body.name(local).key;
        let earlier = *self.locals.entry(key).or_insert(local);
        if earlier == local {
            return;
        }
        // Whoever wrote the number overlooked that something else had taken it.
        if self.body.name(earlier).is_implicit() {
            self.locals.insert(key, local);
        }
        for local in [earlier, local] {
            match local {
                Local::Value(value) => self.body.values[value].name.is_ambiguous = true,
                Local::Block(block) => self.body.blocks[block].name.is_ambiguous = true,
            }
        }
    }
}
