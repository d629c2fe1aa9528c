//! The layout of the struct or the `getelementptr` at a cursor, for a hover.

use std::fmt::Write;
use std::sync::Arc;

use document::Context;
use ir::{
    Entity, Key, LayoutSource, NamedStruct, Namespace, Opcode, Operand, Operation, Term, Type,
};
use syntax::{SyntaxKind, TextRange, TextSize};

use super::Layout;

/// What there is to say about a struct type or a `getelementptr`.
pub struct LayoutDescription {
    /// The range of what is described, in the item.
    pub range: TextRange,
    /// What a `getelementptr` adds, as in `%p + 4 + 16 × %i`.
    pub sum: Option<String>,
    pub structure: Option<StructDescription>,
    pub source: LayoutSource,
}

pub struct StructDescription {
    pub ty: Type,
    pub size: u64,
    pub alignment: u64,
    pub fields: Vec<FieldDescription>,
    /// The field that the `getelementptr` selects.
    pub addressed: Option<usize>,
}

pub struct FieldDescription {
    pub ty: Type,
    pub offset: u64,
    pub size: u64,
    /// The bytes between this field and the next, or the end of the struct.
    pub padding: u64,
}

impl LayoutDescription {
    /// Describes what is at `offset`, which counts from the start of the item.
    pub fn at(context: &Context, offset: TextSize) -> Option<Self> {
        let layout = Layout::new(context);
        let source = layout.data.source;
        let indexing = indexing_at(context, offset);
        let field = indexing.and_then(|operation| layout.addressed_field(operation));
        let sum = indexing.and_then(|operation| sum(context, &layout, operation));
        if let Some((range, ty)) = struct_at(context, offset) {
            // In `getelementptr %outer, …`, the type shows its own field.
            let own =
                indexing.filter(|it| *it.written_type() == ty).and_then(|it| it.operands.get(2));
            let addressed = own.and_then(|index| index.integer()?.try_into().ok());
            let structure = Some(describe_struct(&layout, &ty, addressed)?);
            return Some(Self { range, sum, structure, source });
        }
        let structure = field.and_then(|it| describe_struct(&layout, it.structure, Some(it.index)));
        let range = indexing?.opcode_range;
        (sum.is_some() || structure.is_some()).then(|| {
            let range = if range.contains_inclusive(offset) {
                range
            } else {
                statement_range(context, offset)
            };
            Self { range, sum, structure, source }
        })
    }
}

fn statement_range(context: &Context, offset: TextSize) -> TextRange {
    let instruction =
        context.item.body().and_then(|body| Some(&body[body.instruction_at(offset)?]));
    instruction.map_or(context.item.entity_range, |instruction| instruction.range)
}

/// The innermost `getelementptr` at `offset`, unless that is on its pointer or a variable index.
fn indexing_at<'a>(context: &Context<'a>, offset: TextSize) -> Option<&'a Operation> {
    let item = context.item.item();
    let instruction = item.body().and_then(|body| Some(&body[body.instruction_at(offset)?]));
    let mut found = instruction.map(|instruction| &instruction.operation);
    let mut visit = |operand: &'a Operand| match &operand.term {
        _ if !operand.range.contains(offset) => {}
        Term::Expression(operation) => found = Some(operation),
        Term::Value(_) | Term::Global(_) => found = None,
        _ => {}
    };
    match instruction {
        Some(instruction) => instruction.operands.iter().for_each(|it| it.walk(&mut visit)),
        None if item.body().is_none() => item.entity.walk(&mut visit),
        None => {}
    }
    found.filter(|operation| operation.opcode == Opcode::GetElementPtr)
}

fn struct_at(context: &Context, offset: TextSize) -> Option<(TextRange, Type)> {
    let named = |range: TextRange| {
        let name = context.text(range);
        let key = Key::of_token(Namespace::Type, name);
        (range, Type::Named(Arc::new(NamedStruct { key, name: name.into() })))
    };
    let item = context.item.item();
    let mut names = item.definition.iter().chain(&item.references);
    if let Some(name) = names
        .find(|it| it.key.namespace() == Namespace::Type && it.range.contains_inclusive(offset))
    {
        return Some(named(name.range));
    }
    match &item.entity {
        Entity::Type if item.entity_range.contains(offset) => {
            Some((item.entity_range, named(item.definition?.range).1))
        }
        Entity::Variable(variable) if matches!(variable.ty, Type::Struct(_)) => {
            let range = item.parse().entity()?.child(SyntaxKind::StructType)?.range();
            range.contains(offset).then(|| (range, variable.ty.clone()))
        }
        _ => {
            let body = item.body()?;
            let instruction = &body[body.instruction_at(offset)?];
            let written = instruction.written.iter().map(|written| (written.range, &written.ty));
            let operands =
                instruction.operands.iter().filter_map(|it| Some((it.type_range()?, &it.ty)));
            let (range, ty) = written.chain(operands).find(|(range, _)| range.contains(offset))?;
            matches!(ty, Type::Struct(_)).then(|| (range, ty.clone()))
        }
    }
}

fn sum<'a>(context: &Context, layout: &Layout<'a>, operation: &'a Operation) -> Option<String> {
    let step = layout.step(operation)?;
    let mut sum = context.text(step.base.range).to_owned();
    for variable in &step.variables {
        let _ = write!(sum, " + {} × {}", variable.scale, context.text(variable.index.range));
    }
    if step.offset != 0 || step.variables.is_empty() {
        let _ = write!(
            sum,
            " {} {}",
            if step.offset < 0 { '-' } else { '+' },
            step.offset.unsigned_abs()
        );
    }
    Some(sum)
}

fn describe_struct(
    layout: &Layout,
    ty: &Type,
    addressed: Option<usize>,
) -> Option<StructDescription> {
    let (placed, types) = (layout.structure(ty)?, &layout.context.fields(ty)?.types);
    let ends = placed.offsets.iter().skip(1).chain([&placed.size]);
    let fields = itertools::izip!(types, &placed.offsets, ends).map(|(ty, &offset, &end)| {
        let size = layout.store_size(ty)?;
        Some(FieldDescription { ty: ty.clone(), offset, size, padding: end - offset - size })
    });
    let (size, alignment, fields) = (placed.size, placed.alignment, fields.collect::<Option<_>>()?);
    Some(StructDescription { ty: ty.clone(), size, alignment, fields, addressed })
}
