//! Running passes, and the views of their work.

use anyhow::{Context as _, Result};
use document::Edit;
use protocol::pipeline::Pipeline;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::catalog::CatalogEntry;
use tools::passes::of_lit_test;
use tools::remarks::RemarkFilter;
use tools::{PassOutput, PassRunner, Program, Scope, ToolInput, catalog};
use tower_lsp_server::ls_types::Uri;

use super::{RunLineParams, ScopeParams, show_notes, stem, tool_input};
use crate::lsp::state::{MAX_STEPS, RequestContext, Snapshot, Step};
use crate::report;

/// The most pipelines to take from a lit test, which can have hundreds of RUN lines.
const MAX_OWN_PIPELINES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(flatten)]
    run: RunLineParams,
    /// The pipeline, or else that of the RUN line.
    passes: Option<String>,
    #[serde(default)]
    mode: Mode,
    #[serde(default)]
    remove_optnone: bool,
    #[serde(flatten)]
    remarks: RemarkFilter,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Preview,
    Diff,
    /// Shows the diff, and then asks whether to apply it.
    Review,
    Apply,
    Steps,
    Remarks,
    Blame,
}

#[derive(Deserialize)]
pub(super) struct FindParams {
    /// The URI of a preview.
    uri: Uri,
    line: usize,
}

#[derive(Deserialize)]
pub(super) struct ListParams {
    uri: Option<Uri>,
}

/// One run of a pipeline, for one request.
struct PassJob<'a> {
    snapshot: &'a Snapshot,
    params: &'a Params,
    input: ToolInput,
}

impl Params {
    pub fn new(scope: ScopeParams, passes: String) -> Self {
        let (run, passes) = (RunLineParams::default(), Some(passes));
        let (mode, remarks) = Default::default();
        Self { scope, run, passes, mode, remove_optnone: false, remarks }
    }
}

pub(super) fn run(snapshot: &Snapshot, params: Params) -> Result<()> {
    let job = PassJob::new(snapshot, &params)?;
    let optnone = match params.mode {
        Mode::Preview => job.preview(),
        Mode::Diff | Mode::Review | Mode::Apply => job.change(),
        Mode::Steps => job.steps(),
        Mode::Remarks => job.remarks(),
        Mode::Blame => job.blame(),
    }?;
    let is_agreed = |reason| snapshot.context.choose(reason, &["Run without optnone"]).is_some();
    if optnone.is_some_and(is_agreed) {
        run(snapshot, Params { remove_optnone: true, ..params })
    } else {
        Ok(())
    }
}

/// Each method that shows a view returns what there is to say of `optnone`.
impl<'a> PassJob<'a> {
    fn new(snapshot: &'a Snapshot, params: &'a Params) -> Result<Self> {
        let (scope, program) =
            (params.scope.scope(snapshot), Program::Opt(params.passes.as_deref()));
        let input = params.run.tool_input(snapshot, &scope, program, &Default::default())?;
        Ok(Self { snapshot, params, input })
    }

    fn passes(&self) -> &str {
        self.params.passes.as_deref().or(self.input.own_passes()).unwrap_or("opt")
    }

    fn run<T>(
        &self,
        work: impl FnOnce(&PassRunner) -> Result<PassOutput<T>, tools::Error>,
    ) -> Result<(T, Option<String>)> {
        let Self { snapshot, params, input } = self;
        let pipeline = input.pipeline(params.passes.as_deref(), snapshot.config().pipelines())?;
        let _progress = snapshot.context.progress(&format!("Running {}", self.passes()));
        let (remove_optnone, llvm) = (params.remove_optnone, snapshot.llvm());
        let output = work(&PassRunner { input, pipeline, remove_optnone, llvm })?;
        show_notes(&snapshot.context, &output.notes);
        if !output.printed.is_empty() {
            snapshot.show(&snapshot.view(&self.name("txt"), output.printed))?;
        }
        Ok((output.product, output.optnone))
    }

