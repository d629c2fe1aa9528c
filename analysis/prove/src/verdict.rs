//! What a proof comes to.

use document::Edit;
use syntax::TextRange;

/// The texts here are plain, with code in backticks.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// For every input, the target does only what the source may do.
    Correct,
    /// So it does within the bounds that the text states.
    Bounded(String),
    Incorrect(Box<Counterexample>),
    /// The text names the construct that is not modelled, or the limit that was reached.
    Unknown(String),
}

/// Inputs on which the interpreter has seen the functions differ.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub reason: String,
    pub arguments: Vec<Input>,
    /// What memory holds, and what calls do.
    pub surroundings: Vec<Input>,
    /// The arguments as the debugger reads them, unless it takes more to repeat the runs.
    pub debugger_arguments: Option<Vec<String>>,
    /// The last instructions that the source and the target ran, up to the difference.
    pub runs: [Vec<Line>; 2],
    /// The target's instruction that is to blame, in its document.
    pub culprit: TextRange,
    pub repair: Option<Repair>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub value: String,
}

/// An instruction that ran.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its range in the document.
    pub range: TextRange,
    /// What it gave or did, or nothing.
    pub outcome: String,
}

/// A flag of the target without which the rewrite is proved.
#[derive(Clone, Debug)]
pub struct Repair {
    pub flag: &'static str,
    /// The flag's line, counted from 1.
    pub line: u32,
    pub edit: Edit,
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Bounded(_) => "bounded",
            Self::Incorrect(_) => "incorrect",
            Self::Unknown(_) => "unknown",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Correct => None,
            Self::Bounded(reason) | Self::Unknown(reason) => Some(reason),
            Self::Incorrect(counterexample) => Some(&counterexample.reason),
        }
    }
}

impl Repair {
    pub fn advice(&self) -> String {
        format!("without `{}` on line {} the rewrite is correct", self.flag, self.line)
    }
}
