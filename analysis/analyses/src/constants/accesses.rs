//! Every use of a pointer that needs it to be valid.

use ir::{Argument, Flag, InstructionId, Opcode, Operand, Type};

use super::{CallSite, ConstantAnalysis, Known};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Read,
    Write,
    Call,
    /// `indirectbr`
    Jump,
}

#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub instruction: InstructionId,
    pub action: Action,
    pub pointer: &'a Operand,
    pub known: Known,
    pub is_volatile: bool,
    extent: Extent<'a>,
    written_alignment: Option<u64>,
}

/// How much memory an access touches. An operation that may touch nothing is no access.
#[derive(Clone, Copy)]
enum Extent<'a> {
    /// The size of the type of a load, a store or an atomic instruction.
    Value(&'a Type),
    Bytes(u64),
    Unknown,
}

impl Action {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Write => "writes",
            Self::Call => "calls",
            Self::Jump => "jumps",
        }
    }
}

impl<'a> CallSite<'a> {
    /// Whether it is `family` of the C library, or an intrinsic of that name with the same arguments.
    pub fn is_memory_routine(&self, family: &str) -> bool {
        let overloads = self.name.strip_prefix("llvm.").and_then(|name| name.strip_prefix(family));
        let is_routine = match overloads {
            Some(overloads) => !overloads.starts_with(".pattern"),
            None => self.library_name() == Some(family),
        };
        is_routine && self.instruction.arguments().len() >= 3
    }
}

impl<'a> ConstantAnalysis<'a> {
    /// The start of a message about an access, such as "this reads".
    pub fn describe(&self, access: &Access) -> String {
        format!("{} {}", self.subject(&self.body[access.instruction]), access.action.verb())
    }

    /// How many bytes it touches.
    pub fn size_of(&self, access: &Access) -> Option<u64> {
        match access.extent {
            Extent::Value(ty) => self.layout.store_size(ty),
            Extent::Bytes(count) => Some(count),
            Extent::Unknown => None,
        }
    }

    /// The alignment that it takes for granted.
    pub fn alignment_of(&self, access: &Access) -> Option<u64> {
        access.written_alignment.filter(|&written| written > 0).or_else(|| match access.extent {
            Extent::Value(ty) => self.layout.alignment(ty),
            _ => None,
        })
    }

    fn access(&self, id: InstructionId, action: Action, pointer: &'a Operand) -> Access<'a> {
        Access {
            instruction: id,
            action,
            pointer,
            known: self.known(pointer),
            is_volatile: self.body[id].flags.contains(Flag::Volatile),
            extent: Extent::Unknown,
            written_alignment: self.body[id].alignment,
        }
    }

    pub(super) fn note_accesses(&mut self, id: InstructionId, site: Option<&CallSite<'a>>) {
        if let Some(site) = site {
            return self.note_call(id, site);
        }
        let instruction = &self.body[id];
        let (action, pointer, ty) = match (instruction.opcode, &*instruction.operands) {
            (Opcode::Load, [pointer, ..]) => (Action::Read, pointer, Some(&instruction.ty)),
            (Opcode::Store, [value, pointer, ..])
            | (Opcode::AtomicRmw | Opcode::CmpXchg, [pointer, value, ..]) => {
                (Action::Write, pointer, Some(&value.ty))
            }
            (Opcode::VaArg, [pointer, ..]) => (Action::Write, pointer, None),
            (Opcode::IndirectBr, [pointer, ..]) => (Action::Jump, pointer, None),
            _ => return,
        };
        if ty.is_none_or(|ty| !ty.is_aggregate() || self.layout.size(ty) != Some(0)) {
            let extent = ty.map_or(Extent::Unknown, Extent::Value);
            self.accesses.push(Access { extent, ..self.access(id, action, pointer) });
        }
    }

    fn note_call(&mut self, id: InstructionId, site: &CallSite<'a>) {
        let arguments = site.instruction.arguments();
        if site.name.is_empty() || site.callee.is_none() && !site.is_intrinsic() {
            self.accesses.push(self.access(id, Action::Call, site.target));
        }
        let copies = site.is_memory_routine("memcpy") || site.is_memory_routine("memmove");
        if copies || site.is_memory_routine("memset") {
            self.note_range(id, site, 0, Action::Write);
            if copies {
                self.note_range(id, site, 1, Action::Read);
            }
            return;
        }
        let takes_list = site.is_intrinsic()
            && ["llvm.stackrestore", "llvm.va_start", "llvm.va_copy"]
                .iter()
                .any(|name| site.name.starts_with(name));
        for (index, pointer) in arguments.iter().enumerate() {
            let mut written = site.call.arguments[index].attributes.iter();
            let passed = written.find_map(|a| a.keyword("sret").or_else(|| a.keyword("byval")));
            let extent = match passed {
                Some(Argument::Type(ty)) => match self.layout.size(ty) {
                    Some(size @ 1..) => Extent::Bytes(size),
                    _ => continue,
                },
                _ if takes_list => Extent::Unknown,
                _ => continue,
            };
            let action = if site.has(index, "sret") { Action::Write } else { Action::Read };
            self.accesses.push(Access { extent, ..self.access(id, action, pointer) });
        }
    }

    /// Records the access through one pointer of a `memcpy`, a `memmove` or a `memset`.
    fn note_range(&mut self, id: InstructionId, site: &CallSite<'a>, index: usize, action: Action) {
        let arguments = site.instruction.arguments();
        let Some(length @ 1..) = self.unsigned(&arguments[2]) else { return };
        let written_alignment = site.attributes(index).find_map(|a| match a.keyword("align")? {
            Argument::Integer(alignment) => Some(*alignment),
            _ => None,
        });
        self.accesses.push(Access {
            extent: Extent::Bytes(length),
            written_alignment,
            is_volatile: arguments[3..].last().is_some_and(|flag| flag.integer() == Some(-1)),
            ..self.access(id, action, &arguments[index])
        });
    }
}
