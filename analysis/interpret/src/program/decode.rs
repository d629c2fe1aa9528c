//! Turns a function's instructions into steps.

use ir::{AttributeKind, BlockId, Body, Detail, Flag, Function, FunctionConstant, Id, Instruction};
use ir::{Opcode, Operand, Term, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::literal;

use super::code::{Action, Code, Edge, EdgeId, Interface, LandingPad, MemoryOperand, Slot, Step};
use super::promises::{Contract, Promises};
use super::{Program, Scope, SymbolId, shortcuts};
use crate::fault::{Fallible, not_modelled};
use crate::semantics::{Computation, intrinsics};
use crate::value::{Location, Value};

pub(super) struct Decoder<'a> {
    pub scope: Scope<'a>,
    /// The text of the function, which alone names an intrinsic that has no declaration.
    pub text: &'a str,
    body: &'a Body,
    /// The location of the instruction that is being decoded.
    pub at: Location,
    pub flushes_subnormals: bool,
    /// Some load or store has an `!alias.scope`.
    pub has_scopes: bool,
    constants: Vec<Value>,
    edges: Vec<Edge>,
    edge_ids: FxHashMap<(BlockId, BlockId), EdgeId>,
    /// The `alloca`s that have an `llvm.lifetime.start`.
    marked: FxHashSet<ValueId>,
}

pub(super) fn function(program: &Program, id: SymbolId) -> Fallible<Code> {
    let symbol = program.symbol(id);
    let (item, scope) = (program.item(symbol), Scope::new(program, symbol.module));
    scope.require_valid(item)?;
    let function = item.item().function().ok_or_else(|| not_modelled("a call of a variable"))?;
    let body = function.body.as_ref().ok_or_else(|| not_modelled(format!("`@{}`", symbol.name)))?;
    let mut decoder = Decoder {
        scope,
        text: item.item().text(),
        body,
        at: symbol.location,
        flushes_subnormals: flushes_subnormals(scope, function),
        has_scopes: body
            .instructions
            .iter()
            .any(|it| it.address().and(it.attachment(ir::AttachmentKind::AliasScope)).is_some()),
        constants: Vec::new(),
        edges: Vec::new(),
        edge_ids: FxHashMap::default(),
        marked: marked_allocas(item.text(), body),
    };
    let mut actions = Vec::with_capacity(body.instructions.len());
    for instruction in body.instructions.iter() {
        decoder.at.0 += 1;
        actions.push(decoder.action(instruction).unwrap_or_else(Action::Fail));
    }
    decoder.finish_edges(&actions);
    let Decoder { constants, edges, .. } = decoder;
    let step = |(action, instruction): (Action, &Instruction)| Step {
        shortcut: shortcuts::choose(&action, &constants, &edges, program.memory.word_size()),
        result: instruction.result.map_or(body.values.len(), Id::index) as u32,
        action: Box::new(action),
    };
    let personality =
        function.constants.iter().find(|(role, _)| *role == FunctionConstant::Personality);
    let personality = personality.and_then(|(_, it)| scope.symbol(it.global()?).ok());
    Ok(Code {
        symbol: id,
        location: symbol.location,
        interface: interface(scope, function)?,
        steps: actions.into_iter().zip(body.instructions.iter()).map(step).collect(),
        edges: edges.into(),
        constants: constants.into(),
        registers: body.values.len() + 1,
        personality: personality.map(|id| program.symbol(id).name.clone()),
    })
}

fn interface<'a>(scope: Scope<'a>, function: &'a Function) -> Fallible<Interface> {
    let arguments = function.parameters.iter().map(|it| scope.promises(it.attributes.iter()));
    let arguments: Box<[Promises]> = arguments.collect::<Fallible<_>>()?;
    Ok(Interface {
        signature: scope.signature(&function.signature)?,
        convention: function.convention,
        has_promises: !arguments.iter().all(Promises::is_empty),
        returned: arguments.iter().position(|it| it.is_returned).map(|it| it as u32),
        arguments,
        result: scope.promises(function.result_attributes.iter())?,
        contract: Contract::of(scope.attributes(&function.attributes)),
    })
}

fn flushes_subnormals<'a>(scope: Scope<'a>, function: &'a Function) -> bool {
    scope.attributes(&function.attributes).any(|attribute| match &attribute.kind {
        AttributeKind::Text(text) => {
            text.key.starts_with("denormal-fp-math")
                && (text.value.contains("sign") || text.value.contains("zero"))
        }
        _ => attribute.is("denormal_fpenv"),
    })
}

