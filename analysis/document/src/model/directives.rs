//! What a file's comments say about all of it: RUN lines, and rules that it switches off.

use std::sync::Arc;

use ir::Triple;
use protocol::target::{Target, TargetChoice};
use syntax::container::{Container, Part};
use syntax::lit::{KEYWORDS, Script};
use syntax::release::{Gpu, split_amdgpu_triple};
use syntax::{SyntaxKind, TextSize, lines};

use super::{Checker, MakeChecker, suppression};
use crate::lit::{Invocation, PartContext};
use crate::{Group, Options, Rule, RuleSet};

const FILE_IGNORE: &str = "file-ignore";

#[derive(Debug)]
pub(super) struct Directives {
    pub options: Arc<Options>,
    /// The selected rules, less those that the file suppresses.
    pub rules: RuleSet,
    pub make_checker: MakeChecker,
    pub checker: Box<dyn Checker>,
    pub script: Script,
    pub container: Container,
    /// What the RUN lines say about the file as a whole.
    whole: Arc<PartContext>,
}

impl Directives {
    /// Also gives the text that the test's programs read, if `sed` changes it.
    #[expect(clippy::disallowed_methods, reason = "the text is not split into items yet")]
    pub fn read(
        text: &str,
        script: Script,
        container: Container,
        options: Arc<Options>,
        make_checker: MakeChecker,
    ) -> (Self, Option<String>) {
        let is_followed = options.follows_run_lines && !script.lines.is_empty();
        let mut whole = PartContext::new(&script, &Part::whole(text), options.run_line);
        let is_one_module = is_followed && container == Container::None;
        let substituted = is_one_module.then(|| whole.substitute(text)).flatten();
        if is_followed {
            whole.judge(&script);
        }
        let has_no_code = is_followed && !whole.generates_code();
        let comments = lines::ranges_with(text, FILE_IGNORE).filter_map(|line| {
            let line = &text[line];
            syntax::tokens(line)
                .find(|token| token.kind == SyntaxKind::Comment)
                .map(|token| &line[token.range])
        });
        let ignored: Vec<_> =
            comments.flat_map(|comment| suppression::read(comment, TextSize::default())).collect();
        let is_ignored = |rule: &Rule| {
            has_no_code && rule.group == Group::Perf
                || ignored
                    .iter()
                    .any(|suppression| suppression.is_for_file && suppression.names(rule))
        };
        let rules: RuleSet = options.rules.iter().filter(|rule| !is_ignored(rule)).collect();
        let (checker, whole) = (make_checker(&rules), Arc::new(whole));
        (Self { make_checker, checker, options, rules, script, container, whole }, substituted)
    }

    /// Whether the file has a RUN line.
    pub fn is_lit_test(&self) -> bool {
        !self.script.lines.is_empty()
    }

    pub fn context_of(&self, part: &Part) -> Arc<PartContext> {
        if self.container != Container::SplitFile || !part.is_ir {
            return self.whole.clone();
        }
        let mut context = PartContext::new(&self.script, part, self.options.run_line);
        if self.options.follows_run_lines {
            context.judge(&self.script);
        }
        Arc::new(context)
    }

    /// Whether any of these whole lines could be one.
    pub fn could_be_in(lines: &str) -> bool {
        KEYWORDS.iter().chain(&[FILE_IGNORE]).any(|word| lines.contains(word))
    }

    /// The target of a module with this triple, whose code may show a GPU, in this run of a test.
    pub fn target(
        &self,
        own_triple: Option<&str>,
        gpu: Option<Gpu>,
        invocation: Option<&Invocation>,
    ) -> Target {
        let run = invocation.map(Invocation::target).unwrap_or_default();
        let own_triple =
            own_triple.filter(|_| !invocation.is_some_and(Invocation::overrides_triple));
        let own = TargetChoice { triple: own_triple.map(String::from), ..TargetChoice::default() };
        let run = TargetChoice { triple: run.triple.or(own.triple.clone()), ..run };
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
