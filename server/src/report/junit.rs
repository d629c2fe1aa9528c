//! `junit`: a suite for each file, with a failed case for each diagnostic or else one that passes.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{FileReport, inert};

type Xml = Writer<Vec<u8>>;

pub(super) fn render(files: &[FileReport]) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| {
            group(&mut xml, "testsuites", "irlens", files, |xml| {
                files.iter().try_for_each(|file| suite(xml, file))
            })
        })
        .expect("writing to memory succeeds");
    String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n"
}

fn suite(xml: &mut Xml, file: &FileReport) -> io::Result<()> {
    let path = super::name(&file.path);
    group(xml, "testsuite", &path, std::slice::from_ref(file), |xml| {
        for finding in &file.findings {
            let (rule, start) = (finding.rule, finding.span.start);
            let name = format!("{} at {}:{}", rule.name, start.row, start.column);
            let text = format!("{path}:{}:{}: {}", start.row, start.column, finding.explanation());
            let fault = ["failure", rule.severity.name(), &finding.message, &text];
            failed_case(xml, &path, &name, fault)?;
        }
        for (index, failure) in file.failures.iter().enumerate() {
            let name = format!("incomplete {}", index + 1);
            failed_case(xml, &path, &name, ["error", "incomplete", failure, failure])?;
        }
        if file.findings.is_empty() && file.failures.is_empty() {
            let attributes = [("name", "check"), ("classname", &path)];
            xml.create_element("testcase").with_attributes(attributes).write_empty()?;
        }
        Ok(())
    })
}

fn group(
    xml: &mut Xml,
    tag: &str,
    name: &str,
    files: &[FileReport],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let total = |of: fn(&FileReport) -> usize| files.iter().map(of).sum::<usize>().to_string();
    let tests = total(|file| (file.findings.len() + file.failures.len()).max(1));
    let (failures, errors) = (total(|file| file.findings.len()), total(|file| file.failures.len()));
    let attributes =
        [("name", name), ("tests", &tests), ("failures", &failures), ("errors", &errors)];
    xml.create_element(tag).with_attributes(attributes).write_inner_content(content).map(drop)
}

fn failed_case(
    xml: &mut Xml,
    path: &str,
    name: &str,
    [tag, kind, message, text]: [&str; 4],
) -> io::Result<()> {
    let fault = |xml: &mut Xml| {
        let attributes = [("type", kind), ("message", &inert::line(message))];
        let fault = xml.create_element(tag).with_attributes(attributes);
        fault.write_text_content(BytesText::new(&inert::lines(text))).map(drop)
    };
    let case =
        xml.create_element("testcase").with_attributes([("name", name), ("classname", path)]);
    case.write_inner_content(fault).map(drop)
}
