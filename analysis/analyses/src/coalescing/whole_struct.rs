//! One load of a whole struct, with an `extractvalue` for each field that was loaded.
//!
//! Back ends split such a load again, so this changes the shape of the IR and not the machine code.

use document::wording::quote;
use document::{Context, Edit};
use ir::{Id, InstructionId, Operand, Type};
use itertools::Itertools;
use protocol::request::Llvm;

use super::access::Access;
use super::plan::{Constraints, REACH};
use super::rewrite::Writer;
use super::{CoalesceContext, access};

/// Code generation takes time in proportion to the scalars of an aggregate.
const LARGEST: u64 = 256;

struct Whole<'a> {
    ty: &'a Type,
    start: i64,
    /// The loads of fields, in the order of the text, each with its indices.
    loads: Vec<(Access<'a>, Vec<usize>)>,
}

/// The action's title, if `load` and another near it read fields of one struct.
pub fn whole_struct_title(context: &Context, load: InstructionId) -> Option<String> {
    let cx = CoalesceContext::new(context, None)?;
    let Whole { ty, start, loads } = cx.whole(load)?;
    let size = cx.layout.size(ty)?;
    let ends = |offset| loads.iter().any(|(load, _)| load.offset == offset || load.end() == offset);
    let title = format!("Load the whole {} and extract its fields", quote(ty));
    Some(if ends(start) && ends(start + size as i64) {
        title
    } else {
        format!("{title}, assuming that all its {size} bytes can be read")
    })
}

/// The edits, in the item, or why there are none.
pub fn load_whole_struct(
    context: &Context,
    load: InstructionId,
    llvm: &dyn Llvm,
) -> Result<Vec<Edit>, String> {
    const GONE: &str = "these loads do not read fields of one struct";
    let cx = CoalesceContext::new(context, None).ok_or(GONE)?;
    let inspection = cx.inspect(llvm).map_err(|failure| failure.to_string())?;
    let cx = CoalesceContext::new(context, Some(&inspection)).ok_or(GONE)?;
    let Whole { ty, start, loads } = cx.whole(load).ok_or(GONE)?;
    let constraints = Constraints { inspection: Some(&inspection), ..Constraints::default() };
    let first = loads[0].0.id;
    if let Some((stuck, _)) = loads.iter().find(|(load, _)| !constraints.reaches(load, first)) {
        let name = stuck.instruction.result.map(|it| cx.variables().quoted(it)).unwrap_or_default();
        return Err(format!(
            "{name} cannot be loaded earlier: what precedes it may change its field, or not return"
        ));
    }
    let (loads, paths): (Vec<_>, Vec<_>) = loads.into_iter().unzip();
    let spell = |operand: &Operand| context.text(operand.range).to_owned();
    let rewrite =
        Writer::new(&cx, constraints, &spell).for_file().whole_struct(ty, start, &loads, &paths);
    Ok(context.keep_comments(cx.edits(rewrite)))
}

impl<'a> CoalesceContext<'a> {
    fn whole(&self, id: InstructionId) -> Option<Whole<'a>> {
        let chosen = *self.accesses.find(id).filter(|access| !access.is_store())?;
        let is_sibling = |it: &&Access| {
            (it.stretch, it.object) == (chosen.stretch, chosen.object)
                && !it.is_store()
                && it.id.index().abs_diff(id.index()) <= REACH / 2
        };
        let siblings = self.accesses.all.iter().filter(is_sibling).copied().collect_vec();
        siblings.iter().filter(|other| other.id != id).find_map(|&other| {
            let (ty, start) = access::enclosing_struct(&self.layout, &[chosen, other])?;
            self.layout.size(ty).filter(|&size| size <= LARGEST)?;
            let placed = |load: &Access<'a>| {
                Some((*load, self.indices(ty, (load.offset - start).try_into().ok()?, load.ty)?))
            };
            placed(&chosen).and(placed(&other))?;
            Some(Whole { ty, start, loads: siblings.iter().filter_map(placed).collect() })
        })
    }

    /// The way from `ty` to its member of type `wanted` at `offset`.
    fn indices(&self, mut ty: &'a Type, mut offset: u64, wanted: &Type) -> Option<Vec<usize>> {
        let mut indices = Vec::new();
        while indices.is_empty() || offset != 0 || ty != wanted {
            if let Type::Array(array) = ty {
                let size = self.layout.size(&array.element)?;
                indices.push(offset.checked_div(size)? as usize);
                (ty, offset) = (&array.element, offset % size);
            } else {
                let index = self.layout.field_at(ty, offset)?.index;
                indices.push(index);
                offset -= self.layout.structure(ty)?.offsets[index];
                ty = &self.context.fields(ty)?.types[index];
            }
        }
        Some(indices)
    }
}
