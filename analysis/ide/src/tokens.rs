//! The colour of each token.

use document::names::Referent;
use document::{Context, Document, Encoding, Position, names};
use ir::{Definition, Entity, Key, Local, Namespace};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use syntax::{NodeExt, SyntaxKind, SyntaxToken, TextRange, TextSize};

macro_rules! legend {
    ($($(#[$comment:meta])* $legend:ident { $($(#[$note:meta])* $variant:ident $name:literal)* })*) => {$(
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $legend { $($(#[$note])* $variant,)* }

        impl $legend {
            /// As editors' themes know them, in the order of the variants.
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    )*};
}

legend! {
    Class {
        Comment "comment" Keyword "keyword" Modifier "modifier" Type "type" Struct "struct"
        Function "function" Variable "variable" Parameter "parameter" Label "label" Number "number"
        String "string" Constant "enumMember" Field "property" Comdat "namespace"
        /// Attributes and their groups.
        Attribute "decorator"
        /// Metadata, summaries, and the directives of a test.
        Metadata "macro"
    }
    Modifier {
        Declaration "declaration" Global "static" Constant "readonly" Intrinsic "defaultLibrary"
        /// The tokens of `add`, `br` and the like, apart from other keywords.
        Instruction "instruction"
        Unused "unused" Unreachable "unreachable"
    }
}

/// A coloured piece of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub start: Position,
    pub length: u32,
    pub class: Class,
    /// A bit for each [`Modifier`].
    pub modifiers: u32,
}

/// A range of the item, with its class and its modifiers.
type Span = (TextRange, Class, u32);

impl Modifier {
    fn when(self, condition: bool) -> u32 {
        u32::from(condition) << self as u32
    }
}

/// The tokens that touch `range`, in the order of the text.
pub fn in_range(document: &Document, range: TextRange, encoding: Encoding) -> Vec<Token> {
    let items: Vec<_> = crate::items_in(document, range).collect();
    let tokens = items.into_par_iter().with_min_len(256).flat_map_iter(|(module, item)| {
        let mut spans = spans(&Context::new(module, item), range);
        spans.retain(|(span, ..)| (*span + item.start).intersect(range).is_some());
        let first = spans.first().map_or_else(TextSize::default, |(span, ..)| span.start());
        locate(
            item.item().text(),
            first,
            document.position(item.start + first, encoding),
            &spans,
            encoding,
        )
    });
    tokens.collect()
}

/// Gives `spans` their lines and columns. It walks on from `reached`, which is at `position`, so
/// that a long line is measured once.
fn locate(
    text: &str,
    mut reached: TextSize,
    mut position: Position,
    spans: &[Span],
    encoding: Encoding,
) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(spans.len());
    for &(range, class, modifiers) in spans {
        for (piece, is_token) in [(TextRange::new(reached, range.start()), false), (range, true)] {
            for line in syntax::lines::with_ends(&text[piece]) {
                let content = syntax::lines::first(line);
                let length = encoding.length(content);
                if is_token && length > 0 {
                    tokens.push(Token { start: position, length, class, modifiers });
                }
                position = if content.len() < line.len() {
                    Position { line: position.line + 1, column: 0 }
                } else {
                    Position { column: position.column + length, ..position }
                };
            }
        }
        reached = range.end();
    }
    tokens
}

fn spans(context: &Context, wanted: TextRange) -> Vec<Span> {
    let item = context.item;
    let is_wanted = |range: TextRange| range.intersect(wanted).is_some();
    let (mut locals, mut others) = (Vec::new(), Vec::new());
    for token in item.syntax().descendant_tokens() {
        locals.extend(names::local_name(context, &token));
        match token.kind() {
            _ if !is_wanted(token.text_range() + item.start) => {}
            SyntaxKind::Comment => classify_comment(context, token.text_range(), &mut others),
            _ => others.extend(classify_token(&token)),
        }
    }
    let used = locals.iter().filter(|name| !name.is_definition).map(|name| name.referent).collect();
    let names = names::module_names(item)
        .filter(|name| context.text(name.range - item.start) != "comdat")
        .chain(locals)
        .filter(|name| is_wanted(name.range));
    let mut spans: Vec<Span> = names.map(|name| classify_name(context, name, &used)).collect();
    spans.append(&mut others);
    // Stable, so that a name's class wins over that of its token.
    spans.sort_by_key(|(range, ..)| range.start());
    spans.dedup_by_key(|(range, ..)| range.start());
    if let Some(body) = item.body().filter(|body| body.has_known_flow) {
        for (range, _, modifiers) in &mut spans {
            let block = body
                .block_at(range.start())
                .filter(|&block| body[block].range.contains_range(*range));
            *modifiers |= Modifier::Unreachable
                .when(block.is_some_and(|block| !body.dominators().is_reachable(block)));
        }
    }
    spans
}

fn classify_token(token: &SyntaxToken) -> Option<Span> {
    use SyntaxKind::*;
    let class = match token.kind() {
        Keyword | Opcode | Predicate => Class::Keyword,
        Flag | Ordering | Linkage | Convention => Class::Modifier,
        AttributeName => Class::Attribute,
        TypeName => Class::Type,
        ConstantName | Enumerator => Class::Constant,
        Integer | Float => Class::Number,
        Quoted | UnclosedQuote => Class::String,
        UnclosedComment => Class::Comment,
        Label => Class::Field,
        Local => Class::Variable,
        MetadataName | RecordName | Bang => Class::Metadata,
        // Recovery skipped it, and its line should not turn grey while it is being written.
        Word => match syntax::language::class(token.text())? {
            syntax::language::Class::Type => Class::Type,
            syntax::language::Class::Constant => Class::Constant,
            syntax::language::Class::Attribute(_) => Class::Attribute,
            _ => Class::Keyword,
        },
        _ => return None,
    };
    Some((token.text_range(), class, Modifier::Instruction.when(token.kind() == Opcode)))
}

fn classify_name(context: &Context, name: names::Occurrence, used: &FxHashSet<Referent>) -> Span {
    let range = name.range - context.item.start;
    let (class, modifiers) = match name.referent {
        Referent::Item(key) => classify_item(context, key, name.is_definition, context.text(range)),
        Referent::Local(..) => {
            let body = context.item.body();
            let is_unused = name.is_definition && !used.contains(&name.referent) && body.is_some();
            match (name.referent.local(context.module), body) {
                (Some(Local::Block(_)), _) => (Class::Label, 0),
                (Some(Local::Value(value)), Some(body))
                    if body.values.get(ir::Id::index(value)).is_some_and(|value| {
                        !matches!(value.definition, Definition::Parameter(_))
                    }) =>
                {
                    (Class::Variable, Modifier::Unused.when(is_unused))
                }
                (None, Some(_)) => (Class::Variable, 0),
                _ => (Class::Parameter, Modifier::Unused.when(is_unused)),
            }
        }
    };
    (range, class, modifiers | Modifier::Declaration.when(name.is_definition))
}

fn classify_item(context: &Context, key: Key, is_definition: bool, token: &str) -> (Class, u32) {
    match key.namespace() {
        Namespace::Type => return (Class::Struct, 0),
        Namespace::Comdat => return (Class::Comdat, 0),
        Namespace::AttributeGroup => return (Class::Attribute, 0),
        Namespace::Metadata | Namespace::Summary => return (Class::Metadata, 0),
        Namespace::Global | Namespace::Local => {}
    }
    let (entity, is_intrinsic) =
        (context.lookup(key).map(|item| &item.entity), syntax::literal::intrinsic(token).is_some());
    let is_local = entity.and_then(Entity::symbol).is_some_and(|symbol| symbol.linkage.is_local());
    let is_declaration =
        matches!(entity, Some(Entity::Function(function)) if function.body.is_none());
    let unused =
        Modifier::Unused.when(is_definition && (is_local || is_declaration) && context.is_unused());
    match entity {
        Some(Entity::Variable(variable)) => (
            Class::Variable,
            unused | Modifier::Global.when(true) | Modifier::Constant.when(variable.is_constant),
        ),
        Some(Entity::Function(_)) => {
            (Class::Function, unused | Modifier::Intrinsic.when(is_intrinsic))
        }
        _ if is_intrinsic => (Class::Function, Modifier::Intrinsic.when(true)),
        _ => (Class::Variable, unused | Modifier::Global.when(true)),
    }
}

/// Adds a comment's spans. In a test, `RUN:` and `CHECK-NEXT:` stand out from the rest.
fn classify_comment(context: &Context, range: TextRange, spans: &mut Vec<Span>) {
    let found =
        context.is_lit_test().then(|| syntax::lit::keyword_in(context.text(range))).flatten();
    let Some(keyword) = found else { return spans.push((range, Class::Comment, 0)) };
    let [start, end] = [keyword.start(), keyword.end()].map(|offset| range.start() + offset);
    spans.push((TextRange::new(range.start(), start), Class::Comment, 0));
    spans.push((TextRange::new(start, end), Class::Metadata, 0));
    spans
        .extend((end < range.end()).then(|| (TextRange::new(end, range.end()), Class::Comment, 0)));
}
