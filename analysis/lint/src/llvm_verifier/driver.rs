//! Sends each module of a document to LLVM, and gathers the diagnostics.

use std::borrow::Cow;
use std::ops::Range;
use std::thread;

use document::{Content, Diagnostic, Document, Module, Report};
use protocol::request::{Failure, Llvm};
use protocol::shared_text::SharedText;
use protocol::verify::{Verify, VerifyResult};

use super::diagnostics::{LlvmDiagnostic, LlvmDiagnostics};
use super::duplicates::drop_duplicates;
use super::messages::MessageConverter;
use super::requests::{locate, verify};
use super::snapshot::{self, Snapshot};
use super::translated::Translated;
use super::{crash, debug_info, machine_ir};
use crate::fix_guard::guard_fixes;
use crate::in_tests;
use crate::rules::{self, Check};

/// The size from which LLVM takes long enough to be worth a thread.
const THREADED_SIZE: usize = 256 << 10;

/// Verifies each module of a document whose text is exact, as an editor's is.
/// A crash of LLVM is one of the diagnostics; a failure means that the file was not verified.
pub fn verify_document(document: &Document, llvm: &dyn Llvm) -> Result<LlvmDiagnostics, Failure> {
    let verify_module =
        |module: &Module, llvm: &dyn Llvm| Verify::send_shared(module.shared_text(), llvm);
    verify_modules(document, llvm, verify_module, |module| module.text().into_bytes().into())
}

/// Verifies the document that `analyse` makes of `bytes`. LLVM reads a large file meanwhile.
pub fn verify_while(
    bytes: &Content,
    llvm: &dyn Llvm,
    analyse: impl FnOnce(SharedText) -> Document + Send,
) -> (Document, Result<LlvmDiagnostics, Failure>) {
    let text = bytes.text.clone();
    let (document, mut whole) = if bytes.len() < THREADED_SIZE {
        (analyse(text), None)
    } else {
        let sent = text.clone();
        let send = move || {
            if bytes.is_utf8() {
                Verify::send_shared(vec![sent], llvm)
            } else {
                verify(bytes, llvm)
            }
        };
        thread::scope(|scope| {
            let request = scope.spawn(send);
            (analyse(text), request.join().ok())
        })
    };
    let verify_module = |module: &Module, reader: &dyn Llvm| {
        let part = module_bytes(bytes, module);
        let is_as_sent = matches!(part, Cow::Borrowed(part) if part.len() == bytes.len())
            && Translated::for_module(module, llvm).is_none();
        whole.take_if(|_| is_as_sent).unwrap_or_else(|| verify(&part, reader))
    };
    let diagnostics =
        verify_modules(&document, llvm, verify_module, |module| module_bytes(bytes, module));
    (document, diagnostics)
}

fn module_bytes<'a>(bytes: &'a [u8], module: &Module) -> Cow<'a, [u8]> {
    match module.substitutions() {
        [] => bytes[Range::<usize>::from(module.range())].into(),
        _ => module.text().into_bytes().into(),
    }
}

