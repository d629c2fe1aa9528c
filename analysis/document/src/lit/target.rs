//! The target that a test's RUN lines name.

use protocol::target::TargetChoice;
use syntax::lit::{RunLine, Script, Word};

/// The choice of the first RUN line that names a target, or else of the first that names a CPU or
/// features.
pub(crate) fn target(script: &Script) -> TargetChoice {
    let choices = script.lines.iter().map(|line| TargetChoice {
        triple: option(line, "mtriple")
            .or_else(|| option(line, "march").map(architecture))
            .map(String::from),
        cpu: option(line, "mcpu").map(String::from),
        features: option(line, "mattr").map(String::from),
    });
    let named = choices.filter(|choice| *choice != TargetChoice::default());
    named.min_by_key(|choice| choice.triple.is_none()).unwrap_or_default()
}

/// The value of the line's first `-name=value` or `--name value`, unless lit would substitute it.
fn option<'a>(line: &'a RunLine, name: &str) -> Option<&'a str> {
    let value = line.commands().find_map(|command| {
        let mut words = command.words.iter().map(Word::text);
        let rest = words.find_map(|word| {
            let rest = word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)?;
            (rest.is_empty() || rest.starts_with('=')).then_some(rest)
        })?;
        rest.strip_prefix('=').or_else(|| words.next())
    });
    value.filter(|value| !value.is_empty() && !value.contains(['%', '$']))
}

/// A few back ends are not called what a triple calls their architecture.
fn architecture(back_end: &str) -> &str {
    match back_end {
        "x86-64" => "x86_64",
        "x86" => "i386",
        "ppc32" => "powerpc",
        "ppc32le" => "powerpcle",
        "systemz" => "s390x",
        name => name,
    }
}
