//! Generated text and pictures, shown as read-only `irlens:` documents or as temporary files.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tools::GeneratedText;
use tower_lsp_server::ls_types::{self as lsp, Uri, request};
use xxhash_rust::xxh3::Xxh3;

use super::live_views::Liveness;
use super::snapshot::Snapshot;
use super::view_product::{Change, Layout, Page, Product};
use crate::sized_cache::SizedCache;

/// The size of all views together, past which the oldest go.
const MAX_BYTES: usize = 128 << 20;
/// An overhead that is counted for each view, so that their number has a bound too.
const BYTES_PER_VIEW: usize = 16 << 10;

pub struct Views(Mutex<SizedCache<u64, Arc<View>>>);

pub(super) struct View {
    pub id: u64,
    pub source: Uri,
    pub product: Arc<Product>,
    pub live: Option<Liveness>,
}

impl Snapshot {
    /// Keeps a text that never changes. The extension of `name` tells editors its language.
    pub fn view(&self, name: &str, generated: impl Into<GeneratedText>) -> Uri {
        let page = Page::new(name, generated);
        let id = identify([self.uri.as_str(), name, &page.generated.text]);
        let view =
            View { id, source: self.uri.clone(), product: Arc::new(page.into()), live: None };
        self.context.session.views.insert(id, Arc::new(view)).uri(0)
    }

    /// Opens a text beside the source.
    pub fn show(&self, uri: &Uri) -> Result<()> {
        self.open(&self.context.session.views.find(uri)?.0, false)
    }

    pub fn show_diff(&self, title: &str, before: &Uri, after: &Uri) -> Result<()> {
        let page = |uri| {
            let (view, index) = self.context.session.views.find(uri)?;
            view.page(index).cloned()
        };
        let change = Change { title: title.into(), before: page(before)?, after: page(after)? };
        let id = identify([before.as_str(), after.as_str()]);
        let product = Arc::new(Product::diff(&self.context, change));
        let view = View { id, source: self.uri.clone(), product, live: None };
        self.open(&self.context.session.views.insert(id, Arc::new(view)), false)
    }

    /// With `is_apart`, the view opens next to the last one, and does not cover it.
    pub(super) fn open(&self, view: &View, is_apart: bool) -> Result<()> {
        let session = &self.context.session;
        if !self.context.capabilities().extensions.views {
            let path =
                session.view_files.write(&view.uri(0), &view.page(0)?.name, &view.file_text());
            return self.show_file(&path.context("cannot write a temporary file")?);
        }
        let mut shown = view.outline();
        shown["source"] = json!(self.uri);
        shown["live"] = json!(view.live.is_some());
        shown["tool"] = json!(view.live.as_ref().map(|live| live.recipe.tool));
        shown["apart"] = json!(is_apart);
        session.editor.notify("irlens/show", shown);
        Ok(())
    }

    fn show_file(&self, path: &Path) -> Result<()> {
        let uri = Uri::from_file_path(path).context("the temporary folder has no URI")?;
        let params = lsp::ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection: None,
        };
        let support = &self.context.capabilities().window.show_document;
        let editor = &self.context.session.editor;
        let is_shown = support.as_ref().is_some_and(|show| show.support)
            && editor.request::<request::ShowDocument>(params).is_ok_and(|shown| shown.success);
        if !is_shown {
            self.context.inform(format!("The result is in {}", path.display()));
        }
        Ok(())
    }
}

impl View {
    pub(super) fn page(&self, index: usize) -> Result<&Page> {
        self.product.pages.get(index).context("this step is no longer part of the result")
    }

    pub(super) fn uri(&self, page: usize) -> Uri {
        let (id, name) = (self.id, &self.product.pages[page].name);
        format!("irlens:///{id:016x}/{page}/{name}").parse().expect("the name needs no escapes")
    }

    /// Which side of which change a page is.
    pub(super) fn title(&self, page: usize) -> Option<String> {
        let (side, title) = match &self.product.layout {
            Layout::Page => return None,
            Layout::Diff { title } => (page, title),
            Layout::Steps { title, .. } if page == 0 => return Some(title.clone()),
            Layout::Steps { steps, .. } => ((page - 1) % 2, &steps[(page - 1) / 2].title),
        };
        Some(format!("{} {title}", ["Before", "After"][side]))
    }

    /// The kind of view, and the URIs of its pages.
    pub(super) fn outline(&self) -> Value {
        match &self.product.layout {
            Layout::Page => json!({"kind": "view", "uri": self.uri(0)}),
            Layout::Diff { title } => {
                json!({"kind": "diff", "title": title, "before": self.uri(0), "after": self.uri(1)})
            }
            Layout::Steps { title, steps } => {
                let steps = steps.iter().enumerate().map(|(index, step)| {
                    let mut step = json!(step);
                    step["before"] = json!(self.uri(2 * index + 1));
                    step["after"] = json!(self.uri(2 * index + 2));
                    step
                });
                let steps = Vec::from_iter(steps);
                json!({"kind": "steps", "uri": self.uri(0), "title": title, "steps": steps})
            }
        }
    }

    /// The text for an editor that has no other place to say that it is out of date.
    pub(super) fn file_text(&self) -> String {
        let text = &self.product.pages[0].generated.text;
        match self.live.as_ref().and_then(|live| live.failure.as_ref()) {
            Some(failure) => format!("OUT OF DATE: {failure}\n{text}"),
            None => text.clone(),
        }
    }
}

impl Default for Views {
    fn default() -> Self {
        Self(Mutex::new(SizedCache::new(MAX_BYTES)))
    }
}

impl Views {
    /// The view that a URI names, and the index of its page.
    pub(super) fn find(&self, uri: &Uri) -> Result<(Arc<View>, usize)> {
        let found = address(uri).and_then(|(id, page)| Some((self.0.lock().get(&id)?, page)));
        found.context("this result is no longer kept; run its command again")
    }

    pub(super) fn insert(&self, id: u64, view: Arc<View>) -> Arc<View> {
        let bytes = view.product.pages.iter().map(Page::size).sum::<usize>() + BYTES_PER_VIEW;
        self.0.lock().insert(id, view.clone(), bytes);
        view
    }
}

pub(super) fn identify<const N: usize>(parts: [&str; N]) -> u64 {
    let mut hasher = Xxh3::new();
    std::hash::Hash::hash(&parts, &mut hasher);
    hasher.digest()
}

/// The view's id and the page's index in a URI.
pub(super) fn address(uri: &Uri) -> Option<(u64, usize)> {
    let mut parts = uri.path().as_str().split('/').skip(1);
    Some((u64::from_str_radix(parts.next()?, 16).ok()?, parts.next()?.parse().ok()?))
}
