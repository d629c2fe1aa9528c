//! A function's control-flow graph, and its drawings.

mod dot;
mod flow_graph;
mod mermaid;

pub use flow_graph::{Block, Edge, FlowGraph, Loop, PeakPressure};
