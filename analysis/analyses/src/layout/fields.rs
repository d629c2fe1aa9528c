//! Which field of which struct an address names.

use ir::{Entity, Opcode, Operand, Operation, Type};

use super::Layout;

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub structure: &'a Type,
    pub index: usize,
    /// The offset of the address from the start of the struct.
    pub offset: u64,
}

impl<'a> Layout<'a> {
    /// The field that `pointer` names, by the `getelementptr` that gives it or by the type of the
    /// object that it lies in.
    pub fn field(&self, pointer: &'a Operand) -> Option<Field<'a>> {
        match self.producer(pointer).filter(|it| it.opcode == Opcode::GetElementPtr) {
            Some(operation) => self.addressed_field(operation),
            None => self.field_of_object(pointer, 0),
        }
    }

    /// The field of the innermost struct that a `getelementptr` steps into.
    pub fn addressed_field(&self, operation: &'a Operation) -> Option<Field<'a>> {
        let (mut ty, mut field) = (operation.written_type(), None::<Field>);
        for index in operation.operands.iter().skip(2) {
            let position = index.integer().and_then(|index| u64::try_from(index).ok());
            if let Type::Array(sequence) | Type::Vector(sequence) = ty {
                ty = &sequence.element;
                let within = |field: Field<'a>| {
                    let offset =
                        field.offset.checked_add(position?.checked_mul(self.size(ty)?)?)?;
                    Some(Field { offset, ..field })
                };
                field = field.and_then(within).or(field);
                continue;
            }
            let index = usize::try_from(position?).ok()?;
            field = Some(Field {
                structure: ty,
                index,
                offset: *self.structure(ty)?.offsets.get(index)?,
            });
            ty = self.context.fields(ty)?.types.get(index)?;
        }
        field.or_else(|| self.field_at(ty, 0)).or_else(|| {
            let step = self.step(operation)?;
            self.field_of_object(step.base, step.constant_offset()?)
        })
    }

    fn field_of_object(&self, pointer: &'a Operand, offset: i64) -> Option<Field<'a>> {
        let address = self.address(pointer);
        let ty = match self.context.global(address.base).map(|item| &item.entity) {
            Some(Entity::Variable(variable)) => &variable.ty,
            _ => {
                self.producer(address.base).filter(|it| it.opcode == Opcode::Alloca)?.written_type()
            }
        };
        self.field_at(ty, address.constant_offset()?.checked_add(offset)?.try_into().ok()?)
    }

    /// The field of `structure` that holds the byte at `offset`.
    pub fn field_at(&self, structure: &'a Type, offset: u64) -> Option<Field<'a>> {
        let offsets = &self.structure(structure)?.offsets;
        let index = offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
        let size = self.size(&self.context.fields(structure)?.types[index])?;
        (offset - offsets[index] < size).then_some(Field { structure, index, offset })
    }
}
