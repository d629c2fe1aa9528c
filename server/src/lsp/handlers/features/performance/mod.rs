//! Register pressure, spills, layout and accesses that can merge.

mod coalescing;
mod layout;
mod pressure;

use anyhow::Result;
use document::Context;
use syntax::{TextRange, TextSize};
use tools::Scope;
use tower_lsp_server::ls_types as lsp;

use crate::lsp::handlers::feature::{Action, Feature, Section, Shelf};
use crate::lsp::handlers::routes::Routes;
use crate::lsp::state::{Product, Recipe, Snapshot, Tool};

pub struct Performance;

impl Feature for Performance {
    fn routes(&self, routes: &mut Routes) {
        routes.command(pressure::SHOW_COMMAND, pressure::show);
    }

    fn hover(&self, snapshot: &Snapshot, offset: TextSize) -> Vec<Section> {
        [layout::hover, coalescing::hover, pressure::hover]
            .iter()
            .filter_map(|hover| hover(snapshot, offset))
            .collect()
    }

    fn actions(&self, snapshot: &Snapshot, range: TextRange) -> Vec<Action> {
        let rewrite = coalescing::whole_struct(snapshot, range).map(|it| it.on(Shelf::Line));
        rewrite.into_iter().chain(pressure::action(snapshot, range)).collect()
    }

    fn lens_part(&self, snapshot: &Snapshot, function: &Context) -> Option<lsp::Command> {
        pressure::lens_part(snapshot, function)
    }

    fn view(&self, snapshot: &Snapshot, recipe: &Recipe, scope: &Scope) -> Option<Result<Product>> {
        (recipe.tool == Tool::Pressure).then(|| pressure::view(snapshot, scope))
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
        [coalescing::inlay_hints(snapshot, range), pressure::inlay_hints(snapshot, range)].concat()
    }
}
