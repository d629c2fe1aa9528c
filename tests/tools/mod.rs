//! Tests of: tools.
