//! Instructions and constant expressions.

use itertools::chain;

use super::{MISSING, Printer, address_space, list, quoted, spaced, trailing};
use crate::metadata::is_debug_intrinsic;
use crate::{
    Atomic, Call, Detail, Family, Flag, Instruction, Opcode, Operand, Operation, SyncScope,
};

impl Printer<'_> {
    /// An instruction's line. A call of a debug intrinsic is debug info, and has none.
    pub(super) fn instruction(self, instruction: &Instruction) -> Option<String> {
        let callee = instruction.callee().and_then(Operand::global);
        if callee.is_some_and(|key| is_debug_intrinsic(self.name(key))) {
            return None;
        }
        let result = match instruction.result {
            Some(value) => format!(" {} =", self.body?[value].name.spelling(self.text)),
            None => String::new(),
        };
        let clauses = chain!(
            instruction.alignment.map(|bytes| format!("align {bytes}")),
            (instruction.opcode == Opcode::Alloca).then(|| address_space(&instruction.ty)),
            self.attachments(&instruction.attachments),
        );
        Some(format!(
            " {result}{} {} {}{}{}",
            flags(instruction, &[Flag::Tail, Flag::MustTail, Flag::NoTail]),
            opcode(instruction),
            self.operands(instruction).unwrap_or_else(|| MISSING.into()),
            instruction.atomic().map(ordering).unwrap_or_default(),
            trailing(clauses),
        ))
    }

    pub(super) fn expression(self, operation: &Operation) -> String {
        let (operands, written) = (self.typed_list(&operation.operands), operation.written_type());
        let inside = match operation.opcode {
            Opcode::GetElementPtr => format!("{written}, {operands}"),
            opcode if opcode.family() == Family::Cast => format!("{operands} to {written}"),
            _ => operands,
        };
        format!("{} ({inside})", opcode(operation))
    }

    fn operands(self, operation: &Operation) -> Option<String> {
        use Opcode::*;
        let (operands, written) = (&*operation.operands, operation.written_type());
        let typed = |operands| self.typed_list(operands);
        let is_binary = matches!(operation.opcode, ICmp | FCmp)
            || matches!(operation.opcode.family(), Family::IntegerBinary | Family::FloatBinary);
        Some(match (operation.opcode, operands, &operation.detail) {
            (_, _, Detail::Call(call)) => self.call(operation, call)?,
            (_, _, Detail::Indices(indices)) => {
                typed(operands) + &trailing(indices.iter().map(|(index, _)| index))
            }
            (_, _, Detail::Clauses(kinds)) => {
                let clauses = kinds.iter().zip(operands);
                let clauses = clauses.map(|(kind, value)| format!("{kind} {}", self.typed(value)));
                format!("{written}{}{}", flags(operation, &[Flag::Cleanup]), spaced(clauses))
            }
            (_, [left, right], _) if is_binary => {
                format!("{}, {}", self.typed(left), self.value(right))
            }
            (Ret, [], _) => "void".into(),
            (Switch, _, _) => {
                let (head, cases) = operands.split_at_checked(2)?;
                format!("{} [{} ]", typed(head), spaced(cases.chunks(2).map(typed)))
            }
            (IndirectBr, [address, labels @ ..], _) => {
                format!("{}, [{}]", self.typed(address), typed(labels))
            }
            (CatchSwitch | CatchPad | CleanupPad | CatchRet | CleanupRet, _, _) => {
                self.funclet_operands(operation)?
            }
            (Phi, _, _) => {
                let entry =
                    |(value, block)| format!("[ {}, {} ]", self.value(value), self.value(block));
                format!("{written} {}", list(operation.incoming().map(entry)))
            }
            (VaArg, _, _) => format!("{}, {written}", typed(operands)),
            (Alloca | Load | GetElementPtr | BitExtract, _, _) => {
                format!("{written}{}", trailing(operands.iter().map(|it| self.typed(it))))
            }
            (opcode, _, _) if opcode.family() == Family::Cast => {
                format!("{} to {written}", typed(operands))
            }
            _ => typed(operands),
        })
    }

    /// The operands of the instructions that enter and leave exception handlers.
    fn funclet_operands(self, operation: &Operation) -> Option<String> {
        let (pad, rest) = operation.operands.split_first()?;
        let pad = self.value(pad);
        let unwind = |label: Option<&Operand>| match label {
            Some(label) => format!("unwind {}", self.typed(label)),
            None => "unwind to caller".into(),
        };
        Some(match (operation.opcode, &operation.detail) {
            (_, &Detail::CatchSwitch { unwinds_to_caller }) => {
                let count = rest.len().checked_sub((!unwinds_to_caller).into())?;
                let handlers = self.typed_list(&rest[..count]);
                format!("within {pad} [{handlers}] {}", unwind(rest.get(count)))
            }
            (Opcode::CatchRet, _) => format!("from {pad} to {}", self.typed_list(rest)),
            (Opcode::CleanupRet, _) => format!("from {pad} {}", unwind(rest.first())),
            _ => format!("within {pad} [{}]", self.typed_list(rest)),
        })
    }

    fn call(self, operation: &Operation, call: &Call) -> Option<String> {
        let (callee, operands) = (operation.callee()?, &operation.operands);
        let arguments =
            operation.arguments().iter().zip(&call.arguments).map(|(value, argument)| {
                format!(
                    "{}{} {}",
                    self.type_of(value),
                    spaced(&argument.attributes),
                    self.value(value)
                )
            });
        let bundles = call.bundles.iter().map(|bundle| {
            format!(
                "{}({})",
                quoted(&bundle.tag),
                self.typed_list(&operands[bundle.operands.clone()])
            )
        });
        let taken = call.bundles.last().map_or(1 + call.arguments.len(), |last| last.operands.end);
        let labels = match (operation.opcode, operands.get(taken..)?) {
            (Opcode::Invoke, [normal, unwind]) => {
                Some(format!("to {} unwind {}", self.typed(normal), self.typed(unwind)))
            }
            (Opcode::CallBr, [normal, indirect @ ..]) => {
                Some(format!("to {} [{}]", self.typed(normal), self.typed_list(indirect)))
            }
            _ => None,
        };
        Some(format!(
            "{}{}{} {} {}({}){}{}{}",
            call.convention,
            spaced(&call.result_attributes),
            spaced((operation.opcode != Opcode::CallBr).then(|| address_space(&callee.ty))),
            call.signature,
            self.value(callee),
            list(arguments.chain(call.forwards_variadic_arguments.then(|| "...".into()))),
            spaced(&call.attributes),
            spaced((!call.bundles.is_empty()).then(|| format!("[ {} ]", list(bundles)))),
            spaced(labels),
        ))
    }
}

