//! `junit`: a suite for each file, with a failed case for each diagnostic or else one that passes.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{FileReport, inert};

pub(super) fn render(files: &[FileReport]) -> String {
    let mut report = Report::new("irlens");
    report.add_test_suites(files.iter().map(suite));
    report.to_string().expect("writing to memory succeeds")
}

fn suite(file: &FileReport) -> TestSuite {
    let path = super::name(&file.path);
    let mut cases = Vec::new();
    for diagnostic in &file.diagnostics {
        let (rule, start) = (diagnostic.rule, diagnostic.span.start);
        let text = format!("{path}:{}:{}: {}", start.row, start.column, diagnostic.explanation());
        let status =
            failed(NonSuccessKind::Failure, diagnostic.severity.name(), &diagnostic.message, &text);
        cases.push(TestCase::new(
            format!("{} at {}:{}", rule.name, start.row, start.column),
            status,
        ));
    }
    for (index, failure) in file.failures.iter().enumerate() {
        let status = failed(NonSuccessKind::Error, "incomplete", failure, failure);
        cases.push(TestCase::new(format!("incomplete {}", index + 1), status));
    }
    if cases.is_empty() {
        let status =
            if file.is_skipped { TestCaseStatus::skipped() } else { TestCaseStatus::success() };
        cases.push(TestCase::new("check", status));
    }
    cases.iter_mut().for_each(|case| _ = case.set_classname(&path));
    let mut suite = TestSuite::new(path);
    suite.add_test_cases(cases);
    suite
}

fn failed(kind: NonSuccessKind, type_name: &str, message: &str, text: &str) -> TestCaseStatus {
    // The crate deletes tabs, which would join the words around them.
    let text = inert::lines(text).replace('\t', " ");
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(type_name).set_message(inert::line(message)).set_description(text);
    status
}
