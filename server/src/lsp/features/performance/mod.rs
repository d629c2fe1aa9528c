//! Register pressure, spills, layout and accesses that can merge.

use super::Feature;

pub struct Performance;

impl Feature for Performance {}
