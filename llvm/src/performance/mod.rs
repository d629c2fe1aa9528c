//! What code generation does with a function.

use crate::Handler;

pub(crate) const HANDLERS: &[Handler] = &[];
