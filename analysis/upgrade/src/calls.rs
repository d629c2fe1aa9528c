//! Calls that are written as an earlier release wanted them.

use document::edit::deletion;
use document::{Context, Edit, Item};
use ir::{Flag, Instruction, Key, Namespace, Opcode, Term, Type};
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, TextRange, literal};

use crate::change::Change;

/// Intrinsics with the argument that must say what it points to, and the release that began that.
const ELEMENT_TYPES: &[(&str, usize, &str)] = &[
    ("llvm.preserve.array.access.index", 0, "13"),
    ("llvm.preserve.struct.access.index", 0, "13"),
    ("llvm.experimental.gc.statepoint", 2, "15"),
    ("llvm.aarch64.ldxr", 0, "15"),
    ("llvm.aarch64.ldaxr", 0, "15"),
    ("llvm.aarch64.stxr", 1, "15"),
    ("llvm.aarch64.stlxr", 1, "15"),
    ("llvm.arm.ldrex.", 0, "15"),
    ("llvm.arm.ldaex.", 0, "15"),
    ("llvm.arm.strex.", 1, "15"),
    ("llvm.arm.stlex.", 1, "15"),
];

/// A call that has no syntax error.
struct Call {
    node: ast::Operation,
    callee: ast::Value,
    arguments: Vec<ast::Operand>,
    /// Whether it passes on its function's `...`.
    is_forwarding: bool,
}

/// The calls that are `wanted`. An item without any builds no tree.
fn calls(item: &Item, wanted: impl Fn(&Instruction) -> bool) -> impl Iterator<Item = Call> {
    let instructions = item.body().into_iter().flat_map(|body| body.instructions.iter());
    let chosen = instructions.filter(move |it| it.opcode.is_call() && !it.is_broken && wanted(it));
    chosen.filter_map(|instruction| {
        let node: ast::Operation = item.node_at(instruction.range)?;
        let (list, callee) = (node.argument_list()?, node.operands().next()?.value()?);
        let is_forwarding = list.syntax().token(SyntaxKind::Ellipsis).is_some();
        Some(Call { node, callee, arguments: list.arguments().collect(), is_forwarding })
    })
}

pub(super) fn changes(context: &Context) -> Vec<Change> {
    let typed_argument = |callee: TextRange| {
        ELEMENT_TYPES.iter().find(|(stem, ..)| literal::is_intrinsic(context.text(callee), stem))
    };
    let may_be_old = |call: &Instruction| {
        call.callee().is_some_and(|callee| {
            matches!(callee.term, Term::InlineAsm(_)) || typed_argument(callee.range).is_some()
        })
    };
    let mut changes = Vec::new();
    for call in calls(&context.item, may_be_old) {
        if let Some(&(_, index, release)) = typed_argument(call.callee.syntax().text_range()) {
            let what = "this intrinsic's pointer needs `elementtype`";
            changes
                .extend(call.arguments.get(index).and_then(|it| element_type(it, release, what)));
        } else {
            changes.extend(assembly(&context.item, &call).into_iter().flatten());
        }
    }
    changes
}

fn assembly(item: &Item, call: &Call) -> Option<Vec<Change>> {
    let token = call.callee.syntax().tokens(SyntaxKind::Quoted).nth(1)?;
    let mut constraints: Vec<&str> = literal::unquote(token.text()).split(',').collect();
    let takes_argument = |constraint: &str| {
        !constraint.starts_with(['~', '!'])
            && (!constraint.starts_with('=') || constraint.contains('*'))
    };
    let inputs: Vec<usize> =
        (0..constraints.len()).filter(|&index| takes_argument(constraints[index])).collect();
    let indirect =
        inputs.iter().zip(&call.arguments).filter(|&(&index, _)| constraints[index].contains('*'));
    let what = "an indirect operand of inline assembly needs `elementtype`";
    let mut changes: Vec<Change> =
        indirect.filter_map(|(_, argument)| element_type(argument, "14", what)).collect();

    if let Some(first) = first_block_argument(call).filter(|_| !token.text().contains('!')) {
        inputs.iter().skip(first).for_each(|&index| constraints[index] = "!i");
        let range = |argument: &ast::Operand| argument.syntax().text_range();
        let passed = range(&call.arguments[first]).cover(range(call.arguments.last()?));
        let edits = [
            Edit::replace(token.text_range(), format!("\"{}\"", constraints.join(","))),
            deletion::element(item, passed),
        ];
        let what = "`callbr` gives its blocks `!` constraints, not arguments";
        changes.push(Change::new(passed, "15", what, edits));
    }
    Some(changes)
}

