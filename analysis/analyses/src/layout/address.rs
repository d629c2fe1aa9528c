//! A pointer as a base and what `getelementptr` adds to it.

use ir::{Flag, Opcode, Operand, Operation, Term, Type};
use smallvec::SmallVec;

use super::Layout;

/// Chains can be as long as the function, and cyclic in unreachable code.
const MAX_STEPS: usize = 16;

/// `base + offset + Σ variable`, in bytes.
#[derive(Clone, Debug)]
pub struct Address<'a> {
    /// The base is itself a `getelementptr` only where that could not be followed.
    pub base: &'a Operand,
    pub offset: i64,
    pub variables: SmallVec<[ScaledIndex<'a>; 1]>,
    /// Every step is `inbounds`.
    pub is_in_bounds: bool,
}

/// An index that is not a known integer, read as signed, and the bytes that each unit of it adds.
#[derive(Clone, Copy, Debug)]
pub struct ScaledIndex<'a> {
    pub index: &'a Operand,
    pub scale: u64,
}

impl Address<'_> {
    /// The offset, if it is all that is added.
    pub fn constant_offset(&self) -> Option<i64> {
        self.variables.is_empty().then_some(self.offset)
    }
}

impl<'a> Layout<'a> {
    /// Looks through `getelementptr` and `bitcast`, as instructions and as constant expressions.
    pub fn address(&self, pointer: &'a Operand) -> Address<'a> {
        let mut address =
            Address { base: pointer, offset: 0, variables: SmallVec::new(), is_in_bounds: true };
        for _ in 0..MAX_STEPS {
            let Some(step) = self.producer(address.base).and_then(|step| self.step(step)) else {
                break;
            };
            let offset = address.offset.checked_add(step.offset);
            let Some(offset) = offset.filter(|&offset| self.fits(offset.into(), &pointer.ty))
            else {
                break;
            };
            (address.base, address.offset) = (step.base, offset);
            address.variables.extend(step.variables);
            address.is_in_bounds &= step.is_in_bounds;
        }
        address
    }

    /// The base of an address, also behind a cast from another address space.
    pub fn object(&self, pointer: &'a Operand) -> &'a Operand {
        let base = self.address(pointer).base;
        let cast = self.producer(base).filter(|it| it.opcode == Opcode::AddrSpaceCast);
        cast.and_then(|cast| cast.operands.first()).map_or(base, |inner| self.address(inner).base)
    }

    /// The instruction or constant expression whose result `operand` is.
    pub fn producer(&self, operand: &'a Operand) -> Option<&'a Operation> {
        match &operand.term {
            Term::Expression(operation) => Some(operation),
            _ => Some(self.context.item.item().body()?.defining(operand)?),
        }
    }

    /// What one `getelementptr` or `bitcast` of a single pointer does.
    pub fn step(&self, operation: &'a Operation) -> Option<Address<'a>> {
        let (base, indices) = operation.operands.split_first()?;
        let is_cast = operation.opcode == Opcode::BitCast;
        let is_step = is_cast || operation.opcode == Opcode::GetElementPtr;
        if !is_step || !operation.ty.is_pointer() || !base.ty.is_pointer() {
            return None;
        }
        let (mut ty, mut offset, mut variables) =
            (operation.written_type(), 0i128, SmallVec::new());
        for (position, index) in indices.iter().enumerate() {
            match ty {
                _ if position == 0 => {}
                Type::Array(sequence) | Type::Vector(sequence) => ty = &sequence.element,
                _ => {
                    let field = usize::try_from(index.integer()?).ok()?;
                    offset =
                        offset.checked_add((*self.structure(ty)?.offsets.get(field)?).into())?;
                    ty = self.context.fields(ty)?.types.get(field)?;
                    continue;
                }
            }
            match index.integer() {
                Some(0) => {}
                Some(count) => {
                    offset = offset.checked_add(count.checked_mul(self.size(ty)?.into())?)?
                }
                None => variables.push(ScaledIndex { index, scale: self.size(ty)? }),
            }
        }
        let is_in_bounds = is_cast || operation.flags.contains(Flag::InBounds);
        let offset = i64::try_from(offset).ok().filter(|_| self.fits(offset, &base.ty))?;
        Some(Address { base, offset, variables, is_in_bounds })
    }

    /// An offset beyond the pointer's index width would wrap.
    fn fits(&self, offset: i128, pointer: &Type) -> bool {
        let Type::Pointer(space) = *pointer else { return false };
        matches!(offset >> (self.data.index_bits(space).min(64) - 1), 0 | -1)
    }
}
