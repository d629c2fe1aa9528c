//! Tests of: lints.
