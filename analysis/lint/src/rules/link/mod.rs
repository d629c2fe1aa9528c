//! Modules of one program that disagree. Each finding shows both places.

mod prototypes;
mod rust_abi;

mod declaration_mismatch;
mod duplicate_definition;
mod global_mismatch;
mod internal_symbol;
mod struct_by_value;
mod target_mismatch;
