//! Tests of: verdict.
