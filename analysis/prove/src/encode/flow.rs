//! Branches and loops. All paths run at once, each under the condition that it is taken.

use ir::{BlockId, Definition, Id, Instruction, LoopId, Opcode, Table};
use rustc_hash::FxHashMap;

use super::{Encoder, Result, Scalar, State, Value, unmodelled};
use crate::smt::Term;

/// The states on the edges into each block that has yet to run.
type Pending<'a> = Table<BlockId, Vec<State<'a>>>;

/// The blocks of each loop, and of the function, in order. An inner loop stands as its header.
type Regions = FxHashMap<Option<LoopId>, Vec<BlockId>>;

impl<'a> Encoder<'a, '_> {
    pub(super) fn run_blocks(&mut self) -> Result<()> {
        let (loops, mut regions) = (self.body.loops(), Regions::default());
        for &block in self.body.dominators().reverse_postorder() {
            regions.entry(loops.innermost(block)).or_default().push(block);
            if let Some(inner) = loops.headed_by(block) {
                regions.entry(loops[inner].parent).or_default().push(block);
            }
        }
        let mut pending = Pending::filled(self.body.blocks.len(), Vec::new());
        pending[BlockId::ENTRY].push(self.state.clone());
        self.run_region(None, &regions, &mut pending)?;
        if pending.iter().any(|edges| !edges.is_empty()) {
            return unmodelled("a loop with more than one entry");
        }
        Ok(())
    }

    fn run_region(
        &mut self,
        region: Option<LoopId>,
        regions: &Regions,
        pending: &mut Pending<'a>,
    ) -> Result<()> {
        for &block in &regions[&region] {
            let inner = self.body.loops().innermost(block);
            if inner == region {
                self.run_block(block, pending)?;
                continue;
            }
            for _ in 0..=self.mode.unroll {
                if pending[block].is_empty() {
                    break;
                }
                self.run_region(inner, regions, pending)?;
            }
            self.out.exceeds |= self.terms.any(pending[block].drain(..).map(|state| state.reach));
        }
        Ok(())
    }

    fn run_block(&mut self, block: BlockId, pending: &mut Pending<'a>) -> Result<()> {
        let edges = std::mem::take(&mut pending[block]);
        let Some(state) = edges.into_iter().reduce(|a, b| self.merge(block, a, b)) else {
            return Ok(());
        };
        self.state = state;
        for id in self.body[block].instructions() {
            self.check_limits()?;
            let instruction = &self.body[id];
            self.doubt_metadata(instruction);
            if instruction.opcode.is_terminator() {
                for (target, condition) in self.terminator(instruction)? {
                    self.take_edge(block, target, condition, pending)?;
                }
            } else {
                self.instruction(id, instruction)?;
            }
        }
        Ok(())
    }

    /// The blocks that may come next, each with its condition.
    fn terminator(&mut self, instruction: &Instruction) -> Result<Vec<(BlockId, Term<'a>)>> {
        let (operands, yes) = (&instruction.operands, self.terms.truth(true));
        let targets = instruction.targets().filter_map(|target| target.block());
        let conditions = match instruction.opcode {
            Opcode::Br if operands.len() == 1 => vec![yes],
            Opcode::Br => {
                let condition = self.operand(&operands[0])?[0];
                let condition = self.require_defined(condition);
                vec![condition, !condition]
            }
            Opcode::Switch => {
                let values = self.operands(operands.iter().filter(|it| it.block().is_none()))?;
                let tested = self.require_defined(values[0][0]);
                let cases: Vec<_> =
                    values[1..].iter().map(|case| tested.equals(case[0].bits)).collect();
                [vec![!self.terms.any(cases.iter().copied())], cases].concat()
            }
            Opcode::Unreachable => {
                self.undefined_if(yes);
                Vec::new()
            }
            Opcode::Ret => {
                let values = self.operands(operands.iter())?;
                self.leave_function(values.first().map_or(&[], |value| value))?;
                Vec::new()
            }
            opcode => return unmodelled(format!("`{}`", opcode.name())),
        };
        let mut edges: Vec<(BlockId, Term)> = Vec::new();
        for (target, condition) in targets.zip(conditions) {
            match edges.iter_mut().find(|(known, _)| *known == target) {
                Some((_, known)) => *known |= condition,
                None => edges.push((target, condition)),
            }
        }
        Ok(edges)
    }

    fn take_edge(
        &mut self,
        from: BlockId,
        to: BlockId,
        condition: Term<'a>,
        pending: &mut Pending<'a>,
    ) -> Result<()> {
        let reach = self.state.reach & condition;
        if reach.is_zero() {
            return Ok(());
        }
        let mut state = State { reach, ..self.state.clone() };
        for phi in self.body[to].instructions().map(|id| &self.body[id]) {
            let incoming = phi.incoming().find(|(_, block)| block.block() == Some(from));
            let (Some((operand, _)), Some(result)) = (incoming, phi.result) else { break };
            state.values[result.index()] = Some(self.operand(operand)?);
        }
        pending[to].push(state);
        Ok(())
    }

    fn merge(&mut self, block: BlockId, first: State<'a>, second: State<'a>) -> State<'a> {
        let (condition, body) = (second.reach, self.body);
        let values = body.values.iter().zip(second.values.into_iter().zip(first.values));
        let values = values.map(|(value, pair)| {
            let (Some(then), Some(otherwise)) = pair else { return None };
            let Definition::Instruction(id) = value.definition else { return Some(then) };
            let is_own_phi = body[id].block == block && body[id].opcode == Opcode::Phi;
            let is_earlier =
                body[id].block != block && body.dominators().dominates(body[id].block, block);
            if then.is(&otherwise) {
                return Some(then);
            }
            (is_own_phi || is_earlier).then(|| {
                let merged = Value::new(select(condition, &then, &otherwise));
                if is_earlier {
                    merged.mark_used();
                }
                merged
            })
        });
        State {
            reach: first.reach | second.reach,
            values: values.collect(),
            memory: self.out.memory.merge(condition, second.memory, first.memory),
            call_count: condition.select(second.call_count, first.call_count),
        }
    }

    pub(super) fn return_with(&mut self, result: &[Scalar<'a>]) {
        let yes = self.terms.truth(true);
        self.out.result = select(self.state.reach, result, &self.out.result);
        self.out.returns |= self.state.reach;
        self.end_if(yes, true);
    }

    /// Ends the run under `condition`.
    pub(super) fn end_if(&mut self, condition: Term<'a>, shows_memory: bool) {
        let (ends, out) = (self.state.reach & condition, &mut self.out);
        out.call_count = ends.select(self.state.call_count, out.call_count);
        if shows_memory {
            let earlier =
                if out.shows_memory.is_zero() { self.state.memory } else { out.final_memory };
            out.final_memory = out.memory.merge(ends, self.state.memory, earlier);
            out.shows_memory |= ends;
        }
        self.state.reach = self.state.reach & !condition;
    }
}

fn select<'a>(
    condition: Term<'a>,
    then: &[Scalar<'a>],
    otherwise: &[Scalar<'a>],
) -> Vec<Scalar<'a>> {
    then.iter().zip(otherwise).map(|(&a, &b)| Scalar::select(condition, a, b)).collect()
}
