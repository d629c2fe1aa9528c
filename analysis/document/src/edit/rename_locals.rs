//! Gives new names and numbers to a function's values and blocks, wherever they are written.

use ir::{Body, Definition, Key, Local, Namespace, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::format::{label_padding, lists_predecessors};
use syntax::{SyntaxToken, TextRange, TextSize, generated};

use crate::names::Referent;
use crate::{Context, Edit, Item, names};

/// New spellings, with no sigil and with any quotes that they need.
#[derive(Default)]
pub struct Spellings(FxHashMap<Local, String>);

impl Spellings {
    /// The numbers that LLVM would print: from 0, with no gaps.
    pub fn consecutive(body: &Body) -> Self {
        let numbered =
            body.locals().filter_map(|local| Some((local, body.name(local).key.number()?)));
        let changed = numbered.zip(0..).filter(|((_, old), new)| old != new);
        Self(changed.map(|((local, _), new)| (local, new.to_string())).collect())
    }

    /// The first local whose number leaves a gap, which LLVM allows only from release 18 on.
    pub fn first_gap(body: &Body) -> Option<Local> {
        let numbered =
            body.locals().filter_map(|local| Some((local, body.name(local).key.number()?)));
        numbered.zip(0..).find(|((_, number), place)| number != place).map(|((local, _), _)| local)
    }

    /// The new `names`, and the implicit numbers that shift because those and `removed` give up theirs.
    pub fn new(
        body: &Body,
        mut names: FxHashMap<Local, String>,
        removed: &FxHashSet<Local>,
    ) -> Self {
        let mut next = 0;
        for local in body.locals() {
            let name = body.name(local);
            match name.key.number() {
                _ if names.contains_key(&local) || removed.contains(&local) => {}
                Some(number) if name.is_implicit() => {
                    if number != next {
                        names.insert(local, next.to_string());
                    }
                    next += 1;
                }
                Some(number) => next = next.max(number + 1),
                None => {}
            }
        }
        Self(names)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn changes(&self, local: Local) -> bool {
        self.0.contains_key(&local)
    }

    /// How an operand will spell `local`. `text` is the function's.
    pub fn operand(&self, body: &Body, local: Local, text: &str) -> String {
        self.0
            .get(&local)
            .map_or_else(|| body.name(local).spelling(text).into(), |new| format!("%{new}"))
    }

    /// The edits in the function and in the items that take the address of one of its blocks.
    /// Their ranges count from the start of the document.
    pub fn edits(&self, context: &Context, body: &Body) -> Vec<Edit> {
        let mut edits = self.edits_within(context, body);
        edits.iter_mut().for_each(|edit| edit.range += context.item.start);
        if !self.0.keys().any(|local| matches!(local, Local::Block(_))) {
            return edits;
        }
        for item in names::block_address_users(context.module, context.item) {
            let other = Context::new(context.module, item);
            edits.extend(names::local_names(&other).filter_map(|name| {
                let local = body.find(own_key(context, name.referent)?)?;
                Some(Edit::replace(name.range, format!("%{}", self.0.get(&local)?)))
            }));
        }
        edits
    }

    /// The edits in the function alone. As in a rule's fix, their ranges count from its start.
    pub fn edits_within(&self, context: &Context, body: &Body) -> Vec<Edit> {
        let (meanings, blocks) = (meanings(body), blocks(body));
        let uses = names::local_names(context).filter(|name| !name.is_definition);
        let mut edits: Vec<Edit> = uses
            .filter_map(|name| {
                let (key, range) =
                    (own_key(context, name.referent)?, name.range - context.item.start);
                let local = meanings.get(&range).copied().or_else(|| body.find(key))?;
                Some(Edit::replace(range, format!("%{}", self.0.get(&local)?)))
            })
            .collect();
        for local in body.locals() {
            edits.extend(
                self.0.get(&local).and_then(|new| definition(&context.item, body, local, new)),
            );
        }
        for comment in context.item.comments_in(body.range) {
            edits.extend(self.in_comment(&blocks, &comment));
        }
        // Stable, so that a new label stays before the new name of its first instruction.
        edits.sort_by_key(|edit| (edit.range.start(), edit.range.end()));
        edits
    }

    /// The edits in `; preds = %a, %b`, and in the `; <label>:3` of early releases.
    fn in_comment(&self, blocks: &FxHashMap<Key, Local>, comment: &SyntaxToken) -> Vec<Edit> {
        let text = comment.text();
        let new = |key| self.0.get(blocks.get(&key)?);
        let label = generated::old_label_number(text).and_then(|range| {
            let key = Key::numbered(Namespace::Local, text[range].parse().ok()?);
            Some(Edit::replace(range, new(key)?))
        });
        let listed = generated::listed_predecessors(text).filter_map(|range| {
            let new = new(Key::of_token(Namespace::Local, &text[range]))?;
            Some(Edit::replace(range, format!("%{new}")))
        });
        let edits = label.into_iter().chain(listed);
        edits.map(|edit| edit.moved(comment.text_range().start())).collect()
    }
}

/// What each use means. An inserted line often repeats a number: then a label means the block of
/// that number, and any other operand means a value.
fn meanings(body: &Body) -> FxHashMap<TextRange, Local> {
    let blocks = blocks(body);
    let values: FxHashMap<_, _> =
        body.values.entries().map(|(id, value)| (value.name.key, Local::Value(id))).collect();
    let mut meanings = FxHashMap::default();
    body.walk(&mut |operand| {
        let Some(local) = operand.local() else { return };
        let key = body.name(local).key;
        let other = match (local, operand.ty == Type::Label) {
            (Local::Value(_), true) => blocks.get(&key),
            (Local::Block(_), false) => values.get(&key),
            _ => None,
        };
        meanings.insert(operand.range, other.copied().unwrap_or(local));
    });
    meanings
}

fn blocks(body: &Body) -> FxHashMap<Key, Local> {
    body.blocks.entries().map(|(id, block)| (block.name.key, Local::Block(id))).collect()
}

fn own_key(context: &Context, referent: Referent) -> Option<Key> {
    matches!(referent, Referent::Local(function, _) if function == context.item.id)
        .then(|| referent.key())
}

/// Renames a definition. An implicit number stays implicit, and an implicit name is written out.
fn definition(item: &Item, body: &Body, local: Local, new: &str) -> Option<Edit> {
    let range = body.name(local).range;
    if range.is_empty() && new.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    Some(match local {
        Local::Block(_) if range.is_empty() => {
            let margin = item.text()[..range.start().into()].trim_end_matches([' ', '\t']);
            if margin.ends_with(syntax::lines::BREAKS) {
                Edit::insert(TextSize::of(margin), format!("{new}:\n"))
            } else {
                Edit::insert(range.start(), format!("{new}: "))
            }
        }
        Local::Block(_) => label(item, range, format!("{new}:")),
        Local::Value(_) if !range.is_empty() => Edit::replace(range, format!("%{new}")),
        Local::Value(value) => match body[value].definition {
            Definition::Parameter(_) => Edit::insert(range.start(), format!(" %{new}")),
            _ => Edit::insert(range.start(), format!("%{new} = ")),
        },
    })
}

/// Renames a label. A list of predecessors that was in LLVM's column stays there.
fn label(item: &Item, range: TextRange, new: String) -> Edit {
    let list = super::trailing_comment(item, range.end());
    let gap = list
        .filter(|&comment| lists_predecessors(&item.text()[comment]))
        .map(|list| TextRange::new(range.end(), list.start()));
    match gap.filter(|&gap| item.text()[gap] == label_padding(&item.text()[range])) {
        Some(gap) => Edit::replace(range.cover(gap), format!("{new}{}", label_padding(&new))),
        None => Edit::replace(range, new),
    }
}
