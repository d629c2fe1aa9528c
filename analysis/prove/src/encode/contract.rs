//! Which attributes are true of the intrinsics and the library functions that are modelled.

use ir::{
    AllocKind, Argument, Attribute, AttributeKind, Flag, Instruction, MemoryEffects, MemoryKind,
    ModRef,
};

use super::site::Site;
use super::{Encoder, Pointer, Value, World, attribute};
use crate::Subject;
use crate::smt::Side;

/// A modelled callee, by what it does beyond giving a result.
#[derive(Clone, Copy, PartialEq)]
enum Contract {
    /// It gives no poison for arguments that have none.
    Total,
    /// It gives poison for some arguments.
    Partial,
    Assume,
    Lifetime,
    Fill,
    Copy,
    Move,
    /// It reads through its pointers.
    Scan,
    Malloc,
    Calloc,
    Free,
}

impl Contract {
    /// The contract of a callee that is modelled, by its name.
    fn of(name: &str) -> Self {
        let intrinsic = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
        match intrinsic.unwrap_or(name) {
            "abs" | "labs" | "llabs" | "ctlz" | "cttz" | "ushl" | "sshl" => Self::Partial,
            "assume" => Self::Assume,
            "lifetime" => Self::Lifetime,
            "memset" => Self::Fill,
            "memcpy" => Self::Copy,
            "memmove" => Self::Move,
            "memcmp" | "bcmp" | "strlen" => Self::Scan,
            "malloc" => Self::Malloc,
            "calloc" => Self::Calloc,
            "free" => Self::Free,
            _ => Self::Total,
        }
    }

    /// What the callee does through the argument at `index`, if that is a pointer.
    fn access(self, index: usize) -> ModRef {
        match (self, index) {
            (Self::Fill | Self::Copy | Self::Move, 0) => ModRef::Write,
            (Self::Copy | Self::Move, 1) | (Self::Scan, _) => ModRef::Read,
            (Self::Lifetime | Self::Free, _) => ModRef::ReadWrite,
            _ => ModRef::None,
        }
    }

    fn is_allocator(self) -> bool {
        matches!(self, Self::Malloc | Self::Calloc | Self::Free)
    }

    fn stays_within(self, effects: MemoryEffects) -> bool {
        let on_heap = if self.is_allocator() { ModRef::ReadWrite } else { ModRef::None };
        is_within(self.access(0).or(self.access(1)), effects.on(MemoryKind::Argument))
            && is_within(on_heap, effects.on(MemoryKind::Inaccessible))
    }

    fn holds_of_function(self, attribute: &Attribute) -> bool {
        use AllocKind::{Alloc, Uninitialized, Zeroed};
        if let Some(effects) = attribute.memory_effects() {
            return self.stays_within(effects);
        }
        let AttributeKind::Keyword(name, argument) = &attribute.kind else {
            return self.is_allocator() && attribute.text("alloc-family") == Some("malloc");
        };
        match (*name, argument, self) {
            ("nounwind" | "willreturn" | "mustprogress" | "norecurse" | "nocallback", ..) => true,
            ("nofree", ..) => self != Self::Free,
            ("nosync", ..) => !self.is_allocator(),
            ("speculatable", _, Self::Total | Self::Partial)
            | ("nocreateundeforpoison", _, Self::Total)
            | (_, Argument::AllocSize { size: 0, count: None }, Self::Malloc)
            | (_, Argument::AllocSize { size: 0, count: Some(1) }, Self::Calloc) => true,
            (_, &Argument::AllocKind(kinds), Self::Malloc) => {
                kinds.iter().eq([Alloc, Uninitialized])
            }
            (_, &Argument::AllocKind(kinds), Self::Calloc) => kinds.iter().eq([Alloc, Zeroed]),
            (_, &Argument::AllocKind(kinds), Self::Free) => kinds.iter().eq([AllocKind::Free]),
            _ => false,
        }
    }

    fn holds_of_result(self, attribute: &Attribute) -> bool {
        attribute::is_extension(attribute) || attribute.is("noalias") && self.is_allocator()
    }

    fn holds_of_argument(self, index: usize, attribute: &Attribute) -> bool {
        let access = self.access(index);
        match attribute::name(attribute) {
            "readnone" => access == ModRef::None,
            "readonly" => is_within(access, ModRef::Read),
            "writeonly" => is_within(access, ModRef::Write),
            // A pointer that is not accessed is handed back, as by `llvm.ptrmask`.
            "captures" | "nocapture" => access != ModRef::None,
            "noalias" => self == Self::Copy,
            "nofree" => self != Self::Free,
            "allocptr" => self == Self::Free,
            "immarg" => true,
            _ => attribute::is_extension(attribute),
        }
    }
}

fn is_within(access: ModRef, allowed: ModRef) -> bool {
    allowed.or(access) == allowed
}

impl<'a> Encoder<'a, '_> {
    /// Notes what a call of the modelled function `name` promises beyond that function's contract.
    pub(super) fn check_contract(
        &mut self,
        name: &str,
        call: &Instruction,
        site: &Site,
        arguments: &[Value<'a>],
    ) {
        let contract = Contract::of(name);
        let of_function = site.function.iter().filter(|it| {
            !attribute::is_handled(it)
                && !contract.holds_of_function(it)
                && !self.is_setting_of_callee(call, it)
        });
        let of_result = site.result.iter().filter(|it| !contract.holds_of_result(it));
        let of_arguments = site.arguments.iter().enumerate().flat_map(|(index, attributes)| {
            attributes.iter().filter(move |it| !contract.holds_of_argument(index, it))
        });
        let of_values = of_result.chain(of_arguments).filter(|it| attribute::is_promise(it));
        if let Some(attribute) = of_function.chain(of_values).next() {
            self.maybe_undefined_if(self.terms.truth(true), format!("`{attribute}` on `@{name}`"));
        }
        let has_nosync = |it: Subject| it.has_attribute("nosync");
        if contract.is_allocator() && has_nosync(self.subject) && self.is_new_or_source(has_nosync)
        {
            self.maybe_undefined_if(self.terms.truth(true), "`nosync`");
        }
        if call.flags.contains(Flag::Tail) || call.flags.contains(Flag::MustTail) {
            let accessed =
                call.arguments().iter().zip(arguments).enumerate().filter(|&(index, (it, _))| {
                    it.ty.is_pointer() && contract.access(index) != ModRef::None
                });
            let objects = accessed.map(|(_, (_, value))| Pointer::unpack(value[0].bits).object);
            let on_stack = objects.map(|it| World::is_local(it) & !self.world.is_on_heap(it));
            self.maybe_undefined_if(self.terms.any(on_stack), "`tail`");
        }
    }

    /// Whether an attribute is a string that the source's module has on the callee's declaration.
    /// Compilers put their options there, which are about code that the module does not hold.
    fn is_setting_of_callee(&self, call: &Instruction, attribute: &Attribute) -> bool {
        let source = self.world.subject(Side::Source);
        let declared = source.callee(call).map_or(&[][..], |it| &it.attributes);
        matches!(&attribute.kind, AttributeKind::Text(text) if &*text.key != "alloc-family")
            && source.attributes(declared).any(|it| it.kind == attribute.kind)
    }
}
