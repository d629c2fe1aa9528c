//! What is wrong with an `irlens.toml`, and where.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use document::wording::nearest;
use itertools::Itertools;
use toml::de::DeTable;
use tools::PipelineError;

/// An error in a configuration, which displays as `path:row:column: message`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct ConfigError {
    pub path: PathBuf,
    pub message: String,
    /// The row and the column in characters, both from 1.
    pub position: Option<(usize, usize)>,
}

impl ConfigError {
    pub(super) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::unplaced(path, format!("cannot read the configuration: {error}"))
    }

    pub(super) fn not_utf8(path: &Path) -> Self {
        Self::unplaced(path, "TOML must be saved as UTF-8".into())
    }

    pub(super) fn of_toml(path: &Path, text: &str, error: &toml::de::Error) -> Self {
        let message = unknown_key(error.message()).unwrap_or_else(|| error.message().into());
        match error.span() {
            Some(span) => Self::at(path, text, span, message),
            None => Self::unplaced(path, message),
        }
    }

    pub(super) fn of_pipeline(path: &Path, text: &str, name: &str, error: &PipelineError) -> Self {
        let message = format!("pipeline `{name}`: {error}");
        let span = || {
            let table = DeTable::parse(text).ok()?.into_inner();
            Some(table.get("pipelines")?.get_ref().get(name)?.span())
        };
        Self::at(path, text, span().unwrap_or_default(), message)
    }

    pub(super) fn at(path: &Path, text: &str, span: Range<usize>, message: String) -> Self {
        let before = &text[..text.floor_char_boundary(span.start)];
        let row = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Self { path: path.into(), message, position: Some((row, column)) }
    }

    fn unplaced(path: &Path, message: String) -> Self {
        Self { path: path.into(), message, position: None }
    }
}

/// Rewords serde's message, which is the only place where it gives the keys of the table at hand.
fn unknown_key(message: &str) -> Option<String> {
    let (key, expected) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected")?;
    let known = || expected.split('`').skip(1).step_by(2);
    let advice = match nearest(key, known()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the keys here are `{}`", known().format("`, `")),
    };
    Some(format!("unknown key `{key}`; {advice}"))
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some((row, column)) = self.position {
            write!(f, ":{row}:{column}")?;
        }
        write!(f, ": {}", self.message)
    }
}
