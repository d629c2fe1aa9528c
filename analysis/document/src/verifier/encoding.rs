use syntax::{Problem, SyntaxKind, TextRange, TextSize, Token, literal};

use crate::text::UNDECODED;
use crate::{Context, Edit, Report};

crate::declare_rule! {
    /// Finds characters that an editor, a shell or a web page put in the file, and that LLVM rejects.
    ///
    /// They are a byte-order mark, spaces that are not ASCII, curly quotes, a terminal's colour
    /// codes, and the NUL bytes of UTF-16 or of a binary file. Comments and strings may hold any bytes.
    ///
    /// ```llvm,bad
    /// source_filename = “main.c”
    /// ```
    ///
    /// ```llvm,good
    /// source_filename = "main.c"
    /// ```
    "encoding", Verify, Error [ModuleWide]
}

const BYTE_ORDER_MARK: char = '\u{feff}';
const ZERO_WIDTH: [char; 5] = [BYTE_ORDER_MARK, '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}'];

pub(super) fn check(context: &Context, report: &mut Report) {
    for problem in context.item.problems() {
        let &Problem::Lookalike(Token { kind, range }) = problem else { continue };
        let text = context.text(range);
        let (message, action, plain) = match kind {
            SyntaxKind::CurlyQuoted => (
                "LLVM does not read curly quotes",
                "Use straight quotes",
                format!("\"{}\"", literal::unquote(text)),
            ),
            _ if text.starts_with('\x1b') => {
                ("LLVM does not read a terminal's colour codes", "Remove the codes", String::new())
            }
            _ if text.chars().all(|character| character == BYTE_ORDER_MARK) => (
                "LLVM does not read a byte-order mark",
                "Remove the byte-order mark",
                String::new(),
            ),
            _ => {
                let width =
                    text.chars().filter(|character| !ZERO_WIDTH.contains(character)).count();
                (
                    "LLVM does not read non-breaking or other special spaces",
                    "Use plain spaces",
                    " ".repeat(width.max(1)),
                )
            }
        };
        report.repeated(range, message).safe_fix(action, [Edit::replace(range, plain)]);
    }
}

/// Reports an item that cannot be read because of its NUL bytes, which LLVM takes for spaces.
pub(crate) fn is_not_text(context: &Context, report: &mut Report) -> bool {
    let Some(Problem::Unexpected { found, .. }) = context
        .item
        .problems()
        .iter()
        .find(|it| !matches!(it, Problem::Lookalike(_) | Problem::UnknownWord { .. }))
    else {
        return false;
    };
    let text = context.source();
    let is_near = context.text(context.item.lines_around(found.range)).contains('\0');
    let is_binary_start = text.starts_with(|first: char| {
        first == UNDECODED || first.is_control() && !first.is_whitespace()
    });
    let Some(first) = text.find('\0').filter(|_| is_near || is_binary_start) else { return false };
    let range = TextRange::at(TextSize::new(first as u32), TextSize::new(1));
    report
        .fatal(range, "the file has NUL bytes, so it is UTF-16 or not text at all")
        .help("save it as UTF-8; in PowerShell, `>` writes UTF-16, so use the tool's `-o` instead");
    true
}
