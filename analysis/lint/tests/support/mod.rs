mod engine;
mod fixes;

pub use engine::{analyse, findings, verify};
pub use fixes::{check, each_fix, fixed};