fn verify_modules<'a>(
    document: &Document,
    llvm: &dyn Llvm,
    mut verify_module: impl FnMut(&Module, &dyn Llvm) -> Result<VerifyResult, Failure>,
    bytes: impl Fn(&Module) -> Cow<'a, [u8]>,
) -> Result<LlvmDiagnostics, Failure> {
    let mut all = LlvmDiagnostics::default();
    let mut certain = Vec::new();
    let mut uncertain = Vec::new();
    for module in document.modules() {
        let whole = module.range();
        let translated = Translated::for_module(module, llvm);
        let llvm = translated.as_ref().map_or(llvm, |translated| translated);
        // Only the file's own release can show one of our errors to be false.
        let is_judge =
            translated.is_none() && module.release().judge() == module.options().llvm_release();
        if module.is_partial() {
            let messages = Snapshot::new(module, &bytes(module)).verify(llvm)?;
            all.accepted.extend((is_judge && messages.is_empty()).then_some(whole));
            for (found, is_certain) in messages {
                if is_certain { &mut certain } else { &mut uncertain }
                    .push(found.shifted(whole.start()));
            }
            continue;
        }
        let result = verify_module(module, llvm);
        if is_judge && result.as_ref().is_ok_and(VerifyResult::accepts) {
            all.accepted.push(whole);
        }
        if matches!(result, Ok(VerifyResult::Accepted { .. })) {
            continue;
        }
        let has_stopped = matches!(result, Ok(VerifyResult::DoesNotParse { .. }) | Err(_));
        for found in to_diagnostics(result, module, &bytes(module), llvm)? {
            let found = found.shifted(whole.start());
            let range = found.diagnostic.range;
            let stop = if range.is_empty() { whole.end() } else { range.end() };
            all.stops.extend(has_stopped.then_some((whole, stop)));
            certain.push(found);
        }
    }
    let mut is_shown = document.diagnostic_filter();
    certain.retain(|found| is_shown(&found.diagnostic));
    uncertain.retain(|found| is_shown(&found.diagnostic));
    if !certain.is_empty() || !uncertain.is_empty() {
        let mut own = crate::diagnostics(document);
        own.retain(|own| own.is_rejection() && !all.overrules(own));
        drop_duplicates(&mut certain, &own, document);
        drop_duplicates(&mut uncertain, &own, document);
    }
    all.unverified = snapshot::unverified(&uncertain, document);
    all.diagnostics.extend(certain.into_iter().map(|found| found.diagnostic));
    let mut others = lint_run_lines(document, llvm)?;
    match machine_ir::verify(document, llvm) {
        Err(failure) if failure.is_due_to_request() => all.unverified = Some(failure),
        errors => others.extend(errors?),
    }
    guard_fixes(document, &mut others);
    all.diagnostics.extend(others.into_iter().filter(is_shown));
    in_tests::soften(document, &mut all.diagnostics);
    Ok(all)
}

fn lint_run_lines(document: &Document, llvm: &dyn Llvm) -> Result<Vec<Diagnostic>, Failure> {
    let mut diagnostics = Vec::new();
    for (rule, check) in rules::checks(document.rules()).filter(|_| document.is_lit_test()) {
        if let Check::RunLines(check) = check {
            let mut report = Report::new(rule);
            check(document, llvm, &mut report)?;
            diagnostics.extend(report.into_diagnostics());
        }
    }
    Ok(diagnostics)
}

/// The diagnostics for what LLVM made of `bytes`.
fn to_diagnostics(
    result: Result<VerifyResult, Failure>,
    module: &Module,
    bytes: &[u8],
    llvm: &dyn Llvm,
) -> Result<Vec<LlvmDiagnostic>, Failure> {
    let bytes: &[u8] = &document::text::with_line_feeds(bytes.into());
    let text = document::decode(bytes);
    let converter = MessageConverter::new(module, &text);
    match result {
        Ok(VerifyResult::Accepted { .. }) => Ok(Vec::new()),
        Ok(VerifyResult::AcceptedWithoutDebugVersion) => Ok(vec![debug_info::unversioned(module)]),
        Ok(VerifyResult::DoesNotParse { offset, message }) => {
            Ok(vec![converter.parse_error(offset, message)])
        }
        Ok(VerifyResult::DoesNotVerify(first)) => {
            Ok(converter.verifier_messages(locate(bytes, first, true, llvm)?))
        }
        Ok(VerifyResult::AcceptedWithoutDebugInfo(first)) => {
            Ok(converter.verifier_messages(locate(bytes, first, false, llvm)?))
        }
        Err(Failure::Crash(output)) => {
            Ok(vec![converter.crash(&output, crash::responsible_intrinsic(module, bytes, llvm)?)])
        }
        Err(failure) => Err(failure),
    }
}
