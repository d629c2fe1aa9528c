//! `irlens rule`.

use anyhow::Result;
use document::{Rule, RuleSet};
use itertools::Itertools;
use lint::rules;
use serde_json::json;

use super::status::Status;
use super::terminal;
use crate::report;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A rule to describe, or a group to list
    #[arg(value_name = "RULE", default_value = "all")]
    name: String,
    /// How to print it
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let rules = rules::select(&args.name)?;
    let text = match (args.output_format, rules::find(&args.name)) {
        (Format::Text, Some(rule)) => page(rule),
        (Format::Text, None) => list(&rules),
        (Format::Json, Some(rule)) => report::json::text(&record(rule)),
        (Format::Json, None) => report::json::text(&rules.iter().map(record).collect_vec()),
    };
    terminal::print(&text)?;
    Ok(Status::Success)
}

fn page(rule: &Rule) -> String {
    let (name, group, severity) = (rule.name, rule.group.name(), rule.severity.name());
    let default = if lint::rules::default_set().contains(rule) {
        "on by default"
    } else {
        "on in editors, and with `--extend-select`"
    };
    format!("# {name}\n\nGroup `{group}`, {severity}, {default}.\n\n{}", report::rule::page(rule))
}

fn list(rules: &RuleSet) -> String {
    let width = rules.iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    let line = |rule: &Rule| {
        let (name, group, severity) = (rule.name, rule.group.name(), rule.severity.name());
        format!("{name:width$}  {group:10}  {severity:7}  {}\n", report::rule::summary(rule))
    };
    rules.iter().sorted_by_key(|rule| (rule.group, rule.name)).map(line).collect()
}

fn record(rule: &Rule) -> serde_json::Value {
    json!({
        "name": rule.name,
        "group": rule.group.name(),
        "severity": rule.severity.name(),
        "default": lint::rules::default_set().contains(rule),
        "summary": report::rule::summary(rule),
        "documentation": report::rule::page(rule),
    })
}
