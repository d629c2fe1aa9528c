//! Running passes, and the views of their work.

use anyhow::{Context as _, Result, ensure};
use document::Edit;
use protocol::pipeline::Pipeline;
use protocol::tools::{Remark, Step};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tools::catalog::CatalogEntry;
use tools::passes::of_lit_test;
use tools::remarks::RemarkFilter;
use tools::{EditedModule, PassOutput, PassRunner, Program, Scope, ToolInput, catalog};
use tower_lsp_server::ls_types::Uri;

use super::{RunLineParams, ScopeParams, show_notes, stem, tool_input};
use crate::lsp::convert::markdown;
use crate::lsp::state::{Change, Page, Product, RequestContext, Snapshot, Tool};
use crate::report;

/// The most pipelines to take from a lit test, which can have hundreds of RUN lines.
const MAX_OWN_PIPELINES: usize = 8;

#[derive(Clone, Deserialize)]
pub(super) struct Params {
    #[serde(flatten)]
    scope: ScopeParams,
    #[serde(flatten)]
    passes: PassParams,
    /// Whether the view opens next to the last one.
    #[serde(default)]
    apart: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PassParams {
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
    /// What passes such as `print<loops>` write.
    Printed,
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
    params: &'a PassParams,
    input: ToolInput,
}

/// What came of a run, as a view.
struct Outcome {
    product: Product,
    /// Whether the view has nothing to show.
    is_empty: bool,
    /// The module's new text, for a diff.
    module: Option<Vec<u8>>,
}

impl Params {
    pub fn new(scope: ScopeParams, passes: String) -> Self {
        let passes = PassParams { passes: Some(passes), ..PassParams::default() };
        Self { scope, passes, apart: false }
    }
}

pub(super) fn run(snapshot: &Snapshot, mut params: Params) -> Result<()> {
    let mode = match (params.passes.mode, snapshot.require_applicable()) {
        (Mode::Apply, Err(error)) => return Err(error),
        (Mode::Review, Err(_)) => Mode::Diff,
        (mode, _) => mode,
    };
    let scope = params.scope.scope(snapshot);
    let job = PassJob::new(snapshot, &params.passes, &scope)?;
    let progress = snapshot.context.progress(&format!("Running {}", job.passes()));
    let PassOutput { product: outcome, notes, optnone, printed } = job.outcome(mode)?;
    drop(progress);
    show_notes(&snapshot.context, &notes);
    let show = |mode, product| {
        let recipe = (Tool::Passes, PassParams { mode, ..params.passes.clone() });
        snapshot.show_live(recipe, &scope, product, params.apart)
    };
    if !printed.is_empty() && mode != Mode::Printed {
        show(Mode::Printed, job.printed(printed))?;
    }
    match mode {
        _ if outcome.is_empty && optnone.is_none() => job.say_empty(mode),
        _ if outcome.is_empty => {}
        Mode::Apply => {}
        Mode::Review => show(Mode::Diff, outcome.product)?,
        _ => show(mode, outcome.product)?,
    }
    let is_agreed = || snapshot.context.choose(format!("Apply {}?", job.title()), &["Apply"]);
    if let Some(module) = outcome.module.filter(|_| !outcome.is_empty)
        && (mode == Mode::Apply || mode == Mode::Review && is_agreed().is_some())
    {
        snapshot.apply(&job.title(), edits(snapshot, &job.input, &module))?;
        // The text has changed, so this request cannot run again.
        show_notes(&snapshot.context, optnone.as_slice());
    } else if let Some(reason) = optnone
        && snapshot.context.choose(reason, &["Run without optnone"]).is_some()
    {
        params.passes.remove_optnone = true;
        run(snapshot, params)?;
    }
    Ok(())
}

pub(super) fn view(snapshot: &Snapshot, params: &PassParams, scope: &Scope) -> Result<Product> {
    let output = PassJob::new(snapshot, params, scope)?.outcome(params.mode)?;
    Ok(output.product.product.with_caveat(output.optnone))
}

impl<'a> PassJob<'a> {
    fn new(snapshot: &'a Snapshot, params: &'a PassParams, scope: &Scope) -> Result<Self> {
        let program = Program::Opt(params.passes.as_deref());
        let input = params.run.tool_input(snapshot, scope, program, &Default::default())?;
        Ok(Self { snapshot, params, input })
    }

    fn passes(&self) -> &str {
        self.params.passes.as_deref().or(self.input.own_passes()).unwrap_or("opt")
    }

    fn runner(&self) -> Result<PassRunner<'_>> {
        let Self { snapshot, params, input } = self;
        let pipeline = input.pipeline(params.passes.as_deref(), snapshot.config().pipelines())?;
        Ok(PassRunner {
            input,
            pipeline,
            remove_optnone: params.remove_optnone,
            llvm: snapshot.llvm(),
        })
    }

    fn name(&self, extension: &str) -> String {
        format!("{}.{}.{extension}", stem(self.snapshot, &self.input), self.passes())
    }

