//! What tells one finding from another in a file that is made afresh by each build.
//!
//! Users store identities in baselines, so what goes into one must not change between releases.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use analyses::demangle::demangle;
use document::{Context, Diagnostic, Document, Group};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use syntax::TextSize;
use syntax::literal::{self, Spelling};
use xxhash_rust::xxh3::xxh3_128;

use super::LocatedDiagnostic;
use super::repository::Repository;

/// It holds no line, no name or number of a value, and no word of the message.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The function or global that the finding is in.
    pub item: String,
    /// The instruction's opcode, with the name of what it calls.
    pub site: String,
    /// How many findings of the rule with that item and site come before it.
    occurrence: u32,
    /// The file of IR, once the finding has been moved to its source.
    #[serde(skip)]
    pub module: Option<PathBuf>,
}

pub(super) struct Identities<'a> {
    document: &'a Document,
    counts: FxHashMap<(&'static str, String, String), u32>,
}

impl<'a> Identities<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, counts: FxHashMap::default() }
    }

    /// The identity of the next finding in the text.
    pub fn next(&mut self, diagnostic: &Diagnostic) -> Identity {
        let start = diagnostic.range.start();
        let context = self.document.context_at(start);
        let context = context.filter(|it| (it.item.entity_range + it.item.start).contains(start));
        let item = context.as_ref().and_then(|it| stable_name(it.item.name()?)).unwrap_or_default();
        // Where a function's pressure peaks changes with any edit to it.
        let context = context.filter(|_| diagnostic.rule.group != Group::Perf);
        let site = context.and_then(|it| site(&it, start - it.item.start)).unwrap_or_default();
        let count =
            self.counts.entry((diagnostic.rule.name, item.clone(), site.clone())).or_default();
        *count += 1;
        Identity { item, site, occurrence: *count - 1, module: None }
    }
}

impl LocatedDiagnostic {
    /// The identity as one number, for the report on `file`.
    pub(super) fn fingerprint(&self, repository: &Repository, file: &Path) -> String {
        let Identity { item, site, occurrence, module } = &self.identity;
        let path = repository.path(module.as_deref().unwrap_or(file));
        let rest = format!("\0{}\0{item}\0{site}\0{occurrence}", self.rule.name);
        format!("{:032x}", xxh3_128(&[path.as_os_str().as_bytes(), rest.as_bytes()].concat()))
    }
}

fn site(context: &Context, offset: TextSize) -> Option<String> {
    let body = context.item.body()?;
    let instruction = &body[body.instruction_at(offset)?];
    let callee = instruction.callee().filter(|callee| callee.global().is_some());
    let opcode = context.text(instruction.opcode_range);
    Some(match callee.and_then(|callee| stable_name(context.text(callee.range))) {
        Some(name) => format!("{opcode} {name}"),
        None => opcode.into(),
    })
}

/// A name without what a compiler adds to make it unique: Rust's hash, or a suffix such as `.7`.
fn stable_name(token: &str) -> Option<String> {
    let Spelling::Text(name) = literal::name(token) else { return None };
    let name = String::from_utf8_lossy(&name);
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('.');
    Some(demangle(token).unwrap_or_else(|| stem.unwrap_or(&name).into()))
}
