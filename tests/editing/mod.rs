//! Navigation, rename, completion, hover, tokens, formatting and refactorings, through the server.

mod beginners;
mod completion;
mod everywhere;
mod format;
mod hover;
mod navigation;
mod refactor;
mod rename;
mod structure;
mod tokens;

use serde_json::Value;
use syntax::SyntaxKind;
use testing::{Client, File, Project, Run};

const NAMES: &str = include_str!("cases/names.ll");
const DEBUG: &str = include_str!("cases/debug.ll");
const UNWIND: &str = include_str!("cases/unwind.ll");
const VALID: [&str; 3] = [NAMES, DEBUG, UNWIND];

/// The source that [`DEBUG`] was compiled from.
const SOURCE: &str = "int limit = 9;
int twice(int n) {
  /* é🦀 */ int sum = n + n;
  return sum;
}
";

/// Only the intrinsics need LLVM.
fn client() -> Client {
    Client::launch().without_llvm().start()
}

fn list(response: &Value) -> &[Value] {
    response.as_array().map_or(&[], Vec::as_slice)
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

/// The line on which each location or highlight starts.
fn lines(file: &File, response: &Value) -> Vec<String> {
    list(response).iter().map(|found| file.line(&found["range"]["start"]).into()).collect()
}

/// Where each name starts, and the name. The fields of metadata nodes are left out.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    use SyntaxKind::{ComdatName, Global, GroupId, Label, Local, MetadataId};
    syntax::tokens(text).filter_map(|token| {
        let start = usize::from(token.range.start());
        let is_name = matches!(token.kind, Local | Global | ComdatName | GroupId | MetadataId)
            || token.kind == Label && text[..start].ends_with('\n');
        is_name.then(|| (start, &text[token.range]))
    })
}

/// What `opt -S` prints after `passes`. It fails the test if the text is not valid.
#[track_caller]
fn printed(text: &str, passes: &str) -> String {
    let project = Project::new().with("a.ll", text);
    let run = Run::of(project.program("opt-22").args(["-S", "-passes", passes, "a.ll"]));
    assert!(run.status == Some(0) && run.stderr.is_empty(), "{}\n{text}", run.stderr);
    run.stdout
}

/// The module with no names: LLVM drops the local ones, and the rest are numbered as they come.
#[track_caller]
fn nameless(text: &str) -> String {
    let name_comdat = |line: &str| match names(line).find(|(_, name)| name.starts_with('@')) {
        Some((_, name)) => line.replace(" comdat {", &format!(" comdat(${}) {{", &name[1..])),
        None => line.into(),
    };
    let module: String =
        printed(text, "strip-nondebug").split_inclusive('\n').map(name_comdat).collect();
    let mut seen = Vec::new();
    let tokens = syntax::tokens(&module).filter(|token| !token.kind.is_trivia());
    let spell = |token: syntax::Token| {
        let name = &module[token.range];
        if !matches!(token.kind, SyntaxKind::Global | SyntaxKind::ComdatName) {
            return format!("{name} ");
        }
        if !seen.contains(&name) {
            seen.push(name);
        }
        format!("@{} ", seen.iter().position(|&other| other == name).unwrap())
    };
    tokens.map(spell).collect()
}
