//! What a file's comments say about all of it: RUN lines, and rules that it switches off.

use std::sync::Arc;

use ir::Triple;
use protocol::target::{Target, TargetChoice};
use syntax::lit::{RUN, Script};
use syntax::release::{Gpu, split_amdgpu_triple};
use syntax::{SyntaxKind, TextSize, lines};

use super::{Checker, MakeChecker, suppression};
use crate::{Options, Rule, RuleSet};

const FILE_IGNORE: &str = "file-ignore";

#[derive(Debug)]
pub(super) struct Directives {
    pub options: Arc<Options>,
    /// The selected rules, less those that the file suppresses.
    pub rules: RuleSet,
    pub make_checker: MakeChecker,
    pub checker: Box<dyn Checker>,
    /// Whether the file has a RUN line.
    pub is_lit_test: bool,
    run_target: TargetChoice,
}

impl Directives {
    #[expect(clippy::disallowed_methods, reason = "the text is not split into items yet")]
    pub fn read(
        text: &str,
        script: &Script,
        options: Arc<Options>,
        make_checker: MakeChecker,
    ) -> Self {
        let comments = lines::ranges_with(text, FILE_IGNORE).filter_map(|line| {
            let line = &text[line];
            syntax::tokens(line)
                .find(|token| token.kind == SyntaxKind::Comment)
                .map(|token| &line[token.range])
        });
        let ignored: Vec<_> =
            comments.flat_map(|comment| suppression::read(comment, TextSize::default())).collect();
        let is_ignored = |rule: &Rule| {
            ignored.iter().any(|suppression| suppression.is_for_file && suppression.names(rule))
        };
        let rules: RuleSet = options.rules.iter().filter(|rule| !is_ignored(rule)).collect();
        Self {
            make_checker,
            checker: make_checker(&rules),
            options,
            rules,
            is_lit_test: !script.lines.is_empty(),
            run_target: crate::lit::target(script),
        }
    }

    /// Whether any of these whole lines could be one.
    pub fn could_be_in(lines: &str) -> bool {
        lines.contains(RUN) || lines.contains(FILE_IGNORE)
    }

    /// The target of a module with this triple, whose code may show a GPU.
    pub fn target(&self, own_triple: Option<&str>, gpu: Option<Gpu>) -> Target {
        let own = TargetChoice { triple: own_triple.map(String::from), ..TargetChoice::default() };
        let run = TargetChoice {
            triple: self.run_target.triple.clone().or(own.triple.clone()),
            ..self.run_target.clone()
        };
        let Options { target: explicit, fallback_target: fallback, .. } = &*self.options;
        let [explicit, own, run, fallback] = [explicit, &own, &run, fallback].map(with_cpu_apart);
        let is_named = [&explicit, &run].iter().any(|choice| choice.triple.is_some());
        let Some(gpu) = gpu.filter(|_| !is_named) else {
            return Target::choose(&explicit, &[&own, &run, &fallback]);
        };
        let shown = TargetChoice {
            triple: Some(gpu.triple().into()),
            cpu: gpu.cpu().map(String::from),
            features: None,
        };
        let is_for_gpu = fallback.triple.as_deref().is_some_and(|triple| {
            Triple::architecture_name(triple) == Triple::architecture_name(gpu.triple())
        });
        let fallback = if is_for_gpu { fallback } else { TargetChoice::default() };
        Target::choose(&explicit, &[&run, &fallback, &shown])
    }
}

/// Takes the CPU out of a triple that holds one, as those of AMD's GPUs do from LLVM 23 on.
fn with_cpu_apart(choice: &TargetChoice) -> TargetChoice {
    let TargetChoice { triple, cpu, features } = choice.clone();
    match triple.as_deref().and_then(split_amdgpu_triple) {
        Some((triple, named)) => {
            TargetChoice { triple: Some(triple), cpu: cpu.or(named), features }
        }
        None => TargetChoice { triple, cpu, features },
    }
}
