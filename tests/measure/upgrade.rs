//! How many tests of an old release `irlens upgrade` makes valid, with nothing of substance lost.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use regex::bytes::{Regex, RegexBuilder};
use testing::{irlens, llvm};

use crate::Figure;

const EFFECTS: [&[u8]; 7] =
    [b"define ", b"load ", b"store ", b"call ", b"invoke ", b"br ", b"ret "];

static RUN: LazyLock<Regex> = LazyLock::new(|| regex("RUN:"));
static NOT_PLAIN_PASS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"RUN:.*(\b(not|sed)\b|split-file)|XFAIL|disable-verify"));
static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r#""[^"\n]*"|;.*"#));
static METADATA: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^\s*!.*|.*@llvm\.dbg\..*"));
static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"[\w.%@]+ "));
static GLOBAL: LazyLock<Regex> = LazyLock::new(|| regex(r"@[A-Za-z_][\w.$]*"));

fn regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().unwrap()
}

/// Whether a text is a lit test whose RUN lines expect its release to accept it as it stands.
pub fn is_passing_test(text: &[u8]) -> bool {
    RUN.is_match(text) && !NOT_PLAIN_PASS.is_match(text)
}

pub fn measure(files: &[PathBuf]) -> Vec<Figure> {
    let texts = files.par_iter().map(|path| (path, fs::read(path).unwrap()));
    let old = texts.filter(|(_, text)| is_passing_test(text) && llvm::error(text).is_some());
    let failures =
        old.map(|(path, text)| Some(format!("{}: {:.200}", path.display(), failure(&text)?)));
    let tally = failures.collect::<Vec<_>>().into_iter().collect();
    vec![Figure::new("old tests that LLVM 22 accepts once upgraded", tally, 90)]
}

fn failure(old: &[u8]) -> Option<String> {
    let new = irlens(&["upgrade", "-"], old).bytes;
    let kept = substance(&new);
    match substance(old).iter().find(|(word, count)| kept.get(*word) < Some(count)) {
        Some((lost, _)) => Some(format!("dropped `{}`", lost.trim_ascii().escape_ascii())),
        None => llvm::error(&new).map(|error| error.lines().take(2).join(" ")),
    }
}

/// Counts what an upgrade must keep: RUN lines, functions, effects and global names. irlens's own
/// lexer is not used, so that a fault in it cannot hide a loss.
fn substance(text: &[u8]) -> HashMap<Vec<u8>, usize> {
    let code = STRING_OR_COMMENT.replace_all(text, b"");
    let code = METADATA.replace_all(&code, b"");
    let effects = WORD.find_iter(&code).map(|it| it.as_bytes()).filter(|it| EFFECTS.contains(it));
    let names =
        GLOBAL.find_iter(&code).map(|it| it.as_bytes()).filter(|it| !it.starts_with(b"@llvm."));
    let run_lines = RUN.find_iter(text).map(|it| it.as_bytes());
    run_lines.chain(effects).chain(names.unique()).map(Vec::from).counts()
}
