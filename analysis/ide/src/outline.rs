//! A document's structure: its symbols, what can be folded, and what can be selected.

use analyses::demangle::demangle;
use document::wording::shortened;
use document::{Context, Document, Module, PlacedItem};
use ir::{Body, Entity};
use itertools::Itertools;
use syntax::container::machine_ir::{self, Section};
use syntax::{NodeExt, SyntaxKind, TextRange, TextSize};

/// How many characters a symbol's detail has.
const MAX_DETAIL_LENGTH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    /// A snapshot of a pass dump, or a part of a `split-file` test.
    Part,
    Function,
    Declaration,
    Variable,
    Constant,
    Type,
    Comdat,
    Attributes,
    Metadata,
    Block,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub detail: String,
    pub kind: OutlineKind,
    pub range: TextRange,
    pub name_range: TextRange,
    pub children: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub first_line: u32,
    pub last_line: u32,
    pub is_comment: bool,
}

/// The symbols that touch `window`, and one that stands for the text on each side of it. Numbered
/// metadata is left out: debug info has a hundred nodes for each function.
pub fn symbols(document: &Document, window: TextRange) -> Vec<Symbol> {
    let of_module = |module: &Module| {
        let children = items(module, window).filter_map(|it| with_blocks(it, window)).collect();
        let Some(title) = module.title().filter(|title| !title.is_empty()) else { return children };
        let banner = banner(document, module);
        // A range holds its end too, so the next part's banner must lie beyond it.
        let last = document.line_of(module.range().end() - TextSize::new(1));
        let range = banner.cover(line(document, last));
        let (name, detail) = (title.into(), String::new());
        vec![Symbol { name, detail, kind: OutlineKind::Part, range, name_range: banner, children }]
    };
    let parts = document.parts().filter(|part| touches(part.range(), window));
    let mut symbols = Vec::from_iter(parts.flat_map(of_module));
    symbols.extend(machine_functions(document).into_iter().filter(|it| touches(it.range, window)));
    let rest = |side: &str, offset| Symbol {
        name: format!("… more {side}"),
        detail: "in a large file, search the workspace's symbols".into(),
        kind: OutlineKind::Part,
        range: TextRange::empty(offset),
        name_range: TextRange::empty(offset),
        children: Vec::new(),
    };
    let above = (window.start() > 0.into()).then(|| rest("above", 0.into()));
    let below = (window.end() < document.end()).then(|| rest("below", document.end()));
    above.into_iter().chain(symbols).chain(below).collect()
}

fn touches(range: TextRange, window: TextRange) -> bool {
    range.intersect(window).is_some()
}

fn items(module: &Module, window: TextRange) -> impl Iterator<Item = PlacedItem<'_>> {
    module.items_from(window.start()).take_while(move |item| item.start <= window.end())
}

/// A line, without its end.
fn line(document: &Document, line: u32) -> TextRange {
    let whole = document.lines_around(TextRange::empty(document.line_start(line)));
    TextRange::at(whole.start(), TextSize::of(syntax::lines::first(&document.slice(whole))))
}

fn machine_functions(document: &Document) -> Vec<Symbol> {
    fn symbol(text: &str, section: &Section, kind: OutlineKind) -> Symbol {
        Symbol {
            name: section.name.into(),
            detail: String::new(),
            kind,
            range: section.range,
            name_range: syntax::range_in(text, section.name),
            children: section
                .blocks
                .iter()
                .map(|it| symbol(text, it, OutlineKind::Block))
                .collect(),
        }
    }
    let text = if document.is_machine_ir() { document.text() } else { String::new() };
    let functions = machine_ir::functions(&text).into_iter().filter(|it| !it.name.is_empty());
    functions.map(|function| symbol(&text, &function, OutlineKind::Function)).collect()
}

/// The line above a module that has a title, without its end.
fn banner(document: &Document, module: &Module) -> TextRange {
    let end = module.range().start().checked_sub(1.into()).unwrap_or_default();
    TextRange::new(document.line_start(document.line_of(end)), end)
}

fn with_blocks(item: PlacedItem, window: TextRange) -> Option<Symbol> {
    let symbol = symbol(item)?;
    let blocks = item.body().into_iter().flat_map(|body| body.blocks.iter());
    let blocks = blocks.filter(|block| touches(block.range + item.start, window));
    let children = blocks.filter(|block| !block.name.is_implicit()).map(|block| Symbol {
        name: item.text()[block.name.range].into(),
        detail: String::new(),
        kind: OutlineKind::Block,
        range: block.range + item.start,
        name_range: block.name.range + item.start,
        children: Vec::new(),
    });
    Some(Symbol { children: children.collect(), ..symbol })
}

