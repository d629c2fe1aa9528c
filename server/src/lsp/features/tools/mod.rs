//! Passes, compiling, running, the control-flow graph and reducing.

use super::Feature;

pub struct Tools;

impl Feature for Tools {}
