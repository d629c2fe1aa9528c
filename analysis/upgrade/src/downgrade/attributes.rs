//! Attributes, and the properties of functions and variables.

use document::Edit;
use document::edit::deletion;
use ir::{DenormalMode, MemoryEffects, MemoryKind, ModRef, lower};
use itertools::Itertools;
use syntax::flat::Node;
use syntax::release::first_with_memory_kind;
use syntax::{Release, SyntaxKind};

use super::respelling::{Respeller, Spelling};
use crate::Loss;

/// The attributes that are more than a promise or a hint: without one, the code does something else.
const ESSENTIAL: [&str; 4] =
    ["fn_ret_thunk_extern", "hybrid_patchable", "noipa", "presplitcoroutine"];

/// The first release with `memory(…)`.
const MEMORY: Release = Release(16);

impl Respeller<'_> {
    pub(super) fn attribute(&self, node: Node) -> Option<Spelling> {
        let name = node.child(SyntaxKind::AttributeName)?.text();
        let arguments = node.children_of(SyntaxKind::Enumerator).map(Node::text).collect_vec();
        let replace = |text: &str| [Edit::replace(node.range(), text)];
        match (name, &arguments[..]) {
            ("memory", _) => self.memory(node),
            ("captures", ["none"]) => Spelling::exact(replace("nocapture")),
            ("nooutline", _) => Spelling::exact(replace("\"nooutline\"")),
            ("uwtable", ["async"]) => Spelling::exact(replace("uwtable")),
            ("uwtable", _) => Spelling::lossy(Loss::Dropped, replace("uwtable")),
            ("denormal_fpenv", _) => {
                let modes = lower::denormals(node)?;
                let float = denormal_string("-f32", modes.float);
                let float =
                    if modes.float == modes.default { String::new() } else { format!(" {float}") };
                Spelling::exact(replace(&(denormal_string("", modes.default) + &float)))
            }
            _ if ESSENTIAL.contains(&name) || name.starts_with("sanitize_") => {
                Spelling::lossy(Loss::Approximated, [self.delete(node)])
            }
            _ => Spelling::lossy(Loss::Dropped, [self.delete(node)]),
        }
    }

    pub(super) fn property(&self, node: Node) -> Option<Spelling> {
        if node.has_word("prefalign") {
            return Spelling::lossy(Loss::Dropped, [self.delete(node)]);
        }
        Spelling::lossy(Loss::Approximated, [deletion::element(&self.context.item, node.range())])
    }

    /// Folds each kind of memory that the release lacks into the kind that it was part of.
    fn memory(&self, node: Node) -> Option<Spelling> {
        use MemoryKind::{Argument, Errno, Inaccessible, Other, Target0, Target1};
        let written = lower::memory(node)?;
        let is_known = |kind: MemoryKind| first_with_memory_kind(kind.name()) <= Some(self.to);
        let parts = [(Errno, Other), (Target0, Inaccessible), (Target1, Inaccessible)];
        let lacking = || parts.into_iter().filter(|&(kind, _)| !is_known(kind));
        let effects = lacking()
            .fold(written, |all, (kind, whole)| all.with(whole, all.on(whole).or(all.on(kind))));
        let mut is_exact = lacking().all(|(kind, whole)| written.on(kind) == written.on(whole));
        let text = if self.to >= MEMORY {
            let default = effects.on(Other);
            let kinds =
                MemoryKind::ALL.iter().filter(|&&it| is_known(it) && effects.on(it) != default);
            let exceptions =
                kinds.map(|&kind| format!("{kind}: {}", effects.on(kind))).collect_vec();
            let default =
                (default != ModRef::None || exceptions.is_empty()).then(|| default.to_string());
            format!("memory({})", default.into_iter().chain(exceptions).format(", "))
        } else {
            let accesses = [Argument, Inaccessible, Other].map(|kind| effects.on(kind));
            is_exact &=
                accesses.iter().filter(|&&it| it != ModRef::None || accesses[2] != it).all_equal();
            old_memory_attributes(effects)
        };
        let edit =
            if text.is_empty() { self.delete(node) } else { Edit::replace(node.range(), text) };
        Some(Spelling(vec![edit], (!is_exact).then_some(Loss::Dropped)))
    }
}

/// The attributes of LLVM 15 that allow at least `effects`.
fn old_memory_attributes(effects: MemoryEffects) -> String {
    let [argument, inaccessible, other] =
        [MemoryKind::Argument, MemoryKind::Inaccessible, MemoryKind::Other]
            .map(|it| effects.on(it));
    let access = match argument.or(inaccessible).or(other) {
        ModRef::None => Some("readnone"),
        ModRef::Read => Some("readonly"),
        ModRef::Write => Some("writeonly"),
        ModRef::ReadWrite => None,
    };
    let place = match [argument, inaccessible, other].map(|it| it != ModRef::None) {
        [true, false, false] => Some("argmemonly"),
        [false, true, false] => Some("inaccessiblememonly"),
        [true, true, false] => Some("inaccessiblemem_or_argmemonly"),
        _ => None,
    };
    place.into_iter().chain(access).join(" ")
}

fn denormal_string(suffix: &str, modes: [DenormalMode; 2]) -> String {
    let [output, input] = modes.map(|mode| match mode {
        DenormalMode::PreserveSign => "preserve-sign",
        DenormalMode::PositiveZero => "positive-zero",
        mode => mode.name(),
    });
    format!("\"denormal-fp-math{suffix}\"=\"{output},{input}\"")
}
