//! One test for each `.ll` file in `trees/` and `format/`, with its snapshot beside it.
//!
//! To accept new output, run with `INSTA_UPDATE=always` and review the diff.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use datatest_stable::Result;
use irlens_syntax::format::{self, Surroundings};
use irlens_syntax::{
    NodeExt, Problem, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize,
    TokenExt, flat, parse, split,
};

datatest_stable::harness! {
    { test = valid, root = "tests/trees/valid", pattern = r"\.ll$" },
    { test = old, root = "tests/trees/old", pattern = r"\.ll$" },
    { test = broken, root = "tests/trees/broken", pattern = r"\.ll$" },
    { test = every_prefix_is_lossless, root = "tests", pattern = r"\.ll$" },
    { test = searches_agree_with_a_scan, root = "tests", pattern = r"\.ll$" },
    { test = formatted, root = "tests/format", pattern = r"\.ll$" },
}

fn valid(path: &Path, text: String) -> Result<()> {
    assert!(items(&text).all(|item| item.problems.is_empty() && item.old_forms.is_empty()));
    snapshot_trees(path, &text)
}

fn old(path: &Path, text: String) -> Result<()> {
    assert!(items(&text).all(|item| item.problems.is_empty() && !item.old_forms.is_empty()));
    snapshot_trees(path, &text)
}

fn broken(path: &Path, text: String) -> Result<()> {
    assert!(items(&text).any(|item| !item.problems.is_empty()));
    snapshot_trees(path, &text)
}

/// A file passes through each of its prefixes as it is typed, with any kind of line end.
fn every_prefix_is_lossless(_: &Path, text: String) -> Result<()> {
    for text in ["\n", "\r\n", "\r"].map(|end| text.replace('\n', end)) {
        for prefix in (0..=text.len()).filter_map(|end| text.get(..end)) {
            assert_eq!(String::from_iter(items(prefix).map(|it| it.syntax().to_string())), prefix);
        }
    }
    Ok(())
}

fn searches_agree_with_a_scan(_: &Path, text: String) -> Result<()> {
    for root in items(&text).map(|item| item.syntax()) {
        let tokens = Vec::from_iter(root.descendant_tokens());
        let code = || tokens.iter().filter(|token| token.is_code()).cloned();
        for offset in (0..=root.text_range().end().into()).map(TextSize::new) {
            let holding = tokens.iter().find(|token| token.text_range().contains(offset));
            assert_eq!(root.token_at(offset).as_ref(), holding);
            assert_eq!(
                root.code_before(offset),
                code().rfind(|it| it.text_range().start() < offset)
            );
            assert_eq!(root.code_after(offset), code().find(|it| it.text_range().end() > offset));
            let range = TextRange::at(offset, 5.into());
            let overlaps = |token: &&SyntaxToken| token.text_range().ordering(range).is_eq();
            assert!(root.tokens_in(range).eq(tokens.iter().filter(overlaps).cloned()));
        }
    }
    Ok(())
}

fn formatted(path: &Path, text: String) -> Result<()> {
    let once = format_file(&text);
    assert_eq!(without_spaces(&once), without_spaces(&text), "more than spaces changed");
    assert_eq!(format_file(&once), once, "a second pass changed the text");
    snapshot(path, &once)
}

fn items(text: &str) -> impl Iterator<Item = flat::Tree<'_>> {
    split(text).into_iter().map(|piece| parse(&text[piece.range]))
}

fn format_file(text: &str) -> String {
    let has_body = |item: &flat::Tree| item.entity()?.child(SyntaxKind::Body).map(drop);
    let items = Vec::from_iter(items(text));
    let formatted = items.iter().enumerate().map(|(index, item)| {
        let surroundings = Surroundings {
            starts_file: index == 0,
            ends_file: index + 1 == items.len(),
            stands_apart: index > 0 && has_body(item).or(has_body(&items[index - 1])).is_some(),
            shares_line: false,
        };
        let mut text = item.root().text().to_owned();
        for (range, spaces) in format::item(item, surroundings).into_iter().rev() {
            text.replace_range(Range::<usize>::from(range), &spaces);
        }
        text
    });
    formatted.collect()
}

fn without_spaces(text: &str) -> Vec<String> {
    let tokens = items(text).flat_map(|item| item.syntax().descendant_tokens());
    tokens.filter(|it| it.kind() != SyntaxKind::Whitespace).map(|it| it.to_string()).collect()
}

fn snapshot_trees(path: &Path, text: &str) -> Result<()> {
    let mut output = String::new();
    for item in items(text) {
        write_node(&mut output, &item.syntax(), 0)?;
        let text = item.root().text();
        for problem in &item.problems {
            match *problem {
                Problem::Unexpected { expected, found, after } => {
                    let (found, after) = (&text[found.range], &text[after]);
                    writeln!(
                        output,
                        "problem: expected {expected:?} after `{after}`, found `{found}`"
                    )?
                }
                other => writeln!(output, "problem: {other:?}")?,
            }
        }
        for &(form, range) in &item.old_forms {
            writeln!(output, "old form: {form:?} `{}`", &text[range])?;
        }
    }
    snapshot(path, &output)
}

/// Writes a line for each node and token but spaces. A node without child nodes takes one line.
fn write_node(output: &mut String, node: &SyntaxNode, depth: usize) -> Result<()> {
    write!(output, "{}{:?}", "  ".repeat(depth), node.kind())?;
    output.push_str(if node.is_broken() { " (broken)" } else { "" });
    let is_leaf = node.first_child().is_none();
    output.push_str(if is_leaf { ":" } else { "\n" });
    for child in node.children_with_tokens().filter(|it| it.kind() != SyntaxKind::Whitespace) {
        match child {
            SyntaxElement::Node(child) => write_node(output, &child, depth + 1)?,
            SyntaxElement::Token(token) if is_leaf => write!(output, " {}", describe(&token))?,
            SyntaxElement::Token(token) => {
                writeln!(output, "{}{}", "  ".repeat(depth + 1), describe(&token))?
            }
        }
    }
    output.push_str(if is_leaf { "\n" } else { "" });
    Ok(())
}

fn describe(token: &SyntaxToken) -> String {
    match token.kind().symbol() {
        Some(symbol) => symbol.into(),
        None => format!("{:?} `{token}`", token.kind()),
    }
}

fn snapshot(input: &Path, output: &str) -> Result<()> {
    let input = input.canonicalize()?;
    let name = input.file_stem().and_then(|stem| stem.to_str()).ok_or("the case has no name")?;
    insta::with_settings!({
        snapshot_path => input.parent().ok_or("the case has no folder")?,
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, output);
    });
    Ok(())
}
