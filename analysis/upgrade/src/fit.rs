//! Keeps an edit to what the file's own release reads.

use std::fmt;

use document::edit::rename_locals::Spellings;
use document::{Context, Edit, Module, PlacedItem, decode};
use itertools::Itertools;
use syntax::{Release, TextRange, TextSize};

use crate::{downgrade, rounds};

/// How much text one [`Fitter`] reads to renumber functions. Each edit costs its whole function.
const RENUMBERING_BUDGET: usize = 2 << 20;

const FUNCTION_OPENING: &str = "define void @f() {\n";
const FUNCTION_CLOSING: &str = "\n}";

/// Who closes the gaps that edits leave in a function's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    /// Each set of edits, which then reaches to the function's end.
    Closed,
    /// The caller, with [`crate::close_gaps`], once it has made many edits.
    Left,
}

/// Why edits cannot be made in a file of an earlier release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeldBack(String);

/// Respells edits for the releases of their modules.
pub struct Fitter {
    gaps: Gaps,
    budget: usize,
}

/// The text that some edits change, which can be parsed by itself.
struct Window<'a> {
    item: PlacedItem<'a>,
    /// The range in the document.
    range: TextRange,
    is_in_body: bool,
    edits: Vec<Edit>,
}

impl HeldBack {
    pub fn new(reason: String) -> Self {
        Self(format!("{reason}; `--llvm-version 22` allows it"))
    }
}

impl fmt::Display for HeldBack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for HeldBack {}

impl Fitter {
    pub fn new(gaps: Gaps) -> Self {
        Self { gaps, budget: RENUMBERING_BUDGET }
    }

    /// Edits that do the same as `edits`, in the syntax of the module's release. Ranges count from
    /// the start of the document.
    pub fn fit(&mut self, module: &Module, mut edits: Vec<Edit>) -> Result<Vec<Edit>, HeldBack> {
        if module.release().number >= Release::LINKED {
            return Ok(edits);
        }
        edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        let windows =
            edits.into_iter().map(|edit| Window::around(module, edit)).coalesce(Window::join);
        let (mut fitted, mut reason) = (Vec::new(), None);
        for window in windows {
            match window.respelled(module)? {
                Ok(edits) => fitted.extend(edits),
                Err(dropped) => reason = Some(dropped),
            }
        }
        if let Some(reason) = reason.filter(|_| fitted.is_empty()) {
            return Err(reason);
        }
        if module.release().number >= Release::NUMBERING_GAPS {
            return Ok(fitted);
        }
        let by_item = fitted.into_iter().chunk_by(|edit| module.item_at(edit.range.start()).start);
        let renumber = |(start, edits): (TextSize, _)| {
            self.renumbered(&Context::new(module, module.item_at(start)), Vec::from_iter(edits))
        };
        by_item.into_iter().map(renumber).flatten_ok().collect()
    }

    /// The `edits` to an item, with those that close the gaps they leave.
    fn renumbered(&mut self, context: &Context, edits: Vec<Edit>) -> Result<Vec<Edit>, HeldBack> {
        let (item, release) = (context.item, context.module.release().number);
        let in_body = |edit: &Edit| {
            item.body().is_some_and(|it| (it.range + item.start).contains_range(edit.range))
        };
        let is_inside = edits.iter().all(|edit| item.range().contains_range(edit.range));
        let may_take_number = edits.iter().any(|edit| in_body(edit) && !edit.range.is_empty());
        if !is_inside
            || !may_take_number
            || self.gaps == Gaps::Left && !context.has_external_block_refs()
        {
            return Ok(edits);
        }
        let no_gaps = format!("{release} allows no gap between the numbers of values");
        let Some(budget) = self.budget.checked_sub(item.text().len()) else {
            return Err(HeldBack(format!(
                "{no_gaps}; `irlens check --fix` makes it and renumbers"
            )));
        };
        self.budget = budget;
        let new = apply(item.text(), item.start, &edits);
        let document = document::parse(&new);
        let function = document.context_at(item.entity_range.start());
        let with_gap = function.as_ref().filter(|it| downgrade::first_gap(it, release).is_some());
        let Some((function, body)) = with_gap.and_then(|it| Some((it, it.item.item().body()?)))
        else {
            return Ok(edits);
        };
        if context.has_external_block_refs() || new.contains(document::text::UNDECODED) {
            return Err(HeldBack::new(no_gaps));
        }
        let new =
            apply(&new, TextSize::default(), &Spellings::consecutive(body).edits(function, body));
        Ok(Edit::between(item.text(), &new)
            .into_iter()
            .map(|edit| edit.moved(item.start))
            .collect())
    }
}

