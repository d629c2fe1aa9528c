//! `irlens explain`: what hover shows, for a value, a loop or a whole function.

use std::fmt::Write;

use analyses::facts::{Explanation, Fact, FactsError, Topic};
use analyses::slice::SliceError;
use analyses::{facts, pressure};
use anyhow::{Context as _, Result, anyhow};
use document::{Context, Document, Encoding, wording};
use ir::{Body, Definition, Key, Local, Namespace, ValueId};
use itertools::Itertools;
use lint::rules::SPILL_PRESSURE;
use serde::Serialize;
use syntax::TextSize;
use tools::Scope;

use super::input::InputArgs;
use super::pool::llvm;
use super::status::Status;
use super::terminal;
use crate::report;

const MAX_HEADING_LENGTH: usize = 160;

#[derive(clap::Args)]
pub(super) struct Args {
    /// How to print the facts
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output_format: Format,
    #[command(flatten)]
    input: InputArgs,
    /// Such as @main
    #[arg(value_name = "@FUNCTION")]
    function: String,
    /// A value, or the header of a loop [default: all of them, and register pressure]
    #[arg(value_name = "%VALUE")]
    value: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

struct Explained<'a> {
    document: &'a Document,
    context: &'a Context<'a>,
    body: &'a Body,
    explanation: Explanation,
    /// The register pressure, which is shown only for a whole function.
    pressure: Option<pressure::PressureReport>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let (_, document) = &args.input.load()?;
    let context = &tools::find_function(document, &Scope::Function(args.function))?;
    let body = context.item.body().context("the function has no body")?;
    let explanation = match args.value.map(|name| topic(context, body, &name)).transpose()? {
        Some(Topic::Value(place)) => {
            facts::explain(context, llvm(), &[place], &[]).map(|it| (it, None))
        }
        Some(Topic::Loop(id)) => facts::explain(context, llvm(), &[], &[id]).map(|it| (it, None)),
        None => facts::explain_all(context, llvm()).map(|it| {
            (it, Some(pressure::PressureReport::new(document, context, SPILL_PRESSURE, llvm())))
        }),
    };
    let (explanation, pressure) = explanation.map_err(|error| facts_error(context, &error))?;
    let flags = context.module.followed_invocation().into_iter().flat_map(|run| &run.flags);
    for flag in flags.filter(|flag| flag.bears_on_facts() && document.follows_run_lines()) {
        terminal::note(format!("note: these facts do not take in the RUN line's `{flag}`"));
    }
    let explained = Explained { document, context, body, explanation, pressure };
    match args.output_format {
        Format::Text => terminal::print(&explained.text())?,
        Format::Json => terminal::print_verbatim(explained.json().as_bytes())?,
    }
    Ok(Status::Success)
}

fn topic(context: &Context, body: &Body, name: &str) -> Result<Topic> {
    let (bare, function) = (name.trim_start_matches('%'), context.item.name().unwrap_or_default());
    let Some(local) = body.find(Key::of_token(Namespace::Local, &format!("%{bare}"))) else {
        let names =
            body.locals().map(|local| body.name(local).spelling(context.source())).collect_vec();
        let nearest = wording::nearest(bare, names.iter().map(|name| &name[1..]));
        let advice = nearest.map(|name| format!("; did you mean `%{name}`?")).unwrap_or_default();
        return Err(anyhow!("`{function}` has no value `%{bare}`{advice}"));
    };
    Topic::of(body, local).with_context(|| format!("`%{bare}` is a block that heads no loop"))
}

fn facts_error(context: &Context, error: &FactsError) -> anyhow::Error {
    let has_errors =
        matches!(error, FactsError::SliceError(SliceError::Errors | SliceError::BrokenType(_)));
    let advice = if has_errors { "\n`irlens check` shows where" } else { "" };
    anyhow!("{}{advice}", error.sentence(&context.item))
}

impl Explained<'_> {
    /// The facts in the order of the text. A whole function's values without facts are left out.
    fn text(&self) -> String {
        let Explanation { values, loops, is_too_complex, caveat } = &self.explanation;
        let values = values.iter().filter(|facts| self.pressure.is_none() || !facts.is_blank());
        let values = values.map(|facts| {
            let value = facts.place.value;
            (self.start(Local::Value(value)), self.heading(value), facts.lines())
        });
        let loops = loops.iter().map(|facts| {
            (self.start(Local::Block(facts.block)), format!("loop {}", facts.header), facts.lines())
        });
        let sections = loops.chain(values).sorted_by_key(|&(start, ..)| start);
        let mut parts = sections.map(|(_, heading, lines)| section(&heading, &lines)).collect_vec();
        parts.extend(caveat.iter().map(|caveat| format!("Note: {caveat}.\n")));
        if *is_too_complex {
            parts.push(
                "The function is too complex for SCEV: it has no recurrences or trip counts.\n"
                    .into(),
            );
        }
        parts.extend(
            self.pressure.iter().map(|pressure| format!("{}\n", pressure.to_string().trim_end())),
        );
        parts.join("\n")
    }

    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Located<'a, T> {
            #[serde(flatten)]
            facts: &'a T,
            location: serde_json::Value,
        }

        #[derive(Serialize)]
        struct Record<'a> {
            function: Option<&'a str>,
            target: Option<&'a str>,
            too_complex: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            note: Option<&'a str>,
            values: Vec<Located<'a, facts::ValueFacts>>,
            loops: Vec<Located<'a, facts::LoopFacts>>,
            #[serde(skip_serializing_if = "Option::is_none")]
            pressure: Option<&'a pressure::PressureReport>,
        }

        let location = |local| {
            let position = self.document.position(self.start(local), Encoding::Characters);
            serde_json::json!({"row": position.line + 1, "column": position.column + 1})
        };
        let Explanation { values, loops, is_too_complex, caveat } = &self.explanation;
        let values = values
            .iter()
            .map(|facts| Located { facts, location: location(Local::Value(facts.place.value)) });
        let loops = loops
            .iter()
            .map(|facts| Located { facts, location: location(Local::Block(facts.block)) });
        report::json::text(&Record {
            function: self.context.item.item().name(),
            target: self.context.module.target().triple.as_deref(),
            too_complex: *is_too_complex,
            note: caveat.as_deref(),
            values: values.collect(),
            loops: loops.collect(),
            pressure: self.pressure.as_ref(),
        })
    }

    fn start(&self, local: Local) -> TextSize {
        self.context.item.start + self.body.name(local).range.start()
    }

    /// The value's definition on one line, without its attachments.
    fn heading(&self, id: ValueId) -> String {
        let value = &self.body[id];
        let name = value.name.spelling(self.context.source());
        let Definition::Instruction(instruction) = value.definition else {
            return format!("{} {name}", value.ty);
        };
        let instruction = &self.body[instruction];
        let end =
            instruction.attachments.first().map_or(instruction.range.end(), |it| it.range.start());
        let text = &self.context.source()[instruction.range.start().into()..end.into()];
        let text = text.trim_end_matches([',', ' ']).split_whitespace().join(" ");
        let text = if value.name.is_implicit() { format!("{name} = {text}") } else { text };
        document::wording::shortened(&text, MAX_HEADING_LENGTH)
    }
}

fn section(heading: &str, lines: &[Fact]) -> String {
    let mut text = format!("{heading}\n");
    for Fact { label, text: fact } in lines {
        let _ = writeln!(text, "  {:14} {fact}", format!("{label}:"));
    }
    if lines.is_empty() { text + "  LLVM knows nothing about it.\n" } else { text }
}
