use itertools::Itertools;
use syntax::language::{self, Opcode};
use syntax::literal::{self, Spelling};
use syntax::{Expected, Problem, SyntaxKind, TextRange, TextSize, Token};

use super::habits::{self, Line};
use crate::wording::{nearest, quote};
use crate::{Context, Diagnostic, Edit, Report};

crate::declare_rule! {
    /// Finds text that is not LLVM IR.
    ///
    /// Reading goes on at the next instruction, so each broken one gets a message of its own.
    ///
    /// ```llvm,bad
    /// define i32 @twice(i32 %n) {
    ///   %sum = add i32 %n %n
    ///   ret i32 %sum
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// define i32 @twice(i32 %n) {
    ///   %sum = add i32 %n, %n
    ///   ret i32 %sum
    /// }
    /// ```
    "syntax", Verify, Error
}

/// The most errors of an item that are compared with the habits of C.
const MAX_HABITS: usize = 64;

pub(super) fn check(context: &Context, report: &mut Report) {
    for problem in context.item.problems() {
        let &Problem::Unexpected { expected, found, after } = problem else { continue };
        match found.kind {
            SyntaxKind::UnclosedQuote => {
                report
                    .at(found.range, "this string has no closing quote")
                    .help("a quote inside a string is written `\\22`");
            }
            SyntaxKind::UnclosedComment => {
                report.at(found.range, "this comment has no closing `*/`");
            }
            _ => unexpected(context, expected, found, after, report),
        }
    }
    nul_in_names(context, report);
}

/// Reports each unknown word once, but for those that may be a later release's.
pub(super) fn unknown_words(context: &Context, report: &mut Report) {
    for (expected, found) in unknown(context).filter(|&it| !may_be_later(context, it)) {
        unexpected(context, expected, found, TextRange::empty(found.range.start()), report);
        report.repeat_last();
    }
}

/// The unknown words that are no error, as a later release may have them.
pub fn later_words(context: &Context) -> impl Iterator<Item = TextRange> {
    unknown(context).filter(|&it| may_be_later(context, it)).map(|(_, found)| found.range)
}

fn unknown(context: &Context) -> impl Iterator<Item = (Expected, Token)> {
    context.item.item().problems().iter().filter_map(|problem| match *problem {
        Problem::UnknownWord { expected, found } => Some((expected, found)),
        _ => None,
    })
}

/// A word that is one letter away from a known one is taken for a typo.
fn may_be_later(context: &Context, (expected, found): (Expected, Token)) -> bool {
    let word = context.text(found.range);
    let is_typo = |known: &&str| strsim::damerau_levenshtein(word, known) <= 1;
    context.module.release().allows_unknown_words() && !spellings(expected).iter().any(is_typo)
}

/// LLVM's lexer refuses a NUL byte in any name but a metadata list's. Each name is one error.
fn nul_in_names(context: &Context, report: &mut Report) {
    // A NUL is either there as it is, or escaped.
    if memchr::memchr2(0, b'\\', context.source().as_bytes()).is_none() {
        return;
    }
    let has_nul = |&range: &TextRange| {
        let name = context.text(range);
        name.ends_with(['"', ':'])
            && matches!(literal::name(name), Spelling::Text(bytes) if bytes.contains(&0))
    };
    let item = context.item.item();
    let globals = item.definition.iter().chain(&item.references).map(|name| name.range);
    let mut mentions = globals.filter(has_nul).collect_vec();
    if let Some(body) = item.body() {
        let globals = mentions.len();
        mentions.extend(body.locals().map(|local| body.name(local).range).filter(has_nul));
        if mentions.len() > globals {
            body.walk(&mut |it| mentions.extend(it.local().map(|_| it.range).filter(has_nul)));
        }
    }
    for range in mentions.into_iter().sorted_by_key(|range| range.start()) {
        let Spelling::Text(bytes) = literal::name(context.text(range)) else { continue };
        let name = quote(literal::print_name(&bytes));
        report.repeated(range, format!("a name cannot hold a NUL byte, as {name} does"));
    }
}

