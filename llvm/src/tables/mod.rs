//! Lists that only LLVM has.

use protocol::intrinsics::{Intrinsic, ListIntrinsics};

use crate::bridge::{self, Sink};
use crate::{Handler, handler};

pub(crate) const HANDLERS: &[Handler] = &[handler!(intrinsics)];

unsafe extern "C" {
    safe fn irlens_intrinsics(json: Sink);
}

fn intrinsics(_: ListIntrinsics) -> Vec<Intrinsic> {
    bridge::json(|sink| irlens_intrinsics(sink))
}
