//! The target that a test's RUN lines name.

use itertools::Itertools;
use protocol::target::TargetChoice;

use super::{Flag, Invocation, PartContext};

impl PartContext {
    /// The run that analyses follow: on the chosen RUN line, or else the first that names a triple, a
    /// CPU or features.
    pub fn followed(&self) -> Option<&Invocation> {
        let is_chosen = |it: &&Invocation| self.chosen_line.is_none_or(|line| it.run_line == line);
        self.invocations.iter().filter(is_chosen).min_by_key(|it| {
            let target = it.target();
            let is_tool = it.gives_test_to("llc") || it.gives_test_to("opt");
            (target.triple.is_none(), target == TargetChoice::default(), !is_tool)
        })
    }
}

impl Invocation {
    pub fn target(&self) -> TargetChoice {
        let lists = self.flags.iter().filter(|flag| flag.name == "mattr").filter_map(known_value);
        let features = Some(lists.format(",").to_string()).filter(|list| !list.is_empty());
        let value = |name| self.flag(name).and_then(known_value);
        TargetChoice {
            triple: value("mtriple").or_else(|| value("march").map(architecture)).map(String::from),
            cpu: value("mcpu").map(String::from),
            features,
        }
    }

    /// Whether the program puts its triple in the place of the module's.
    pub(crate) fn overrides_triple(&self) -> bool {
        self.input.is_some() && self.flag("mtriple").and_then(known_value).is_some()
    }
}

/// A flag's value, unless lit would substitute it.
fn known_value(flag: &Flag) -> Option<&str> {
    flag.value.as_deref().filter(|value| !value.is_empty() && !value.contains(['%', '$']))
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
