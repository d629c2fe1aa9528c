//! Generated text, shown as read-only `irlens:` documents or as temporary files.

use std::path::Path;
use std::sync::{Arc, Weak};

use anyhow::{Context as _, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tools::GeneratedText;
use tower_lsp_server::ls_types::{
    Uri, request, {self as lsp},
};
use xxhash_rust::xxh3::Xxh3;

use super::context::RequestContext;
use super::file::Revision;
use super::snapshot::Snapshot;
use crate::report;
use crate::sized_cache::SizedCache;

/// The size of all views together, past which the oldest go.
const MAX_BYTES: usize = 128 << 20;
/// An overhead that is counted for each view, so that their number has a bound too.
const BYTES_PER_VIEW: usize = 16 << 10;

/// The most steps to show. Each is two views, and only so many views are kept.
pub const MAX_STEPS: usize = 1000;

/// One of a series of changes.
#[derive(Serialize)]
pub struct Step {
    pub title: String,
    pub before: Uri,
    pub after: Uri,
}

pub struct Views(Mutex<SizedCache<u64, Arc<View>>>);

type Generate = Arc<dyn Fn(&Snapshot) -> Result<GeneratedText> + Send + Sync>;

struct View {
    name: String,
    source: Uri,
    generated: GeneratedText,
    /// What the feature keeps for its own use, through [`RequestContext::view`].
    data: Value,
    /// How to make a live view again, and what it was last made from.
    live: Option<(Generate, Weak<Revision>)>,
}

impl Snapshot {
    /// Keeps a text for showing. The extension of `name` tells editors its language.
    pub fn view(&self, name: &str, generated: impl Into<GeneratedText>) -> Uri {
        self.view_with_data(name, generated.into(), Value::Null)
    }

    /// A view for which [`RequestContext::view`] gives `data` back.
    pub fn view_with_data(&self, name: &str, generated: GeneratedText, data: Value) -> Uri {
        let id = identify([self.uri.as_str(), name, &generated.text]);
        self.keep(id, name, generated, data, None)
    }

    /// A view that follows edits. It takes the place of this document's last one of that name.
    pub fn live_view(
        &self,
        name: &str,
        generate: impl Fn(&Snapshot) -> Result<GeneratedText> + Send + Sync + 'static,
    ) -> Result<Uri> {
        let id = identify([self.uri.as_str(), name]);
        Ok(self.keep(id, name, generate(self)?, Value::Null, Some(Arc::new(generate))))
    }

    /// Opens a view beside the source.
    pub fn show(&self, uri: &Uri) -> Result<()> {
        let view = self.context.session.views.find(uri)?;
        if self.present(json!({"kind": "view", "uri": uri, "live": view.live.is_some()})) {
            return Ok(());
        }
        let session = &self.context.session;
        let path = session.view_files.write(uri, &view.name, &view.generated.text);
        self.show_file(&path.context("cannot write a temporary file")?)
    }

    pub fn show_diff(&self, title: &str, before: &Uri, after: &Uri) -> Result<()> {
        if self.present(json!({"kind": "diff", "title": title, "before": before, "after": after})) {
            return Ok(());
        }
        self.show(&self.view(&format!("{title}.diff"), self.diff(before, after)?))
    }

    pub fn show_steps(&self, title: &str, steps: Vec<Step>) -> Result<()> {
        if self.present(json!({"kind": "steps", "title": title, "steps": steps})) {
            return Ok(());
        }
        let section = |step: &Step| {
            Ok(format!("# {}\n{}\n", step.title, self.diff(&step.before, &step.after)?))
        };
        let text = steps.iter().map(section).collect::<Result<String>>()?;
        self.show(&self.view(&format!("{title}.diff"), text))
    }

    /// Writes the temporary files of a document's live views again. A view that cannot be made, as
    /// the document is broken, keeps its last text.
    pub fn renew_view_files(&self) {
        let session = &self.context.session;
        for uri in session.view_files.views() {
            if session
                .views
                .find(&uri)
                .is_ok_and(|view| view.live.is_some() && view.source == self.uri)
                && let Ok(view) = up_to_date(&self.context, &uri)
                && let Err(error) = session.view_files.write(&uri, &view.name, &view.generated.text)
            {
                tracing::warn!("cannot write {} again: {error}", view.name);
            }
        }
    }

    fn keep(
        &self,
        id: u64,
        name: &str,
        generated: GeneratedText,
        data: Value,
        generate: Option<Generate>,
    ) -> Uri {
        let name = file_name(name);
        let uri = format!("irlens:///{id:016x}/{name}").parse().expect("the name needs no escapes");
        let live = generate.map(|generate| (generate, Arc::downgrade(&self.revision)));
        let view = View { name, source: self.uri.clone(), generated, data, live };
        self.context.session.views.insert(id, view);
        uri
    }

    /// Leaves the showing to an editor that knows `irlens/show`.
    fn present(&self, mut params: Value) -> bool {
        let knows_views = self.context.capabilities().extensions.views;
        if knows_views {
            params["source"] = json!(self.uri);
            self.context.session.editor.notify("irlens/show", params);
        }
        knows_views
    }

    fn diff(&self, before: &Uri, after: &Uri) -> Result<String> {
        let views = &self.context.session.views;
        let (before, after) = (views.find(before)?, views.find(after)?);
        let [old, new] = [&before, &after].map(|view| view.generated.text.as_bytes());
        let patch = report::diff::between([&before.name, &after.name], old, new);
        Ok(String::from_utf8_lossy(&patch).into())
    }

    fn show_file(&self, path: &Path) -> Result<()> {
        let session = &self.context.session;

        let uri = Uri::from_file_path(path).context("the temporary folder has no URI")?;
        let params = lsp::ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(true),
            selection: None,
        };
        let support = &self.context.capabilities().window.show_document;
        let is_shown = support.as_ref().is_some_and(|show| show.support)
            && session
                .editor
                .request::<request::ShowDocument>(params)
                .is_ok_and(|shown| shown.success);
        if !is_shown {
            self.context.inform(format!("The result is in {}", path.display()));
        }
        Ok(())
    }
}

