//! Passes, compiling and running.

use crate::Handler;

pub(crate) const HANDLERS: &[Handler] = &[];
