//! Intrinsics whose signature has changed since the file was written.
//!
//! LLVM upgrades them as it reads, so a call that it prints does not fit the file's declaration.

use ir::{Key, Namespace};
use protocol::tools::SIZE_COMMENT;
use rustc_hash::FxHashSet;
use syntax::flat::{self, View};
use syntax::{SyntaxKind, literal};

use crate::listing::{Entry, Listing};

/// The intrinsics that `file` declares with another signature than LLVM does in `printed`.
pub(super) fn outdated(file: &Listing, printed: [&Listing; 2]) -> FxHashSet<Key> {
    let is_intrinsic = |entry: &&Entry| literal::intrinsic(&file.text[entry.name]).is_some();
    let changed = |entry: &Entry| {
        let current = printed.iter().find_map(|listing| listing.text_of(entry.key?))?;
        entry.key.filter(|_| signature(current) != signature(&file.text[entry.range]))
    };
    file.entries.iter().filter(is_intrinsic).filter_map(changed).collect()
}

/// A `line` of LLVM's that declares or calls a lifetime marker, in the form that `file` has.
///
/// Up to LLVM 21 a marker took the object's size first. Most functions of an optimized file have
/// markers, so upgrading them would bury the change that was asked for.
pub(super) fn as_in_file(file: &Listing, line: &str) -> Option<String> {
    let (code, size) = match line.rsplit_once(SIZE_COMMENT) {
        Some((code, size)) => (code, size.trim_end()),
        None => (line.trim_end(), "immarg"),
    };
    let may_be_marker = code.starts_with("declare ") || size.parse::<i64>().is_ok();
    let mut tokens = may_be_marker.then(|| syntax::tokens(code))?;
    let name = tokens.find(|token| token.kind == SyntaxKind::Global)?.range;
    if !literal::is_intrinsic(&code[name], "llvm.lifetime.") {
        return None;
    }
    let declared = file.text_of(Key::of_token(Namespace::Global, &code[name]));
    let takes_size = declared.and_then(signature).is_some_and(|it| it.parameters.len() == 2);
    let (head, arguments) = code.split_at_checked(usize::from(name.end()) + "(".len())?;
    Some(if takes_size { format!("{head}i64 {size}, {arguments}\n") } else { format!("{code}\n") })
}

/// A function's types, spelt so that equal ones compare equal.
#[derive(PartialEq)]
struct Signature {
    result: String,
    parameters: Vec<String>,
    is_variadic: bool,
}

fn signature(declaration: &str) -> Option<Signature> {
    let tree = syntax::parse(declaration);
    let function = flat::Function::cast(tree.entity()?)?;
    let spelling = |ty: flat::Type| match ty.kind() {
        SyntaxKind::TypedPointerType => "ptr".into(),
        _ => ty.descendants().filter(|it| it.kind().is_token()).map(|it| it.text()).collect(),
    };
    Some(Signature {
        result: spelling(function.first()?),
        parameters: function.parameters().filter_map(|it| it.first()).map(spelling).collect(),
        is_variadic: function.parameter_list()?.child(SyntaxKind::Ellipsis).is_some(),
    })
}
