//! Finds a view's function again after edits.

use anyhow::{Context as _, Result};
use document::wording::quote;
use document::{Document, Module, PlacedItem};
use serde::{Deserialize, Serialize};
use tools::Scope;

/// A module or a function, named in a way that outlasts edits, a rename and a restart.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Subject {
    /// The module's index in the document.
    pub module: usize,
    pub function: Option<String>,
    /// The functions that are defined before and after it, between which a renamed one is found.
    neighbours: [Option<String>; 2],
}

impl Subject {
    pub fn of(document: &Document, scope: &Scope) -> Result<Self> {
        let index =
            |offset| document.modules().take_while(|it| it.range().start() <= offset).count();
        if let Scope::Module(offset) = *scope {
            let module = document.module_at(offset).map_or(0, |_| index(offset) - 1);
            return Ok(Self { module, function: None, neighbours: Default::default() });
        }
        let context = tools::find_function(document, scope)?;
        let (start, all) = (context.item.start, definitions(context.module));
        let at = all.partition_point(|item| item.start < start);
        let name = |at: Option<usize>| Some(all.get(at?)?.name().unwrap_or_default().to_owned());
        let neighbours = [name(at.checked_sub(1)), name(Some(at + 1))];
        Ok(Self { module: index(start) - 1, function: name(Some(at)), neighbours })
    }

    pub fn find(&self, document: &Document) -> Result<Scope> {
        let Some(function) = &self.function else {
            let module = document.modules().nth(self.module);
            return Ok(Scope::Module(module.map(|it| it.range().start()).unwrap_or_default()));
        };
        let module = document.modules().nth(self.module).context("its module is gone")?;
        let all = definitions(module);
        let position = |name: &str| all.iter().position(|item| item.name() == Some(name));
        let [before, after] = self.neighbours.each_ref().map(Option::as_deref);
        let renamed = || {
            let first = before.map_or(Some(0), |name| Some(position(name)? + 1));
            let end = after.map_or(Some(all.len()), position);
            match (first, end) {
                (Some(first), Some(end)) => (first + 1 == end).then_some(first),
                (first, None) => first,
                (None, Some(end)) => end.checked_sub(1),
            }
        };
        let found = position(function).or_else(renamed).and_then(|index| all.get(index));
        let item = found.with_context(|| format!("{} is no longer defined", quote(function)))?;
        Ok(Scope::FunctionAt(item.start + item.entity_range.start()))
    }
}

fn definitions(module: &Module) -> Vec<PlacedItem<'_>> {
    module.items().filter(|item| item.body().is_some()).collect()
}
