//! Hands the recipe of a live view to the feature that makes it.

use anyhow::{Context as _, Result};
use serde_json::Value;
use tools::Scope;

use super::features;
use crate::lsp::state::{ContentParams, Product, Recipe, RequestContext, Snapshot};

pub fn content(context: &RequestContext, params: ContentParams) -> Result<Value> {
    context.view_content(params, make)
}

pub fn make(snapshot: &Snapshot, recipe: &Recipe, scope: &Scope) -> Result<Product> {
    let made = features::ALL.iter().find_map(|feature| feature.view(snapshot, recipe, scope));
    made.context("no feature makes this view")?
}
