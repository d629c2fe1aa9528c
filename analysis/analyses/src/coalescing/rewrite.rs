//! The instructions that take the place of merged accesses.

use std::collections::BTreeMap;

use ir::{AttachmentKind, Definition, InstructionId, Operand, Term, Type};
use itertools::Itertools;

use super::CoalesceContext;
use super::access::Access;
use super::plan::{Constraints, MergeKind, Piece, Plan, WIDEST_INTEGER};
use crate::slice::declaration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A vector, with a lane for each of the like fields.
    Vector,
    Integer,
}

/// What stands in the place of each instruction that changes. Nothing, for one that goes.
pub(super) type Rewrite = BTreeMap<InstructionId, Replacement>;

#[derive(Default)]
pub(super) struct Replacement {
    /// Whole instructions.
    pub new: Vec<String>,
    /// What gives the instruction's own result, after them.
    pub own: Option<String>,
}

impl Plan<'_> {
    /// The preferred one first.
    pub fn forms(&self) -> Vec<Form> {
        let piece = &self.pieces[0];
        match piece.lane() {
            _ if self.kind == MergeKind::Copy => vec![Form::Vector],
            Some(_) if piece.width > WIDEST_INTEGER => vec![Form::Vector],
            Some(_) => vec![Form::Vector, Form::Integer],
            None => vec![Form::Integer],
        }
    }
}

pub(super) struct Writer<'s, 'a> {
    cx: &'s CoalesceContext<'a>,
    constraints: Constraints<'s>,
    /// Spells a value.
    spell: &'s dyn Fn(&Operand) -> String,
    /// Whether pointers are written with their types, and so need casts.
    has_typed_pointers: bool,
    /// Every new name starts with it.
    stem: String,
    pub rewrite: Rewrite,
}

/// A value of the new code.
#[derive(Clone)]
struct Typed {
    ty: String,
    name: String,
}

impl std::fmt::Display for Typed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

impl<'s, 'a> Writer<'s, 'a> {
    pub fn new(
        cx: &'s CoalesceContext<'a>,
        constraints: Constraints<'s>,
        spell: &'s dyn Fn(&Operand) -> String,
    ) -> Self {
        Self {
            cx,
            constraints,
            spell,
            has_typed_pointers: false,
            stem: String::new(),
            rewrite: Rewrite::new(),
        }
    }

    /// Writes pointers as the file does. A trial's are always opaque.
    pub fn for_file(self) -> Self {
        Self { has_typed_pointers: self.cx.context.module.evidence().is_typed(), ..self }
    }

    pub fn plans<'p>(mut self, plans: impl IntoIterator<Item = (&'p Plan<'p>, Form)>) -> Rewrite {
        let pieces = |(plan, form): (&'p Plan, Form)| plan.pieces.iter().map(move |it| (it, form));
        for (piece, form) in plans.into_iter().flat_map(pieces) {
            self.stem = self.cx.stem(piece.members());
            let lane = piece.lane().filter(|_| form == Form::Vector);
            let wide = self.load(piece, lane);
            let Some(last) = piece.stores.iter().map(|store| store.id).max() else { continue };
            self.rewrite
                .extend(piece.stores.iter().map(|store| (store.id, Replacement::default())));
            let value = match (wide, lane) {
                (Some(copied), _) => copied,
                (None, Some(lane)) => self.build_vector(last, piece, lane),
                (None, None) => self.build_integer(last, piece),
            };
            let (pointer, alignment) =
                (piece.stores[0].pointer, self.alignment(&piece.stores, piece.width));
            let pointer = self.cast(last, ".to", self.typed(pointer), &pointer.ty, &value.ty);
            self.at(last).new.push(format!("store {value}, {pointer}, align {alignment}"));
        }
        self.rewrite
    }

    /// Loads all of `structure`, which lies at `start`, and extracts each load by its indices.
    pub fn whole_struct(
        mut self,
        structure: &Type,
        start: i64,
        loads: &[Access],
        paths: &[Vec<usize>],
    ) -> Rewrite {
        self.stem = self.cx.stem(loads);
        let whole = self.load_at(
            loads,
            start,
            structure.to_string(),
            self.constraints.alignment_at(start, loads),
        );
        for (load, path) in loads.iter().zip(paths) {
            self.at(load.id).own =
                Some(format!("extractvalue {whole}, {}", path.iter().format(", ")));
        }
        self.rewrite
    }

