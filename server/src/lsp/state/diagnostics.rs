//! The diagnostics of one version of a document, from both engines.

use document::Diagnostic;

use super::snapshot::Snapshot;

impl Snapshot {
    /// Our own engine's most severe diagnostics, and the number left out.
    pub fn own_diagnostics(&self) -> &(Vec<Diagnostic>, usize) {
        let limit = self.revision.settings.max_diagnostics();
        let compute = || lint::most_severe_diagnostics(&self.document, limit);
        self.revision.diagnostics.get_or_init(compute)
    }

    /// Shows where this version failed as a test, each until its item is edited.
    pub fn show_test_failures(&self, failures: &[Diagnostic]) {
        let tracked = failures.iter().map(|failure| self.document.track(failure.clone()));
        self.file.check.lock().test_failures = tracked.collect();
        self.file.publisher.wake(&self.context.session.tasks);
        self.context.session.editor.refresh_diagnostics();
    }

    /// Shows where this version disagrees with its program, each until its item is edited.
    pub fn show_link_findings(&self, findings: &[Diagnostic]) {
        self.file.if_current(&self.revision, || {
            let shown = &mut self.file.check.lock().link_findings;
            if shown.iter().filter_map(|it| self.document.locate(it)).ne(findings.iter().cloned()) {
                self.file.publisher.wake(&self.context.session.tasks);
                self.context.session.editor.refresh_diagnostics();
            }
            *shown = findings.iter().map(|finding| self.document.track(finding.clone())).collect();
        });
    }

    /// The diagnostics that the editor shows.
    pub fn shown_diagnostics(&self) -> Vec<Diagnostic> {
        self.most_severe_diagnostics().0
    }

    /// Every diagnostic, whatever the editor's limit, in no order.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let own = lint::diagnostics(&self.document);
        self.file.check.lock().findings.merge(&self.document, own)
    }

    /// The most severe diagnostics in the order of the text, and the number left out.
    pub fn most_severe_diagnostics(&self) -> (Vec<Diagnostic>, usize) {
        let limit = self.revision.settings.max_diagnostics();
        let (own, mut left_out) = self.own_diagnostics().clone();
        let check = self.file.check.lock();
        let mut diagnostics = check.findings.merge(&self.document, own);
        let tracked = check.test_failures.iter().chain(&check.link_findings);
        diagnostics.extend(tracked.filter_map(|it| self.document.locate(it)));
        drop(check);
        diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.range.start()));
        left_out += diagnostics.len().saturating_sub(limit);
        diagnostics.truncate(limit);
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start());
        (diagnostics, left_out)
    }
}