/// An item's symbol, without its blocks.
pub fn symbol(item: PlacedItem) -> Option<Symbol> {
    let (kind, ty) = match &item.entity {
        Entity::Function(function) => {
            let kind = if function.body.is_some() {
                OutlineKind::Function
            } else {
                OutlineKind::Declaration
            };
            (kind, function.signature.to_string())
        }
        Entity::Variable(variable) if variable.is_constant => {
            (OutlineKind::Constant, variable.ty.to_string())
        }
        Entity::Variable(variable) => (OutlineKind::Variable, variable.ty.to_string()),
        Entity::Alias(alias) => (OutlineKind::Variable, alias.ty.to_string()),
        Entity::Type => (OutlineKind::Type, String::new()),
        Entity::Comdat(_) => (OutlineKind::Comdat, String::new()),
        Entity::AttributeGroup(members) => (
            OutlineKind::Attributes,
            members.iter().map(|member| &item.text()[member.range]).join(" "),
        ),
        Entity::NamedMetadata => (OutlineKind::Metadata, String::new()),
        _ => return None,
    };
    let written = item.name().filter(|name| !name.is_empty())?;
    let name_range = item.definition?.range + item.start;
    let (name, detail) = match demangle(written) {
        Some(demangled) => (demangled, written.into()),
        None => (written.into(), ty),
    };
    let (detail, range) = (shortened(&detail, MAX_DETAIL_LENGTH), item.entity_range + item.start);
    Some(Symbol { name, detail, kind, range, name_range, children: Vec::new() })
}

/// The ranges in `window` that can be folded. The larger kinds come first, for an editor that takes
/// only so many.
pub fn folds(document: &Document, window: TextRange) -> Vec<Fold> {
    let items = || crate::items_in(document, window).map(|(_, item)| item);
    let titled = document.parts().filter(|part| part.title().is_some());
    let parts = titled.map(|module| banner(document, module).cover(module.range()));
    let inner = items().flat_map(|item| {
        item.item().body().into_iter().flat_map(within).map(move |range| range + item.start)
    });
    let entities = items()
        .filter(|item| item.text()[item.entity_range].contains(syntax::lines::BREAKS))
        .map(|item| match item.body() {
            // The closing brace stays in view.
            Some(body) => {
                TextRange::new(
                    item.entity_range.start(),
                    body.blocks.last().map_or(body.range, |last| last.range).end(),
                ) + item.start
            }
            None => item.entity_range + item.start,
        });
    let machine = machine_functions(document).into_iter().flat_map(|function| {
        [function.range].into_iter().chain(function.children.into_iter().map(|block| block.range))
    });
    let modules = document.modules().filter(|module| touches(module.range(), window));
    let code = parts
        .chain(modules.flat_map(|module| sections(module, window)))
        .chain(entities)
        .chain(inner);
    // An editor takes one fold for each first line, and so a block of checks goes before its comment.
    let comments =
        crate::check_lines::blocks(document).into_iter().chain(items().flat_map(comments));
    let comments = comments.unique_by(|range| document.line_of(range.start()));
    let all = code.chain(machine).map(|range| (range, false)).chain(comments.map(|it| (it, true)));
    let fold = |(range, is_comment): (TextRange, bool)| {
        let last = range.end().checked_sub(1.into())?;
        let (first_line, last_line) = (document.line_of(range.start()), document.line_of(last));
        (first_line < last_line).then_some(Fold { first_line, last_line, is_comment })
    };
    all.filter(|&(range, _)| touches(range, window)).filter_map(fold).collect()
}

/// The ranges of blocks, and of the instructions that have a case on each line.
fn within(body: &Body) -> impl Iterator<Item = TextRange> {
    let blocks =
        body.blocks.iter().filter(|block| !block.name.is_implicit()).map(|block| block.range);
    let switches =
        body.instructions.iter().filter(|instruction| instruction.opcode == ir::Opcode::Switch);
    blocks.chain(switches.map(|switch| switch.range))
}

/// The runs of types, of globals, of declarations, of attribute groups or of metadata.
fn sections(module: &Module, window: TextRange) -> Vec<TextRange> {
    let runs = items(module, window)
        .chunk_by(|item| (std::mem::discriminant(&item.entity), item.body().map(|_| item.id)));
    let span = |(_, mut run): (_, itertools::Group<_, _, _>)| {
        let [first, last]: [PlacedItem; 2] = [run.next()?, run.last()?];
        Some((first.entity_range + first.start).cover(last.entity_range + last.start))
    };
    runs.into_iter().filter_map(span).collect()
}

/// The runs of lines that are comments. Editors ask for folds after every edit, which is too often
/// to build every item's tree, so this looks only at how lines start.
fn comments(item: PlacedItem) -> Vec<TextRange> {
    let mut runs: Vec<TextRange> = Vec::new();
    let mut start = item.start;
    for line in syntax::lines::with_ends(item.text()) {
        let range = TextRange::at(start, TextSize::of(line));
        start = range.end();
        match runs.last_mut() {
            _ if !line.trim_start().starts_with(';') => {}
            Some(run) if run.end() == range.start() => *run = run.cover(range),
            _ => runs.push(range),
        }
    }
    runs
}

/// The ranges around `offset`, from the widest.
pub fn selections(context: &Context, offset: TextSize) -> Vec<TextRange> {
    let root = context.item.syntax();
    let cursor = (offset - context.item.start).min(root.text_range().end());
    let token = root.tokens_touching(cursor).max_by_key(|token| {
        (token.kind() != SyntaxKind::Whitespace, token.kind().symbol().is_none())
    });
    let ranges = token.into_iter().flat_map(|token| {
        let own = (token.kind() != SyntaxKind::Whitespace).then(|| token.text_range());
        own.into_iter().chain(token.parent_ancestors().map(|node| node.text_range()))
    });
    let ranges = ranges.map(|range| range + context.item.start).chain([context.module.range()]);
    ranges.dedup().collect_vec().into_iter().rev().collect()
}
