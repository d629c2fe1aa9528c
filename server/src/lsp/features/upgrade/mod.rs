//! Bringing old IR and fragments up to date.

use super::Feature;

pub struct Upgrade;

impl Feature for Upgrade {}
