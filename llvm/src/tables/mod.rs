//! Lists that only LLVM has.

use crate::Handler;

pub(crate) const HANDLERS: &[Handler] = &[];
