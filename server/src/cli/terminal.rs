//! Standard output and standard error, where a file's text must not act as a control code.

use std::fmt::Display;
use std::io::{
    IsTerminal, Write, {self},
};

use annotate_snippets::renderer::{AnsiColor, Style};
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use super::status::Status;
use crate::report::{
    inert, {self},
};

/// Prints text for a person. The caller ends the line.
pub(super) fn print(text: &str) -> Result<()> {
    print_rendered(inert::lines(text).as_bytes())
}

/// Prints text for a program, such as IR: byte for byte, unless a terminal would show it.
pub(super) fn print_verbatim(bytes: &[u8]) -> Result<()> {
    if !bytes.is_empty() && io::stdout().is_terminal() {
        print(&String::from_utf8_lossy(bytes))
    } else {
        print_rendered(bytes)
    }
}

/// Prints a unified diff, in colour where that is wanted.
pub(super) fn print_patch(patch: &[u8]) -> Result<()> {
    if colours_stdout() {
        print_rendered(report::diff::coloured(patch).as_bytes())
    } else {
        print_verbatim(patch)
    }
}

/// Prints what a renderer has made inert, or bytes that are not text.
/// A reader that leaves early, as `head` does, changes neither the work nor the exit status.
pub(super) fn print_rendered(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a line of summary or progress.
pub(super) fn note(message: impl Display) {
    report(&format!("{}\n", inert::lines(&message.to_string())));
}

pub(super) fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, &message.to_string());
}

/// Says why a job, or a part of it, was not done.
pub(super) fn fail(error: impl Display) -> Status {
    labelled("error", AnsiColor::BrightRed, &format!("{error:#}"));
    Status::Failure
}

/// Prints rendered diagnostics on standard error.
pub(super) fn report(rendered: &str) {
    // There is nowhere left to report a failure to report.
    let _ = io::stderr().write_all(rendered.as_bytes());
}

pub(super) fn colours_stdout() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub(super) fn colours_stderr() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = if colours_stderr() { colour.on_default().bold() } else { Style::new() };
    let message = inert::lines(message.trim_end());
    // Indented, so that no line of a file's name can pass for a message or a CI command of its own.
    let message = message.replace('\n', "\n  | ");
    report(&format!("irlens: {style}{label}{style:#}: {message}\n"));
}
