//! The verdicts on rewrites.

use crate::lsp::handlers::feature::Feature;

pub struct Proofs;

impl Feature for Proofs {}
