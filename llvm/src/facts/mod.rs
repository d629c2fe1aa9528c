//! What LLVM's analyses know about values.

use crate::Handler;

pub(crate) const HANDLERS: &[Handler] = &[];