    fn title(&self) -> String {
        format!("{} on {}", self.passes(), self.input.function().unwrap_or("the module"))
    }

    fn say_empty(&self, mode: Mode) {
        let (context, title) = (&self.snapshot.context, self.title());
        match mode {
            // A test of an analysis has `-disable-output`, and what it prints is in view already.
            Mode::Preview => {}
            Mode::Remarks => context.inform(format!("{title} makes no remark")),
            Mode::Printed => context.inform(format!("{title} prints nothing")),
            _ => context.inform(format!("{title} changes nothing")),
        }
    }

    fn outcome(&self, mode: Mode) -> Result<PassOutput<Outcome>> {
        let runner = self.runner()?;
        let text = |text: String| Outcome::new(text.is_empty(), Page::new(&self.name("ll"), text));
        Ok(match mode {
            Mode::Preview => runner.preview()?.map(text),
            Mode::Diff => runner.diff()?.map(|edited| self.diff(edited)),
            Mode::Review | Mode::Apply => runner.apply()?.map(|edited| self.diff(edited)),
            Mode::Steps => runner.steps()?.map(|steps| self.steps(steps)),
            Mode::Remarks => runner.remarks()?.map(|remarks| self.remarks(remarks)),
            Mode::Blame => runner.blame()?.map(|blamed| {
                Outcome::new(false, Page::new(&self.name("blame.ll"), blamed.annotated()))
            }),
            Mode::Printed => {
                let output = runner.preview()?;
                let printed = output.printed.clone();
                output.map(|_| Outcome::new(printed.is_empty(), self.printed(printed)))
            }
        })
    }

    fn printed(&self, text: String) -> Product {
        Page::new(&self.name("txt"), text).into()
    }

    fn diff(&self, EditedModule { bytes, excerpt, is_changed, .. }: EditedModule) -> Outcome {
        let names = [&format!("{}.ll", stem(self.snapshot, &self.input))[..], &self.name("ll")];
        let change = Change::of_ir(self.title(), names, &self.input.excerpt(), excerpt);
        let product = Product::diff(&self.snapshot.context, change);
        Outcome { product, is_empty: !is_changed, module: Some(bytes) }
    }

    fn steps(&self, steps: Vec<Step>) -> Outcome {
        let change = |(index, step): (usize, Step)| {
            let [before, after] =
                ["before", "after"].map(|side| format!("{}.{side}-{}.ll", index + 1, step.pass));
            let title = report::tools::step_title(index, &step);
            Change::of_ir(title, [&before, &after], &step.before, step.after)
        };
        let (is_empty, changes) = (steps.is_empty(), steps.into_iter().enumerate().map(change));
        Outcome::new(is_empty, Product::steps(&self.snapshot.context, self.title(), changes))
    }

    fn remarks(&self, mut remarks: Vec<Remark>) -> Outcome {
        remarks.retain(|remark| self.params.remarks.keeps(remark));
        let text = tools::remarks::annotate(&self.input, &remarks);
        Outcome::new(remarks.is_empty(), Page::new(&self.name("remarks.ll"), text))
    }
}

impl Outcome {
    fn new(is_empty: bool, product: impl Into<Product>) -> Self {
        Self { product: product.into(), is_empty, module: None }
    }
}

/// The edits that turn the input's module into `bytes`.
fn edits(snapshot: &Snapshot, input: &ToolInput, bytes: &[u8]) -> Vec<Edit> {
    let edits = Edit::between(&snapshot.document.slice(input.range), &document::decode(bytes));
    edits.into_iter().map(|edit| edit.moved(input.range.start())).collect()
}

/// The edits that apply the passes.
pub(super) fn applied(snapshot: &Snapshot, params: &Params) -> Result<Vec<Edit>> {
    let job = PassJob::new(snapshot, &params.passes, &params.scope.scope(snapshot))?;
    let _progress = snapshot.context.progress(&format!("Running {}", job.passes()));
    let PassOutput { product, notes, optnone, .. } = job.runner()?.apply()?;
    show_notes(&snapshot.context, &[&notes, optnone.as_slice()].concat());
    if !product.is_changed && optnone.is_none() {
        job.say_empty(Mode::Apply);
    }
    Ok(edits(snapshot, &job.input, &product.bytes))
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
    let (text, snapshot, recipe, scope) = context.view_origin(&uri)?;
    ensure!(recipe.tool == Tool::Passes, "this works on a line of the result of some passes");
    let params = recipe.params()?;
    let blamed = PassJob::new(&snapshot, &params, &scope)?.runner()?.blame_in(text)?.product;
    let origin = blamed.origins.get(&line).context("there is no instruction on this line")?;
    let made = match &origin.pass {
        Some(pass) => format!("`{pass}` made this instruction"),
        None => "This instruction was in the input; passes may have moved it or changed its parts"
            .into(),
    };
    let message = Vec::from_iter([made].into_iter().chain(tools::added_flags(origin))).join("; ");
    let message = markdown::unmarked(&message);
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
