//! Which release of LLVM a module is for, and which GPU its code shows.

use std::collections::BTreeMap;

use ir::{Entity, Key, Namespace};
use itertools::Itertools;
use syntax::flat::{self, Tree};
use syntax::release::{Form, Gpu, first_without_expression, visit_forms};
use syntax::{OldForm, Release, SyntaxKind, literal};

use super::{Item, Module};

/// The release that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileRelease {
    pub number: Release,
    pub source: ReleaseSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReleaseSource {
    /// A flag, an editor's setting or `irlens.toml`.
    Setting,
    /// The user's own build of LLVM.
    Tools,
    /// The module's syntax.
    Forms,
    /// The compiler that `!llvm.ident` names.
    Ident,
    Default,
}

/// What the syntax of an item, or of a whole module, shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence {
    /// The first release that has all the known forms.
    pub least: Option<Release>,
    /// The last release that has all the constant expressions.
    pub greatest: Option<Release>,
    pub has_typed_pointers: bool,
    pub has_opaque_pointers: bool,
    pub has_unknown_forms: bool,
    /// Whether the text has a comment that only LLVM's printer writes.
    pub is_printed: bool,
    /// Whether a decimal in the printer's style needs rounding. Only LLVM 23 prints such a one, but
    /// a front end that writes its own text may do so by mistake.
    pub has_rounded_decimals: bool,
    pub gpu: Option<Gpu>,
}

/// How many items give each kind of evidence.
#[derive(Clone, Debug, Default)]
pub(super) struct EvidenceCounts(BTreeMap<Evidence, usize>);

impl FileRelease {
    /// Whether the user named the release, so that a later one's syntax is an error.
    pub fn is_set(self) -> bool {
        matches!(self.source, ReleaseSource::Setting | ReleaseSource::Tools)
    }

    /// The release whose verdict an error stands for. An inferred one only spares the file errors.
    pub fn judge(self) -> Release {
        if self.is_set() { self.number } else { Release::LINKED }
    }

    /// Whether a word that no known release has may be right.
    pub fn allows_unknown_words(self) -> bool {
        self.number > if self.is_set() { Release::LATEST } else { Release::LINKED }
    }
}

impl Evidence {
    pub(super) fn of(tree: &Tree, entity: &Entity) -> Self {
        let text = tree.root().text();
        let mut evidence = Self { is_printed: is_printed(text, entity), ..Self::default() };
        visit_forms(tree, &mut |found| match found.form {
            Form::Unknown => evidence.has_unknown_forms = true,
            form => {
                evidence.least = evidence.least.max(Some(found.release));
                evidence.has_opaque_pointers |= form == Form::OpaquePointer;
            }
        });
        evidence.has_typed_pointers = tree.old_forms.iter().any(|it| it.0 == OldForm::TypedPointer);
        if tree.old_forms.iter().any(|it| it.0 == OldForm::ConstantExpression) {
            evidence.greatest = last_with_expressions(tree);
        }
        let mut has_decimals = false;
        for token in tree.root().descendants() {
            let gpu = match token.kind() {
                SyntaxKind::Convention => Gpu::of_convention(token.text()),
                SyntaxKind::Global => literal::intrinsic(token.text()).and_then(Gpu::of_intrinsic),
                kind => {
                    has_decimals |= kind == SyntaxKind::Float;
                    continue;
                }
            };
            evidence.gpu = evidence.gpu.max(gpu);
        }
        if has_decimals {
            entity.walk(&mut |it| {
                evidence.has_rounded_decimals |=
                    it.needs_rounding() && is_as_printed(&text[it.range])
            });
        }
        evidence
    }

    fn and(self, other: Self) -> Self {
        Self {
            least: self.least.max(other.least),
            greatest: self.greatest.into_iter().chain(other.greatest).min(),
            has_typed_pointers: self.has_typed_pointers || other.has_typed_pointers,
            has_opaque_pointers: self.has_opaque_pointers || other.has_opaque_pointers,
            has_unknown_forms: self.has_unknown_forms || other.has_unknown_forms,
            is_printed: self.is_printed || other.is_printed,
            has_rounded_decimals: self.has_rounded_decimals || other.has_rounded_decimals,
            gpu: self.gpu.max(other.gpu),
        }
    }

    /// Whether some form is unknown, or later than `release`.
    pub fn has_forms_after(self, release: Release) -> bool {
        self.has_unknown_forms || self.least > Some(release)
    }

