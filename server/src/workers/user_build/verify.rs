//! The verdict of the user's `llvm-as`, and the places of its complaints.

use document::{Document, Module};
use itertools::Itertools;
use memchr::memmem;
use protocol::verify::{
    LocateFailures, ModuleText, SourceLocation, VerifierMessage, Verify, VerifyResult,
};
use rustc_hash::FxHashMap;
use syntax::language::{self, Class};

use super::job::{Job, JobError, Output};

const REJECTED: [&str; 2] =
    ["assembly parsed, but does not verify", "LLVM ERROR: Broken module found"];
const BROKEN_DEBUG_INFO: &str = "ignoring invalid debug info";
const UNVERSIONED: &str = "ignoring debug info with an invalid version";

fn assemble(job: &Job, text: &[u8]) -> Result<Output, JobError> {
    Ok(job.execute("llvm-as", &["-disable-output".into()], text)?)
}

pub(super) fn verify(
    job: &Job,
    Verify(ModuleText(text)): Verify,
) -> Result<VerifyResult, JobError> {
    let output = assemble(job, &text)?;
    let says = |words: &str| output.log.contains(words);
    let first =
        || complaints(&output.log).first().map(|it| it.message.to_owned()).unwrap_or_default();
    Ok(match (output.status.code(), output.parse_error()) {
        (Some(0), _) if says(BROKEN_DEBUG_INFO) => VerifyResult::AcceptedWithoutDebugInfo(first()),
        (Some(0), _) if says(UNVERSIONED) => VerifyResult::AcceptedWithoutDebugVersion,
        (Some(0), _) => VerifyResult::Accepted {
            has_debug_info: memmem::find(&text, b"!llvm.dbg.cu").is_some(),
        },
        (Some(1), Some((line, column, message))) => {
            let starts =
                [0].into_iter().chain(memchr::memchr_iter(b'\n', &text).map(|end| end + 1));
            let offset = starts
                .skip(line.saturating_sub(1))
                .map(|start| (start + column).saturating_sub(1))
                .next();
            VerifyResult::DoesNotParse {
                offset: offset.and_then(|it| it.try_into().ok()),
                message: message.into(),
            }
        }
        _ if REJECTED.into_iter().any(says) => VerifyResult::DoesNotVerify(first()),
        (Some(1), None) if says("<stdin>") => {
            let message = output
                .log
                .lines()
                .find_map(|line| line.split_once("error: "))
                .unwrap_or_default()
                .1;
            VerifyResult::DoesNotParse { offset: None, message: message.into() }
        }
        _ => return Err(output.crash().into()),
    })
}

/// The worker knows exactly where its own complaints arise, so one that it shares takes its place.
/// Any other is found by the values that it prints.
pub(super) fn locate_failures(
    job: &Job,
    request: LocateFailures,
) -> Result<Vec<VerifierMessage>, JobError> {
    let output = assemble(job, &request.0.0)?;
    let shared = job.linked.send(&request).unwrap_or_default();
    let mut shared = shared.into_iter().rev().into_group_map_by(|it| it.message.clone());
    let document = document::parse(&document::decode(&request.0.0));
    let mut places = Places::of(&document);
    let locate = |Complaint { message, values }| {
        let known = shared.get_mut(message).and_then(Vec::pop);
        let locations =
            known.map_or_else(|| places.find(message, &values), |known| known.locations);
        VerifierMessage {
            message: message.into(),
            in_debug_info: output.status.success(),
            locations,
        }
    };
    Ok(complaints(&output.log).into_iter().map(locate).collect())
}

/// One of the verifier's messages, and the lines of IR that it prints.
struct Complaint<'a> {
    message: &'a str,
    values: Vec<&'a str>,
}

fn complaints(log: &str) -> Vec<Complaint<'_>> {
    // Broken debug info is listed once before it is stripped, and the verdict comes after that.
    let log = log
        .split_once(REJECTED[0])
        .map_or(log, |(_, rest)| rest.split_once('\n').unwrap_or_default().1);
    let is_end =
        |line: &&str| line.starts_with("LLVM ERROR") || line.starts_with("warning: ignoring");
    let mut all: Vec<Complaint> = Vec::new();
    for line in log.lines().take_while(|line| !is_end(line)).filter(|line| !line.is_empty()) {
        match all.last_mut() {
            Some(complaint) if is_ir(line) => complaint.values.push(line),
            _ => all.push(Complaint { message: line, values: Vec::new() }),
        }
    }
    all
}

fn is_ir(line: &str) -> bool {
    let first = line.split([' ', '*', '(']).next().unwrap_or_default();
    let is_node = first.strip_prefix('!').is_some_and(|name| {
        name.starts_with(|it: char| it.is_ascii_digit() || "{\"D".contains(it))
            || line.contains(" = !{")
    });
    let is_type = language::class(first) == Some(Class::Type)
        && line.split(' ').nth(1).is_none_or(|next| {
            !next.chars().all(char::is_alphabetic) || language::class(next).is_some()
        });
    let starts_like_ir = line.starts_with([' ', '@', '$', '%', '<', '[', '{', '}', ';'])
        || line.starts_with(|it: char| it.is_ascii_digit());
    starts_like_ir
        || is_node
        || is_type
        || matches!(first, "define" | "declare")
        || first.ends_with(':') && line.len() == first.len()
}

/// Where a module has each instruction and node, by the part of its text that LLVM prints alike.
struct Places(FxHashMap<String, Vec<SourceLocation>>);

impl Places {
    fn of(document: &Document) -> Self {
        let mut places = FxHashMap::<_, Vec<_>>::default();
        for item in document.modules().flat_map(Module::items) {
            let instructions = item.body().into_iter().flat_map(|body| body.instructions.iter());
            for range in instructions.map(|instruction| instruction.range) {
                let span =
                    Some(((item.start + range.start()).into(), (item.start + range.end()).into()));
                places
                    .entry(essence(&item.text()[range]))
                    .or_default()
                    .push(SourceLocation { name: None, span });
            }
            if let Some(name) = item.name().filter(|name| name.starts_with('!')) {
                let location = SourceLocation { name: Some(name.into()), span: None };
                places.entry(essence(&item.text()[item.entity_range])).or_default().push(location);
            }
        }
        Self(places)
    }

    /// The places of a message's values. Of several that read alike, each message takes the next.
    fn find(&mut self, message: &str, values: &[&str]) -> Vec<SourceLocation> {
        let mut find = |value: &&str| match self.0.get_mut(&essence(value)) {
            Some(places) => {
                places.rotate_left(1);
                places.last().cloned()
            }
            None => {
                let name = value[value.find('@')?..].split([' ', '(', ',']).next()?;
                Some(SourceLocation { name: Some(name.into()), span: None })
            }
        };
        let mut locations = values.iter().filter_map(&mut find).collect_vec();
        // This message prints the definition before the use that is at fault.
        if message.contains("does not dominate") {
            locations.reverse();
        }
        locations
    }
}

/// An instruction or a node without spaces, and without what LLVM adds or numbers afresh.
fn essence(text: &str) -> String {
    let text = text.trim();
    let ends =
        [", align ", ", !", " #"].map(|end| text.find(end).filter(|_| !text.starts_with('!')));
    let text = &text[..ends.into_iter().flatten().min().unwrap_or(text.len())];
    let parts = text.split('!').map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit()));
    parts.flat_map(str::split_whitespace).collect()
}
