//! A kernel's accesses to global and shared memory, with the address of each lane of one warp.

use std::collections::BTreeSet;

use document::wording::quote;
use document::{Context, Diagnostic, Report};
use ir::{Body, Instruction, InstructionId, Opcode, Term, Type};
use itertools::Itertools;
use protocol::gpu::{TraceWarp, WarpQuery};
use protocol::request::{Failure, Llvm};
use rustc_hash::FxHashMap;

use super::Vendor;
use crate::layout::Layout;
use crate::operations::{accessed_type, headline, is_kernel};
use crate::slice::{self, Extras, refusal};
use crate::source::{SourcePlace, Variables};

/// The most bytes that one lane moves at once.
const WIDEST: u64 = 16;
/// The most accesses that a finding marks beside its own.
const MAX_RELATED: usize = 4;

pub(super) struct Access {
    pub id: InstructionId,
    pub is_store: bool,
    /// The bytes that each lane moves at once. A back end splits a wider or less aligned access.
    pub size: u64,
    /// All the bytes that a lane moves.
    extent: u64,
    /// Each lane that takes part, with its address less that of the first.
    pub lanes: Vec<(u32, i64)>,
    /// The first lane's address, less a part that is not known.
    start: i64,
}

/// Accesses to one object in one loop, in which the lanes lie alike.
pub(super) struct Family(Vec<Access>);

pub(super) struct Warp {
    pub vendor: Vendor,
    pub families: Vec<Family>,
    /// What the lanes rest on, if the block's shape is not declared.
    assumption: Option<String>,
}

/// What the text tells of an access.
struct Shape {
    query: WarpQuery,
    is_store: bool,
    size: u64,
    extent: u64,
}

/// Whether the function is an optimized kernel that accesses memory.
pub fn has_accesses(context: &Context, body: &Body) -> bool {
    Vendor::of_optimized(context).is_some()
        && is_kernel(context)
        && !shapes(context, body).is_empty()
}

impl Warp {
    /// The accesses to shared memory, or else those to global memory.
    pub fn trace(
        context: &Context,
        body: &Body,
        is_shared: bool,
        llvm: &dyn Llvm,
    ) -> Result<Self, Failure> {
        let vendor = Vendor::of(context).ok_or_else(|| refusal("the target is no GPU"))?;
        let shapes = shapes(context, body);
        let queries = shapes.values().map(|it| it.query).sorted_by_key(|it| it.line).collect();
        let slice = slice::text(context, Extras::default()).map_err(refusal)?;
        let target = context.module.target().clone();
        let trace = llvm.send(&TraceWarp { slice, target, queries })?.map_err(refusal)?;
        let traced = trace.accesses.into_iter().filter(|it| it.is_shared == is_shared);
        let accesses = traced.filter_map(|access| {
            let (id, &(_, start)) = (slice::instruction(body, access.line)?, access.lanes.first()?);
            let &Shape { is_store, size, extent, .. } = shapes.get(&access.line)?;
            let lanes = access.lanes.iter().map(|&(lane, at)| (lane, at.wrapping_sub(start)));
            let lanes = lanes.collect_vec();
            // No object is this large, and sums of such offsets could overflow.
            lanes.iter().all(|(_, at)| at.unsigned_abs() < 1 << 48).then_some(())?;
            let key =
                (access.object, body.loops().innermost(body[id].block), is_store, lanes.clone());
            Some((key, Access { id, is_store, size, extent, lanes, start }))
        });
        let families = accesses.into_group_map().into_values().map(Family);
        let families = families.sorted_by_key(|family| family.first().id).collect();
        let one_row = trace.assumes_one_row.then(|| format!("at least {}", trace.width));
        let columns = trace.inferred_columns.map(|it| it.to_string()).or(one_row);
        let assumption = columns.map(|it| format!("if a block is {it} threads wide in x"));
        Ok(Self { vendor, families, assumption })
    }

    /// Reports on a family. `fault` follows the words for its first access.
    pub fn report<'r>(
        &self,
        context: &Context,
        body: &Body,
        family: &Family,
        fault: &str,
        report: &'r mut Report,
    ) -> &'r mut Diagnostic {
        let first = family.first();
        let verb = if first.is_store { "store to" } else { "load from" };
        let object = object_name(context, body, &body[first.id]);
        let place = SourcePlace::of_instruction(context, first.id).map(|it| format!(" at {it}"));
        let message = format!("the {verb} {object}{} {fault}", place.unwrap_or_default());
        let diagnostic = report.at(headline(&body[first.id]), message);
        for other in family.0[1..].iter().take(MAX_RELATED) {
            diagnostic.related(headline(&body[other.id]), "the lanes lie alike here");
        }
        diagnostic.label = self.assumption.clone();
        diagnostic.metric("accesses", family.0.len() as f64)
    }
}

