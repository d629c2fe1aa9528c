//! Calls that are written as an earlier release wanted them.

use document::edit::deletion;
use document::{Context, Edit, Item};
use ir::{Key, Namespace, Opcode, Type};
use syntax::flat::{self, Node, Tree, View};
use syntax::{SyntaxKind, TextRange, literal};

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

struct Call<'a> {
    node: flat::Operation<'a>,
    callee: flat::Value<'a>,
    list: Node<'a>,
    arguments: Vec<flat::Operand<'a>>,
}

fn calls<'a>(tree: &'a Tree) -> impl Iterator<Item = Call<'a>> {
    tree.root().descendants().filter_map(flat::Operation::cast).filter_map(|node| {
        let list = node.child(SyntaxKind::ArgumentList).filter(|_| !node.is_broken())?;
        Some(Call {
            node,
            callee: node.operands().next()?.value()?,
            list,
            arguments: list.all().collect(),
        })
    })
}

pub(super) fn changes(item: &Item, tree: &Tree) -> Vec<Change> {
    let mut changes = Vec::new();
    for call in calls(tree) {
        let mut intrinsics = ELEMENT_TYPES
            .iter()
            .filter(|(stem, ..)| literal::is_intrinsic(call.callee.text(), stem));
        if let Some(&(_, index, release)) = intrinsics.next() {
            let argument = call.arguments.get(index);
            changes.extend(argument.and_then(|&argument| {
                element_type(argument, release, "this intrinsic's pointer needs `elementtype`")
            }));
        } else if call.callee.kind() == SyntaxKind::InlineAsm {
            changes.extend(assembly(item, &call).into_iter().flatten());
        }
    }
    changes
}

fn assembly(item: &Item, call: &Call) -> Option<Vec<Change>> {
    let token = call.callee.children_of(SyntaxKind::Quoted).nth(1)?;
    let constraints: Vec<&str> = literal::unquote(token.text()).split(',').collect();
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
        indirect.filter_map(|(_, &argument)| element_type(argument, "14", what)).collect();

    // The blocks of a `callbr` used to be passed again, as its last arguments.
    let labels = call.node.all::<flat::Operand>().count().saturating_sub(2);
    let first = call
        .arguments
        .len()
        .checked_sub(labels)
        .filter(|_| call.node.opcode() == Some(Opcode::CallBr) && labels > 0);
    let is_address = |argument: &flat::Operand| {
        argument.value().is_some_and(|value| value.kind() == SyntaxKind::BlockAddress)
    };
    if let Some(first) = first.filter(|&first| {
        call.arguments[first..].iter().all(is_address) && !token.text().contains('!')
    }) {
        let is_label = |index| inputs.get(first..).is_some_and(|labels| labels.contains(&index));
        let rewritten: Vec<&str> = constraints
            .iter()
            .enumerate()
            .map(|(index, &old)| if is_label(index) { "!i" } else { old })
            .collect();
        let passed = call.arguments[first].range().cover(call.arguments.last()?.range());
        let edits = [
            Edit::replace(token.range(), format!("\"{}\"", rewritten.join(","))),
            deletion::element(item, passed),
        ];
        changes.push(Change::new(
            passed,
            "15",
            "`callbr` gives its blocks `!` constraints, not arguments",
            edits,
        ));
    }
    Some(changes)
}

fn element_type(argument: flat::Operand, release: &str, what: &str) -> Option<Change> {
    let ty = argument.ty().filter(|_| {
        !argument.all::<flat::Attribute>().any(|attribute| attribute.has_word("elementtype"))
    })?;
    let edit = Edit::insert(ty.range().end(), format!(" elementtype({})", ty.pointee()?.text()));
    Some(Change::new(argument.range(), release, what, [edit]))
}

/// Calls that name their callee's pointer type. LLVM 22 reads that as a call that returns a
/// pointer, so unless the item `is_ancient`, the callee's declaration has to bear it out.
pub(super) fn pointer_types(context: &Context, tree: &Tree, is_ancient: bool) -> Vec<Change> {
    let change = |call: Call| {
        let ty = call.node.first::<flat::Type>()?;
        let function = ty.pointee().filter(|&pointee| is_function(context, pointee))?;
        let edit = Edit::delete(TextRange::new(function.range().end(), ty.range().end()));
        let is_old = is_ancient
            || call.list.child(SyntaxKind::Ellipsis).is_some()
            || has_type(context, call.callee, function);
        is_old.then(|| {
            Change::new(
                ty.range(),
                "3.7",
                "a call names its callee's type, not a pointer to that",
                [edit],
            )
        })
    };
    calls(tree).filter_map(change).collect()
}

/// A `musttail` call that passes on `...` needs a function type, so one with a pointer type is old.
pub(super) fn forwards_through_pointer(item: &Item) -> bool {
    let forwards = |call: Call| {
        call.list
            .child(SyntaxKind::Ellipsis)
            .and(call.node.child(SyntaxKind::TypedPointerType))
            .is_some()
    };
    item.is_old && item.text().contains("musttail") && calls(&item.parse()).any(forwards)
}

fn is_function(context: &Context, ty: flat::Type) -> bool {
    let alias = || context.module.named_type(Key::of_token(Namespace::Type, ty.text()));
    ty.kind() == SyntaxKind::FunctionType
        || ty.kind() == SyntaxKind::NamedType && matches!(alias(), Type::Function(_))
}

/// Whether the callee is declared with, or cast to, this very function type.
fn has_type(context: &Context, callee: flat::Value, function: flat::Type) -> bool {
    let spelling = |node: Node| {
        node.descendants().filter(|node| node.kind().is_token()).map(Node::text).collect::<String>()
    };
    if callee.kind() == SyntaxKind::ConstantExpression {
        return callee
            .first::<flat::Type>()
            .and_then(flat::Type::pointee)
            .is_some_and(|cast| spelling(*cast) == spelling(*function));
    }
    let declared = context
        .lookup(Key::of_token(Namespace::Global, callee.text()))
        .filter(|_| callee.kind() == SyntaxKind::GlobalReference);
    declared.is_some_and(|declared| {
        let header = syntax::parse(&declared.text()[declared.interface_range()]);
        let Some(header) = header.entity().and_then(flat::Function::cast) else { return false };
        let types = header
            .first()
            .into_iter()
            .chain(header.parameters().filter_map(|parameter| parameter.first()));
        let is_variadic = |list: Option<Node>| {
            list.is_some_and(|list| list.child(SyntaxKind::Ellipsis).is_some())
        };
        types
            .map(|ty: flat::Type| spelling(*ty))
            .eq(function.all().map(|ty: flat::Type| spelling(*ty)))
            && is_variadic(header.parameter_list()) == is_variadic(Some(*function))
    })
}