    fn at(&mut self, id: InstructionId) -> &mut Replacement {
        self.rewrite.entry(id).or_default()
    }

    fn typed(&self, operand: &Operand) -> Typed {
        let written = operand.type_range().filter(|_| self.has_typed_pointers);
        let ty =
            written.map_or_else(|| operand.ty.to_string(), |it| self.cx.context.text(it).into());
        Typed { ty, name: (self.spell)(operand) }
    }

    /// `pointer`, whose opaque type is `ty`, as one to `pointee`.
    fn cast(
        &mut self,
        id: InstructionId,
        suffix: &str,
        pointer: Typed,
        ty: &Type,
        pointee: &str,
    ) -> Typed {
        let wanted = format!("{pointee}{}*", declaration::address_space(ty));
        if !self.has_typed_pointers || pointer.ty == wanted {
            return pointer;
        }
        self.define(id, suffix, &wanted, format!("bitcast {pointer} to {wanted}"))
    }

    fn define(
        &mut self,
        id: InstructionId,
        suffix: &str,
        ty: impl ToString,
        operation: String,
    ) -> Typed {
        let name = format!("{}{suffix}", self.stem);
        self.at(id).new.push(format!("{name} = {operation}"));
        Typed { ty: ty.to_string(), name }
    }

    fn alignment(&self, accesses: &[Access], width: u64) -> u64 {
        let waived = self
            .constraints
            .needed_alignment(accesses, width)
            .filter(|_| self.constraints.waives_alignment);
        self.constraints.alignment_at(accesses[0].offset, accesses).max(waived.unwrap_or(1))
    }

    /// Writes a wide load in the place of the first of `loads`, where only that one's address is
    /// sure to be defined.
    fn load_at(&mut self, loads: &[Access], start: i64, ty: String, alignment: u64) -> Typed {
        let first = loads.iter().min_by_key(|load| load.id).expect("there are loads");
        let mut pointer = self.typed(first.pointer);
        if first.offset != start {
            pointer = self.cast(first.id, ".bytes", pointer, &first.pointer.ty, "i8");
            let step = format!("getelementptr i8, {pointer}, i64 {}", start - first.offset);
            pointer = self.define(first.id, ".address", &pointer.ty, step);
        }
        let pointer = self.cast(first.id, ".from", pointer, &first.pointer.ty, &ty);
        self.define(first.id, "", &ty, format!("load {ty}, {pointer}, align {alignment}"))
    }

    fn load(&mut self, piece: &Piece, lane: Option<&Type>) -> Option<Typed> {
        let (lowest, width) = (piece.loads.first()?, piece.width);
        let first = piece.loads.iter().map(|load| load.id).min()?;
        let integer = format!("i{}", width * 8);
        // One poison byte makes a whole integer poison, but only its own lane of a vector.
        let is_defined =
            |load: &Access| self.cx.attachment(load.instruction, AttachmentKind::NoUndef).is_some();
        let ty = match lane {
            Some(lane) => format!("<{} x {lane}>", width / lowest.size),
            None if piece.is_full() && piece.loads.iter().all(is_defined) => integer.clone(),
            None => format!("<{width} x i8>"),
        };
        let wide =
            self.load_at(&piece.loads, lowest.offset, ty, self.alignment(&piece.loads, width));
        let is_needed = |load: &&Access| piece.stores.is_empty() || !self.cx.is_used_once(load.id);
        let needed = piece.loads.iter().filter(is_needed).collect_vec();
        let mut source = wide.clone();
        if lane.is_none() && wide.ty != integer && !needed.is_empty() {
            let frozen = self.define(first, ".frozen", &wide.ty, format!("freeze {wide}"));
            source =
                self.define(first, ".bits", &integer, format!("bitcast {frozen} to {integer}"));
        }
        for load in &piece.loads {
            self.at(load.id);
        }
        for load in needed {
            let own = match lane {
                Some(_) => format!(
                    "extractelement {source}, i32 {}",
                    (load.offset - lowest.offset) / load.size as i64
                ),
                None => self.extract(piece, load, source.clone()),
            };
            self.at(load.id).own = Some(own);
        }
        Some(wide)
    }

