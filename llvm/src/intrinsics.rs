//! LLVM's table of intrinsics.

use std::sync::LazyLock;

use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use protocol::intrinsics::{self, FindIntrinsic, IntrinsicStatus, ListIntrinsics};
use protocol::wording::nearest;

use crate::load::{self, Layout};

#[cxx::bridge(namespace = "irlens")]
mod ffi {
    struct IntrinsicSignature {
        name: String,
        is_for_one_target: bool,
        result: String,
        parameters: Vec<String>,
        bounds: String,
    }

    unsafe extern "C++" {
        include!("intrinsics.h");

        /// The name of each intrinsic, without the types that overload it.
        fn intrinsic_names() -> Vec<String>;

        fn intrinsic_signatures() -> Vec<IntrinsicSignature>;
    }
}

/// No intrinsic's own name has more words.
const MAX_WORDS: usize = 12;

static NAMES: LazyLock<Vec<String>> = LazyLock::new(ffi::intrinsic_names);

pub(crate) fn list(_: ListIntrinsics) -> Vec<intrinsics::Intrinsic> {
    let convert =
        |ffi::IntrinsicSignature { name, is_for_one_target, result, parameters, bounds }| {
            intrinsics::Intrinsic { name, is_for_one_target, result, parameters, bounds }
        };
    ffi::intrinsic_signatures().into_iter().map(convert).collect()
}

pub(crate) fn find(FindIntrinsic { name, declaration }: FindIntrinsic) -> IntrinsicStatus {
    match Intrinsic::find(&name) {
        Some(_) => IntrinsicStatus::Known,
        None if is_upgraded(&name, &declaration) => IntrinsicStatus::Upgraded,
        None => IntrinsicStatus::Unknown(suggestion(&name)),
    }
}

/// The parser removes the declaration of each intrinsic that it upgrades.
fn is_upgraded(name: &str, declaration: &str) -> bool {
    let context = Context::create();
    let module = load::module(&context, declaration.as_bytes(), &Layout::default());
    !module.is_ok_and(|module| module.get_function(name).is_some())
}

/// The name may end in the types of an overload, which are kept as they are.
fn suggestion(name: &str) -> Option<String> {
    let name = name.strip_prefix("llvm.")?;
    let known = || NAMES.iter().filter_map(|known| known.strip_prefix("llvm."));
    let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
    let ends: Vec<usize> = ends.take(MAX_WORDS).collect();
    ends.into_iter().rev().find_map(|end| {
        let meant = format!("llvm.{}{}", nearest(&name[..end], known())?, &name[end..]);
        Intrinsic::find(&meant).map(|_| meant)
    })
}
