//! What a chosen target overrides in a module.

use document::listing::Listing;
use document::wording::listed;
use itertools::Itertools;
use protocol::tools::Machine;
use syntax::flat::Node;
use syntax::{SyntaxKind, literal};

use crate::input::ToolInput;

/// Says what of the module's own target gave way to `machine`, if anything did.
pub(crate) fn note(input: &ToolInput, machine: &Machine) -> Option<String> {
    let explicit = &input.target.explicit;
    if *explicit == Default::default() {
        return None;
    }
    let (listing, mut parts) = (input.listing(), Vec::new());
    if explicit.triple.is_some() {
        let differs = |key, new: &str| target_values(&listing, key).find(|old| *old != new);
        parts.extend(differs("triple", &machine.triple).map(|old| format!("triple `{old}`")));
        parts.extend(differs("datalayout", &machine.layout).map(|_| "data layout".into()));
    }
    if !machine.kept_attributes {
        let attributes = string_attributes(&listing);
        let values = |key| attributes.iter().filter(move |it| it.0 == key).map(|it| it.1);
        let cpus = values("target-cpu").unique().take(3).join("`, `");
        parts.extend((!cpus.is_empty()).then(|| format!("`target-cpu` attributes (`{cpus}`)")));
        let features = values("target-features").next();
        parts.extend(features.map(|_| "`target-features` attributes".into()));
    }
    let parts = Some(listed(&parts, "and")).filter(|parts| !parts.is_empty())?;
    Some(format!("`{}` overrides the module's {parts}", describe(machine)))
}

/// The triple, and the CPU if one was chosen.
pub(crate) fn describe(machine: &Machine) -> String {
    match machine.cpu.as_str() {
        "" => machine.triple.clone(),
        cpu => format!("{} ({cpu})", machine.triple),
    }
}

/// The string of each `target KEY = "…"`.
fn target_values<'a>(listing: &'a Listing, key: &'a str) -> impl Iterator<Item = &'a str> {
    listing.of_kind(SyntaxKind::TargetDefinition).filter_map(move |entry| {
        let tree = listing.parse(entry);
        let value = tree.entity().filter(|it| it.has_word(key))?.child(SyntaxKind::Quoted)?;
        Some(literal::unquote(&listing.text[entry.range][value.range()]))
    })
}

/// The key and the value of each `"KEY"="VALUE"`, in a group or on a function.
fn string_attributes<'a>(listing: &Listing<'a>) -> Vec<(&'a str, &'a str)> {
    let mut attributes = Vec::new();
    for entry in &listing.entries {
        if matches!(entry.kind, SyntaxKind::AttributeGroup | SyntaxKind::Function) {
            let (text, tree) = (&listing.text[entry.range], listing.parse(entry));
            let pair = |attribute: Node| {
                let strings = attribute.children_of(SyntaxKind::Quoted);
                strings.map(|it| literal::unquote(&text[it.range()])).next_tuple::<(_, _)>()
            };
            let nodes = tree.root().descendants();
            attributes
                .extend(nodes.filter(|it| it.kind() == SyntaxKind::Attribute).filter_map(pair));
        }
    }
    attributes
}
