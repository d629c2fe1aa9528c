//! The command's access to LLVM.

use std::sync::LazyLock;

use protocol::request::Llvm;

use crate::workers::Pool;

/// The workers of this run. None starts before the first request.
pub(super) fn llvm() -> &'static dyn Llvm {
    static POOL: LazyLock<Pool> = LazyLock::new(Pool::new);
    &*POOL
}
