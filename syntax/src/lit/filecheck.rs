//! The runs of FileCheck in a test's RUN lines.

use super::{Command, Script, Word};
use crate::container::split_file;
use crate::{TextRange, range_in};

/// Rules read the directives once for each run, so the runs are bounded.
const MAX_RUNS: usize = 256;

/// One run of FileCheck. Its strings are slices of the test's text.
#[derive(Debug, Default, PartialEq)]
pub struct FileCheckRun<'a> {
    /// The word `FileCheck`.
    pub program: &'a str,
    /// The prefixes that its options name, or else `CHECK`, which is no slice of the text.
    pub prefixes: Vec<&'a str>,
    pub has_default_prefix: bool,
    pub comment_prefixes: Vec<&'a str>,
    /// The names that `-D` defines.
    pub variables: Vec<&'a str>,
    pub allows_unused_prefixes: bool,
    pub has_implicit_checks: bool,
    /// Whether its patterns match either case. Prefixes and the names of variables never do.
    pub ignores_case: bool,
    /// Whether each label ends the life of variables without a `$`.
    pub scopes_variables: bool,
    /// Whether its checks come from a part or a processed copy of the test, and not from all of it.
    pub reads_copy: bool,
    /// The part of a `split-file` test that holds its checks, if one does.
    pub part: Option<TextRange>,
    /// Whether the test expects the run to fail.
    pub is_negated: bool,
}

/// The runs that take their checks from the test itself.
pub(super) fn runs<'a>(text: &'a str, script: &Script) -> Vec<FileCheckRun<'a>> {
    let parts = if script.runs("split-file") { split_file::parts(text) } else { Vec::new() };
    let runs = script.commands().filter_map(|command| {
        let (wrappers, [program, arguments @ ..]) = split_at_filecheck(command)? else {
            return None;
        };
        let mut run = FileCheckRun {
            program: &text[program.range],
            is_negated: wrappers.iter().any(|word| word.text() == "not"),
            ..FileCheckRun::default()
        };
        let file = run.read_arguments(text, arguments);
        run.reads_copy = file != Some("%s");
        let part = parts.iter().find(|part| file.is_some_and(|file| part.is_named_by(file)));
        run.part = part.map(|part| part.range);
        (!file.is_some_and(is_beside_test)).then_some(run)
    });
    runs.take(MAX_RUNS).collect()
}

/// Whether a wrapper such as `%check`, a script or another test may run FileCheck on the text.
pub(super) fn may_be_hidden(script: &Script) -> bool {
    let is_wrapper = |word: &str| {
        let lower = word.to_ascii_lowercase();
        lower.contains("filecheck") && !is_filecheck(word)
            || lower.starts_with('%') && lower.contains("check")
    };
    let programs = || script.commands().filter_map(|command| command.words.first()).map(Word::text);
    // The path may be this file's own.
    let checks_by_path = |command: &Command| {
        let mut arguments = command.all_words().skip_while(|word| !is_filecheck(word));
        arguments.any(|word| is_beside_test(word) && word.ends_with(".ll"))
    };
    script.has_definitions
        || script.words().any(is_wrapper)
        || script.commands().any(checks_by_path)
        || programs().all(|program| matches!(program, "true" | "echo" | "exit"))
        || programs().any(|program| matches!(program, "sh" | "bash"))
        || script.words().filter(|word| is_filecheck(word)).count() > MAX_RUNS
}

fn split_at_filecheck(command: &Command) -> Option<(&[Word], &[Word])> {
    let index = command.words.iter().position(|word| is_filecheck(word.text()))?;
    Some(command.words.split_at(index))
}

fn is_filecheck(word: &str) -> bool {
    word == "FileCheck" || word == "filecheck" || word.ends_with("/FileCheck")
}

fn is_beside_test(path: &str) -> bool {
    path.starts_with("%S") || path.starts_with("%p")
}

/// How `text` spells `part`, which is a slice of what `word` stands for.
fn as_written<'a>(text: &'a str, word: &Word, part: &str) -> &'a str {
    &text[word.range_of(range_in(word.text(), part).into())]
}

impl<'a> FileCheckRun<'a> {
    /// Returns the file of checks.
    fn read_arguments<'w>(&mut self, text: &'a str, arguments: &'w [Word]) -> Option<&'w str> {
        let mut file = None;
        let mut arguments = arguments.iter();
        while let Some(argument) = arguments.next() {
            if let Some(attached) = argument.text().strip_prefix("-D") {
                let attached = Some(attached).filter(|attached| !attached.is_empty());
                let Some((word, definition)) = value(argument, attached, &mut arguments) else {
                    break;
                };
                let name = definition.split('=').next().unwrap_or(definition);
                let name = name.rsplit(['#', ',']).next().unwrap_or(name);
                self.variables.push(as_written(text, word, name));
            } else if argument.text().starts_with('-') {
                self.read_option(text, argument, &mut arguments);
            } else {
                file = file.or(Some(argument.text()));
            }
        }
        self.has_default_prefix = self.prefixes.is_empty();
        if self.has_default_prefix {
            self.prefixes.push("CHECK");
        }
        file
    }

    fn read_option<'w>(
        &mut self,
        text: &'a str,
        argument: &'w Word,
        rest: &mut impl Iterator<Item = &'w Word>,
    ) {
        let option = argument.text().trim_start_matches('-');
        let (name, attached) = option.split_once('=').map_or((option, None), |(n, v)| (n, Some(v)));
        let is_on = !matches!(attached, Some("false" | "False" | "FALSE" | "0"));
        let mut values = || {
            let Some((word, list)) = value(argument, attached, rest) else { return Vec::new() };
            let values = list.split(',').filter(|value| !value.is_empty());
            values.map(|value| as_written(text, word, value)).collect()
        };
        match name {
            "check-prefix" | "check-prefixes" => self.prefixes.extend(values()),
            "comment-prefixes" => self.comment_prefixes.extend(values()),
            "implicit-check-not" => self.has_implicit_checks |= !values().is_empty(),
            "input-file" | "dump-input" | "dump-input-context" | "dump-input-filter" => {
                drop(values());
            }
            "allow-unused-prefixes" => self.allows_unused_prefixes = is_on,
            "ignore-case" => self.ignores_case = is_on,
            "enable-var-scope" => self.scopes_variables = is_on,
            _ => {}
        }
    }
}

/// An option's value, which is `attached` to it or else the next word, and the word that holds it.
fn value<'w>(
    option: &'w Word,
    attached: Option<&'w str>,
    rest: &mut impl Iterator<Item = &'w Word>,
) -> Option<(&'w Word, &'w str)> {
    attached.map(|value| (option, value)).or_else(|| rest.next().map(|word| (word, word.text())))
}