impl RequestContext {
    /// The document that a view was made from, the view's text, and its data.
    pub fn view(&self, uri: &Uri) -> Result<(Uri, String, Value)> {
        let view = self.session.views.find(uri)?;
        Ok((view.source.clone(), view.generated.text.clone(), view.data.clone()))
    }

    /// The content of a view, made again if it is live and its source has changed.
    pub fn view_content(&self, uri: &Uri) -> Result<Value> {
        let view = up_to_date(self, uri)?;
        let mut content = json!(view.generated);
        content["source"] = json!(view.source);
        Ok(content)
    }
}

fn up_to_date(context: &RequestContext, uri: &Uri) -> Result<Arc<View>> {
    let view = context.session.views.find(uri)?;
    if let Some((generate, made_from)) = &view.live
        && let Some(id) = id_of(uri)
        && let Some(snapshot) = context.snapshot(&view.source)
        && !made_from.ptr_eq(&Arc::downgrade(&snapshot.revision))
    {
        snapshot.keep(id, &view.name, generate(&snapshot)?, Value::Null, Some(generate.clone()));
    }
    context.session.views.find(uri)
}

impl Default for Views {
    fn default() -> Self {
        Self(Mutex::new(SizedCache::new(MAX_BYTES)))
    }
}

impl Views {
    fn find(&self, uri: &Uri) -> Result<Arc<View>> {
        let view = id_of(uri).and_then(|id| self.0.lock().get(&id));
        view.context("this result is no longer kept; run its command again")
    }

    fn insert(&self, id: u64, view: View) {
        let GeneratedText { text, source_lines, .. } = &view.generated;
        // A live view also holds its last good text.
        let copies = 1 + usize::from(view.live.is_some());
        let bytes = copies * text.len() + size_of_val(&source_lines[..]) + BYTES_PER_VIEW;
        self.0.lock().insert(id, Arc::new(view), bytes);
    }
}

fn identify<const N: usize>(parts: [&str; N]) -> u64 {
    let mut hasher = Xxh3::new();
    std::hash::Hash::hash(&parts, &mut hasher);
    hasher.digest()
}

fn id_of(uri: &Uri) -> Option<u64> {
    u64::from_str_radix(uri.path().as_str().split('/').nth(1)?, 16).ok()
}

/// A name that is safe in a path and in a URI. A long one loses its middle, not its extension.
fn file_name(name: &str) -> String {
    const HALF: usize = 40;
    let words = name
        .split(|character: char| !character.is_ascii_alphanumeric() && !"._-".contains(character));
    let name =
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-").replace("-.", ".");
    match name.trim_start_matches('.') {
        "" => "result".into(),
        name if name.len() > 2 * HALF => {
            format!("{}-{}", &name[..HALF], &name[name.len() - HALF..])
        }
        name => name.into(),
    }
}
