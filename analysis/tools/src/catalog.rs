//! The passes and pipelines that a user can choose from.

use protocol::request::{Failure, Llvm};
use protocol::tools::ListPasses;
use serde::Serialize;

use crate::passes::{COMMON_PASSES, refusal};
use crate::pipeline::Pipelines;

/// Something that a pipeline can name.
#[derive(Serialize)]
pub struct CatalogEntry {
    pub name: String,
    /// `named`, `lit` or `common`, or else the level at which a pass works.
    pub kind: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

impl CatalogEntry {
    pub fn new(name: &str, kind: &str, description: impl Into<String>) -> Self {
        Self { name: name.into(), kind: kind.into(), description: description.into() }
    }
}

/// The named pipelines, and then the common passes.
pub fn favourites(pipelines: &Pipelines) -> impl Iterator<Item = CatalogEntry> {
    let named =
        pipelines.iter().map(|(name, description)| CatalogEntry::new(name, "named", description));
    named.chain(
        COMMON_PASSES.iter().map(|pass| CatalogEntry::new(pass.name, "common", pass.description)),
    )
}

/// Every pass of LLVM's that irlens will run, described by its parameters.
pub fn all_passes(llvm: &dyn Llvm) -> Result<impl Iterator<Item = CatalogEntry> + use<>, Failure> {
    let passes = llvm.send(&ListPasses)?.into_iter().filter(|pass| refusal(&pass.name).is_none());
    Ok(passes.map(|pass| {
        let parameters = Some(&pass.parameters).filter(|parameters| !parameters.is_empty());
        let description = parameters.map(|parameters| format!("<{parameters}>"));
        CatalogEntry::new(&pass.name, &pass.level, description.unwrap_or_default())
    }))
}