/// The opcode, and the words between it and the operands.
fn opcode(operation: &Operation) -> String {
    let modifier = match &operation.detail {
        Detail::IntegerPredicate(predicate) => Some(predicate.to_string()),
        Detail::FloatPredicate(predicate) => Some(predicate.to_string()),
        Detail::Atomic(atomic) => atomic.operation.map(|operation| operation.to_string()),
        Detail::InRange(range) => Some(format!("inrange({}, {})", range.start, range.end)),
        _ => None,
    };
    let opcode = operation.opcode;
    format!("{}{}{}", opcode.name(), flags(operation, opcode.flags()), spaced(modifier))
}

/// The flags among `candidates` that the operation has.
fn flags(operation: &Operation, candidates: &[Flag]) -> String {
    spaced(
        candidates.iter().filter(|&&flag| operation.flags.contains(flag)).map(|flag| flag.name()),
    )
}

fn ordering(atomic: &Atomic) -> String {
    let scope = match &atomic.scope {
        SyncScope::System => None,
        SyncScope::SingleThread => Some("syncscope(\"singlethread\")".into()),
        SyncScope::Target(name) => Some(format!("syncscope({})", quoted(name))),
    };
    format!("{} {}{}", spaced(scope), atomic.ordering, spaced(atomic.failure_ordering))
}
