//! The runs of FileCheck in a test's RUN lines.

use super::commands::RUN;
use crate::text::after_keyword;

/// Rules read the directives once for each run, so the runs are bounded.
const MOST_RUNS: usize = 256;

#[derive(Debug, Default, PartialEq)]
pub struct Invocation<'a> {
    /// The word `FileCheck`.
    pub program: &'a str,
    /// Those that its options name, or else `CHECK`.
    pub prefixes: Vec<&'a str>,
    pub has_default_prefix: bool,
    pub comment_prefixes: Vec<&'a str>,
    /// The names that `-D` defines.
    pub variables: Vec<&'a str>,
    pub allows_unused_prefixes: bool,
    pub has_implicit_checks: bool,
    /// Each label ends the life of variables without a `$`.
    pub scopes_variables: bool,
    /// It is not the whole file that it reads, but a part or a processed copy.
    pub reads_copy: bool,
    /// The test expects it to fail.
    pub is_negated: bool,
}

/// The words of the commands, each of which ends in `;`, and whether the test defines substitutions.
pub(super) fn words(text: &str) -> (Vec<&str>, bool) {
    let mut words = Vec::new();
    for command in after_keyword(text, RUN) {
        let continued = command.strip_suffix('\\');
        split(continued.unwrap_or(command), &mut words);
        if continued.is_none() {
            words.push(";");
        }
    }
    (words, after_keyword(text, "DEFINE:").any(|rest| rest.trim_start().starts_with("%{")))
}

/// Splits at spaces, and around `|` and `;`. Quotes stay in their words.
fn split<'a>(command: &'a str, words: &mut Vec<&'a str>) {
    let (mut start, mut quote) = (0, None);
    for (index, byte) in command.bytes().enumerate() {
        match (quote, byte) {
            (Some(open), _) if open == byte => quote = None,
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b' ' | b'\t' | b'|' | b';') => {
                words.extend(Some(&command[start..index]).filter(|word| !word.is_empty()));
                words.extend(matches!(byte, b'|' | b';').then_some(";"));
                start = index + 1;
            }
            _ => {}
        }
    }
    words.extend(Some(&command[start..]).filter(|word| !word.is_empty()));
}

fn commands<'w, 'a>(words: &'w [&'a str]) -> impl Iterator<Item = &'w [&'a str]> {
    words.split(|&word| word == ";" || word == "&&")
}

fn is_filecheck(word: &str) -> bool {
    word == "FileCheck" || word == "filecheck" || word.ends_with("/FileCheck")
}

/// A wrapper such as `%check`, a script, or a file that only serves other tests.
pub(super) fn may_hide_filecheck(words: &[&str]) -> bool {
    let is_wrapper = |word: &&str| {
        let lower = word.to_ascii_lowercase();
        lower.contains("filecheck") && !is_filecheck(word)
            || lower.starts_with('%') && lower.contains("check")
    };
    let programs = || commands(words).filter_map(|command| command.first().copied());
    // The path may be this file's own.
    let checks_by_path = |command: &[&str]| {
        let mut arguments = command.iter().skip_while(|word| !is_filecheck(word));
        arguments.any(|word| is_beside_test(word) && word.ends_with(".ll"))
    };
    words.iter().any(is_wrapper)
        || commands(words).any(checks_by_path)
        || programs().all(|program| matches!(program, "true" | "echo" | "exit"))
        || programs().any(|program| matches!(program, "sh" | "bash"))
        || words.iter().filter(|word| is_filecheck(word)).count() > MOST_RUNS
}

pub(super) fn find<'a>(words: &[&'a str]) -> Vec<Invocation<'a>> {
    let mut runs = Vec::new();
    for command in commands(words) {
        let Some(index) = command.iter().position(|word| is_filecheck(word)) else { continue };
        let is_negated = command[..index].contains(&"not");
        let mut run = Invocation { program: command[index], is_negated, ..Invocation::default() };
        let file = run.read_arguments(&command[index + 1..]);
        run.reads_copy = file != Some("%s");
        if !file.is_some_and(is_beside_test) && runs.len() < MOST_RUNS {
            runs.push(run);
        }
    }
    runs
}

fn is_beside_test(path: &str) -> bool {
    path.starts_with("%S") || path.starts_with("%p")
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['"', '\''])
}

impl<'a> Invocation<'a> {
    /// Returns the file of checks.
    fn read_arguments(&mut self, arguments: &[&'a str]) -> Option<&'a str> {
        let mut file = None;
        let mut arguments = arguments.iter().map(|word| unquoted(word));
        while let Some(argument) = arguments.next() {
            if let Some(definition) = argument.strip_prefix("-D") {
                let definition = if definition.is_empty() { arguments.next()? } else { definition };
                let name = definition.split('=').next().unwrap_or_default();
                self.variables.extend(name.rsplit(['#', ',', '"', '\'']).next());
            } else if argument.starts_with('-') {
                self.read_option(argument.trim_start_matches('-'), &mut arguments);
            } else if matches!(argument, "<" | ">" | "2>") {
                arguments.next();
            } else if !argument.contains(['<', '>']) {
                file = file.or(Some(argument));
            }
        }
        self.has_default_prefix = self.prefixes.is_empty();
        if self.has_default_prefix {
            self.prefixes.push("CHECK");
        }
        file
    }

    fn read_option(&mut self, option: &'a str, rest: &mut impl Iterator<Item = &'a str>) {
        let (name, attached) = option.split_once('=').map_or((option, None), |(n, v)| (n, Some(v)));
        let mut values = || {
            let list = attached.or_else(|| rest.next()).unwrap_or_default();
            list.split(',').map(unquoted).filter(|value| !value.is_empty())
        };
        match name {
            "check-prefix" | "check-prefixes" => self.prefixes.extend(values()),
            "comment-prefixes" => self.comment_prefixes.extend(values()),
            "implicit-check-not" => self.has_implicit_checks |= values().next().is_some(),
            "input-file" | "dump-input" | "dump-input-context" | "dump-input-filter" => {
                values().for_each(drop)
            }
            "allow-unused-prefixes" => self.allows_unused_prefixes = attached != Some("false"),
            "enable-var-scope" => self.scopes_variables = attached != Some("false"),
            _ => {}
        }
    }
}