fn unexpected(
    context: &Context,
    expected: Expected,
    found: Token,
    after: TextRange,
    report: &mut Report,
) {
    let (wanted, text) = (describe(expected), context.text(found.range));
    let is_on_later_line = context
        .text(TextRange::new(after.end(), found.range.start()))
        .contains(syntax::lines::BREAKS);
    let starts_line = matches!(expected, Expected::Item | Expected::Instruction)
        && !context.text(after).ends_with('=');
    let is_unfinished = found.kind == SyntaxKind::End || is_on_later_line && !starts_line;
    let place = if is_unfinished { after } else { found.range };
    let is_worth_it = report.len() < MAX_HABITS && !place.is_empty();
    let line = is_worth_it.then(|| Line::new(context, place, found.range.start(), expected));
    if let Some(habit) = line.flatten().as_ref().and_then(habits::recognize) {
        return habit.explain(report.at(place, ""));
    }
    if is_unfinished {
        let diagnostic =
            report.at(after, format!("expected {wanted} after {}", quote(context.text(after))));
        return close(context, expected, after, diagnostic);
    }
    let message = match (expected, found.kind) {
        (Expected::Instruction, SyntaxKind::Word) => {
            format!("there is no instruction {}", quote(text))
        }
        (Expected::Attribute, _) => format!("there is no attribute {}", quote(text)),
        _ => format!("expected {wanted}, found {}", quote(text)),
    };
    let diagnostic = report.at(found.range, message);
    if let Some(help) = advice(context, expected, found) {
        diagnostic.help(help);
    } else if let Some(near) = nearest(text, spellings(expected))
        .filter(|_| found.kind == SyntaxKind::Word && language::class(text).is_none())
    {
        diagnostic.suggest(near);
    } else if matches!(expected, Expected::Token(SyntaxKind::Comma) | Expected::CommaOr(_))
        && starts_operand(found, text)
        && !is_subscript(context, found, after)
    {
        diagnostic
            .unsafe_fix("Assume that only the comma is missing", [Edit::insert(after.end(), ",")]);
    }
}

/// Offers the bracket that ends an unfinished line or function.
fn close(context: &Context, expected: Expected, after: TextRange, diagnostic: &mut Diagnostic) {
    use SyntaxKind::{LeftBrace, RightAngle, RightBrace, RightBracket, RightParen};
    let (Expected::Token(kind) | Expected::CommaOr(kind)) = expected else { return };
    let body = context
        .item
        .body()
        .filter(|body| expected == Expected::Token(RightBrace) && body.range.end() == after.end());
    if let Some(body) = body {
        diagnostic.message = "this function's body is never closed".into();
        diagnostic.related(TextRange::at(body.range.start(), TextSize::new(1)), "it opens here");
        let end = context.item.lines_around(after).end();
        let line_break = if context.text(TextRange::up_to(end)).ends_with(syntax::lines::BREAKS) {
            ""
        } else {
            "\n"
        };
        diagnostic.unsafe_fix(
            "Assume that the function ends here",
            [Edit::insert(end, format!("{line_break}}}\n"))],
        );
    } else if let (LeftBrace | RightAngle | RightBrace | RightBracket | RightParen, Some(symbol)) =
        (kind, kind.symbol())
    {
        let space = if matches!(kind, LeftBrace | RightBrace) { " " } else { "" };
        let edit = Edit::insert(after.end(), format!("{space}{symbol}"));
        diagnostic.unsafe_fix(format!("Assume that only `{symbol}` is missing"), [edit]);
    }
}

fn describe(expected: Expected) -> String {
    let token = |kind: SyntaxKind| match (kind, kind.symbol()) {
        (_, Some(symbol)) => format!("`{symbol}`"),
        (SyntaxKind::Integer, _) => "an integer".into(),
        (SyntaxKind::Quoted, _) => "a string".into(),
        (SyntaxKind::Global, _) => "a name that starts with `@`".into(),
        (SyntaxKind::Local, _) => "a name that starts with `%`".into(),
        (SyntaxKind::ComdatName, _) => "a name that starts with `$`".into(),
        (SyntaxKind::GroupId, _) => "a group's number, such as `#0`".into(),
        _ => "an attachment, such as `!dbg !0`".into(),
    };
    match expected {
        Expected::Token(kind) => token(kind),
        Expected::CommaOr(kind) => format!("`,` or {}", token(kind)),
        Expected::OneOf([word]) => format!("`{word}`"),
        Expected::OneOf(words) => format!("one of `{}`", words.iter().format("`, `")),
        Expected::Item => "a function, a global, a type or metadata".into(),
        Expected::Instruction => "an instruction".into(),
        Expected::EndOfInstruction => "the end of the instruction".into(),
        Expected::Type => "a type".into(),
        Expected::Value => "a value".into(),
        Expected::Metadata => "metadata".into(),
        Expected::Attribute => "an attribute".into(),
    }
}