    fn extract(&mut self, piece: &Piece, load: &Access, mut source: Typed) -> String {
        let (byte, shift) = self.place(piece, load);
        if shift > 0 {
            source = self.define(
                load.id,
                &format!(".from{byte}"),
                &source.ty,
                format!("lshr {source}, {shift}"),
            );
        }
        let narrow = format!("trunc {source} to i{}", load.size * 8);
        if load.ty.is_integer() {
            return narrow;
        }
        let bits =
            self.define(load.id, &format!(".bits{byte}"), format!("i{}", load.size * 8), narrow);
        format!("bitcast {bits} to {}", load.ty)
    }

    /// A member's first byte within its piece, and its lowest bit in the wide integer.
    fn place(&self, piece: &Piece, access: &Access) -> (u64, u64) {
        let byte = (access.offset - piece.members()[0].offset) as u64;
        let below =
            if self.cx.layout.data.is_big_endian { piece.width - byte - access.size } else { byte };
        (byte, below * 8)
    }

    fn build_vector(&mut self, at: InstructionId, piece: &Piece, lane: &Type) -> Typed {
        let values = piece.stores.iter().map(|store| &store.instruction.operands[0]).collect_vec();
        let constant = |value: &&Operand| match value.term {
            Term::Value(_) => format!("{lane} poison"),
            _ => self.typed(value).to_string(),
        };
        let name = if values.iter().all(|value| value.value().is_some()) {
            "poison".into()
        } else {
            format!("<{}>", values.iter().map(constant).format(", "))
        };
        let mut vector = Typed { ty: format!("<{} x {lane}>", values.len()), name };
        for (index, value) in values.into_iter().enumerate().filter(|(_, it)| it.value().is_some())
        {
            let insertion = format!("insertelement {vector}, {}, i32 {index}", self.typed(value));
            vector = self.define(at, &format!(".lane{index}"), &vector.ty, insertion);
        }
        vector
    }

    fn build_integer(&mut self, at: InstructionId, piece: &Piece) -> Typed {
        let (ty, mut constant, mut sum) = (format!("i{}", piece.width * 8), 0u64, None::<Typed>);
        for store in &piece.stores {
            let ((byte, shift), value) = (self.place(piece, store), &store.instruction.operands[0]);
            if let Some(integer) = value.integer().filter(|_| value.ty.is_integer()) {
                constant |= (integer as u64 & u64::MAX >> (64 - store.size * 8)) << shift;
                continue;
            }
            let mut part = self.typed(value);
            if !self.is_never_poison(value) {
                part =
                    self.define(at, &format!(".frozen{byte}"), &part.ty, format!("freeze {part}"));
            }
            if !value.ty.is_integer() {
                let bits = format!("i{}", store.size * 8);
                part = self.define(
                    at,
                    &format!(".bits{byte}"),
                    &bits,
                    format!("bitcast {part} to {bits}"),
                );
            }
            part = self.define(at, &format!(".zext{byte}"), &ty, format!("zext {part} to {ty}"));
            if shift > 0 {
                part = self.define(at, &format!(".at{byte}"), &ty, format!("shl {part}, {shift}"));
            }
            sum = Some(match sum {
                Some(sum) => self.define(
                    at,
                    &format!(".to{byte}"),
                    &ty,
                    format!("or disjoint {sum}, {}", part.name),
                ),
                None => part,
            });
        }
        let spare = 64 - piece.width * 8;
        let name = ((constant << spare) as i64 >> spare).to_string();
        match sum {
            Some(sum) if constant == 0 => sum,
            Some(sum) => self.define(at, "", &ty, format!("or disjoint {sum}, {name}")),
            None => Typed { ty, name },
        }
    }

    fn is_never_poison(&self, value: &Operand) -> bool {
        let cx = self.cx;
        match value.value().map(|value| cx.body[value].definition) {
            Some(Definition::Parameter(index)) => {
                cx.parameter(index).iter().any(|it| it.is("noundef"))
            }
            Some(_) => false,
            None => matches!(
                value.term,
                Term::Float(_) | Term::FloatBits(..) | Term::FloatText(_) | Term::Zero
            ),
        }
    }
}