impl<'a> Window<'a> {
    fn around(module: &'a Module, edit: Edit) -> Self {
        let item = module.item_at(edit.range.start());
        let inside = edit.range - item.start;
        let body = item
            .body()
            .filter(|body| body.range.start() < inside.start() && inside.end() < body.range.end());
        let range = body.map_or(item.range(), |body| {
            let ends =
                [inside.start(), inside.end()].into_iter().filter_map(|it| body.instruction_at(it));
            ends.map(|id| body[id].range).fold(inside, TextRange::cover) + item.start
        });
        Self { item, range, is_in_body: body.is_some(), edits: vec![edit] }
    }

    fn join(mut self, next: Self) -> Result<Self, (Self, Self)> {
        if self.item.id != next.item.id
            || self.range.end() < next.range.start() && self.is_in_body == next.is_in_body
        {
            return Err((self, next));
        }
        self.range = self.range.cover(next.range);
        self.is_in_body &= next.is_in_body;
        self.edits.extend(next.edits);
        Ok(self)
    }

    /// The window's edits, respelled; or else why nothing is left of them.
    fn respelled(self, module: &Module) -> Result<Result<Vec<Edit>, HeldBack>, HeldBack> {
        let adds_text = self.edits.iter().any(|edit| !edit.content.is_empty());
        if !adds_text || self.edits.iter().any(|edit| !self.range.contains_range(edit.range)) {
            return Ok(Ok(self.edits));
        }
        let (release, old) =
            (module.release().number, &self.item.text()[self.range - self.item.start]);
        let (opening, closing) =
            if self.is_in_body { (FUNCTION_OPENING, FUNCTION_CLOSING) } else { ("", "") };
        let text = format!("{opening}{}{closing}", apply(old, self.range.start(), &self.edits));
        // Among typed pointers, a `ptr` is as foreign to LLVM 15 and 16 as it is to 14.
        let lacks_ptr = module.evidence().is_typed() && release < Release(17);
        if lacks_ptr && document::parse(&text).modules().any(|it| it.evidence().has_opaque_pointers)
        {
            return Err(HeldBack::new(format!("{release} cannot read `ptr` in this file")));
        }
        let respelled =
            rounds::translate(text.as_bytes(), Some(release), release, &[downgrade::respell_forms]);
        if let Some(refusal) = respelled.losses.refusal(release) {
            return Err(HeldBack::new(refusal));
        }
        if !respelled.is_changed() {
            return Ok(Ok(self.edits));
        }
        let new = decode(&respelled.bytes[opening.len()..respelled.bytes.len() - closing.len()]);
        Ok(match respelled.losses.lacking(release).filter(|_| new == old) {
            Some(lacking) => Err(HeldBack::new(lacking)),
            None => Ok(vec![Edit::replace(self.range, new)]),
        })
    }
}

/// `text`, which starts at `start`, with `edits` made.
fn apply(text: &str, start: TextSize, edits: &[Edit]) -> String {
    let edits =
        edits.iter().map(|edit| Edit::replace(edit.range - start, &edit.content)).collect_vec();
    decode(&Edit::apply(text.as_bytes(), &edits)).into_owned()
}
