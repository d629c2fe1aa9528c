//! A file against the printing of its lowered IR, both as LLVM reads them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::process::{Command, Stdio};

use ir::{Entity, Unsupported};
use itertools::Itertools;
use syntax::SyntaxKind;
use syntax::flat::{self, Node};

pub struct Comparison {
    pub unsupported: BTreeSet<Unsupported>,
    /// The first line that differs, or LLVM's complaint about what was printed.
    pub difference: Option<String>,
}

/// A module that `llvm-as` accepts.
struct Assembled<'a> {
    text: &'a [u8],
    bitcode: Vec<u8>,
}

impl<'a> Assembled<'a> {
    fn new(text: &'a [u8]) -> io::Result<Result<Self, String>> {
        Ok(run("llvm-as-22", &[], text)?.map(|bitcode| Self { text, bitcode }))
    }
}

/// Compares a file, unless LLVM rejects it.
pub fn compare(source: &[u8]) -> io::Result<Option<Comparison>> {
    let Ok(original) = Assembled::new(source)? else { return Ok(None) };
    let (printed, unsupported) = print(source);
    let difference = match Assembled::new(&printed)? {
        Ok(ours) => difference(&original, &ours)?,
        Err(complaint) => Some(complaint),
    };
    Ok(Some(Comparison { unsupported, difference }))
}

/// Prints the lowered IR. The definitions of metadata, which are not lowered, are copied after it.
pub fn print(source: &[u8]) -> (Vec<u8>, BTreeSet<Unsupported>) {
    let document = irlens_document::parse(&irlens_document::decode(source));
    let mut printed = Vec::new();
    for module in document.modules() {
        let items = module.items().map(|placed| placed.item()).map(|item| ir::print::Item {
            text: item.text(),
            entity: &item.entity,
            definition: item.definition,
            references: &item.references,
        });
        printed.extend(ir::print::module(&items.collect_vec(), module.environment()).bytes());
        for item in module.items() {
            if matches!(item.entity, Entity::Metadata(_) | Entity::NamedMetadata) {
                printed.extend(&source[Range::<usize>::from(item.entity_range + item.start)]);
                printed.push(b'\n');
            }
        }
    }
    let items = document.modules().flat_map(|module| module.items());
    (printed, items.filter_map(|item| item.unsupported()).collect())
}

/// The first difference between LLVM's printings of two modules.
fn difference(original: &Assembled, ours: &Assembled) -> io::Result<Option<String>> {
    if original.bitcode == ours.bitcode {
        return Ok(None);
    }
    let printings = match run("llvm-dis-22", &[], &original.bitcode)? {
        Ok(printing) => [Ok(printing), run("llvm-dis-22", &[], &ours.bitcode)?],
        // LLVM upgrades some data layouts in bitcode to ones that it then rejects.
        Err(_) => [run("opt-22", &["-S"], original.text)?, run("opt-22", &["-S"], ours.text)?],
    };
    let [original, ours] = match printings {
        [Ok(original), Ok(ours)] => {
            [original, ours].map(|text| lines(&String::from_utf8_lossy(&text)))
        }
        [Err(complaint), _] | [_, Err(complaint)] => return Ok(Some(complaint)),
    };
    let mut pairs = original.iter().zip_longest(&ours).map(|pair| pair.left_and_right());
    let describe = |(original, ours): (Option<&String>, Option<&String>)| {
        let [original, ours] = [original, ours].map(|line| line.map_or("", String::as_str));
        format!("\n  original:{original}\n  printed: {ours}")
    };
    Ok(pairs.find(|(original, ours)| original != ours).map(describe))
}

/// The tokens of each entity and instruction, without debug info and the definitions of metadata.
fn lines(module: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for piece in syntax::split(module) {
        lines.push(String::new());
        append(syntax::parse(&module[piece.range]).root(), &mut lines);
    }
    lines.retain(|line| !line.is_empty());
    lines
}

fn append(node: Node, lines: &mut Vec<String>) {
    use SyntaxKind::*;
    if node.kind() == Instruction {
        lines.push(String::new());
    }
    let line = lines.last_mut().expect("each item starts a line");
    match node.kind() {
        MetadataDefinition | NamedMetadata | DebugRecord => {}
        Attachment if matches!(flat::Attachment(node).key(), "dbg" | "DIAssignID") => {
            line.truncate(line.trim_end_matches(" ,").len());
        }
        // Debug info takes numbers from the same sequence as other nodes.
        MetadataId => line.push_str(" !N"),
        kind if kind.is_token() => line.extend([" ", node.text()]),
        _ => node.children().for_each(|child| append(child, lines)),
    }
}

/// What one of LLVM's tools makes of `input`, or else its complaint.
fn run(tool: &str, arguments: &[&str], input: &[u8]) -> io::Result<Result<Vec<u8>, String>> {
    let mut child = Command::new(tool)
        .args(arguments)
        .env("LLVM_DISABLE_SYMBOLIZATION", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::new(error.kind(), format!("{tool}: {error}")))?;
    // The tools read all their input before they write, so the pipes cannot block each other.
    child.stdin.take().expect("it is piped").write_all(input)?;
    let output = child.wait_with_output()?;
    Ok(if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).lines().take(3).join("\n"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_meaning_survives_lowering() {
        let comparison = compare(include_bytes!("every-meaning.ll")).unwrap().expect("it is valid");
        assert_eq!((comparison.difference, comparison.unsupported), (None, BTreeSet::new()));
    }

    #[test]
    fn every_form_of_the_grammar_survives_lowering() {
        let source = include_str!("../../../../analysis/lint/tests/cases/verify/every-form.ll");
        let is_modelled = |line: &&str| !line.starts_with('^') && !line.contains("uselistorder");
        let source = source.lines().filter(is_modelled).join("\n");
        let comparison = compare(source.as_bytes()).unwrap().expect("it is valid");
        assert_eq!((comparison.difference, comparison.unsupported), (None, BTreeSet::new()));
    }

    #[test]
    fn a_lost_flag_or_attachment_is_a_difference() {
        let module = |line: &str| format!("define void @f(ptr %p) {{\n{line}\nret void\n}}");
        for other in ["load volatile i8, ptr %p", "load i8, ptr %p, !noundef !{}"] {
            let texts = [module(other), module("load i8, ptr %p")];
            let [original, ours] =
                texts.each_ref().map(|text| Assembled::new(text.as_bytes()).unwrap().unwrap());
            assert!(difference(&original, &ours).unwrap().is_some(), "{other}");
        }
    }

    #[test]
    fn what_is_not_modelled_is_announced() {
        let long = format!("@g = global i99999 {}", "9".repeat(25_000));
        let cases: [(&[u8], _); 10] = [
            (b"@g = global i8", Unsupported::SyntaxError),
            (b"@g = global i8 mul (i8 1, i8 2)", Unsupported::OldSyntax),
            (b"@g = external global %missing", Unsupported::UnknownType),
            (b"@g = global [1 x i8] c\"\xE9\"", Unsupported::Encoding),
            (b"declare void @f() \"key\"=\"\\E9\"", Unsupported::Encoding),
            (b"@g = addrspace(\"missing\") global i8 0", Unsupported::UnknownType),
            (long.as_bytes(), Unsupported::Literal),
            (b"declare void @f() memory(stack: read)", Unsupported::AttributeArgument),
            (b"@g = global i8 0, code_model \"huge\"", Unsupported::CodeModel),
            (b"uselistorder ptr @g, { 1, 0 }", Unsupported::UseListOrder),
        ];
        for (source, reason) in cases {
            assert_eq!(print(source).1, [reason].into());
        }
    }
}
