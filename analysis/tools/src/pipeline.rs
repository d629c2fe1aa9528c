//! Pipelines in `opt`'s syntax, and the named ones of `irlens.toml`.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use protocol::pipeline::{Pipeline, Stage, stem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::passes::refusal;

/// The most passes in a pipeline. Named pipelines can double each other, so a short table can
/// stand for any number.
const MAX_PASSES: usize = 10_000;
const MAX_DEPTH: usize = 64;

/// Pipelines by name. A name stands wherever a pass can.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Pipelines(BTreeMap<String, Definition>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a pipeline is a string, a list of strings, or a table with `passes` and \
                 optionally `repeat` and `description`"
)]
#[schemars(rename = "Pipeline")]
enum Definition {
    Passes(Passes),
    Table {
        passes: Passes,
        /// Runs the passes again and again, until they change nothing.
        #[serde(default)]
        repeat: bool,
        /// Shown beside the name in lists.
        #[serde(default)]
        description: Option<String>,
    },
}

/// Passes and names of other pipelines, in the syntax of `opt -passes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Passes {
    Text(String),
    List(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PipelineError {
    #[error("a pass is missing in `{0}`")]
    MissingPass(String),
    #[error("the brackets in `{0}` do not match")]
    Brackets(String),
    #[error("passes are separated by commas, and {0:?} has none")]
    Spaces(String),
    #[error("the pass `{0}` is refused, because it {1}")]
    Refused(String, &'static str),
    #[error("the pipeline `{}` contains itself: {}", .0[0], .0.join(" → "))]
    Cycle(Vec<String>),
    #[error("the pipeline `{0}` repeats, so it cannot stand inside `{1}(…)`")]
    NestedRepeat(String, String),
    #[error("the pipeline is past the limit of {MAX_PASSES} passes, nested {MAX_DEPTH} deep")]
    TooLarge,
}

impl Pipelines {
    /// Each name, with its description or else its passes.
    pub fn iter(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(name, definition)| (name.as_str(), definition.describe()))
    }

    /// Finds the first pipeline that cannot be expanded.
    pub fn validate(&self) -> Result<(), (&str, PipelineError)> {
        self.0.keys().try_for_each(|name| self.stages(name).map(drop).map_err(|e| (&**name, e)))
    }

    pub fn expand(&self, text: &str) -> Result<Pipeline, PipelineError> {
        Ok(Pipeline { stages: self.stages(text)?, names: self.0.keys().cloned().collect() })
    }

    fn stages(&self, text: &str) -> Result<Vec<Stage>, PipelineError> {
        let mut pipeline = Pipeline::default();
        Expansion { named: self, path: Vec::new(), passes: 0 }.list(text, 0, &mut pipeline)?;
        Ok(pipeline.stages)
    }
}

impl Definition {
    fn passes(&self) -> &Passes {
        let (Self::Passes(passes) | Self::Table { passes, .. }) = self;
        passes
    }

    fn describe(&self) -> String {
        match self {
            Self::Table { description: Some(description), .. } => description.clone(),
            Self::Table { passes, repeat: true, .. } => format!("{passes}, to a fixed point"),
            _ => self.passes().to_string(),
        }
    }
}

impl fmt::Display for Passes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::List(list) => list.iter().format(",").fmt(f),
        }
    }
}

struct Expansion<'a> {
    named: &'a Pipelines,
    /// The names that are being expanded.
    path: Vec<&'a str>,
    passes: usize,
}

impl Expansion<'_> {
    fn list(&mut self, text: &str, depth: usize, into: &mut Pipeline) -> Result<(), PipelineError> {
        elements(text)?.into_iter().try_for_each(|element| self.element(element, depth + 1, into))
    }

    fn element(
        &mut self,
        element: &str,
        depth: usize,
        into: &mut Pipeline,
    ) -> Result<(), PipelineError> {
        self.passes += 1;
        if self.passes > MAX_PASSES || depth > MAX_DEPTH {
            return Err(PipelineError::TooLarge);
        }
        if let Some((name, definition)) = self.named.0.get_key_value(element) {
            if let Some(start) = self.path.iter().position(|outer| outer == name) {
                let cycle = self.path[start..].iter().copied().chain([element]);
                return Err(PipelineError::Cycle(cycle.map(Into::into).collect()));
            }
            self.path.push(name);
            self.definition(name, definition, depth, into)?;
            self.path.pop();
            return Ok(());
        }
        let head = element.split('(').next().unwrap_or(element).trim_end();
        if head.contains(char::is_whitespace) {
            return Err(PipelineError::Spaces(head.into()));
        }
        if let Some(reason) = refusal(element) {
            return Err(PipelineError::Refused(stem(element).into(), reason));
        }
        into.push(match element.split_once('(') {
            Some((adaptor, rest)) => match rest.strip_suffix(')') {
                Some(inner) => self.nested(adaptor.trim(), inner, depth)?,
                None => return Err(PipelineError::Brackets(element.into())),
            },
            None => without_self_test(element),
        });
        Ok(())
    }

    fn definition(
        &mut self,
        name: &str,
        definition: &Definition,
        depth: usize,
        into: &mut Pipeline,
    ) -> Result<(), PipelineError> {
        let passes = definition.passes().to_string();
        if !matches!(definition, Definition::Table { repeat: true, .. }) {
            return self.list(&passes, depth, into);
        }
        let mut pipeline = Pipeline::default();
        self.list(&passes, depth, &mut pipeline)?;
        into.stages.push(Stage::Repeat { name: name.into(), pipeline });
        Ok(())
    }

    /// Expands `ADAPTOR(INNER)`.
    fn nested(
        &mut self,
        adaptor: &str,
        inner: &str,
        depth: usize,
    ) -> Result<String, PipelineError> {
        let mut pipeline = Pipeline::default();
        self.list(inner, depth, &mut pipeline)?;
        let stages = pipeline.stages.into_iter().map(|stage| match stage {
            Stage::Passes(elements) => Ok(elements.join(",")),
            Stage::Repeat { name, .. } => Err(PipelineError::NestedRepeat(name, adaptor.into())),
        });
        Ok(format!("{adaptor}({})", stages.collect::<Result<Vec<_>, _>>()?.join(",")))
    }
}

/// Splits at the commas outside parentheses, as LLVM does: angle brackets protect nothing.
fn elements(text: &str) -> Result<Vec<&str>, PipelineError> {
    let (mut elements, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let unmatched = || PipelineError::Brackets(text.into());
    for (index, character) in text.char_indices().chain([(text.len(), ',')]) {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1).ok_or_else(unmatched)?,
            ',' if depth == 0 => {
                elements.push(text[start..index].trim());
                start = index + 1;
            }
            _ => {}
        }
    }
    match depth {
        0 if elements.contains(&"") => Err(PipelineError::MissingPass(text.into())),
        0 => Ok(elements),
        _ => Err(unmatched()),
    }
}

/// Turns off instcombine's check that a second round would change nothing. That check serves LLVM's
/// own tests, and aborts on ordinary code. The result is the same without it.
fn without_self_test(pass: &str) -> String {
    match pass {
        "instcombine" => "instcombine<no-verify-fixpoint>".into(),
        _ => pass.into(),
    }
}
