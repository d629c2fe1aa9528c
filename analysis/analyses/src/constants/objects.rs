//! The objects behind pointers: their names, sizes and contents.

use document::Report;
use document::wording::quote;
use ir::{Argument, Entity, Id, Operand, Term, Type, ValueId, Variable};

use super::{Base, ConstantAnalysis, MemoryLocation};

impl<'a> ConstantAnalysis<'a> {
    pub fn variable(&self, base: Base) -> Option<&'a Variable> {
        let Base::Global(key) = base else { return None };
        match &self.context.lookup(key)?.entity {
            Entity::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// A variable whose definition no other module can replace or extend.
    pub fn final_variable(&self, base: Base) -> Option<&'a Variable> {
        self.variable(base).filter(|variable| {
            variable.initializer.is_some() && !variable.symbol.linkage.is_replaceable()
        })
    }

    pub fn object_size(&self, base: Base) -> Option<u64> {
        match base {
            Base::Slot(id) => {
                let alloca = &self.body[id];
                let count =
                    alloca.operands.first().map_or(Some(1), |count| self.unsigned(count))?;
                self.layout.size(alloca.written_type())?.checked_mul(count)
            }
            Base::Allocation(id) => self.allocated_size(&self.call_site(id)?),
            // An empty array marks a place that the linker or the GPU's run time fills.
            Base::Global(_) => self.layout.size(&self.final_variable(base)?.ty).filter(|&s| s > 0),
            Base::Parameter(index) => {
                match self.function.parameters[index]
                    .attributes
                    .iter()
                    .find_map(|a| a.keyword("byval"))?
                {
                    Argument::Type(ty) => self.layout.size(ty),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The bytes from `pointer` to the end of a constant `c"…"`.
    pub fn constant_bytes(&self, pointer: &'a Operand) -> Option<&'a [u8]> {
        let MemoryLocation { base, offset } = self.known(pointer).place()?;
        let variable = self
            .final_variable(base)
            .filter(|variable| variable.is_constant && !variable.is_externally_initialized)?;
        match &variable.initializer.as_ref()?.term {
            Term::Bytes(bytes) => bytes.get(usize::try_from(offset?).ok()?..),
            _ => None,
        }
    }

    /// Whether address 0 can hold an object, for a pointer of this type.
    pub fn is_null_valid(&self, pointer: &Type) -> bool {
        let mut attributes = self.context.attributes(&self.function.attributes);
        *pointer != Type::Pointer(0)
            || attributes.any(|attribute| {
                attribute.is("null_pointer_is_valid")
                    || attribute.text("null-pointer-is-valid") == Some("true")
            })
    }

    /// An object's name for a message, in backticks.
    pub fn object_name(&self, base: Base) -> String {
        let value = match base {
            Base::Slot(id) | Base::Allocation(id) => self.body[id].result,
            Base::Parameter(index) => Some(ValueId::new(index)),
            Base::Other(value) => Some(value),
            _ => None,
        };
        match (value, base) {
            (Some(value), _) => quote(self.body[value].name.spelling(self.context.source())),
            (_, Base::Global(key))
                if let Some(name) = self.context.lookup(key).and_then(|item| item.name()) =>
            {
                quote(name)
            }
            _ => "the object".into(),
        }
    }

    /// Adds the place that defines the object to the last diagnostic.
    pub fn relate(&self, base: Base, message: impl Into<String>, report: &mut Report) {
        match base {
            Base::Slot(id) | Base::Allocation(id) => report.relate(self.body[id].range, message),
            Base::Parameter(index) => report.relate(self.function.parameters[index].range, message),
            Base::Global(key) => report.relate_definition(key, message),
            _ => {}
        }
    }
}
