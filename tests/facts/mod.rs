//! Tests of: facts.
