//! Register pressure and spills.
//!
//! LLVM's back end says whether a cost is real. Our own analyses find where to ask, and say why.

mod addresses;
mod advice;
mod analysis;
mod chart;
mod chart_text;
mod divergence;
mod estimate;
mod gpu_spills;
pub(crate) mod likelihood;
mod liveness;
mod ptxas;
mod registers;
mod report;
mod spills;
mod suspects;
mod unoptimized;

pub use analysis::{CompileResult, SpillAnalysis};
pub use chart::PressureChart;
pub use chart_text::ChartLine;
pub use estimate::Pressure;
pub use registers::{Class, Demand, Registers};
pub use report::PressureReport;
pub use suspects::could_spill;
pub use unoptimized::Unoptimized;
