//! Tests of: editing.
