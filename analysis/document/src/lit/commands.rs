//! The commands of RUN lines, and the target that they name.

use protocol::target::TargetChoice;

use crate::text::after_keyword;

pub const RUN: &str = "RUN:";

/// With continued lines joined.
pub fn read(text: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for command in after_keyword(text, RUN) {
        match commands.last_mut() {
            Some(last) if last.ends_with('\\') => last.replace_range(last.len() - 1.., command),
            _ => commands.push(command.into()),
        }
    }
    commands
}

/// From the first command that names a target, or else the first that names a CPU or features.
pub fn target(commands: &[String]) -> TargetChoice {
    let choices = commands.iter().map(|command| TargetChoice {
        triple: option(command, "mtriple")
            .or_else(|| option(command, "march").map(architecture))
            .map(String::from),
        cpu: option(command, "mcpu").map(String::from),
        features: option(command, "mattr").map(String::from),
    });
    let named = choices.filter(|choice| *choice != TargetChoice::default());
    named.min_by_key(|choice| choice.triple.is_none()).unwrap_or_default()
}

/// The value of `-name=value` or `--name value`, unless lit would substitute it.
fn option<'a>(command: &'a str, name: &str) -> Option<&'a str> {
    let mut words = command.split([' ', '\t', '=', '|']).filter(|word| !word.is_empty());
    words.find(|word| word.starts_with('-') && word.trim_start_matches('-') == name)?;
    let value = words.next()?.trim_matches(['"', '\'']);
    Some(value).filter(|value| !value.is_empty() && !value.contains(['%', '$']))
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
