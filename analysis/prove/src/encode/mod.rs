//! What a function does, as terms over its inputs and its choices. One file has each family of
//! instructions.
//!
//! Where the model is not exact, it errs by [`Purpose`]: to prove, the source does less than it may
//! and the target more, and to refute it is the other way round.

mod access;
mod allocation;
mod attribute;
mod bytes;
mod call;
mod contract;
mod float;
mod flow;
mod hint;
mod integer;
mod intrinsic;
mod library;
mod memory;
mod metadata;
mod operand;
mod pointer;
mod site;
mod tbaa;
mod value;
mod vector;
mod world;
mod x86;

use std::time::Instant;

pub(crate) use allocation::Allocation;
pub(crate) use call::{Call, Request};
use ir::{Body, Instruction, InstructionId, Opcode, Operation, Type, TypeSizes};
pub(crate) use memory::{Byte, ForeignByte, Memory, MemoryId};
pub(crate) use pointer::Pointer;
pub(crate) use value::{Scalar, Value, leaves};
pub(crate) use world::{Name, World};

use crate::Subject;
use crate::smt::{ChoiceKind, Side, Term, Terms};

/// The most terms of one proof. A solver would not finish with more.
const MAX_TERMS: usize = 500_000;

/// Why there is no formula.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Gap {
    #[error("{0} is not modelled")]
    Construct(String),
    #[error("the functions are too large to prove")]
    Size,
    #[error("the time limit was reached")]
    Time,
}

pub(crate) type Result<T> = std::result::Result<T, Gap>;

fn unmodelled<T>(construct: impl ToString) -> Result<T> {
    Err(Gap::Construct(construct.to_string()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Prove,
    Refute,
}

/// Which inputs may be `undef`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum UndefInputs {
    None,
    Arguments,
    /// Memory and the results of calls too.
    All,
}

#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub purpose: Purpose,
    pub undef: UndefInputs,
    /// How often a loop may go round.
    pub unroll: u32,
    pub deadline: Instant,
}

/// All that a function does.
pub(crate) struct Behaviour<'a> {
    pub undefined: Term<'a>,
    /// The run leaves the model, so nothing is claimed about it.
    pub excused: Term<'a>,
    /// A loop goes round more often than it is unrolled.
    pub exceeds: Term<'a>,
    pub returns: Term<'a>,
    /// The caller sees the final memory, after a return or an exception.
    pub shows_memory: Term<'a>,
    pub result: Vec<Scalar<'a>>,
    pub final_memory: MemoryId,
    pub call_count: Term<'a>,
    pub calls: Vec<Call<'a>>,
    pub memory: Memory<'a>,
    pub steps: Vec<Step<'a>>,
    pub accesses: Vec<access::Access<'a>>,
    pub allocations: Vec<Allocation<'a>>,
    /// The constructs that are not modelled exactly, each with when it is reached.
    pub doubts: Vec<(Term<'a>, String)>,
}

impl<'a> Behaviour<'a> {
    /// The calls of unknown functions.
    pub fn requests(&self) -> impl Iterator<Item = (&Call<'a>, &Request<'a>)> {
        self.calls.iter().filter_map(|call| Some((call, call.request.as_ref()?)))
    }
}

/// One run of an instruction. It has its values only if they depend on choices.
pub(crate) struct Step<'a> {
    pub instruction: InstructionId,
    pub reach: Term<'a>,
    /// The operands, or a call's arguments, and the result.
    pub values: Option<(Vec<Value<'a>>, Value<'a>)>,
}

/// What is known at one point of a function.
#[derive(Clone)]
struct State<'a> {
    /// Control gets here.
    reach: Term<'a>,
    values: Vec<Option<Value<'a>>>,
    memory: MemoryId,
    /// How many calls with effects have been made.
    call_count: Term<'a>,
}

struct Encoder<'a, 'w> {
    terms: &'a Terms,
    world: &'w World<'a>,
    side: Side,
    subject: Subject<'a>,
    body: &'a Body,
    sizes: TypeSizes<'a>,
    mode: Mode,
    state: State<'a>,
    /// How many stretches of padding have been copied.
    paddings: u32,
    /// The pointers that have been stored in private objects, which a copy may still let out.
    kept_pointers: Vec<Pointer<'a>>,
    out: Behaviour<'a>,
}

pub(crate) fn encode<'a>(world: &World<'a>, side: Side, mode: Mode) -> Result<Behaviour<'a>> {
    let (terms, subject) = (world.terms, world.subject(side));
    let (no, call_count) = (terms.truth(false), terms.number(0, call::COUNT_BITS));
    let body = subject.body();
    let values = vec![None; body.values.len()];
    let mut encoder = Encoder {
        terms,
        world,
        side,
        subject,
        body,
        sizes: subject.sizes(),
        mode,
        state: State { reach: !no, values, memory: MemoryId::INITIAL, call_count },
        paddings: 0,
        kept_pointers: Vec::new(),
        out: Behaviour {
            undefined: no,
            excused: no,
            exceeds: no,
            returns: no,
            shows_memory: no,
            result: Vec::new(),
            final_memory: MemoryId::INITIAL,
            call_count,
            calls: Vec::new(),
            memory: Memory::new(terms, side, mode),
            steps: Vec::new(),
            accesses: Vec::new(),
            allocations: Vec::new(),
            doubts: Vec::new(),
        },
    };
    encoder.out.result = encoder.poison(&subject.function().signature.result)?;
    encoder.enter_function()?;
    encoder.run_blocks()?;
    Ok(encoder.out)
}

