//! Joins a request's own flags with those that the rest of it stands for.

use super::job::{Job, JobError, Output};

const UNKNOWN: &str = "Unknown command line argument '";

/// The `usual` flags that none of the `given` ones replaces, and then those.
pub(super) fn merged(mut usual: Vec<String>, given: &[String]) -> Vec<String> {
    usual.retain(|flag| given.iter().all(|other| subject(other) != subject(flag)));
    [&usual, given].concat()
}

/// Whether a flag bears on how the module is read, even where no pass runs.
pub(super) fn is_for_reading(flag: &str) -> bool {
    matches!(subject(flag), "mtriple" | "mcpu" | "mattr" | "data-layout" | "allow-incomplete-ir")
}

/// What a flag sets.
fn subject(flag: &str) -> &str {
    match flag.trim_start_matches('-').split('=').next().unwrap_or_default() {
        "march" => "mtriple",
        "O0" | "O1" | "O2" | "O3" => "O",
        name => name,
    }
}

impl Job<'_> {
    /// [`Self::run`], without the flags that the program does not know. Each gets one of `notes`.
    pub(super) fn run_with_known(
        &self,
        program: &'static str,
        flags: &[String],
        input: &[u8],
        notes: &mut Vec<String>,
    ) -> Result<Output, JobError> {
        let output = self.execute(program, flags, input)?;
        let is_unknown = |flag: &&String| output.log.contains(&format!("{UNKNOWN}{flag}'."));
        let (unknown, known): (Vec<_>, Vec<_>) = flags.iter().partition(is_unknown);
        if unknown.is_empty() {
            return output.if_successful();
        }
        let build = format!("this build of `{program}`");
        notes.extend(unknown.iter().map(|flag| format!("left out `{flag}`, which {build} lacks")));
        self.run(program, &Vec::from_iter(known.into_iter().cloned()), input)
    }
}
