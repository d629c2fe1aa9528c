//! Lays text out as LLVM prints it. Only whitespace changes, so the meaning cannot.

mod gaps;

use gaps::{Blank, Gap};

use crate::flat::{Node, Tree};
use crate::{SyntaxKind, TextRange, TextSize, lines, tokens};

/// Where LLVM starts a block's `; preds =` comment.
const PREDECESSOR_COLUMN: usize = 50;

/// What lies around an item.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    pub starts_file: bool,
    pub ends_file: bool,
    /// A blank line must part the item from the item before.
    pub stands_apart: bool,
    /// The item starts on the last line of a broken item, which will not end that line.
    pub shares_line: bool,
}

/// Whitespace to put in place of a range. Its lines end in `\n`.
pub type Change = (TextRange, String);

/// The changes that format one item, in the order of the text. One with a syntax error has none.
pub fn item(tree: &Tree, surroundings: Surroundings) -> Vec<Change> {
    if !tree.problems.is_empty() {
        return Vec::new();
    }
    let mut layout = Layout { text: tree.text, surroundings, previous: None, changes: Vec::new() };
    let blank = if surroundings.stands_apart { Blank::Always } else { Blank::Kept };
    let first = Gap::Line { indent: 0, blank };
    gaps::visit(tree, first, &mut |gap, token| layout.fill(gap, Some(token)));
    let blank = if surroundings.ends_file { Blank::Never } else { Blank::Kept };
    layout.fill(Gap::Line { indent: 0, blank }, None);
    layout.changes
}

/// Whether a comment is one that LLVM prints after a label.
pub fn lists_predecessors(comment: &str) -> bool {
    comment.starts_with("; preds =") || comment.starts_with("; No predecessors")
}

/// The spaces between a label, with its colon, and the comment that lists its predecessors.
pub fn label_padding(label: &str) -> String {
    " ".repeat(PREDECESSOR_COLUMN.saturating_sub(label.chars().count()).max(1))
}

struct Layout<'a> {
    text: &'a str,
    surroundings: Surroundings,
    previous: Option<Node<'a>>,
    changes: Vec<Change>,
}

/// A run of whitespace, perhaps empty, and the comments on its two sides.
struct Whitespace<'a> {
    range: TextRange,
    before: Option<&'a str>,
    after: Option<&'a str>,
    /// How many lines end in the run, with the one before it if it starts the item.
    newlines: usize,
}

impl<'a> Layout<'a> {
    /// Lays out all that lies between the previous token and `next`.
    fn fill(&mut self, mut gap: Gap, next: Option<Node<'a>>) {
        let start = self.previous.map_or_else(TextSize::default, |token| token.range().end());
        let end = next.map_or(TextSize::of(self.text), |token| token.range().start());
        let between = TextRange::new(start, end);
        if !matches!((gap, &self.text[between]), (Gap::None, "") | (Gap::Space, " ")) {
            let runs = self.runs(between);
            if let Gap::Line { blank: blank @ Blank::Always, .. } = &mut gap
                && runs.iter().any(|run| run.newlines > 1)
            {
                *blank = Blank::Kept;
            }
            for run in runs {
                let wanted = self.whitespace(&run, &mut gap);
                if self.text[run.range].replace("\r\n", "\n").replace('\r', "\n") != wanted {
                    self.changes.push((run.range, wanted));
                }
            }
        }
        self.previous = next;
    }

    fn runs(&self, between: TextRange) -> Vec<Whitespace<'a>> {
        let comments = tokens(&self.text[between])
            .filter(|token| token.kind == SyntaxKind::Comment)
            .map(|comment| Some(comment.range + between.start()));
        let (mut start, mut before) = (between.start(), None::<&str>);
        let run = |comment: Option<TextRange>| {
            let range = TextRange::new(start, comment.map_or(between.end(), TextRange::start));
            let after = comment.map(|comment| &self.text[comment]);
            let written = lines::ends(self.text[range].as_bytes()).count();
            let newlines = match before {
                None => written + usize::from(self.previous.is_none()),
                // The last line of a file gets its end.
                Some(comment) => written.max(comment.starts_with(';').into()),
            };
            let run = Whitespace { range, before, after, newlines };
            (start, before) = (comment.map_or(start, TextRange::end), after);
            run
        };
        comments.chain([None]).map(run).collect()
    }

    fn whitespace(&self, run: &Whitespace, gap: &mut Gap) -> String {
        let written = &self.text[run.range];
        let starts_item = self.previous.is_none() && run.before.is_none();
        if starts_item && self.surroundings.starts_file {
            return String::new();
        }
        let is_beside_comment = run.before.is_some() || run.after.is_some();
        let (indent, blank) = match (&mut *gap, run.after) {
            (_, Some(comment)) if run.newlines == 0 => {
                return self.before_comment(run, comment, *gap);
            }
            (Gap::Line { indent, blank }, _) => (*indent, blank.take(run.after.is_none())),
            // A comment on a line of its own holds the break open.
            _ if is_beside_comment && run.newlines > 0 => (gaps::CONTINUATION, Blank::Never),
            (Gap::None, _) if !is_beside_comment => return String::new(),
            _ => return " ".into(),
        };
        let is_blank = blank == Blank::Always || blank == Blank::Kept && run.newlines > 1;
        let indent = match run.after {
            None => indent,
            // Tests keep their CHECK lines at the margin, and rustc its notes on calls.
            Some(_) if written.ends_with(lines::BREAKS) || self.previous.is_none() => 0,
            Some(_) if self.ends_entity() => 0,
            Some(_) => indent.max(gaps::INSTRUCTION),
        };
        let ends_line = !starts_item || self.surroundings.shares_line;
        "\n".repeat(usize::from(ends_line) + usize::from(is_blank)) + &" ".repeat(indent)
    }

    fn ends_entity(&self) -> bool {
        self.previous.is_some_and(Node::is_last)
    }

    /// The space before a comment that shares its line with what precedes it.
    fn before_comment(&self, run: &Whitespace, comment: &str, gap: Gap) -> String {
        let written = &self.text[run.range];
        match self.previous {
            Some(label) if label.kind() == SyntaxKind::Label && lists_predecessors(comment) => {
                label_padding(label.text())
            }
            _ if gap == Gap::None && comment.starts_with("/*") && run.before.is_none() => "".into(),
            // People align their comments by hand.
            _ if !written.is_empty() && written.trim_matches([' ', '\t']).is_empty() => {
                written.into()
            }
            _ => " ".into(),
        }
    }
}