/// The index from which an old `callbr` passes its blocks again, as its last arguments.
fn first_block_argument(call: &Call) -> Option<usize> {
    let blocks = call.node.syntax().all::<ast::Operand>().count().saturating_sub(2);
    let first = call.arguments.len().checked_sub(blocks)?;
    let is_address = |it: &ast::Operand| it.syntax().child(SyntaxKind::BlockAddress).is_some();
    let passes_blocks = blocks > 0 && call.arguments[first..].iter().all(is_address);
    (call.node.opcode() == Some(Opcode::CallBr) && passes_blocks).then_some(first)
}

fn element_type(argument: &ast::Operand, release: &str, what: &str) -> Option<Change> {
    let mut attributes = argument.syntax().all::<ast::Attribute>().filter_map(|it| it.info());
    let ty = argument.ty().filter(|_| !attributes.any(|it| it.name == "elementtype"))?;
    let edit =
        Edit::insert(ty.syntax().text_range().end(), format!(" elementtype({})", ty.pointee()?));
    Some(Change::new(argument.syntax().text_range(), release, what, [edit]))
}

/// Calls that name their callee's pointer type. LLVM 22 reads that as a call that returns a
/// pointer, so unless the item `predates_explicit_types`, the callee's declaration has to bear it out.
pub(super) fn pointer_types(context: &Context, predates_explicit_types: bool) -> Vec<Change> {
    let change = |call: Call| {
        let ty = call.node.written_type()?;
        let function = ty.pointee().filter(|pointee| is_function(context, pointee))?;
        let range = ty.syntax().text_range();
        let edit = Edit::delete(TextRange::new(function.syntax().text_range().end(), range.end()));
        let is_old = predates_explicit_types
            || call.is_forwarding
            || has_type(context, &call.callee, &function);
        let what = "a call names its callee's type, not a pointer to that";
        is_old.then(|| Change::new(range, "3.7", what, [edit]))
    };
    calls(&context.item, |_| true).filter_map(change).collect()
}

/// Whether a `musttail` call passes on `...` with a pointer type. Today that needs a function type.
pub(super) fn forwards_through_pointer(item: &Item) -> bool {
    let forwards = |call: Call| {
        call.is_forwarding && call.node.syntax().child(SyntaxKind::TypedPointerType).is_some()
    };
    item.is_old() && calls(item, |call| call.flags.contains(Flag::MustTail)).any(forwards)
}

fn is_function(context: &Context, ty: &ast::Type) -> bool {
    match ty.syntax().kind() {
        SyntaxKind::NamedType => {
            let key = Key::of_token(Namespace::Type, context.text(ty.syntax().text_range()));
            matches!(context.module.named_type(key), Type::Function(_))
        }
        kind => kind == SyntaxKind::FunctionType,
    }
}

/// Whether the callee is declared with, or cast to, this very function type.
fn has_type(context: &Context, callee: &ast::Value, function: &ast::Type) -> bool {
    let (callee, spelling) = (callee.syntax(), |ty: ast::Type| ty.spelling());
    if callee.kind() == SyntaxKind::ConstantExpression {
        let cast = callee.first::<ast::Type>().and_then(|ty| ty.pointee());
        return cast.map(spelling) == Some(function.spelling());
    }
    let key = Key::of_token(Namespace::Global, context.text(callee.text_range()));
    let declared = context.lookup(key).filter(|_| callee.kind() == SyntaxKind::GlobalReference);
    let header = |item: &Item| syntax::parse(&item.text()[item.interface_range()]).syntax().first();
    declared.and_then(header).is_some_and(|header: ast::Function| {
        let parameters = header.parameters().filter_map(|parameter| parameter.syntax().first());
        let types = header.result_type().into_iter().chain(parameters);
        types.map(spelling).eq(function.syntax().all().map(spelling))
            && header.is_variadic() == function.syntax().token(SyntaxKind::Ellipsis).is_some()
    })
}
