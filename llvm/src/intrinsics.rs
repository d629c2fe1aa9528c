//! Looks a name up among LLVM's intrinsics.

use std::sync::LazyLock;

use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use protocol::intrinsics::{FindIntrinsic, IntrinsicStatus};
use protocol::wording::nearest;

use crate::bridge::{self, Sink};
use crate::{Handler, handler, reading};

pub(crate) const HANDLERS: &[Handler] = &[handler!(find)];

/// No intrinsic's own name has more words.
const MOST_WORDS: usize = 12;

unsafe extern "C" {
    safe fn irlens_intrinsic_names(lines: Sink);
}

static NAMES: LazyLock<String> =
    LazyLock::new(|| bridge::text(|sink| irlens_intrinsic_names(sink)));

fn find(FindIntrinsic { name, declaration }: FindIntrinsic) -> IntrinsicStatus {
    match Intrinsic::find(&name) {
        Some(_) => IntrinsicStatus::Known,
        None if is_upgraded(&name, &declaration) => IntrinsicStatus::Upgraded,
        None => IntrinsicStatus::Unknown(suggestion(&name)),
    }
}

/// The parser removes the declaration of each intrinsic that it upgrades.
fn is_upgraded(name: &str, declaration: &str) -> bool {
    let context = Context::create();
    let module = reading::load(&context, declaration.as_bytes());
    !module.is_ok_and(|module| module.get_function(name).is_some())
}

/// The name may end in the types of an overload, which are kept as they are.
fn suggestion(name: &str) -> Option<String> {
    let name = name.strip_prefix("llvm.")?;
    let known = || NAMES.lines().filter_map(|known| known.strip_prefix("llvm."));
    let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
    let ends: Vec<usize> = ends.take(MOST_WORDS).collect();
    ends.into_iter().rev().find_map(|end| {
        let meant = format!("llvm.{}{}", nearest(&name[..end], known())?, &name[end..]);
        Intrinsic::find(&meant).map(|_| meant)
    })
}