impl Family {
    pub fn first(&self) -> &Access {
        &self.0[0]
    }

    /// Whether the accesses are to the fields of small structs, one for each lane, and take most of
    /// each. Then they are one wide access in effect, and at best are merged into one.
    pub fn fills_structs(&self, largest: u64) -> bool {
        let Some(stride) = self.first().stride().map(i64::abs).filter(|&it| it <= largest as i64)
        else {
            return false;
        };
        let bytes = self.0.iter().flat_map(|it| {
            (0..it.extent.min(largest) as i64).map(|byte| it.start.wrapping_add(byte))
        });
        let taken: BTreeSet<i64> = bytes.map(|byte| byte.rem_euclid(stride.max(1))).collect();
        2 * taken.len() as i64 > stride
    }
}

impl Access {
    /// The bytes from each lane's address to the next one's, if that is always the same.
    pub fn stride(&self) -> Option<i64> {
        let mut steps = self.lanes.iter().tuple_windows().map(|(left, right)| right.1 - left.1);
        steps.all_equal_value().ok()
    }
}

fn shapes(context: &Context, body: &Body) -> FxHashMap<u32, Shape> {
    let layout = Layout::new(context);
    let shape = |(id, instruction): (InstructionId, &Instruction)| {
        let line = slice::line(id);
        if instruction.opcode == Opcode::Call {
            return Some((line, assembly_shape(instruction, line)?));
        }
        let is_store = instruction.opcode == Opcode::Store;
        let ty =
            (is_store || instruction.opcode == Opcode::Load).then(|| accessed_type(instruction))?;
        let extent = layout.store_size(ty).filter(|&size| size > 0)?;
        let size = (1 << extent.ilog2()).min(WIDEST).min(layout.access_alignment(instruction, ty)?);
        let query = WarpQuery { line, pointer: is_store.into(), guard: None };
        Some((line, Shape { query, is_store, size, extent }))
    };
    body.instructions.entries().filter_map(shape).collect()
}

/// Triton writes its accesses as PTX, as in `@$3 ld.global.v2.b32 { $0, $1 }, [ $2 + 0 ];`.
fn assembly_shape(call: &Instruction, line: u32) -> Option<Shape> {
    let Term::InlineAsm(assembly) = &call.callee()?.term else { return None };
    let words = str::from_utf8(&assembly.template).ok()?.split_whitespace();
    let opcode =
        words.filter(|it| it.starts_with("ld.") || it.starts_with("st.")).exactly_one().ok()?;
    let number = |part: &str| part.get(1..)?.parse::<u64>().ok();
    let lanes = opcode.split('.').find(|part| part.starts_with('v')).and_then(number).unwrap_or(1);
    let size = lanes.checked_mul(number(opcode.rsplit('.').next()?)? / 8)?;
    let only = |is_wanted: fn(&Type) -> bool| {
        let positions = call.arguments().iter().positions(|argument| is_wanted(&argument.ty));
        positions.exactly_one().ok().map(|position| position as u32)
    };
    let (pointer, guard) = (only(Type::is_pointer)?, only(|ty| *ty == Type::BOOLEAN));
    let (query, is_store) = (WarpQuery { line, pointer, guard }, opcode.starts_with("st."));
    (1..=WIDEST).contains(&size).then_some(Shape { query, is_store, size, extent: size })
}

/// The name of the pointer or the array that an access starts from.
fn object_name(context: &Context, body: &Body, access: &Instruction) -> String {
    let layout = Layout::new(context);
    let pointer =
        access.address().or_else(|| access.arguments().iter().find(|it| it.ty.is_pointer()));
    let Some(base) = pointer.map(|pointer| layout.object(pointer)) else { return "memory".into() };
    let written = context.text(base.range);
    match base.value() {
        Some(value) => Variables::new(context, body).quoted(value),
        None => quote(crate::demangle::demangle(written).as_deref().unwrap_or(written)),
    }
}
