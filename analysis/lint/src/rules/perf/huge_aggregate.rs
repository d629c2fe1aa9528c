use std::cell::LazyCell;

use analyses::aggregates::huge_count;
use analyses::layout::Layout;
use analyses::operations::{accessed_type, headline};
use document::edit::{ImplicitNumbers, deletion};
use document::wording::quote;
use document::{Context, Edit, Report};
use ir::{
    AttachmentKind, Body, Definition, Entity, Flag, Function, Id, Instruction, InstructionId, Key,
    Namespace, Opcode, Operand, Table, Term, Type,
};
use itertools::Itertools;
use syntax::Release;

use crate::rules::{Check, rule};

rule! {
    /// Finds a load or a store of an aggregate so large that code generation crawls.
    ///
    /// A back end handles each element by itself, and its time grows with their square: a copy of
    /// 20,000 bytes takes seconds, and gives as many instructions. The rule starts at 1,024 elements.
    ///
    /// The fix turns a load and the store of its value into `llvm.memcpy`, or into `llvm.memmove`
    /// where they may overlap. A store of zeros becomes `llvm.memset`.
    ///
    /// ```llvm,bad
    /// define void @copy(ptr noalias %to, ptr noalias %from) {
    ///   %all = load [20000 x i8], ptr %from
    ///   store [20000 x i8] %all, ptr %to
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define void @copy(ptr noalias %to, ptr noalias %from) {
    ///   call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 20000, i1 false)
    ///   ret void
    /// }
    /// ```
    "huge-aggregate", Perf, Warning, Check::Function(check)
}

/// The most instructions between the two halves of a copy.
const REACH: usize = 64;

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    let huge =
        body.instructions.entries().filter_map(|(id, it)| Some((id, huge_count(context, it)?)));
    let huge = huge.collect_vec();
    let uses = LazyCell::new(|| {
        let mut uses = Table::filled(body.values.len(), 0);
        body.walk(&mut |operand| operand.value().into_iter().for_each(|value| uses[value] += 1));
        uses
    });
    let numbers = LazyCell::new(|| ImplicitNumbers::all(body));
    let copies = huge.iter().filter_map(|&(store, _)| Some((source(body, store)?, store)));
    let copies = copies.filter(|&(load, _)| body[load].result.is_some_and(|it| uses[it] == 1));
    let copies = copies.collect::<std::collections::BTreeMap<_, _>>();
    for (id, count) in huge {
        let (access, store) = (&body[id], copies.get(&id).map(|&store| &body[store]));
        if source(body, id).is_some_and(|load| copies.contains_key(&load)) {
            continue;
        }
        let verb = if store.is_some() { "copy" } else { access.opcode.name() };
        let ty = quote(accessed_type(access));
        let message = format!("this {verb} of {ty} makes code generation crawl");
        let diagnostic = report.at(headline(access), message);
        diagnostic.label(format!("the back end handles each of its {count} elements by itself"));
        diagnostic.help("keep it in memory: copy it with `llvm.memcpy`, and pass it by pointer");
        diagnostic.metric("elements", count as f64);
        let fix = match store {
            Some(store) if numbers.allow_deleting(body, access) => {
                let name =
                    if are_apart(context, body, access, store) { "memcpy" } else { "memmove" };
                let removal = deletion::statement(&context.item, access.range);
                call(context, name, store, Some(access))
                    .map(|(name, edits)| (name, [vec![removal], edits].concat()))
            }
            None if access.opcode == Opcode::Store
                && matches!(access.operands[0].term, Term::Zero) =>
            {
                call(context, "memset", access, None)
            }
            _ => None,
        };
        if let Some((name, edits)) = fix {
            diagnostic.safe_fix(format!("Call `llvm.{name}`"), edits);
        }
    }
}

/// The load whose value a store writes, if nothing between them can change what it read.
fn source(body: &Body, store: InstructionId) -> Option<InstructionId> {
    let value = body[store].operands[0].value().filter(|_| body[store].opcode == Opcode::Store)?;
    let Definition::Instruction(load) = body[value].definition else { return None };
    let between = load.index() + 1..store.index();
    let is_copy = body[load].opcode == Opcode::Load
        && load < store
        && between.len() <= REACH
        && between.map(InstructionId::new).all(|id| body[id].is_pure());
    is_copy.then_some(load)
}

/// Whether two accesses are surely to different objects.
fn are_apart(context: &Context, body: &Body, load: &Instruction, store: &Instruction) -> bool {
    let layout = Layout::new(context);
    let Some((from, to)) = load.address().zip(store.address()) else { return false };
    let [from, to] = [from, to].map(|pointer| layout.address(pointer).base);
    let parameter = |base: &Operand| match body[base.value()?].definition {
        Definition::Parameter(index) => context.item.function()?.parameters.get(index),
        _ => None,
    };
    let is_variable =
        |base| context.global(base).is_some_and(|it| matches!(it.entity, Entity::Variable(_)));
    let is_private = |base: &Operand| {
        body.defining(base).is_some_and(|it| it.opcode == Opcode::Alloca)
            || parameter(base).is_some_and(|it| it.attributes.iter().any(|it| it.is("noalias")))
    };
    let is_object = |base| is_private(base) || is_variable(base);
    let excludes = |one, other| is_private(one) && parameter(other).is_some();
    (from.value(), from.global()) != (to.value(), to.global())
        && (is_object(from) && is_object(to) || excludes(from, to) || excludes(to, from))
}

/// The edits that put a call of a memory intrinsic in the place of `store`.
fn call(
    context: &Context,
    name: &'static str,
    store: &Instruction,
    load: Option<&Instruction>,
) -> Option<(&'static str, Vec<Edit>)> {
    let (layout, ty) = (Layout::new(context), accessed_type(store));
    let accesses = || std::iter::once(store).chain(load);
    let is_volatile = accesses().any(|it| it.flags.contains(Flag::Volatile));
    if is_volatile || context.module.evidence().is_typed() || context.has_use_list_order() {
        return None;
    }
    let (mut callee, mut parameters, mut arguments) = (format!("llvm.{name}"), vec![], vec![]);
    for access in accesses() {
        let pointer = access.address()?;
        let Type::Pointer(space) = pointer.ty else { return None };
        let (alignment, value) =
            (layout.access_alignment(access, ty)?, context.text(pointer.range));
        callee += &format!(".p{space}");
        parameters.push(pointer.ty.to_string());
        arguments.push(format!("{} align {alignment} {value}", pointer.ty));
    }
    if load.is_none() {
        parameters.push("i8".into());
        arguments.push("i8 0".into());
    }
    callee += ".i64";
    // The size is written out, so it must not rest on a guess at the layout.
    let is_sure = !layout.data.is_guessed() || layout.alignment(ty) == Some(1);
    let size = layout.store_size(ty).filter(|_| is_sure)?;
    let location =
        store.attachment(AttachmentKind::Debug).map(|it| format!(", {}", context.text(it.range)));
    let (arguments, location) = (arguments.join(", "), location.unwrap_or_default());
    let call = format!("call void @{callee}({arguments}, i64 {size}, i1 false){location}");
    let mut edits = vec![Edit::replace(store.range, call)];
    // Earlier releases do not declare an intrinsic by themselves.
    if context.module.release().number < Release::LINKED
        && context.lookup(Key::named(Namespace::Global, callee.as_bytes())).is_none()
    {
        let declaration = format!("\n\ndeclare void @{callee}({}, i64, i1)", parameters.join(", "));
        edits.push(Edit::insert(context.item.entity_range.end(), declaration));
    }
    Some((name, edits))
}
