//! LLVM's own verdict on a document, placed in the user's text.

mod blame;
mod debug_info;
mod placing;
mod repeats;
mod snapshot;

use std::borrow::Cow;
use std::ops::Range;
use std::thread;

use document::{Diagnostic, Document, Module, Severity};
use placing::{LlvmDiagnostic, Placer};
use protocol::request::{Failure, Llvm};
use protocol::verify::{LocateFailures, ModuleText, VerifierMessage, Verify, VerifyResult};
use snapshot::Snapshot;
use syntax::{TextRange, TextSize};

use crate::rules::llvm::{broken_debug_info, llvm_verifier};

/// From this size on, LLVM takes long enough to be worth a thread.
const LARGE: usize = 256 << 10;

#[derive(Clone, Debug, Default)]
pub struct LlvmDiagnostics {
    /// What LLVM found and our engine did not, selected and not suppressed.
    pub diagnostics: Vec<Diagnostic>,
    /// Why some snapshots of a pass dump were not verified.
    pub unverified: Option<Failure>,
    /// The modules that LLVM accepts, in order.
    accepted: Vec<TextRange>,
    /// The modules that never reached the verifier, each with the offset at which LLVM stopped.
    stops: Vec<(TextRange, TextSize)>,
}

impl LlvmDiagnostics {
    /// Whether `own` is an error of our engine in a module that LLVM accepts.
    pub fn overrules(&self, own: &Diagnostic) -> bool {
        let next = self.accepted.partition_point(|module| module.start() <= own.range.start());
        own.severity() == Severity::Error
            && self.accepted[..next].last().is_some_and(|module| module.contains_range(own.range))
    }

    /// Whether LLVM stopped before it could confirm or refute a finding of an earlier verdict.
    pub fn leaves_open(&self, earlier: &Diagnostic) -> bool {
        let start = earlier.range.start();
        let is_verifiers = [&llvm_verifier::RULE, &broken_debug_info::RULE].contains(&earlier.rule);
        self.stops
            .iter()
            .any(|&(module, stop)| module.contains(start) && (is_verifiers || stop <= start))
    }

    /// Our engine's diagnostics and LLVM's, in the order of the text.
    pub fn merge(&self, mut own: Vec<Diagnostic>) -> Vec<Diagnostic> {
        own.retain(|diagnostic| !self.overrules(diagnostic));
        own.extend(self.diagnostics.iter().cloned());
        own.sort_by_key(|diagnostic| diagnostic.range.start());
        own
    }
}

/// Asks LLVM about each module of a document whose text is exact, as an editor's is.
/// A crash of LLVM is one of the diagnostics; a failure means that the file was not verified.
pub fn verify_document(document: &Document, llvm: &dyn Llvm) -> Result<LlvmDiagnostics, Failure> {
    let rule = |module: &Module| {
        Verify::send_pieces(
            module.items().map(|item| item.item().text()),
            module.range().len().into(),
            llvm,
        )
    };
    verify_modules(document, llvm, rule, |module| module.text().into_bytes().into())
}

/// As [`verify_document`], for the document that `analyse` makes of `bytes`. LLVM reads a large file
/// meanwhile.
pub fn verify_while(
    bytes: &[u8],
    llvm: &dyn Llvm,
    analyse: impl FnOnce() -> Document,
) -> (Document, Result<LlvmDiagnostics, Failure>) {
    let (document, mut whole) = thread::scope(|scope| {
        let asking = (bytes.len() >= LARGE).then(|| scope.spawn(|| verify(bytes, llvm)));
        (analyse(), asking.and_then(|asking| asking.join().ok()))
    });
    let rule = |module: &Module| {
        let part = part(bytes, module);
        whole.take_if(|_| part.len() == bytes.len()).unwrap_or_else(|| verify(part, llvm))
    };
    let verdict = verify_modules(&document, llvm, rule, |module| part(bytes, module).into());
    (document, verdict)
}

fn part<'a>(bytes: &'a [u8], module: &Module) -> &'a [u8] {
    &bytes[Range::<usize>::from(module.range())]
}

fn verify(bytes: &[u8], llvm: &dyn Llvm) -> Result<VerifyResult, Failure> {
    llvm.send(&Verify(ModuleText(bytes.into())))
}

