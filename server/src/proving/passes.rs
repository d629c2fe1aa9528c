//! Proves functions before and after passes, and finds the first pass that is wrong.

use std::sync::OnceLock;

use anyhow::{Result, ensure};
use document::listing::Listing;
use document::{Document, Edit, Module};
use ir::{Key, Namespace};
use itertools::Itertools;
use protocol::pipeline::{Pipeline, Stage, stem};
use protocol::tools::Step;
use prove::{Subject, Verdict};
use syntax::TextRange;
use tools::{PassRunner, Pipelines};

use super::report::Report;
use super::{Prover, Unit};

/// Parts of the names of the passes, and of their classes, that rely on seeing every use of what is
/// internal to a module.
const INTERPROCEDURAL: [&str; 10] = [
    "argpromotion",
    "argumentpromotion",
    "attributor",
    "calledvalue",
    "deadarg",
    "functionattrs",
    "globalopt",
    "ipsccp",
    "merge",
    "openmpopt",
];

/// A module before and after a pipeline, both as LLVM prints them.
pub(crate) struct Optimization<'a> {
    runner: PassRunner<'a>,
    before: Document,
    after: Document,
    /// The pipeline's parts, each with its name and with the module after it, once that is needed.
    parts: Vec<(String, Pipeline, OnceLock<Option<Document>>)>,
    steps: OnceLock<Vec<Step>>,
    pub notes: Vec<String>,
}

impl<'a> Optimization<'a> {
    /// The runner's input is a whole module.
    pub fn run(runner: PassRunner<'a>, named: &Pipelines) -> Result<Self> {
        let output = runner.preview()?;
        let before = PassRunner { pipeline: Pipeline::default(), ..runner }.preview()?.product;
        let parts = prefixes(&runner.pipeline, named)
            .into_iter()
            .map(|(name, it)| (name, it, OnceLock::new()));
        Ok(Self {
            before: document::parse(&before),
            after: document::parse(&output.product),
            parts: parts.collect(),
            steps: OnceLock::new(),
            notes: output.notes.into_iter().chain(output.optnone).collect(),
            runner,
        })
    }

    /// The functions that have a body before and after: all of them, or the one that is `wanted`.
    pub fn functions(&self, wanted: Option<Key>) -> Result<Vec<Key>> {
        let (before, after) = (unit(&self.before), unit(&self.after));
        let mut keys =
            before.iter().flat_map(Unit::functions).filter_map(|it| it.item.key()).collect_vec();
        keys.retain(|&key| {
            wanted.is_none_or(|it| it == key) && after.iter().any(|it| it.function(key).is_some())
        });
        ensure!(!keys.is_empty(), "no function has a body both before and after the passes");
        Ok(keys)
    }

    pub fn prove(&self, key: Key, prover: &Prover) -> Option<Report> {
        let whole = self.compare(key, &self.after, "the passes", prover)?;
        if !matches!(whole.verdict, Verdict::Incorrect(_)) {
            return Some(whole);
        }
        let mut report = self.first_wrong(key, prover).unwrap_or(whole);
        let is_alone = report.pass.as_ref().is_some_and(|pass| {
            let letters = pass.to_lowercase().replace('-', "");
            !is_compound(pass) && !INTERPROCEDURAL.iter().any(|it| letters.contains(it))
        });
        let before = unit(&self.before)?;
        let source = before.function(key)?;
        if !is_alone && rests_on_internals(source) {
            let reason = "what the passes know of the module's other functions is not modelled";
            report = Report::new([source, source], None, Verdict::Unknown(reason.into()));
        }
        Some(report)
    }

    /// Proves a function of `result` against what it was at first.
    fn compare(&self, key: Key, result: &Document, pass: &str, prover: &Prover) -> Option<Report> {
        let (before, after) = (unit(&self.before)?, unit(result)?);
        let pair = [before.function(key)?, after.function(key)?];
        Some(Report::new(pair, Some(["before", &format!("after {pass}")]), prover.prove(pair)))
    }

