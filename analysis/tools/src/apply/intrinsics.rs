//! Intrinsics whose signature has changed since the file was written.
//!
//! LLVM upgrades them as it reads, so a call that it prints does not fit the file's declaration.

use document::Edit;
use document::listing::{Entry, Listing};
use ir::{Key, Namespace};
use protocol::tools::SIZE_COMMENT;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::ast::{self, AstNode};
use syntax::flat::Node;
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize, lines, literal};

/// The intrinsics that `file` declares with another signature than LLVM does in `printed`.
pub(super) fn outdated(file: &Listing, printed: [&Listing; 2]) -> FxHashSet<Key> {
    let is_intrinsic = |entry: &&Entry| literal::intrinsic(&file.text[entry.name]).is_some();
    let changed = |entry: &Entry| {
        let current = printed.iter().find_map(|listing| listing.text_of(entry.key?))?;
        entry.key.filter(|_| signature(current) != signature(&file.text[entry.range]))
    };
    file.entries.iter().filter(is_intrinsic).filter_map(changed).collect()
}

/// The edits that give the lifetime markers in `printed` the form that they have in `file`.
///
/// Up to LLVM 21 a marker took the object's size first. Most functions of an optimized file have
/// markers, so upgrading them would bury the change that was asked for.
pub(super) fn markers_as_in_file(file: &Listing, printed: &Listing) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut takes_size = FxHashMap::default();
    for declaration in printed.of_kind(SyntaxKind::Function) {
        let name = &printed.text[declaration.name];
        let lacks_size = || {
            signature(&printed.text[declaration.range]).is_some_and(|it| it.parameters.len() == 1)
        };
        if literal::is_intrinsic(name, "llvm.lifetime.") && lacks_size() {
            let declared = file.text_of(Key::of_token(Namespace::Global, name)).and_then(signature);
            let is_old = declared.is_some_and(|signature| signature.parameters.len() == 2);
            edits.extend(is_old.then(|| size_argument(declaration.name.end(), "immarg")));
            takes_size.insert(name, is_old);
        }
    }
    for function in printed.functions().filter(|_| !takes_size.is_empty()) {
        let marker_edits = |call: Node| {
            let callee = call.child(SyntaxKind::Operand)?;
            let is_old = *takes_size.get(callee.text())?;
            let end = function.range.start() + call.range().end();
            let comment = lines::first(&printed.text[end.into()..]);
            let size = comment.strip_prefix(SIZE_COMMENT)?;
            let argument = size_argument(function.range.start() + callee.range().end(), size);
            let comment = Edit::delete(TextRange::at(end, TextSize::of(comment)));
            Some(is_old.then_some(argument).into_iter().chain([comment]))
        };
        let tree = printed.parse(function);
        let instructions =
            tree.root().descendants().filter(|it| it.kind() == SyntaxKind::Instruction);
        edits.extend(instructions.filter_map(marker_edits).flatten());
    }
    edits
}

/// Puts a size first in the list after a marker's name. LLVM prints no space before the list.
fn size_argument(name_end: TextSize, size: &str) -> Edit {
    Edit::insert(name_end + TextSize::of('('), format!("i64 {size}, "))
}

/// A function's types, spelt so that equal ones compare equal.
#[derive(PartialEq)]
struct Signature {
    result: String,
    parameters: Vec<String>,
    is_variadic: bool,
}

fn signature(declaration: &str) -> Option<Signature> {
    let function: ast::Function = syntax::parse(declaration).syntax().first()?;
    let spelling = |ty: ast::Type| match ty.syntax().kind() {
        SyntaxKind::TypedPointerType => "ptr".into(),
        _ => ty.spelling(),
    };
    let parameters = function.parameters().filter_map(|parameter| parameter.syntax().first());
    Some(Signature {
        result: spelling(function.result_type()?),
        parameters: parameters.map(spelling).collect(),
        is_variadic: function.is_variadic(),
    })
}