impl<'a> Encoder<'a, '_> {
    /// Runs an instruction that is no terminator.
    fn instruction(&mut self, id: InstructionId, instruction: &'a Instruction) -> Result<()> {
        let is_data = |operand: &&ir::Operand| !matches!(operand.ty, Type::Metadata | Type::Label);
        let operands = match instruction.opcode {
            Opcode::Phi => instruction.result.and_then(|it| self.local(it)).into_iter().collect(),
            Opcode::Call => Vec::new(),
            _ => self.operands(instruction.operands.iter().filter(is_data))?,
        };
        let (reach, choices) = (self.state.reach, self.out.memory.choice_count());
        let (operands, lanes) = match instruction.opcode {
            Opcode::Call => self.call(id, instruction)?,
            Opcode::Alloca => (Vec::new(), self.alloca(id, instruction, &operands)?),
            Opcode::Load => (Vec::new(), self.load(instruction, &operands[0])?),
            Opcode::Store => (Vec::new(), self.store(instruction, &operands[0], &operands[1])?),
            _ => {
                let lanes = self.operation(instruction, &operands)?;
                (operands, lanes)
            }
        };
        let result = Value::new(lanes);
        let chooses = self.out.memory.choice_count() > choices
            || operands.iter().any(|it| self.has_undef(it));
        let values = chooses.then(|| (operands, result.clone()));
        self.out.steps.push(Step { instruction: id, reach, values });
        if let Some(value) = instruction.result {
            self.state.values[ir::Id::index(value)] = Some(result);
        }
        Ok(())
    }

    /// The result of an operation that touches no memory.
    fn operation(
        &mut self,
        operation: &Operation,
        operands: &[Value<'a>],
    ) -> Result<Vec<Scalar<'a>>> {
        use Opcode::*;
        match operation.opcode {
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor => {
                self.each_lane(operands, |this, it| Ok(this.arithmetic(operation, it[0], it[1])))
            }
            Trunc | ZExt | SExt => {
                self.each_lane(operands, |this, it| this.resize(operation, it[0]))
            }
            ICmp => self.each_lane(operands, |this, it| this.compare(operation, it[0], it[1])),
            FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FPTrunc | FPExt | FPToUI | FPToSI
            | UIToFP | SIToFP => self.each_lane(operands, |this, it| this.float(operation, it)),
            Select | Phi => self.each_lane(operands, |this, it| this.pick(operation, it)),
            PtrToInt | PtrToAddr | IntToPtr => {
                self.each_lane(operands, |this, it| this.pointer_cast(operation, it[0]))
            }
            GetElementPtr => {
                self.each_lane(operands, |this, it| this.element_pointer(operation, it))
            }
            Freeze => self.freeze(&operation.ty, &operands[0]),
            BitCast => self.bitcast(operation, &operands[0]),
            ExtractElement | InsertElement | ShuffleVector => self.vector(operation, operands),
            ExtractValue | InsertValue => self.aggregate(operation, operands),
            opcode => unmodelled(format!("`{}`", opcode.name())),
        }
    }

    /// Applies `lane` to each lane of the operands. A scalar among vectors stands in every lane.
    fn each_lane(
        &mut self,
        operands: &[Value<'a>],
        mut lane: impl FnMut(&mut Self, &[Scalar<'a>]) -> Result<Scalar<'a>>,
    ) -> Result<Vec<Scalar<'a>>> {
        let is_empty = operands.iter().any(|it| it.is_empty());
        let count = operands.iter().map(|it| it.len()).max().filter(|_| !is_empty).unwrap_or(0);
        let at = |index: usize| operands.iter().map(move |it| it[index % it.len()]);
        (0..count).map(|index| lane(self, &at(index).collect::<Vec<_>>())).collect()
    }

    fn check_limits(&self) -> Result<()> {
        if self.terms.count() > MAX_TERMS {
            Err(Gap::Size)
        } else if Instant::now() > self.mode.deadline {
            Err(Gap::Time)
        } else {
            Ok(())
        }
    }

    fn choose(&mut self, kind: ChoiceKind, origin: Term<'a>, width: u32) -> Term<'a> {
        self.out.memory.choose(kind, origin, width)
    }

    /// Whether this side is to do more than it really may.
    fn overstates(&self) -> bool {
        (self.side == Side::Source) == (self.mode.purpose == Purpose::Refute)
    }

    fn undefined_if(&mut self, condition: Term<'a>) {
        self.out.undefined |= self.state.reach & condition;
    }

    /// Notes a promise that may be broken under `condition`, though the model cannot tell.
    fn maybe_undefined_if(&mut self, condition: Term<'a>, construct: impl ToString) {
        self.doubt(condition, construct);
        if self.overstates() {
            self.undefined_if(condition);
        }
    }

    /// Notes that under `condition` the model allows inputs that cannot be, so that it proves but
    /// does not refute.
    fn inexact_if(&mut self, condition: Term<'a>, construct: impl ToString) {
        self.doubt(condition, construct);
        if self.mode.purpose == Purpose::Refute {
            self.out.excused |= self.state.reach & condition;
        }
    }

    fn inexact(&mut self, construct: impl ToString) {
        self.inexact_if(self.terms.truth(true), construct);
    }

    fn doubt(&mut self, condition: Term<'a>, construct: impl ToString) {
        let reached = self.state.reach & condition;
        if !reached.is_zero() {
            self.out.doubts.push((reached, construct.to_string()));
        }
    }
}
