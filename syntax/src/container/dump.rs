//! The snapshots that `-print-after-all` and its kin write between passes.

use super::{Container, Divider, Opening, Part, TestKind, cut, dividers};

pub(super) const BANNER: &str = "*** IR ";
pub(super) const MODULE_ID: &str = "; ModuleID";

pub(super) fn divide(text: &str, test: TestKind) -> (Container, Vec<Part>) {
    let banners = dividers(text, BANNER, banner_title);
    let container = container(text, test, &banners);
    if container != Container::Dump {
        return (container, vec![Part::whole(text)]);
    }
    let parts = cut(text, &banners, |part, content| {
        let opening = Opening::of(content);
        part.is_snapshot = true;
        part.is_ir = opening != Opening::NotIr;
        part.is_partial =
            part.title.is_some() && opening == Opening::Function && !content.contains(MODULE_ID);
    });
    (container, parts)
}

/// LLVM reads a banner in a comment as a comment, so such banners divide only a text that is
/// plainly a dump: it starts with one, has more, has none inside a function, and is no test.
fn container(text: &str, test: TestKind, banners: &[Divider]) -> Container {
    let lines = || banners.iter().map(|banner| &banner.line);
    if lines().any(|line| !text[line.clone()].starts_with(';')) {
        Container::Dump
    } else if banners.len() < 2 || test != TestKind::NoTest {
        Container::None
    } else if Opening::of(&text[..banners[0].line.start]) != Opening::NotIr
        || lines().any(|line| is_indented(&text[line.end..]))
    {
        Container::AlmostDump
    } else {
        Container::Dump
    }
}

pub(super) fn is_indented(text: &str) -> bool {
    text.starts_with([' ', '\t'])
}

/// `*** IR Dump After PASS on FUNCTION ***` and its kin, bare or as a comment of IR or machine IR.
pub fn banner_title(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("; ").or(line.strip_prefix("# ")).unwrap_or(line);
    let (title, _) = rest.strip_prefix(BANNER)?.rsplit_once("***")?;
    Some(title.strip_prefix("Dump").unwrap_or(title).trim())
}