fn marked_allocas(text: &str, body: &Body) -> FxHashSet<ValueId> {
    let marked = |call: &Instruction| {
        let name = &text[call.callee()?.range];
        call.arguments()
            .last()?
            .value()
            .filter(|_| literal::is_intrinsic(name, "llvm.lifetime.start"))
    };
    body.instructions.iter().filter_map(marked).collect()
}

impl<'a> Decoder<'a> {
    pub fn slot(&mut self, operand: &Operand) -> Fallible<Slot> {
        if let Term::Value(value) = operand.term {
            return Ok(Slot::register(value.index()));
        }
        self.constants.push(self.scope.constant(operand, self.at)?);
        Ok(Slot::constant(self.constants.len() - 1))
    }

    pub fn slots(&mut self, operands: &[Operand]) -> Fallible<Box<[Slot]>> {
        operands.iter().map(|operand| self.slot(operand)).collect()
    }

    pub fn edge(&mut self, from: BlockId, label: &Operand) -> EdgeId {
        self.edge_between(from, label.block().unwrap_or(BlockId::ENTRY))
    }

    fn edge_between(&mut self, from: BlockId, to: BlockId) -> EdgeId {
        *self.edge_ids.entry((from, to)).or_insert_with(|| {
            self.edges
                .push(Edge { target: self.body[to].instructions.start as u32, ..Edge::default() });
            self.edges.len() as EdgeId - 1
        })
    }

    /// Moves each edge's target past the `phi`s. One that is not modelled stays, to stop the run.
    fn finish_edges(&mut self, actions: &[Action]) {
        if self.has_scopes {
            self.mark_back_edges();
        }
        for edge in &mut self.edges {
            let phis = actions[edge.target as usize..].iter().map_while(|action| match action {
                Action::Phi(_, flags) => Some(flags),
                _ => None,
            });
            let (count, has_flags) = (phis.clone().count(), phis.clone().any(|it| !it.is_empty()));
            edge.moves.truncate(count);
            edge.target += count as u32;
            // The `phi`s of a block have consecutive registers.
            let first = edge.moves.first().map_or(0, |&(register, _)| register);
            let is_overwritten = |&(own, source): &(u32, Slot)| {
                source.as_register().is_some_and(|source| (first..own).contains(&source))
            };
            edge.is_plain =
                !has_flags && !edge.ends_scopes && !edge.moves.iter().any(is_overwritten);
        }
    }

    fn mark_back_edges(&mut self) {
        let ranks: FxHashMap<_, usize> =
            self.body.dominators().reverse_postorder().iter().zip(0..).collect();
        for ((from, to), &edge) in &self.edge_ids {
            self.edges[edge as usize].ends_scopes = ranks.get(to) <= ranks.get(from);
        }
    }