    /// Whether every pointer is typed. LLVM 15 and 16 still read such a module as it is meant.
    pub fn is_typed(self) -> bool {
        self.has_typed_pointers && !self.has_opaque_pointers
    }

    /// The release for this syntax. The `ident` counts only where the syntax allows it, since it
    /// survives linking.
    fn infer(mut self, ident: Option<Release>) -> FileRelease {
        if self.is_printed && self.has_rounded_decimals {
            self.least = self.least.max(Some(Release::ROUNDED_DECIMALS));
        }
        let (last_typed, usual_typed) = (Release(16), Release::OPAQUE_POINTERS.previous());
        let fits = |&release: &Release| {
            self.least <= Some(release)
                && self.greatest.is_none_or(|greatest| release <= greatest)
                && (!self.is_typed() || release <= last_typed)
        };
        let (number, source) = if let Some(ident) = ident.filter(fits) {
            (ident, ReleaseSource::Ident)
        } else if fits(&Release::LINKED) {
            (Release::LINKED, ReleaseSource::Default)
        } else {
            let typed = [usual_typed, last_typed].into_iter().filter(|_| self.is_typed());
            let shown = typed.chain(self.greatest).find(fits);
            match shown.or(self.least.filter(|&least| least > Release::LINKED)) {
                Some(shown) => (shown, ReleaseSource::Forms),
                None => (Release::LINKED, ReleaseSource::Default),
            }
        };
        FileRelease { number, source }
    }
}

fn last_with_expressions(tree: &Tree) -> Option<Release> {
    let expressions =
        tree.root().descendants().filter(|it| it.kind() == SyntaxKind::ConstantExpression);
    let opcodes = expressions.filter_map(|it| flat::Operation(it).opcode());
    opcodes.filter(|it| !it.is_constant()).map(|it| first_without_expression(it).previous()).min()
}

fn is_printed(text: &str, entity: &Entity) -> bool {
    let has = |comment: &str| text.contains(comment);
    text.starts_with("; ModuleID = '")
        || matches!(entity, Entity::Function(_))
            && (has("; Function Attrs: ") || has("  ; preds = %"))
}

/// Whether a decimal has one digit before its point, six or more after it, and a signed exponent.
fn is_as_printed(decimal: &str) -> bool {
    let parts = decimal.trim_start_matches('-').split(['.', 'e']).collect_tuple();
    parts.is_some_and(|(whole, fraction, exponent): (&str, &str, &str)| {
        whole.len() == 1 && fraction.len() >= 6 && exponent.starts_with(['+', '-'])
    })
}

impl EvidenceCounts {
    pub fn update<'a>(
        &mut self,
        removed: impl Iterator<Item = &'a Item>,
        added: impl Iterator<Item = &'a Item>,
    ) {
        let shows_something = |item: &&Item| item.evidence != Evidence::default();
        for item in added.filter(shows_something) {
            *self.0.entry(item.evidence).or_default() += 1;
        }
        for item in removed.filter(shows_something) {
            self.0.entry(item.evidence).and_modify(|count| *count -= 1);
        }
        self.0.retain(|_, count| *count > 0);
    }

    pub fn total(&self) -> Evidence {
        self.0.keys().copied().fold(Evidence::default(), Evidence::and)
    }
}

impl Module {
    pub fn release(&self) -> FileRelease {
        self.release
    }

    /// What the module's syntax shows. A rule may rely only on [`Evidence::is_typed`].
    pub fn evidence(&self) -> Evidence {
        self.evidence.total()
    }

    /// The release that the text itself shows, whatever the user has set.
    pub fn inferred_release(&self) -> FileRelease {
        // A test keeps the ident of the compiler that it was once reduced from.
        let latest = self.compilers().filter_map(|it| Release::of_ident(&it)).max();
        let ident = latest.filter(|_| !self.directives.is_lit_test());
        self.evidence().infer(ident)
    }

    pub(super) fn find_release(&self) -> FileRelease {
        let options = &self.directives.options;
        match (options.release, options.user_llvm) {
            (Some(number), _) => FileRelease { number, source: ReleaseSource::Setting },
            (_, Some(tools)) => FileRelease { number: tools.release, source: ReleaseSource::Tools },
            _ => self.inferred_release(),
        }
    }

    /// The compilers that `!llvm.ident` names.
    pub fn compilers(&self) -> impl Iterator<Item = String> {
        let list = self.lookup(Key::named(Namespace::Metadata, b"llvm.ident"));
        let keys = list.into_iter().flat_map(|list| &list.item().references).map(|it| it.key);
        keys.unique().filter_map(|key| self.lookup(key)?.first_string())
    }
}
