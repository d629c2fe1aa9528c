//! What a view shows: a page, a diff of two pages, or a series of diffs.

use std::sync::Arc;

use document::wording::acts;
use serde::Serialize;
use serde_json::Value;
use tools::GeneratedText;

use super::context::RequestContext;
use crate::report;

/// The most steps to show.
const MAX_STEPS: usize = 1000;

pub struct Product {
    /// A diff has its two sides. Steps have their list, and then two sides for each.
    pub(super) pages: Vec<Page>,
    pub(super) layout: Layout,
    /// What the reader must know to trust the view, such as that its function has an error.
    pub(super) caveat: Option<String>,
}

pub(super) enum Layout {
    Page,
    Diff { title: String },
    Steps { title: String, steps: Vec<Step> },
}

#[derive(Clone)]
pub struct Page {
    /// A file's name, whose extension tells editors the language.
    pub(super) name: String,
    pub(super) generated: GeneratedText,
    /// What an editor needs to draw the page as a picture, or to link it to the source files.
    pub(super) data: Value,
    /// Writes the text again for a number of columns.
    pub(super) fit: Option<Arc<dyn Fn(usize) -> GeneratedText + Send + Sync>>,
}

pub struct Change {
    pub title: String,
    pub before: Page,
    pub after: Page,
}

/// A change, as a timeline lists it. The figures count lines.
#[derive(Serialize)]
pub(super) struct Step {
    pub title: String,
    added: usize,
    removed: usize,
    lines: usize,
}

impl Page {
    pub fn new(name: &str, generated: impl Into<GeneratedText>) -> Self {
        Self { name: file_name(name), generated: generated.into(), data: Value::Null, fit: None }
    }

    pub fn with_data(self, data: Value) -> Self {
        Self { data, ..self }
    }

    pub fn fitted_by(self, fit: impl Fn(usize) -> GeneratedText + Send + Sync + 'static) -> Self {
        Self { fit: Some(Arc::new(fit)), ..self }
    }

    /// About how many bytes the page holds.
    pub(super) fn size(&self) -> usize {
        /// What a picture's data takes for each line of its text.
        const DATA_PER_LINE: usize = 1 << 10;
        let GeneratedText { text, source_lines, .. } = &self.generated;
        let data = if self.data.is_null() { 0 } else { DATA_PER_LINE * source_lines.len() };
        text.len() + size_of_val(&source_lines[..]) + data
    }
}

impl Change {
    /// A change of IR. Values that were only renumbered get their new numbers on both sides.
    pub fn of_ir(title: String, [old_name, new_name]: [&str; 2], old: &str, new: String) -> Self {
        let before = Page::new(old_name, tools::compare::renumber_like(old, &new));
        Self { title, before, after: Page::new(new_name, new) }
    }

    fn patch(&self) -> String {
        let [old, new] = [&self.before, &self.after].map(|page| page.generated.text.as_bytes());
        let patch = report::diff::between([&self.before.name, &self.after.name], old, new);
        String::from_utf8_lossy(&patch).into()
    }

    fn step(&self) -> Step {
        let patch = self.patch();
        let count = |sign| patch.lines().skip(2).filter(|line| line.starts_with(sign)).count();
        let (title, lines) = (self.title.replace(acts, " "), self.after.generated.text.lines());
        Step { title, added: count('+'), removed: count('-'), lines: lines.count() }
    }
}

impl From<Page> for Product {
    fn from(page: Page) -> Self {
        Self { pages: vec![page], layout: Layout::Page, caveat: None }
    }
}

impl Product {
    /// Two sides, or a unified diff for an editor that cannot lay them out.
    pub fn diff(context: &RequestContext, change: Change) -> Self {
        if !context.capabilities().extensions.views {
            return Page::new(&format!("{}.diff", change.title), change.patch()).into();
        }
        let Change { title, before, after } = change;
        Self { pages: vec![before, after], layout: Layout::Diff { title }, caveat: None }
    }

    /// A timeline of the first [`MAX_STEPS`] changes, or else their diffs in one text.
    pub fn steps(
        context: &RequestContext,
        title: String,
        changes: impl ExactSizeIterator<Item = Change>,
    ) -> Self {
        let count = changes.len();
        let caveat = (count > MAX_STEPS)
            .then(|| format!("showing {MAX_STEPS} of {count} steps; the command line has all"));
        let changes = Vec::from_iter(changes.take(MAX_STEPS));
        if !context.capabilities().extensions.views {
            let section = |change: &Change| format!("# {}\n{}\n", change.title, change.patch());
            let text = String::from_iter(changes.iter().map(section));
            return Self::from(Page::new(&format!("{title}.diff"), text)).with_caveat(caveat);
        }
        let steps = Vec::from_iter(changes.iter().map(Change::step));
        let line = |Step { title, added, removed, .. }: &Step| {
            format!("{:>5} {:>5}  {title}\n", format!("+{added}"), format!("-{removed}"))
        };
        let list = Page::new(&format!("{title}.steps"), String::from_iter(steps.iter().map(line)));
        let sides = changes.into_iter().flat_map(|change| [change.before, change.after]);
        let pages = std::iter::once(list).chain(sides).collect();
        Self { pages, layout: Layout::Steps { title, steps }, caveat }
    }

    pub fn with_caveat(self, caveat: Option<String>) -> Self {
        Self { caveat: caveat.or(self.caveat), ..self }
    }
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
