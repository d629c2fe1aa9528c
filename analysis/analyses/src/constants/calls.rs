//! Calls, with the functions that they name.

use ir::{Attribute, Call, Function, Instruction, InstructionId, Key, Operand};
use syntax::TextRange;

use super::ConstantAnalysis;

/// People and small front ends declare these without `noreturn`.
const NEVER_RETURN: &[&str] = &["abort", "exit", "_exit", "longjmp", "llvm.trap", "llvm.ubsantrap"];

#[derive(Clone, Copy)]
pub struct CallSite<'a> {
    pub id: InstructionId,
    pub instruction: &'a Instruction,
    pub call: &'a Call,
    pub target: &'a Operand,
    /// The name of the global that is called, without the `@`. It is empty for any other call.
    pub name: &'a str,
    /// An intrinsic may have no declaration.
    pub callee: Option<(Key, &'a Function)>,
}

impl<'a> CallSite<'a> {
    pub fn is_intrinsic(&self) -> bool {
        self.name.starts_with("llvm.")
    }

    /// The callee's name, if the module leaves it to a library to define.
    pub fn library_name(&self) -> Option<&'a str> {
        self.callee.filter(|(_, callee)| callee.body.is_none()).map(|_| self.name)
    }

    /// The attributes of one argument, on the call and on the callee's parameter.
    pub fn attributes(&self, index: usize) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let parameter = self.callee.and_then(|(_, callee)| callee.parameters.get(index));
        let passed = self.call.arguments.get(index).map_or(&[][..], |a| &a.attributes);
        passed.iter().chain(parameter.map_or(&[][..], |parameter| &parameter.attributes))
    }

    pub fn has(&self, index: usize, keyword: &str) -> bool {
        self.attributes(index).any(|attribute| attribute.is(keyword))
    }

    /// An argument from its type to its value.
    pub fn argument_range(&self, index: usize) -> TextRange {
        self.instruction.arguments()[index].full_range()
    }
}

impl<'a> ConstantAnalysis<'a> {
    pub fn call_site(&self, id: InstructionId) -> Option<CallSite<'a>> {
        let instruction = &self.body[id];
        let (call, target) = (instruction.call()?, instruction.callee()?);
        let name = target.global().map_or("", |_| &self.context.text(target.range)[1..]);
        let callee =
            target.global().and_then(|key| Some((key, self.context.lookup(key)?.function()?)));
        let callee = callee.filter(|(_, callee)| !callee.is_broken);
        Some(CallSite { id, instruction, call, target, name: name.trim_matches('"'), callee })
    }

    /// A function attribute, on the call or on the callee.
    pub fn call_attribute(&self, site: &CallSite<'a>, keyword: &str) -> Option<&'a Attribute> {
        let on_callee = || self.attribute(&site.callee?.1.attributes, keyword);
        on_callee().or_else(|| self.attribute(&site.call.attributes, keyword))
    }

    pub(super) fn can_return(&self, site: &CallSite<'a>) -> bool {
        if site.name == "llvm.assume" {
            return site.instruction.arguments().first().and_then(|c| self.integer(c)) != Some(0);
        }
        !NEVER_RETURN.contains(&site.name)
            && (site.is_intrinsic() || self.call_attribute(site, "noreturn").is_none())
    }

    pub(super) fn must_return(&self, site: &CallSite<'a>) -> bool {
        site.is_intrinsic()
            || self.allocated_size(site).is_some()
            || self.call_attribute(site, "willreturn").is_some()
    }

    /// The size of the object that one of C's or C++'s allocators returns, if it is constant.
    /// `allocsize` does not give it, since that promises only a least size.
    pub(super) fn allocated_size(&self, site: &CallSite<'a>) -> Option<u64> {
        if !site.instruction.ty.is_pointer() {
            return None;
        }
        match (site.library_name()?, site.instruction.arguments()) {
            ("malloc" | "_Znwm" | "_Znam" | "_Znwj" | "_Znaj", [size])
            | ("realloc" | "aligned_alloc", [_, size]) => self.unsigned(size),
            ("calloc", [count, size]) => self.unsigned(count)?.checked_mul(self.unsigned(size)?),
            _ => None,
        }
    }
}
