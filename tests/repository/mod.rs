//! The repository's own structure and measurements.

mod measure;
