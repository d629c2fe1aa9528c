//! Finding and running tests.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use document::{Document, Edit};
use ide::check_lines;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use syntax::lit::Script;
use tower_lsp_server::ls_types::{self as lsp, Uri};

use super::{Narrowing, test_path};
use crate::config::is_test_input;
use crate::files::{self, FileKinds, Finder};
use crate::lit::{self, Outcome, TestFile, Toolchain, Verdict};
use crate::lsp::convert::{diagnostics, path_of};
use crate::lsp::state::{RequestContext, Snapshot};

#[derive(Deserialize)]
pub(super) struct ManyParams {
    tests: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    uri: Uri,
    function: Option<String>,
}

#[derive(Serialize)]
pub(super) struct TestResult {
    verdict: Verdict,
    failures: Vec<lsp::Diagnostic>,
    /// All that lit says about a failure.
    output: String,
}

/// Runs an open document, saved or not, and shows its failures as diagnostics.
pub(super) fn open_test(snapshot: &Snapshot, narrowing: Narrowing) -> Result<Value> {
    test_path(snapshot)?;
    let function = narrowing.function(snapshot);
    let subject =
        function.as_ref().map_or("The test".into(), |name| format!("The test of `@{name}`"));
    let tests = vec![Wanted { uri: snapshot.uri.clone(), function }];
    let result = many(&snapshot.context, ManyParams { tests })?.remove(0);
    let ending = match (result.verdict, result.failures.first()) {
        (_, Some(first)) => format!("fails on line {}", first.range.start.line + 1),
        (Verdict::ExpectedFailure, _) => "fails, as it is expected to".into(),
        (Verdict::Unsupported, _) => "is not supported by this build of LLVM".into(),
        _ => "passes".into(),
    };
    snapshot.context.inform(format!("{subject} {ending}"));
    Ok(json!(result))
}

/// Runs tests, open or not, and gives their results in the same order.
pub(super) fn many(context: &RequestContext, params: ManyParams) -> Result<Vec<TestResult>> {
    context.require_trust()?;
    let open = Vec::from_iter(params.tests.iter().map(|test| context.snapshot(&test.uri)));
    let files = params.tests.iter().zip(&open).map(|(test, open)| test.file(open.as_ref()));
    let files = files.collect::<Result<Vec<_>>>()?;
    let (pool, progress) = (&context.session.pool, context.progress("Running tests"));
    let (limit, mut results) = (pool.time_limit()?.unwrap_or(lit::TIME_LIMIT), Vec::new());
    let mut receive = |index: usize, outcome: Outcome| {
        let result =
            params.tests[index].result(context, open[index].as_ref(), &files[index], outcome);
        results.push((index, result?));
        progress.report(&format!("{} of {}", results.len(), files.len()));
        Ok(())
    };
    lit::run(&Toolchain::find(pool)?, &files, limit, &context.cancel, &mut receive)?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

impl Wanted {
    fn file(&self, open: Option<&Snapshot>) -> Result<TestFile> {
        let path = path_of(&self.uri).context("a test must be a file")?;
        let saved = files::read(&path).unwrap_or_default();
        // The editor has no exact text for a byte that is not UTF-8.
        let unsaved =
            open.map(|it| it.document.text()).filter(|it| *it != String::from_utf8_lossy(&saved));
        let mut content = unsaved.map(String::into_bytes);
        if let Some(name) = &self.function {
            let bytes = content.unwrap_or(saved);
            let edits = check_lines::narrowed(&parse(&bytes), name);
            content = Some(Edit::apply(
                &bytes,
                &edits.with_context(|| format!("there is no function `@{name}`"))?,
            ));
        }
        Ok(TestFile { path, content, is_narrowed: self.function.is_some() })
    }

    fn result(
        &self,
        context: &RequestContext,
        open: Option<&Snapshot>,
        file: &TestFile,
        outcome: Outcome,
    ) -> Result<TestResult> {
        let document = match open {
            Some(snapshot) => snapshot.document.clone(),
            None if outcome.verdict == Verdict::Failed => parse(&files::read(&file.path)?),
            None => parse(b""),
        };
        let failures = outcome.diagnostics(&document, &file.path);
        open.inspect(|snapshot| snapshot.show_test_failures(&failures));
        let convert = |it| diagnostics::convert(context.capabilities(), &self.uri, &document, it);
        let failures = failures.iter().map(convert).collect();
        Ok(TestResult { verdict: outcome.verdict, failures, output: outcome.output })
    }
}

fn parse(bytes: &[u8]) -> Document {
    document::parse(&document::decode(bytes))
}

/// The place of an open test's first RUN line, and its functions. A file that is no test has neither.
pub(super) fn functions(snapshot: &Snapshot, _: IgnoredAny) -> Result<Option<Value>> {
    Ok(snapshot.document.script().lines.first().map(|first| {
        let functions = check_lines::functions(&snapshot.document).into_iter();
        let functions =
            functions.map(|it| json!({"name": it.name, "range": snapshot.range(it.name_range)}));
        json!({"range": snapshot.range(first.range), "functions": Vec::from_iter(functions)})
    }))
}

/// The tests in the workspace's folders.
pub(super) fn discover(context: &RequestContext, _: IgnoredAny) -> Result<Vec<Uri>> {
    let (kinds, is_excluded) = (FileKinds::Tests, Arc::new(|_: &std::path::Path, _| false));
    let finder =
        Finder { kinds, is_excluded, exclude: &[], force_exclude: false, stdin_name: None };
    let found = finder.find(&context.workspace_folders())?.files.into_iter().map(|file| file.path);
    let has_run_line = |bytes: Vec<u8>| !Script::parse(&document::decode(&bytes)).lines.is_empty();
    let tests = found.take_while(|_| !context.is_cancelled()).filter(|path| !is_test_input(path));
    Ok(tests
        .filter(|path| files::read(path).is_ok_and(has_run_line))
        .filter_map(Uri::from_file_path)
        .collect())
}
