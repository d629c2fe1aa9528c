//! A pass pipeline, as the worker runs it.

use serde::{Deserialize, Serialize};

/// A pipeline with every name replaced by what it stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pipeline {
    pub stages: Vec<Stage>,
    /// The names of the named pipelines, to suggest for a pass that LLVM does not know.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The elements of one pipeline that LLVM can read.
    Passes(Vec<String>),
    /// A pipeline that runs until it changes nothing.
    Repeat { name: String, pipeline: Pipeline },
}

impl Pipeline {
    /// Appends a pass, in a stage of its own where it needs one.
    pub fn push(&mut self, element: String) {
        // `opt` gives LICM the MemorySSA that it needs only where it heads a pipeline.
        let is_licm = |element: &str| ["licm", "lnicm"].contains(&stem(element));
        match self.stages.last_mut() {
            Some(Stage::Passes(elements)) if !is_licm(&element) || is_licm(&elements[0]) => {
                elements.push(element);
            }
            _ => self.stages.push(Stage::Passes(vec![element])),
        }
    }
}

/// A pass's name without its parameters or inner passes.
pub fn stem(pass: &str) -> &str {
    pass.split(['<', '(']).next().unwrap_or(pass).trim()
}

/// Whether some pass of the pipeline is run for what it writes to standard error.
pub fn prints(pipeline: &Pipeline) -> bool {
    const REPORTERS: &[&str] = &["aa-eval", "check-debugify", "helloworld", "lint"];
    let is_printer =
        |pass: &str| stem(pass).starts_with("print") || REPORTERS.contains(&stem(pass));
    pipeline.stages.iter().any(|stage| match stage {
        Stage::Passes(elements) => {
            elements.iter().flat_map(|e| e.split([',', '(', ')'])).any(is_printer)
        }
        Stage::Repeat { pipeline, .. } => prints(pipeline),
    })
}
