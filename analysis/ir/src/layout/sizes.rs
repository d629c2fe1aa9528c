//! The sizes and alignments of types, and the offsets of fields.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::DataLayout;
use super::data_layout::Alignment;
use crate::{Fields, Key, Operation, StructBodies, Type};

/// Named structs can nest without end, and measuring them recurses.
const MAX_DEPTH: usize = 256;

/// Measures types under a data layout, in bytes. A type has no size when it is unknown, opaque,
/// scalable, cyclic, a target's own, or too large for an `i64`.
pub struct TypeSizes<'a> {
    pub data: DataLayout,
    structs: &'a dyn StructBodies,
    named: RefCell<FxHashMap<Key, Measured>>,
    /// Literal structs by their address, which holding the fields keeps from being used again.
    literal: RefCell<FxHashMap<*const Fields, (Arc<Fields>, Measured)>>,
    depth: Cell<usize>,
}

type Measured = Option<Rc<StructLayout>>;

#[derive(Debug, PartialEq, Eq)]
pub struct StructLayout {
    pub size: u64,
    pub alignment: u64,
    pub offsets: Vec<u64>,
}

impl<'a> TypeSizes<'a> {
    /// The structs that are measured are remembered, so make one of these for a whole item.
    pub fn new(data: DataLayout, structs: &'a dyn StructBodies) -> Self {
        Self {
            data,
            structs,
            named: RefCell::default(),
            literal: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    /// The distance between two elements of an array, and what an `alloca` or a global takes.
    pub fn size(&self, ty: &Type) -> Option<u64> {
        Some(self.measure(ty)?.0)
    }

    /// What a load or a store touches.
    pub fn store_size(&self, ty: &Type) -> Option<u64> {
        if ty.is_aggregate() { self.size(ty) } else { Some(self.bits(ty)?.div_ceil(8)) }
    }

    pub fn alignment(&self, ty: &Type) -> Option<u64> {
        Some(self.measure(ty)?.1)
    }

    /// The alignment of an `alloca` with no `align`, for any type but an aggregate.
    pub fn preferred_alignment(&self, ty: &Type) -> Option<u64> {
        Some(self.primitive_alignment(ty)?.preferred)
    }

    /// The alignment that is written on a load or a store of `ty`, or else the type's own.
    pub fn access_alignment(&self, access: &Operation, ty: &Type) -> Option<u64> {
        access.alignment.filter(|&written| written > 0).or_else(|| self.alignment(ty))
    }

    /// The width of anything but an aggregate.
    pub fn bits(&self, ty: &Type) -> Option<u64> {
        match ty {
            Type::Pointer(space) => Some(self.data.pointer_bits(*space)),
            Type::Vector(vector) if vector.is_scalable => None,
            Type::Vector(vector) => vector.count.checked_mul(self.bits(&vector.element)?),
            _ => ty.bits(),
        }
    }

    pub fn structure(&self, ty: &Type) -> Option<Rc<StructLayout>> {
        let Type::Named(named) = ty else { return self.literal_structure(ty) };
        if let Some(known) = self.named.borrow().get(&named.key) {
            return known.clone();
        }
        // A struct that holds itself finds this.
        self.named.borrow_mut().insert(named.key, None);
        let placed = self.place_fields(ty);
        self.named.borrow_mut().insert(named.key, placed.clone());
        placed
    }

    fn literal_structure(&self, ty: &Type) -> Measured {
        let Type::Struct(fields) = ty else { return None };
        if let Some((_, known)) = self.literal.borrow().get(&Arc::as_ptr(fields)) {
            return known.clone();
        }
        let placed = self.place_fields(ty);
        self.literal.borrow_mut().insert(Arc::as_ptr(fields), (fields.clone(), placed.clone()));
        placed
    }

    fn place_fields(&self, ty: &Type) -> Option<Rc<StructLayout>> {
        let fields = self.structs.fields(ty)?;
        let (mut end, mut alignment) = (0u64, 1);
        let mut offsets = Vec::with_capacity(fields.types.len());
        for field in &fields.types {
            let (size, own) = self.measure(field)?;
            let own = if fields.is_packed { 1 } else { own };
            let offset = end.checked_next_multiple_of(own)?;
            offsets.push(offset);
            (end, alignment) = (offset.checked_add(size)?, alignment.max(own));
        }
        if !fields.is_packed {
            alignment = alignment.max(self.data.aggregate_alignment);
        }
        let size = end.checked_next_multiple_of(alignment)?;
        Some(Rc::new(StructLayout { size, alignment, offsets }))
    }

    /// The size and the alignment of a type.
    fn measure(&self, ty: &Type) -> Option<(u64, u64)> {
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return None;
        }
        self.depth.set(depth + 1);
        let measured = self.measure_within_depth(ty);
        self.depth.set(depth);
        measured.filter(|&(size, _)| i64::try_from(size).is_ok())
    }

    fn measure_within_depth(&self, ty: &Type) -> Option<(u64, u64)> {
        let alignment = match ty {
            Type::Struct(_) | Type::Named(_) => {
                return self.structure(ty).map(|placed| (placed.size, placed.alignment));
            }
            Type::Array(array) => {
                let (size, alignment) = self.measure(&array.element)?;
                return Some((size.checked_mul(array.count)?, alignment));
            }
            _ => self.primitive_alignment(ty)?.abi,
        };
        Some((self.store_size(ty)?.checked_next_multiple_of(alignment)?, alignment))
    }

    fn primitive_alignment(&self, ty: &Type) -> Option<Alignment> {
        Some(match ty {
            Type::Integer(_) | Type::Byte(_) => self.data.integer_alignment(self.bits(ty)?),
            Type::Float(_) => self.data.float_alignment(self.bits(ty)?),
            Type::Vector(_) => self.data.vector_alignment(self.bits(ty)?),
            Type::Pointer(space) => self.data.pointer(*space).alignment,
            _ => return None,
        })
    }
}