    fn name(&self, extension: &str) -> String {
        format!("{}.{}.{extension}", stem(self.snapshot, &self.input), self.passes())
    }

    fn title(&self) -> String {
        format!("{} on {}", self.passes(), self.input.function().unwrap_or("the module"))
    }

    /// A view from whose lines [`find`] can start.
    fn result(&self, text: String) -> Uri {
        let data = json!({"params": self.params, "version": self.snapshot.version});
        self.snapshot.view_with_data(&self.name("ll"), text.into(), data)
    }

    fn say_unchanged(&self, optnone: Option<&String>) {
        if optnone.is_none() {
            self.snapshot.context.inform(format!("{} changes nothing", self.title()));
        }
    }

    fn preview(&self) -> Result<Option<String>> {
        let (text, optnone) = self.run(|passes| passes.preview())?;
        // A test of an analysis has `-disable-output`, and what it prints is in view already.
        if !text.is_empty() {
            self.snapshot.show(&self.result(text))?;
        }
        Ok(optnone)
    }

    fn change(&self) -> Result<Option<String>> {
        let (snapshot, mode) = (self.snapshot, self.params.mode);
        let mode = match snapshot.require_applicable() {
            Err(error) if mode == Mode::Apply => return Err(error),
            Err(_) => Mode::Diff,
            Ok(()) => mode,
        };
        let (applied, optnone) =
            self.run(|it| if mode == Mode::Diff { it.diff() } else { it.apply() })?;
        if !applied.is_changed {
            self.say_unchanged(optnone.as_ref());
            return Ok(optnone);
        }
        if mode != Mode::Apply {
            let name = format!("{}.ll", stem(snapshot, &self.input));
            let before = snapshot.view(&name, self.input.excerpt());
            snapshot.show_diff(&self.title(), &before, &self.result(applied.excerpt))?;
        }
        let is_agreed = || snapshot.context.choose(format!("Apply {}?", self.title()), &["Apply"]);
        if mode == Mode::Apply || mode == Mode::Review && is_agreed().is_some() {
            snapshot.apply(&self.title(), edits(snapshot, &self.input, &applied.bytes))?;
            // The text has changed, so this request cannot run again.
            show_notes(&snapshot.context, optnone.as_slice());
            return Ok(None);
        }
        Ok(optnone)
    }

    fn steps(&self) -> Result<Option<String>> {
        let (steps, optnone) = self.run(|passes| passes.steps())?;
        let snapshot = self.snapshot;
        if steps.is_empty() {
            self.say_unchanged(optnone.as_ref());
            return Ok(optnone);
        } else if steps.len() > MAX_STEPS {
            let count = steps.len();
            snapshot
                .context
                .inform(format!("Showing {MAX_STEPS} of {count} steps; try a single function"));
        }
        let step = |(index, step): (usize, protocol::tools::Step)| {
            let name = |side| format!("{}.{side}-{}.ll", index + 1, step.pass);
            Step {
                title: report::tools::step_title(index, &step),
                before: snapshot.view(&name("before"), step.before),
                after: snapshot.view(&name("after"), step.after),
            }
        };
        let steps = steps.into_iter().take(MAX_STEPS).enumerate().map(step).collect();
        snapshot.show_steps(&self.title(), steps)?;
        Ok(optnone)
    }

    fn remarks(&self) -> Result<Option<String>> {
        let (mut remarks, optnone) = self.run(|passes| passes.remarks())?;
        remarks.retain(|remark| self.params.remarks.keeps(remark));
        if !remarks.is_empty() {
            let view = tools::remarks::annotate(&self.input, &remarks);
            self.snapshot.show(&self.snapshot.view(&self.name("remarks.ll"), view))?;
        } else if optnone.is_none() {
            self.snapshot.context.inform(format!("{} makes no remark", self.title()));
        }
        Ok(optnone)
    }

