//! Tests of: performance.
