//! Tests of: lsp.
