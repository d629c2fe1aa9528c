//! Register pressure, spills, layout and accesses that can merge.

mod coalescing;
mod layout;
mod pressure;

use syntax::{TextRange, TextSize};
use tower_lsp_server::ls_types as lsp;

use crate::lsp::handlers::feature::{Action, Feature, Lens, Section};
use crate::lsp::handlers::routes::Routes;
use crate::lsp::state::Snapshot;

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
        Vec::from_iter(coalescing::whole_struct(snapshot, range))
    }

    fn lenses(&self, snapshot: &Snapshot) -> Vec<Lens> {
        pressure::lenses(snapshot)
    }

    fn resolve_lens(&self, snapshot: &Snapshot, range: TextRange) -> Option<lsp::Command> {
        pressure::resolve_lens(snapshot, range)
    }

    fn inlay_hints(&self, snapshot: &Snapshot, range: TextRange) -> Vec<lsp::InlayHint> {
        pressure::inlay_hints(snapshot, range)
    }
}
