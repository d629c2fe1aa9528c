//! The modules of a file that holds several.

use std::sync::Arc;

use ir::Entity;
use protocol::shared_text::SharedText;
use rayon::prelude::*;
use syntax::container::Part;

use super::Module;
use super::directives::Directives;

/// Analyses each part. A partial snapshot takes the `target` lines of the last whole one before
/// it, or else of the first.
pub(super) fn read(
    text: &SharedText,
    parts: Vec<Part>,
    directives: &Arc<Directives>,
) -> Vec<Module> {
    let read = |part: &Part, inherited| {
        Module::new(&text.slice(part.range), part, inherited, directives.clone())
    };
    let whole: Vec<Option<Module>> = parts
        .par_iter()
        .map(|part| (!part.is_partial).then(|| read(part, Arc::default())))
        .collect();
    if whole.iter().all(Option::is_some) {
        return whole.into_iter().flatten().collect();
    }
    let targets = |part: &Option<Module>| part.as_ref().filter(|part| part.is_ir).map(target_lines);
    let mut latest = whole.iter().find_map(targets).unwrap_or_default();
    let mut inherit = |part| {
        latest = targets(part).unwrap_or_else(|| latest.clone());
        latest.clone()
    };
    let inherited: Vec<_> = whole.iter().map(&mut inherit).collect();
    (whole, &parts, inherited)
        .into_par_iter()
        .map(|(whole, part, inherited)| whole.unwrap_or_else(|| read(part, inherited)))
        .collect()
}

fn target_lines(module: &Module) -> Arc<[String]> {
    let items =
        module.items().filter(|item| matches!(item.entity, Entity::Triple | Entity::DataLayout));
    items.map(|item| item.text().into()).collect()
}
