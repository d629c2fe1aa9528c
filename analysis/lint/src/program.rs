//! The modules of one program, and which of them defines each name.

use std::path::Path;

use analyses::summary::{Binding, Offsets, Summary, Symbol};
use document::{Diagnostic, Elsewhere, Excerpt, Rule};
use ir::Key;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub path: &'a Path,
    pub summary: &'a Summary,
}

pub(crate) struct Program<'a> {
    pub members: &'a [Member<'a>],
    definitions: FxHashMap<Key, Vec<Linked<'a>>>,
}

/// A symbol, with the module that has it.
#[derive(Clone, Copy)]
pub(crate) struct Linked<'a> {
    /// The module's position among the members.
    pub index: usize,
    pub member: Member<'a>,
    pub symbol: &'a Symbol,
}

/// The findings of the rules, for each member.
pub(crate) struct LinkReport {
    pub rule: &'static Rule,
    pub findings: Vec<Vec<Diagnostic>>,
}

impl<'a> Program<'a> {
    pub fn new(members: &'a [Member<'a>]) -> Self {
        let mut program = Self { members, definitions: FxHashMap::default() };
        for linked in program.symbols().filter(|it| !it.symbol.is_declaration()) {
            program.definitions.entry(linked.symbol.key()).or_default().push(linked);
        }
        program
    }

    pub fn symbols(&self) -> impl Iterator<Item = Linked<'a>> + use<'a> {
        self.members.iter().enumerate().flat_map(|(index, &member)| {
            member.summary.symbols.iter().map(move |symbol| Linked { index, member, symbol })
        })
    }

    /// The definitions of a symbol's name that have this binding, in the order of the members.
    pub fn definitions(
        &self,
        symbol: &Symbol,
        binding: Binding,
    ) -> impl Iterator<Item = Linked<'a>> {
        let all = self.definitions.get(&symbol.key()).into_iter().flatten().copied();
        all.filter(move |it| it.symbol.binding == binding)
    }

    /// Each declaration that has a definition, with the one that the linker would take.
    pub fn resolved(&self) -> impl Iterator<Item = (Linked<'a>, Linked<'a>)> {
        self.symbols().filter(|it| it.symbol.is_declaration()).filter_map(|declared| {
            let first = |binding| self.definitions(declared.symbol, binding).next();
            Some((declared, first(Binding::Strong).or_else(|| first(Binding::Weak))?))
        })
    }

    /// Each weak definition that its own module uses, with the strong one that takes its place.
    pub fn overridden(&self) -> impl Iterator<Item = (Linked<'a>, Linked<'a>)> {
        let weak =
            self.symbols().filter(|it| it.symbol.binding == Binding::Weak && it.symbol.is_used);
        weak.filter_map(|weak| Some((weak, self.definitions(weak.symbol, Binding::Strong).next()?)))
    }
}

impl Linked<'_> {
    /// The place of a definition, for a finding in another file.
    pub fn elsewhere(&self, message: impl Into<String>) -> Option<Box<Elsewhere>> {
        Some(self.member.elsewhere(self.symbol.excerpt.as_deref()?, message))
    }
}

impl Member<'_> {
    pub(crate) fn elsewhere(
        &self,
        excerpt: &Excerpt,
        message: impl Into<String>,
    ) -> Box<Elsewhere> {
        Box::new(Elsewhere {
            path: self.path.into(),
            excerpt: excerpt.clone(),
            message: message.into(),
        })
    }

    /// The file's name, for a message.
    pub(crate) fn name(&self) -> String {
        document::wording::quote(self.path.file_name().unwrap_or_default().display())
    }
}

impl LinkReport {
    pub fn at(&mut self, index: usize, place: &Offsets, message: String) -> &mut Diagnostic {
        self.findings[index].push_mut(Diagnostic::new(self.rule, place.range(), message))
    }
}