    fn first_wrong(&self, key: Key, prover: &Prover) -> Option<Report> {
        let blame = |result: &Document, pass: &str| {
            let mut report = self.compare(key, result, pass, prover)?;
            report.pass = Some(pass.into());
            matches!(report.verdict, Verdict::Incorrect(_)).then_some(report)
        };
        let part = self.parts.iter().find_map(|(name, pipeline, result)| {
            let run = || PassRunner { pipeline: pipeline.clone(), ..self.runner }.preview().ok();
            blame(
                result.get_or_init(|| run().map(|it| document::parse(&it.product))).as_ref()?,
                name,
            )
        });
        if part.as_ref().is_some_and(|it| it.pass.as_deref().is_some_and(|pass| !is_compound(pass)))
        {
            return part;
        }
        let steps =
            self.steps.get_or_init(|| self.runner.steps().map(|it| it.product).unwrap_or_default());
        let is_own = |step: &&Step| {
            step.function
                .as_ref()
                .is_some_and(|it| Key::named(Namespace::Global, it.as_bytes()) == key)
        };
        steps
            .iter()
            .filter(is_own)
            .find_map(|step| blame(&self.module_with(key, &step.after), &step.pass))
            .or(part)
    }

    /// The result, with a function as one step left it. The step's numbers of attribute groups and
    /// metadata are not the result's, so those go. That only makes the function promise less.
    fn module_with(&self, key: Key, function: &str) -> Document {
        let texts = [self.after.text(), self.before.text()];
        let [after, before] = [&texts[0], &texts[1]].map(|text| Listing::new(text));
        let mut text = texts[0].clone();
        if let Some(entry) = after.find(key) {
            text.replace_range(
                std::ops::Range::<usize>::from(entry.range),
                &without_numbered(function),
            );
        }
        let is_gone = |key: Key| {
            after.find(key).is_none()
                && matches!(key.namespace(), Namespace::Global | Namespace::Type)
        };
        for entry in document::listing::entries(&texts[1]).filter(|it| it.key.is_some_and(is_gone))
        {
            text += &format!("\n{}\n", without_numbered(&before.exact_text(entry.range)));
        }
        document::parse(&text)
    }
}

fn unit(document: &Document) -> Option<Unit<'_>> {
    Some(Unit::new(document, document.modules().next()?))
}

/// Whether an element of a pipeline stands for several passes.
fn is_compound(element: &str) -> bool {
    element.contains('(')
        || ["default", "lto", "thinlto"].iter().any(|it| stem(element).starts_with(it))
}

/// Whether a function, or a global that it names, can be used only within its module.
fn rests_on_internals(function: Subject) -> bool {
    let named = function.item.references.iter().chain(&function.item.definition);
    named.into_iter().any(|it| function.is_internal(it.key))
}

/// Each start of a pipeline, with the name of its last element.
fn prefixes(pipeline: &Pipeline, named: &Pipelines) -> Vec<(String, Pipeline)> {
    let (mut found, mut start) = (Vec::new(), Pipeline::default());
    for stage in &pipeline.stages {
        match stage {
            // A RUN line's pipeline comes as one element.
            Stage::Passes(elements) => {
                let stages =
                    named.expand(&elements.join(",")).map_or(vec![stage.clone()], |it| it.stages);
                let elements = stages.into_iter().filter_map(|it| match it {
                    Stage::Passes(elements) => Some(elements),
                    Stage::Repeat { .. } => None,
                });
                for element in elements.flatten() {
                    start.push(element.clone());
                    let name = if is_compound(&element) { &element } else { stem(&element) };
                    found.push((name.into(), start.clone()));
                }
            }
            Stage::Repeat { name, .. } => {
                start.stages.push(stage.clone());
                found.push((format!("{name}()"), start.clone()));
            }
        }
    }
    found
}

/// An entity without its attribute groups, its attachments and its debug records.
fn without_numbered(entity: &str) -> String {
    let document = document::parse(entity);
    let mut ranges = Vec::new();
    for item in document.modules().flat_map(Module::items) {
        let groups =
            item.references.iter().filter(|it| it.key.namespace() == Namespace::AttributeGroup);
        let own =
            item.entity.symbol().into_iter().flat_map(|it| &it.attachments).map(|it| it.range);
        let body = item.body().into_iter().flat_map(|body| {
            let attached = body.instructions.iter().filter_map(|it| {
                Some(it.attachments.first()?.range.cover(it.attachments.last()?.range))
            });
            attached.chain(body.records.iter().map(|it| it.range))
        });
        ranges.extend(groups.map(|it| it.range).chain(own).chain(body).map(|it| it + item.start));
    }
    let with_comma = |range: TextRange| {
        let kept = entity[..range.start().into()].strip_suffix(", ");
        kept.map_or(range, |kept| range.cover_offset(syntax::TextSize::of(kept)))
    };
    let edits = Edit::compatible(
        ranges.into_iter().map(with_comma).map(Edit::delete).collect_vec(),
        |it| [it.range],
    );
    String::from_utf8_lossy(&Edit::apply(entity.as_bytes(), &edits)).into()
}