    fn action(&mut self, instruction: &'a Instruction) -> Fallible<Action> {
        use Opcode::*;
        let (scope, block) = (self.scope, instruction.block);
        Ok(match (instruction.opcode, &*instruction.operands) {
            (Fence, _) => Action::Nothing,
            (Unreachable, _) => Action::Unreachable,
            (Ret, values) => Action::Return(self.slots(values)?.first().copied()),
            (Br, [label]) => Action::Jump(self.edge(block, label)),
            (Br, [condition, yes, no]) => {
                Action::Branch(self.slot(condition)?, [yes, no].map(|it| self.edge(block, it)))
            }
            (Switch, [value, default, cases @ ..]) => {
                let mut sorted = Vec::new();
                for [case, label] in cases.as_chunks().0 {
                    sorted.push((scope.constant(case, self.at)?, self.edge(block, label)));
                }
                sorted.sort_by(|(left, _), (right, _)| left.compare(right));
                Action::Switch(self.slot(value)?, sorted.into(), self.edge(block, default))
            }
            (IndirectBr, [address, labels @ ..]) => {
                let address = self.slot(address)?;
                let blocks = labels.iter().filter_map(Operand::block);
                let targets =
                    blocks.map(|to| (1 + to.index() as u64, self.edge_between(block, to)));
                Action::IndirectBranch(address, targets.collect())
            }
            (Phi, _) => self.phi(instruction)?,
            (Call | Invoke, _) => self.call(instruction)?,
            (Resume, [value]) => Action::Resume(self.slot(value)?),
            (LandingPad, _) => self.landing_pad(instruction)?,
            (VaArg, [list]) => {
                Action::NextArgument(self.slot(list)?, scope.value_shape(&instruction.ty)?)
            }
            (Alloca, count) => {
                let shape = scope.shape(instruction.written_type())?;
                Action::Allocate {
                    size: shape.size,
                    alignment: instruction
                        .alignment
                        .unwrap_or_else(|| scope.preferred_alignment(&shape)),
                    count: self.slots(count)?.first().copied(),
                    is_dormant: instruction.result.is_some_and(|it| self.marked.contains(&it)),
                }
            }
            (Load, _) => {
                let promises =
                    scope.attached_promises(Promises::default(), instruction, self.at)?;
                Action::Load(self.memory_operand(instruction, &instruction.ty)?, promises)
            }
            (Store, [value, _]) => {
                Action::Store(self.memory_operand(instruction, &value.ty)?, self.slot(value)?)
            }
            (CmpXchg, [_, expected, new]) => {
                let values = [self.slot(expected)?, self.slot(new)?];
                Action::CompareExchange(self.memory_operand(instruction, &new.ty)?, values)
            }
            (AtomicRmw, [_, value]) => self.modify(instruction, value)?,
            (_, operands) => {
                let flushes_subnormals = self.flushes_subnormals;
                let computation =
                    Computation { flushes_subnormals, ..scope.computation(instruction, self.at)? };
                Action::Compute(computation, self.slots(operands)?)
            }
        })
    }

    fn phi(&mut self, phi: &Instruction) -> Fallible<Action> {
        let shape = self.scope.value_shape(&phi.ty)?;
        let register = phi.result.map_or(0, Id::index) as u32;
        for (value, label) in phi.incoming() {
            let edge = self.edge_between(label.block().unwrap_or(BlockId::ENTRY), phi.block);
            let source = self.slot(value)?;
            // A block is listed once for each of its branches here.
            let moves = &mut self.edges[edge as usize].moves;
            if moves.last().is_none_or(|&(last, _)| last != register) {
                moves.push((register, source));
            }
        }
        Ok(Action::Phi(shape, phi.flags))
    }

    fn landing_pad(&self, pad: &Instruction) -> Fallible<Action> {
        let kinds = if let Detail::Clauses(kinds) = &pad.detail { &kinds[..] } else { &[] };
        let clause = |(&kind, operand)| Ok((kind, self.scope.constant(operand, self.at)?));
        let clauses = kinds.iter().zip(&pad.operands).map(clause).collect::<Fallible<_>>()?;
        if self.scope.value_shape(&pad.ty)?.members().count() != 2 {
            return Err(not_modelled(format!("a `landingpad` of type `{}`", pad.ty)));
        }
        Ok(Action::LandingPad(LandingPad {
            is_cleanup: pad.flags.contains(Flag::Cleanup),
            clauses,
        }))
    }

    fn modify(&mut self, instruction: &Instruction, value: &Operand) -> Fallible<Action> {
        let memory = self.memory_operand(instruction, &value.ty)?;
        let operation = instruction.atomic().and_then(|atomic| atomic.operation);
        let computation = operation.and_then(intrinsics::atomic).map(|operator| Computation {
            at: self.at,
            operator,
            flags: Default::default(),
            operands: [memory.shape.clone(), memory.shape.clone()].into(),
            result: memory.shape.clone(),
            flushes_subnormals: self.flushes_subnormals,
        });
        Ok(Action::Modify(memory, self.slot(value)?, computation))
    }

    fn memory_operand(&mut self, access: &Instruction, ty: &ir::Type) -> Fallible<MemoryOperand> {
        let shape = self.scope.value_shape(ty)?;
        let address = access.address().ok_or_else(|| not_modelled("an access with no address"))?;
        let is_plain = matches!(access.opcode, Opcode::Load | Opcode::Store);
        let own = if is_plain { shape.alignment } else { shape.store_size };
        let alignment = access.alignment.filter(|it| it.is_power_of_two()).unwrap_or(own);
        let aliasing = self.scope.aliasing(access, self.has_scopes);
        Ok(MemoryOperand { address: self.slot(address)?, shape, alignment, aliasing })
    }
}
