//! Keeps views in step with their documents.
//!
//! The editor hears of each new revision, and asks again for the views that it shows. It keeps
//! each view's recipe, so a server that has just started can make the view too.

use std::sync::{Arc, Weak};

use anyhow::{Context as _, Result, anyhow, ensure};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::Scope;
use tower_lsp_server::ls_types::{Position, Uri};

use super::context::RequestContext;
use super::file::Revision;
use super::snapshot::Snapshot;
use super::view_product::Product;
use super::view_subject::Subject;
use super::views::{View, address, identify};
use crate::lsp::convert::markdown;

/// What makes a live view.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    Assembly,
    Dump,
    Extract,
    Graph,
    Passes,
    Pressure,
    Proof,
}

/// All that it takes to make a view from the newest text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    pub tool: Tool,
    source: Uri,
    subject: Subject,
    params: Value,
}

/// Carries out a recipe on a function or a module.
type Make = fn(&Snapshot, &Recipe, &Scope) -> Result<Product>;

#[derive(Clone)]
pub(super) struct Liveness {
    pub recipe: Recipe,
    /// Why the newest revision gave no view, so that the product is an earlier one's.
    pub failure: Option<String>,
    revision: Weak<Revision>,
    /// Held while the view is made, so that the two sides of a diff share the work.
    turn: Arc<Mutex<()>>,
}

#[derive(Deserialize)]
pub struct ContentParams {
    uri: Uri,
    /// The recipe that came with the view's last content. It is JSON in a string, which an editor
    /// cannot disturb.
    recipe: Option<String>,
    /// A place whose function is wanted instead of the view's own.
    at: Option<Place>,
    /// The columns that the editor has for a chart in text.
    width: Option<usize>,
}

#[derive(Deserialize)]
struct Place {
    uri: Uri,
    position: Position,
}

impl Recipe {
    pub fn params<P: DeserializeOwned>(&self) -> Result<P> {
        P::deserialize(&self.params).context("the view's recipe does not fit")
    }

    fn id(&self) -> u64 {
        let Self { tool, source, subject, params } = self;
        let rest = json!([tool, subject.module, subject.function, params]);
        identify([source.as_str(), &rest.to_string()])
    }
}

impl Snapshot {
    /// Opens a view that follows the document. `product` is what `tool` makes of `params` now.
    pub fn show_live(
        &self,
        (tool, params): (Tool, impl Serialize),
        scope: &Scope,
        product: Product,
        is_apart: bool,
    ) -> Result<()> {
        let subject = Subject::of(&self.document, scope)?;
        let recipe = Recipe { tool, source: self.uri.clone(), subject, params: json!(params) };
        if !self.context.capabilities().extensions.views {
            product.caveat.iter().for_each(|caveat| self.context.inform(caveat));
        }
        self.open(&self.keep(recipe, product, Arc::default()), is_apart)
    }

    /// Writes the temporary files of the document's live views again.
    pub fn renew_view_files(&self, make: Make) {
        let session = &self.context.session;
        for uri in session.view_files.views() {
            if let Ok((view, _)) = session.views.find(&uri)
                && view.live.is_some()
                && view.source == self.uri
                && let Ok(renewed) = self.context.renew(&uri, make)
                && let name = uri.as_str().rsplit('/').next().unwrap_or_default()
                && let Err(error) = session.view_files.write(&uri, name, &renewed.file_text())
            {
                tracing::warn!("cannot write {name} again: {error}");
            }
        }
    }

    fn make(
        &self,
        recipe: &Recipe,
        scope: &Scope,
        make: Make,
        turn: Arc<Mutex<()>>,
    ) -> Result<Arc<View>> {
        let product = make(self, recipe, scope)?;
        let subject = Subject::of(&self.document, scope)?;
        Ok(self.keep(Recipe { subject, ..recipe.clone() }, product, turn))
    }

    fn keep(&self, recipe: Recipe, product: Product, turn: Arc<Mutex<()>>) -> Arc<View> {
        let (id, revision) = (recipe.id(), Arc::downgrade(&self.revision));
        let live = Some(Liveness { recipe, failure: None, revision, turn });
        let view = View { id, source: self.uri.clone(), product: Arc::new(product), live };
        self.context.session.views.insert(id, Arc::new(view))
    }
}

impl RequestContext {
    /// Tells the editor that the views of a document must be asked for again.
    pub fn outdate_views(&self, source: &Uri) {
        if self.capabilities().extensions.views {
            self.session.editor.notify("irlens/outdated", json!({"source": source}));
        }
    }