fn verify_modules<'a>(
    document: &Document,
    llvm: &dyn Llvm,
    mut rule: impl FnMut(&Module) -> Result<VerifyResult, Failure>,
    bytes: impl Fn(&Module) -> Cow<'a, [u8]>,
) -> Result<LlvmDiagnostics, Failure> {
    let mut verdict = LlvmDiagnostics::default();
    let mut faults = Vec::new();
    let mut doubts = Vec::new();
    for module in document.modules() {
        let whole = module.range();
        if module.is_partial() {
            let found = Snapshot::new(module, &bytes(module)).faults(llvm)?;
            verdict.accepted.extend(found.is_empty().then_some(whole));
            for (fault, is_certain) in found {
                if is_certain { &mut faults } else { &mut doubts }
                    .push(fault.shifted(whole.start()));
            }
            continue;
        }
        let ruling = rule(module);
        if ruling.as_ref().is_ok_and(VerifyResult::accepts) {
            verdict.accepted.push(whole);
        }
        if matches!(ruling, Ok(VerifyResult::Accepted { .. })) {
            continue;
        }
        let has_stopped = matches!(ruling, Ok(VerifyResult::DoesNotParse { .. }) | Err(_));
        for fault in place(ruling, module, &bytes(module), llvm)? {
            let fault = fault.shifted(whole.start());
            let range = fault.diagnostic.range;
            let stop = if range.is_empty() { whole.end() } else { range.end() };
            verdict.stops.extend(has_stopped.then_some((whole, stop)));
            faults.push(fault);
        }
    }
    let mut admits = document.diagnostic_filter();
    faults.retain(|fault| admits(&fault.diagnostic));
    doubts.retain(|doubt| admits(&doubt.diagnostic));
    if !faults.is_empty() || !doubts.is_empty() {
        let mut own = crate::diagnostics(document);
        own.retain(|own| own.severity() == Severity::Error && !verdict.overrules(own));
        repeats::drop_repeats(&mut faults, &own, document);
        repeats::drop_repeats(&mut doubts, &own, document);
    }
    verdict.unverified = snapshot::gap(&doubts, document);
    verdict.diagnostics.extend(faults.into_iter().map(|fault| fault.diagnostic));
    Ok(verdict)
}

/// The faults that a ruling on `bytes` stands for.
fn place(
    ruling: Result<VerifyResult, Failure>,
    module: &Module,
    bytes: &[u8],
    llvm: &dyn Llvm,
) -> Result<Vec<LlvmDiagnostic>, Failure> {
    let bytes: &[u8] = &document::text::with_line_feeds(bytes.into());
    let text = document::decode(bytes);
    let placer = Placer::new(module, &text);
    match ruling {
        Ok(VerifyResult::Accepted { .. }) => Ok(Vec::new()),
        Ok(VerifyResult::AcceptedWithoutDebugVersion) => Ok(vec![debug_info::unversioned(module)]),
        Ok(VerifyResult::DoesNotParse { offset, message }) => {
            Ok(vec![placer.parse_error(offset, message)])
        }
        Ok(VerifyResult::DoesNotVerify(first)) => {
            Ok(placer.findings(locate(bytes, first, true, llvm)?))
        }
        Ok(VerifyResult::AcceptedWithoutDebugInfo(first)) => {
            Ok(placer.findings(locate(bytes, first, false, llvm)?))
        }
        Err(Failure::Crash(words)) => {
            Ok(vec![placer.crash(&words, blame::intrinsic(bytes, &text, llvm)?)])
        }
        Err(failure) => Err(failure),
    }
}

/// The verifier's findings. They always bear out the ruling, whose message is `first`.
fn locate(
    bytes: &[u8],
    first: String,
    rejected: bool,
    llvm: &dyn Llvm,
) -> Result<Vec<VerifierMessage>, Failure> {
    let mut findings = match llvm.send(&LocateFailures(ModuleText(bytes.into()))) {
        Err(Failure::Cancelled) => return Err(Failure::Cancelled),
        answer => answer.unwrap_or_default(),
    };
    // `llvm-as` does not strip debug info that only `opt` rejects, so what stripping breaks is moot.
    findings.retain(|finding| rejected || finding.in_debug_info);
    if findings.is_empty() {
        findings.push(VerifierMessage {
            message: first,
            in_debug_info: !rejected,
            locations: Vec::new(),
        });
    }
    // A few faults of debug info are errors, though stripping would have cured them.
    if !rejected || findings.iter().all(|finding| finding.in_debug_info) {
        findings.iter_mut().for_each(|finding| finding.in_debug_info = !rejected);
    }
    Ok(findings)
}