fn spellings(expected: Expected) -> Vec<&'static str> {
    let attributes = language::ATTRIBUTES.iter().map(|attribute| attribute.name);
    match expected {
        Expected::OneOf(words) => words.into(),
        Expected::Item => language::ITEM_KEYWORDS.into(),
        Expected::Instruction => Opcode::ALL.iter().map(|opcode| opcode.name()).collect(),
        Expected::Value => language::CONSTANTS.iter().copied().chain(attributes).collect(),
        Expected::Attribute | Expected::EndOfInstruction => attributes.collect(),
        Expected::Type => {
            let words = [
                language::TYPES,
                language::LINKAGES,
                language::SYMBOL_PROPERTIES,
                language::CONVENTIONS,
            ];
            let flags = language::Flag::ALL.iter().map(|flag| flag.name());
            words.into_iter().flatten().copied().chain(flags).chain(attributes).collect()
        }
        _ => Vec::new(),
    }
}

/// Advice on habits from other languages, and on the places where IR surprises people.
fn advice(context: &Context, expected: Expected, found: Token) -> Option<&'static str> {
    let text = context.text(found.range);
    let class = language::class(text);
    Some(match (expected, found.kind) {
        (Expected::Type, SyntaxKind::Integer | SyntaxKind::Float | SyntaxKind::Global) => {
            "an operand here needs its type first, as in `i32 1`"
        }
        (Expected::Type, _) if language::Flag::named(text).is_some() => {
            "this instruction does not take that flag"
        }
        (Expected::Value, SyntaxKind::Quoted) => "a string constant is written `c\"…\"`",
        (Expected::Value, _) if class == Some(language::Class::Type) => {
            "the type is written once, before the first operand"
        }
        (Expected::Value, SyntaxKind::Comma) => {
            "an operand is a type and then a value, as in `i32 %x`"
        }
        (Expected::Value, _) if Opcode::named(text).is_some() => {
            "instructions do not nest: give this one a line and a name of its own"
        }
        (Expected::Instruction, _) if matches!(text, "if" | "else" | "while" | "for" | "do") => {
            "IR has only blocks and branches, as in `br i1 %c, label %then, label %else`"
        }
        (Expected::Instruction, SyntaxKind::Local | SyntaxKind::Integer | SyntaxKind::Float) => {
            "IR has no assignment: use the value itself wherever it is needed"
        }
        (Expected::Instruction, _) if class == Some(language::Class::Type) => {
            "IR has no assignment: use the value itself wherever it is needed"
        }
        (Expected::Instruction, SyntaxKind::Word)
            if context.text(context.item.lines_around(found.range)).trim_end() == text =>
        {
            "a label ends with `:`"
        }
        (Expected::Token(SyntaxKind::Equals), SyntaxKind::Colon) => {
            "a label is written without `%` where its block starts"
        }
        (Expected::Item, SyntaxKind::Local | SyntaxKind::Label) => {
            "instructions and labels belong between the braces of a `define`"
        }
        _ => return None,
    })
}

/// Whether `found` is the bracket of `%p[1]`.
fn is_subscript(context: &Context, found: Token, after: TextRange) -> bool {
    found.kind == SyntaxKind::LeftBracket
        && after.end() == found.range.start()
        && context.text(after) != "]"
}

fn starts_operand(found: Token, text: &str) -> bool {
    use SyntaxKind::{Float, Global, Integer, LeftBracket, Local};
    matches!(found.kind, Local | Global | Integer | Float | LeftBracket)
        || matches!(language::class(text), Some(language::Class::Type | language::Class::Constant))
}