    /// A page's content, made again if its view is live and its source has changed.
    pub fn view_content(&self, params: ContentParams, make: Make) -> Result<Value> {
        let ContentParams { uri, recipe, at, width } = params;
        let (id, index) = address(&uri).unwrap_or_default();
        let is_lost = self.session.views.find(&uri).is_err();
        let view = match recipe.filter(|_| is_lost || at.is_some()) {
            Some(recipe) => {
                let recipe = serde_json::from_str(&recipe).context("the recipe does not fit")?;
                self.restore(id, recipe, at, make)?
            }
            None => self.renew(&uri, make)?,
        };
        let (page, live) = (view.page(index)?, view.live.as_ref());
        let mut content = match page.fit.as_ref().zip(width) {
            Some((fit, width)) => json!(fit(width)),
            None => json!(page.generated),
        };
        content["data"] = page.data.clone();
        content["uri"] = json!(view.uri(index));
        content["title"] = json!(view.title(index));
        content["source"] = json!(view.source);
        content["recipe"] = json!(live.map(|live| json!(live.recipe).to_string()));
        content["function"] = json!(live.and_then(|live| live.recipe.subject.function.as_ref()));
        content["failure"] = json!(live.and_then(|live| live.failure.as_ref()));
        content["caveat"] = json!(view.product.caveat.as_deref().map(markdown::unmarked));
        if index == 0 {
            content["outline"] = view.outline();
        }
        Ok(content)
    }

    /// The text of a live view's page, with what it was made from, if that is still the newest.
    pub fn view_origin(&self, uri: &Uri) -> Result<(String, Snapshot, Recipe, Scope)> {
        let (view, index) = self.session.views.find(uri)?;
        let live = view.live.as_ref().context("this result does not follow its file")?;
        let snapshot = self.source_of(&live.recipe)?;
        ensure!(
            live.is_of(&snapshot) && live.failure.is_none(),
            "the file has changed since this result was made"
        );
        let scope = live.recipe.subject.find(&snapshot.document)?;
        Ok((view.page(index)?.generated.text.clone(), snapshot, live.recipe.clone(), scope))
    }

    fn source_of(&self, recipe: &Recipe) -> Result<Snapshot> {
        self.snapshot(&recipe.source).ok_or_else(|| anyhow!("its file is not open"))
    }

    /// Makes a view from the editor's recipe, or a view like it of the function `at` a place.
    fn restore(&self, id: u64, recipe: Recipe, at: Option<Place>, make: Make) -> Result<Arc<View>> {
        if let Some(Place { uri, position }) = at {
            let recipe = Recipe { source: uri, ..recipe };
            let snapshot = self.source_of(&recipe)?;
            let scope = Scope::FunctionAt(snapshot.offset(position));
            return snapshot.make(&recipe, &scope, make, Arc::default());
        }
        let snapshot = self.source_of(&recipe)?;
        let scope = recipe.subject.find(&snapshot.document)?;
        Ok(self.session.views.insert(id, snapshot.make(&recipe, &scope, make, Arc::default())?))
    }

    /// A view as of the newest revision. One that cannot be made keeps its product, and says why.
    fn renew(&self, uri: &Uri, make: Make) -> Result<Arc<View>> {
        let views = &self.session.views;
        let (view, _) = views.find(uri)?;
        let Some(Liveness { turn, .. }) = &view.live else { return Ok(view) };
        let _turn = turn.lock();
        let (view, _) = views.find(uri)?;
        let Some(live) = &view.live else { return Ok(view) };
        let snapshot = self.source_of(&live.recipe);
        if snapshot.as_ref().is_ok_and(|snapshot| live.is_of(snapshot)) {
            return Ok(view);
        }
        let revision = snapshot.as_ref().map_or(Weak::new(), |it| Arc::downgrade(&it.revision));
        let made = snapshot.and_then(|snapshot| {
            let scope = live.recipe.subject.find(&snapshot.document)?;
            snapshot.make(&live.recipe, &scope, make, turn.clone())
        });
        let renewed = match made {
            Ok(renewed) => renewed,
            Err(error) if self.is_cancelled() => return Err(error),
            Err(error) => {
                let failure = Some(markdown::unmarked(&format!("{error:#}").replace('\n', ": ")));
                let live = Some(Liveness { failure, revision, ..live.clone() });
                let (source, product) = (view.source.clone(), view.product.clone());
                Arc::new(View { id: view.id, source, product, live })
            }
        };
        // After a rename the view has another id, and the editor may still ask by the old one.
        Ok(views.insert(address(uri).unwrap_or_default().0, renewed))
    }
}

impl Liveness {
    fn is_of(&self, snapshot: &Snapshot) -> bool {
        self.revision.ptr_eq(&Arc::downgrade(&snapshot.revision))
    }
}
