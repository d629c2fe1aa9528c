//! The repository's own structure and measurements.

mod imports;
mod measure;
