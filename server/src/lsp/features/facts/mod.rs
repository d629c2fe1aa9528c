//! What LLVM knows about values and loops.

use super::Feature;

pub struct Facts;

impl Feature for Facts {}
