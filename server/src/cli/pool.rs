//! The command's access to LLVM.

use std::path::Path;
use std::sync::LazyLock;

use document::UserLlvm;
use protocol::request::{Failure, Llvm};

use crate::workers::Pool;

pub(super) static POOL: LazyLock<Pool> = LazyLock::new(Pool::new);

/// The workers of this run. None starts before the first request.
pub(super) fn llvm() -> &'static dyn Llvm {
    &*POOL
}

/// Makes [`llvm`] use the programs in `folder`, or in the one that the environment names.
pub(super) fn use_build(folder: Option<&Path>) -> Result<Option<UserLlvm>, Failure> {
    POOL.use_build(folder);
    POOL.user_llvm()
}
