//! Asks `llc` about the machine functions of a `.mir` file, and places its errors.

use document::{Diagnostic, Document, Encoding, Position};
use protocol::machine_ir::{MachineIrError, VerifyMachineIr};
use protocol::request::{Failure, INSTALL_PROGRAMS, Llvm};
use syntax::container::machine_ir::{Section, functions};
use syntax::{TextRange, lines, range_in};

use crate::rules::llvm::machine_ir::RULE;

pub(super) fn verify(document: &Document, llvm: &dyn Llvm) -> Result<Vec<Diagnostic>, Failure> {
    if !document.is_machine_ir() || !document.rules().contains(&RULE) {
        return Ok(Vec::new());
    }
    if !llvm.has_programs() {
        return Err(Failure::Refused(format!("machine IR needs `llc`; {INSTALL_PROGRAMS}")));
    }
    let text = document.text();
    let errors = llvm.send(&VerifyMachineIr {
        text: text.clone().into_bytes().into(),
        flags: flags(document),
    })?;
    let functions = functions(&text);
    let diagnostics = errors.iter().map(|error| {
        let range =
            parser_range(document, error).or_else(|| verifier_range(&text, &functions, error));
        Diagnostic::new(&RULE, range.unwrap_or_default(), &error.message)
    });
    // The embedded IR has a verdict of its own.
    Ok(diagnostics.filter(|it| document.module_at(it.range.start()).is_none()).collect())
}

fn flags(document: &Document) -> Vec<String> {
    let part = document.first_part();
    let target = document.modules().next().unwrap_or(part).target();
    let own = part.followed_invocation().filter(|_| target.explicit == Default::default());
    let own = own.into_iter().flat_map(|it| &it.flags);
    let own = own.filter(|it| (it.is_target() || it.name == "target-abi") && !it.is_hazardous());
    let own = Vec::from_iter(own.map(ToString::to_string));
    if own.is_empty() { target.flags() } else { own }
}

fn parser_range(document: &Document, error: &MachineIrError) -> Option<TextRange> {
    let (line, column) = error.position?;
    let position = Position { line: line.checked_sub(1)?, column: column.saturating_sub(1) };
    let start = document.offset(position, Encoding::Utf8);
    let rest = document.slice(TextRange::new(start, document.line_start(line).max(start)));
    Some(range_in(&rest, rest.split([' ', ',', '\r', '\n']).next()?) + start)
}

/// The instruction that the verifier prints, or else its block, or else its function.
fn verifier_range(text: &str, functions: &[Section], error: &MachineIrError) -> Option<TextRange> {
    let function = functions.iter().find(|it| Some(it.name) == error.function.as_deref())?;
    // The verifier numbers blocks in their order, whatever numbers they are written with.
    let number = error.block.as_deref().and_then(|name| name.strip_prefix("%bb.")?.parse().ok());
    let section = number.and_then(|it: usize| function.blocks.get(it)).unwrap_or(function);
    let instruction = error.instruction.as_deref().and_then(|printed| {
        let printed = words(printed);
        let code = lines::split(&text[section.range]).map(str::trim);
        let code =
            code.filter(|line| !line.starts_with(';') && opcode(&words(line)) == opcode(&printed));
        let shared = |line: &&str| words(line).iter().filter(|word| printed.contains(word)).count();
        code.min_by_key(|line| std::cmp::Reverse(shared(line)))
    });
    Some(range_in(text, instruction.unwrap_or(section.name)))
}

fn words(instruction: &str) -> Vec<&str> {
    instruction.split([' ', '\t', ',', ':', '(', ')']).filter(|word| !word.is_empty()).collect()
}

fn opcode<'a>(words: &[&'a str]) -> Option<&'a str> {
    words.iter().copied().find(|word| {
        word.starts_with(|it: char| it.is_ascii_alphabetic()) && word.contains(char::is_uppercase)
    })
}
