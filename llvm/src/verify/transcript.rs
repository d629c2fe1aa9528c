//! From the verifier's lines to messages. It prints each message, then the things that it names.

use protocol::verify::{SourceLocation, VerifierMessage};
use rustc_hash::FxHashSet;

use super::ffi::{OptionalLocation, TranscriptLine, Transcripts};

struct Line {
    text: String,
    printed: Option<SourceLocation>,
    mentioned: Option<SourceLocation>,
    visiting: Option<SourceLocation>,
    left: Option<SourceLocation>,
}

pub(super) fn messages(transcripts: Transcripts) -> Vec<VerifierMessage> {
    let mut seen = FxHashSet::default();
    let mut messages = Vec::new();
    for (lines, in_debug_info) in [(transcripts.stripped, false), (transcripts.written, true)] {
        let errors: FxHashSet<String> =
            messages.iter().map(|known: &VerifierMessage| known.message.clone()).collect();
        let lines = Vec::from_iter(lines.into_iter().map(Line::new));
        for failure in lines.chunk_by(|_, next| !next.is_message()) {
            let (message, locations) = (failure[0].text.trim().to_owned(), locations(failure));
            let is_error_again = errors.contains(&message);
            if !is_error_again && seen.insert((message.clone(), locations.first().cloned())) {
                messages.push(VerifierMessage { message, in_debug_info, locations });
            }
        }
    }
    messages
}

/// What a failure concerns, then what else it names.
fn locations(failure: &[Line]) -> Vec<SourceLocation> {
    let message = &failure[0];
    // Operands are printed before their user, but a `phi` before its incoming values.
    let mut code =
        failure.iter().filter(|line| line.text.starts_with(' ')).flat_map(|line| &line.printed);
    let culprit = if message.text.starts_with("PHI") { code.next() } else { code.next_back() };
    let mut printed =
        culprit.into_iter().chain(failure.iter().flat_map(|line| &line.printed)).peekable();
    if printed.peek().is_some() {
        let mut seen = FxHashSet::default();
        return printed.filter(|&location| seen.insert(location)).cloned().collect();
    }
    // A `musttail` call is checked once more after its probe.
    let progress =
        if message.text.contains("musttail") { &message.left } else { &message.visiting };
    let mentioned = failure.iter().rev().find_map(|line| line.mentioned.as_ref());
    progress.as_ref().or(mentioned).into_iter().cloned().collect()
}

impl Line {
    fn new(TranscriptLine { text, printed, mentioned, visiting, left }: TranscriptLine) -> Self {
        let [printed, mentioned, visiting, left] = [printed, mentioned, visiting, left].map(
            |OptionalLocation { is_present, name, has_span, start, end }| {
                let name = Some(name).filter(|name| !name.is_empty());
                is_present
                    .then_some(SourceLocation { name, span: has_span.then_some((start, end)) })
            },
        );
        Self { text, printed, mentioned, visiting, left }
    }

    /// Whether the line is no print of an instruction, a value, a type, metadata, a cycle or a number.
    fn is_message(&self) -> bool {
        let Some((first, rest)) = self.text.split_once(' ') else { return false };
        let is_value = || match first {
            "ptr" | "half" | "bfloat" | "float" | "double" | "fp128" | "ppc_fp128" => true,
            "x86_fp80" | "x86_amx" | "label" | "token" | "metadata" => {
                rest.starts_with(['%', '!']) || !rest.contains(' ')
            }
            _ => first.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok()),
        };
        let is_metadata =
            first.starts_with('!') && (rest.starts_with("= ") || first.contains(['(', '{', '"']));
        self.printed.is_none()
            && !self.text.starts_with([' ', '<', '[', '{', '%', '$', ';', '#'])
            && !first.starts_with("target(")
            && !first.starts_with("depth=")
            && !is_metadata
            && !is_value()
    }
}
