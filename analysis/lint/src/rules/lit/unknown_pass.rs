use document::lit::Invocation;
use document::wording::{nearest, quote};
use document::{Document, Report};
use itertools::Itertools;
use protocol::pipeline::{Pipeline, Stage, stem};
use protocol::request::{Failure, Llvm};
use protocol::target::Target;
use protocol::tools::{Input, ListPasses, ListProcessors, Optimize, PassRun};
use syntax::range_in;

use crate::rules::{Check, rule};

rule! {
    /// Finds a pass in a RUN line that `opt` does not know.
    ///
    /// A back end's own passes count where the test is for its target. A test that loads a plugin, or that
    /// has a `REQUIRES:` line and so may be for another build, is left alone.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -passes=instcombime -disable-output %s
    /// @limit = constant i32 8
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -passes=instcombine -disable-output %s
    /// @limit = constant i32 8
    /// ```
    "unknown-pass", Lit, Warning, Check::RunLines(check)
}

/// Each name that LLVM does not list costs a request.
const MAX_UNLISTED: usize = 16;
/// Names that take analyses or levels, which LLVM does not list as passes.
const BUILT_IN: [&str; 7] =
    ["default", "require", "invalidate", "lto", "thinlto", "lto-pre-link", "thinlto-pre-link"];

fn check(document: &Document, llvm: &dyn Llvm, report: &mut Report) -> Result<(), Failure> {
    let module = document.modules().next().unwrap_or(document.first_part());
    let requires_more = |it: &String| it != "asserts" && !it.ends_with("-registered-target");
    if document.script().requirements.iter().any(requires_more)
        || document.script().always_fails()
        || module.release().judge() != document.options().llvm_release()
    {
        return Ok(());
    }
    let runs =
        module.invocations().iter().filter(|it| it.program == "opt" && is_self_contained(it));
    let named = runs.filter_map(|run| Some((run, run.flag("passes").or(run.flag("p"))?)));
    let named = named.flat_map(|(run, flag)| {
        leaves(flag.value.as_deref().unwrap_or_default()).map(move |pass| (pass, run, flag))
    });
    let named = named.unique_by(|(pass, ..)| stem(pass)).collect_vec();
    if named.is_empty() {
        return Ok(());
    }
    let known = llvm.send(&ListPasses)?;
    let known = || known.iter().map(|pass| stem(&pass.name)).chain(BUILT_IN);
    let unlisted = named.into_iter().filter(|(pass, ..)| !known().any(|known| known == stem(pass)));
    for (pass, run, flag) in unlisted.take(MAX_UNLISTED) {
        if !is_unknown(pass, module.target_in(run), llvm)? {
            continue;
        }
        let (name, written) = (stem(pass), document.slice(flag.range));
        let place = written.split(['=', ',', '(', ')', '<', '\'', '"', ' ']).find(|it| *it == name);
        let range = place.map(|it| range_in(&written, it) + flag.range.start());
        let diagnostic =
            report.at(range.unwrap_or(flag.range), format!("`opt` has no pass {}", quote(name)));
        match nearest(name, known()).filter(|_| range.is_some()) {
            Some(near) => diagnostic.suggest(near),
            None => {
                diagnostic.help("`irlens passes` lists them; a back end's own need its `-mtriple`")
            }
        };
    }
    Ok(())
}

/// Whether the run is meant to succeed with `opt`'s own passes, on a target that is in plain view.
fn is_self_contained(run: &Invocation) -> bool {
    let loads = run.flags.iter().any(|flag| flag.name.is_empty() || flag.name.starts_with("load"));
    !run.is_negated && !loads && run.input.is_some()
}

/// The passes that hold no others, with their parameters. None can name a file.
fn leaves(pipeline: &str) -> impl Iterator<Item = &str> {
    let elements = pipeline.split_inclusive([',', '(', ')']).filter(|it| !it.ends_with('('));
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-<>;=".contains(character);
    let passes = elements.map(|element| element.trim_end_matches([',', ')']).trim());
    passes.filter(move |pass| !stem(pass).is_empty() && pass.chars().all(is_plain))
}

/// Tries the pass on an empty module, since only a back end knows its own passes.
fn is_unknown(pass: &str, target: Target, llvm: &dyn Llvm) -> Result<bool, Failure> {
    let triple = target.triple.clone();
    let (text, name) = Default::default();
    let input = Input { text, name, target, function: None, needs_linked: false, flags: None };
    let pipeline = Pipeline { stages: vec![Stage::Passes(vec![pass.into()])], names: Vec::new() };
    let message = match llvm.send(&Optimize(PassRun { input, pipeline, remove_optnone: false })) {
        Ok(Err(message)) => message,
        Err(failure) if !failure.is_due_to_request() => return Err(failure),
        _ => return Ok(false),
    };
    let has_back_end = |triple| matches!(llvm.send(&ListProcessors { triple }), Ok(Ok(_)));
    let is_unknown =
        ["there is no pass", "unknown pass name"].iter().any(|it| message.contains(it));
    Ok(is_unknown && triple.is_none_or(has_back_end))
}
