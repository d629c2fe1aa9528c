//! The forms of LLVM 22 that later releases reject, or no longer understand.

use document::{Context, Edit, Module};
use ir::{Architecture, Entity};
use syntax::flat::{self, Node};
use syntax::release::loop_hint;
use syntax::{Release, SyntaxKind};

use crate::change::Change;
use crate::step::Step;

const ASSUME_BUNDLES: [&str; 8] = [
    "align",
    "cold",
    "dereferenceable",
    "dereferenceable_or_null",
    "ignore",
    "nonnull",
    "noundef",
    "separate_storage",
];

/// What an item has that a release after 22 rejects.
pub(super) fn changes(context: &Context) -> Vec<Change> {
    let tree = context.item.parse();
    let change = |node: Node| match node.kind() {
        SyntaxKind::MetadataTuple => hint_with_flag(node),
        SyntaxKind::SpecializedNode => subprogram_without_type(node),
        SyntaxKind::Instruction => assume_bundle(node),
        SyntaxKind::UseListOrder if node.has_word("uselistorder_bb") => {
            Some(Change::new(node.range(), "24", "there is no `uselistorder_bb`", []))
        }
        _ => None,
    };
    tree.root().descendants().filter_map(change).collect()
}

/// Rewrites what the release `to` rejects, and what it reads but no longer acts on.
pub(super) fn respell_forms(module: &Module, to: Release) -> Step {
    if to <= Release::LINKED {
        return Step::default();
    }
    Step::of(module, |context| {
        let rejected = changes(context).into_iter().filter(|change| change.release <= to);
        rejected.flat_map(|change| change.edits).chain(superseded(context)).collect()
    })
}

fn hint_with_flag(tuple: Node) -> Option<Change> {
    let name = tuple.child(SyntaxKind::MetadataString)?.string()?;
    let (stem, release) = loop_hint(&name).filter(|(stem, _)| stem.matches('.').count() == 2)?;
    let is_on = !matches!(tuple.first::<flat::Operand>()?.value()?.text(), "false" | "0");
    let hint = format!("!{{!\"{stem}.{}\"}}", if is_on { "enable" } else { "disable" });
    let what = format!("`{name}` takes no `i1`");
    Some(Change::new(
        tuple.range(),
        &release.0.to_string(),
        &what,
        [Edit::replace(tuple.range(), hint)],
    ))
}

fn subprogram_without_type(node: Node) -> Option<Change> {
    const TYPE: &str = "type: !DISubroutineType(types: !{})";
    let class =
        node.children().next().filter(|it| it.text() == "!DISubprogram" && !node.is_broken())?;
    let mut fields = node.children_of(SyntaxKind::Field);
    let edit = match fields
        .find(|field| field.child(SyntaxKind::Label).is_some_and(|it| it.text() == "type:"))
    {
        Some(field) if field.child(SyntaxKind::Literal).is_some() => {
            Edit::replace(field.range(), TYPE)
        }
        Some(_) => return None,
        None => {
            let comma = if node.child(SyntaxKind::Field).is_some() { ", " } else { "" };
            Edit::insert(
                node.child(SyntaxKind::RightParen)?.range().start(),
                format!("{comma}{TYPE}"),
            )
        }
    };
    Some(Change::new(class.range(), "23", "a `DISubprogram` has a type", [edit]))
}

fn assume_bundle(call: Node) -> Option<Change> {
    let mut bundles = call.children_of(SyntaxKind::Bundle);
    let bundle =
        bundles.find(|it| it.string().is_some_and(|tag| !ASSUME_BUNDLES.contains(&&*tag)))?;
    let what = format!("`llvm.assume` takes only the bundles `{}`", ASSUME_BUNDLES.join("`, `"));
    let is_assume = call.child(SyntaxKind::Operand)?.text() == "@llvm.assume";
    is_assume.then(|| Change::new(bundle.range(), "23", &what, []))
}

/// The edits to the string attributes that became keywords, and to WebAssembly's references.
fn superseded(context: &Context) -> Vec<Edit> {
    if matches!(context.item.entity, Entity::Metadata(_)) {
        return Vec::new();
    }
    let is_wasm =
        matches!(context.module.architecture(), Architecture::Wasm32 | Architecture::Wasm64);
    let (tree, mut edits) = (context.item.parse(), Vec::new());
    for node in tree.root().descendants() {
        edits.extend(denormal_attributes(node));
        let new = match (node.kind(), node.child(SyntaxKind::AddressSpace).and_then(Node::number)) {
            (SyntaxKind::Attribute, _) if node.text() == "\"nooutline\"" => "nooutline",
            (SyntaxKind::PointerType, Some(10)) if is_wasm => "target(\"wasm.externref\")",
            (SyntaxKind::PointerType, Some(20)) if is_wasm => "target(\"wasm.funcref\")",
            _ => continue,
        };
        edits.push(Edit::replace(node.range(), new));
    }
    edits
}

/// Joins an owner's `"denormal-fp-math"` and `"denormal-fp-math-f32"` in one `denormal_fpenv`.
fn denormal_attributes(owner: Node) -> Vec<Edit> {
    let find = |key: &str, label: &str| {
        let attribute = owner
            .children_of(SyntaxKind::Attribute)
            .find(|it| it.string().is_some_and(|it| it == key))?;
        let modes =
            syntax::literal::string(attribute.children_of(SyntaxKind::Quoted).nth(1)?.text());
        let modes =
            if modes.is_empty() { "ieee".into() } else { modes.replace('-', "").replace(',', "|") };
        Some((attribute.range(), format!("{label}{modes}")))
    };
    let found = [find("denormal-fp-math", ""), find("denormal-fp-math-f32", "float: ")];
    let (ranges, modes): (Vec<_>, Vec<_>) = found.into_iter().flatten().unzip();
    let Some((&first, rest)) = ranges.split_first() else { return Vec::new() };
    let joined = Edit::replace(first, format!("denormal_fpenv({})", modes.join(", ")));
    rest.iter().map(|&range| Edit::delete(range)).chain([joined]).collect()
}
