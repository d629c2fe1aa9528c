//! What is certain about a valid function: the code that can run, the values that are constant,
//! and the objects that pointers point into. One pass finds it, and many rules read it.

mod accesses;
mod calls;
mod fates;
pub mod flow;
mod frees;
mod objects;
mod origins;
mod slots;
mod values;

use std::cell::OnceCell;

pub use accesses::{Access, Action};
pub use calls::CallSite;
use document::Context;
pub use fates::Fate;
pub use frees::UseAfterFree;
use ir::{
    Attribute, BlockId, Body, Function, Instruction, InstructionId, Opcode, Operand, Table, Term,
    ValueId,
};
pub use slots::{Role, SlotUse};
pub use values::{Base, Known, MemoryLocation};

use crate::layout::Layout;

/// How many blocks are shown at each end of a long path.
const PATH_ENDS: usize = 3;

pub struct ConstantAnalysis<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a Function,
    pub body: &'a Body,
    pub layout: Layout<'a>,
    /// The instructions that can run, each after all that dominate it. A branch on a constant goes
    /// one way, and nothing follows a call that does not return.
    pub instructions: Vec<&'a Instruction>,
    /// The calls among the instructions that can run.
    pub calls: Vec<CallSite<'a>>,
    pub accesses: Vec<Access<'a>>,
    known: Table<ValueId, Known>,
    reach: Table<InstructionId, Reach>,
    contents: Table<ValueId, slots::Content>,
    slot_uses: Vec<SlotUse>,
    uses_after_free: OnceCell<Vec<UseAfterFree<'a>>>,
}

/// Whether an instruction runs when its function is called.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Never,
    /// A branch or a call that may not return comes before it.
    Maybe,
    Always,
}

impl<'a> ConstantAnalysis<'a> {
    pub fn new(context: &'a Context<'a>, function: &'a Function, body: &'a Body) -> Self {
        let mut analysis = Self {
            context,
            function,
            body,
            layout: Layout::new(context),
            instructions: Vec::with_capacity(body.instructions.len()),
            calls: Vec::new(),
            accesses: Vec::new(),
            known: body.values.iter().map(Known::at_entry).collect(),
            reach: Table::filled(body.instructions.len(), Reach::Never),
            contents: slots::contents(context, body),
            slot_uses: Vec::new(),
            uses_after_free: OnceCell::new(),
        };
        if body.has_known_flow && !body.blocks.is_empty() {
            analysis.walk();
            analysis.slot_uses = analysis.find_slot_uses();
        }
        analysis
    }

    pub fn can_run(&self, instruction: InstructionId) -> bool {
        self.reach[instruction] != Reach::Never
    }

    /// Whether every call of the function gets to `instruction`.
    pub fn always_runs(&self, instruction: InstructionId) -> bool {
        self.reach[instruction] == Reach::Always
    }

    /// A shortest way between two blocks, as in "`%entry` → `%then`". There is none within a block.
    pub fn path(&self, from: BlockId, to: BlockId) -> Option<String> {
        let blocks = flow::shortest_path(self.body, from, to).filter(|blocks| blocks.len() > 1)?;
        let name = |&block: &BlockId| {
            document::wording::quote(self.body[block].name.spelling(self.context.source()))
        };
        let mut names = Vec::from_iter(blocks.iter().map(name));
        if names.len() > 2 * PATH_ENDS + 1 {
            names.splice(PATH_ENDS..names.len() - PATH_ENDS, ["…".into()]);
        }
        Some(names.join(" → "))
    }

    /// The start of a message that says what `instruction` does, with a verb to follow.
    pub fn subject(&self, instruction: &Instruction) -> &'static str {
        match self.body.instruction_at(instruction.range.start()).map(|id| self.reach[id]) {
            Some(Reach::Always) => "this",
            _ => "if this runs, it",
        }
    }

    /// The end of a message that rests on the sizes or alignments of types.
    pub fn layout_caveat(&self) -> &'static str {
        if self.layout.data.is_guessed() { " (in LLVM's default layout)" } else { "" }
    }

    /// The first of `attributes`, or of their groups, with this keyword.
    pub fn attribute(&self, attributes: &'a [Attribute], keyword: &str) -> Option<&'a Attribute> {
        self.context.attributes(attributes).find(|attribute| attribute.is(keyword))
    }

    /// The operand as it is written, for a message.
    pub fn quote(&self, operand: &Operand) -> String {
        document::wording::quote(self.context.text(operand.range))
    }

    fn walk(&mut self) {
        let body = self.body;
        let mut is_entered = Table::filled(body.blocks.len(), false);
        is_entered[BlockId::ENTRY] = true;
        let mut next_certain = BlockId::ENTRY;
        for &block in body.dominators().reverse_postorder() {
            if !is_entered[block] {
                continue;
            }
            let mut reach = if block == next_certain { Reach::Always } else { Reach::Maybe };
            let stop = body[block].instructions().find(|&id| !self.visit(id, &mut reach));
            let exits = body.graph().successors(block);
            let taken = match stop.map(|id| body[id].opcode) {
                Some(Opcode::Invoke) => exits.get(1..).unwrap_or_default(),
                Some(_) => &[],
                None => self.decided_exit(block).and_then(|i| exits.get(i..=i)).unwrap_or(exits),
            };
            taken.iter().for_each(|&next| is_entered[next] = true);
            if let (Reach::Always, &[only]) = (reach, taken) {
                next_certain = only;
            }
        }
    }

    /// Returns whether control can go on to what follows, and lowers `reach` if it need not.
    fn visit(&mut self, id: InstructionId, reach: &mut Reach) -> bool {
        let instruction = &self.body[id];
        if is_unreachable_marker(instruction) {
            return false;
        }
        self.reach[id] = *reach;
        self.instructions.push(instruction);
        let site = self.call_site(id);
        if let Some(value) = instruction.result {
            self.known[value] = self.result(id, site.as_ref());
        }
        self.note_accesses(id, site.as_ref());
        let goes_on = site.as_ref().is_none_or(|site| self.can_return(site));
        if *reach == Reach::Always && site.as_ref().is_some_and(|site| !self.must_return(site)) {
            *reach = Reach::Maybe;
        }
        self.calls.extend(site);
        goes_on
    }

    /// Which of its labels a `br` or a `switch` on a constant takes.
    fn decided_exit(&self, block: BlockId) -> Option<usize> {
        let last = self.body.terminator(block)?;
        let condition = self.integer(last.operands.first()?)?;
        match last.opcode {
            Opcode::Br => Some(usize::from(condition == 0)),
            Opcode::Switch => {
                let mut cases = last.operands.iter().skip(2).step_by(2);
                Some(cases.position(|case| case.integer() == Some(condition)).map_or(0, |i| i + 1))
            }
            _ => None,
        }
    }
}

/// Passes that may not change the control flow write `store i1 true, ptr poison` for `unreachable`.
fn is_unreachable_marker(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::Store
        && matches!(&*instruction.operands, [value, address]
            if matches!(value.term, Term::Boolean(true))
                && matches!(address.term, Term::Poison | Term::Undef))
}