    fn blame(&self) -> Result<Option<String>> {
        let (blamed, optnone) = self.run(|passes| passes.blame())?;
        self.snapshot.show(&self.result(blamed.annotated()))?;
        Ok(optnone)
    }
}

/// The edits that turn the input's module into `bytes`.
fn edits(snapshot: &Snapshot, input: &ToolInput, bytes: &[u8]) -> Vec<Edit> {
    let edits = Edit::between(&snapshot.document.slice(input.range), &document::decode(bytes));
    edits.into_iter().map(|edit| edit.moved(input.range.start())).collect()
}

/// The edits that apply the passes.
pub(super) fn applied(snapshot: &Snapshot, params: &Params) -> Result<Vec<Edit>> {
    let job = PassJob::new(snapshot, params)?;
    let (applied, optnone) = job.run(|passes| passes.apply())?;
    show_notes(&snapshot.context, optnone.as_slice());
    if !applied.is_changed {
        job.say_unchanged(optnone.as_ref());
        return Ok(Vec::new());
    }
    Ok(edits(snapshot, &job.input, &applied.bytes))
}

pub(super) fn without_optnone(snapshot: &Snapshot, scope: &Scope) -> Result<Vec<Edit>> {
    let input = &tool_input(snapshot, &snapshot.document, scope)?;
    let (pipeline, llvm) = (Pipeline::default(), snapshot.llvm());
    let applied = PassRunner { input, pipeline, remove_optnone: true, llvm }.apply()?.product;
    Ok(edits(snapshot, input, &applied.bytes))
}

/// Tells which pass made a line of a result.
pub(super) fn find(
    context: &RequestContext,
    FindParams { uri, line }: FindParams,
) -> Result<Value> {
    let (source, text, data) = context.view(&uri)?;
    let params = Params::deserialize(&data["params"]).ok();
    let params = params.context("this works on a line of the preview of some passes")?;
    let snapshot = context.snapshot(&source).filter(|now| data["version"] == now.version);
    let snapshot = snapshot.context("the file has changed since; run the passes again")?;
    let (blamed, _) = PassJob::new(&snapshot, &params)?.run(|passes| passes.blame_in(text))?;
    let origin = blamed.origins.get(&line).context("there is no instruction on this line")?;
    let made = match &origin.pass {
        Some(pass) => format!("`{pass}` made this instruction"),
        None => "This instruction was in the input; passes may have moved it or changed its parts"
            .into(),
    };
    let message = Vec::from_iter([made].into_iter().chain(tools::added_flags(origin))).join("; ");
    Ok(match &origin.pass {
        Some(pass) => json!({"pass": pass, "message": message}),
        None => json!({"message": message}),
    })
}

pub(super) fn list(
    context: &RequestContext,
    params: Option<ListParams>,
) -> Result<Vec<CatalogEntry>> {
    let snapshot = params.and_then(|params| context.snapshot(&params.uri?));
    let mut entries: Vec<CatalogEntry> = match &snapshot {
        Some(snapshot) => favourites(snapshot).collect(),
        None => catalog::favourites(&Default::default()).collect(),
    };
    let is_new = |pass: &CatalogEntry| entries.iter().all(|entry| entry.name != pass.name);
    let others: Vec<CatalogEntry> = catalog::all_passes(context.llvm())?.filter(is_new).collect();
    entries.extend(others);
    Ok(entries)
}

/// The file's own pipelines, the named ones and the common ones.
pub(super) fn favourites(snapshot: &Snapshot) -> impl Iterator<Item = CatalogEntry> {
    let own = of_lit_test(&snapshot.document).into_iter().take(MAX_OWN_PIPELINES);
    let own = own.map(|passes| CatalogEntry::new(&passes, "lit", "From this test's RUN line"));
    let all = own.chain(catalog::favourites(snapshot.config().pipelines()));
    itertools::Itertools::unique_by(all, |entry| entry.name.clone())
}
