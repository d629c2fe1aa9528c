//! Compiles a subject, and runs it.

use ir::Triple;
use protocol::request::Llvm;
use protocol::tools::{Call, Code, Compile, Emit, Execution, Relocation, Run};

use crate::input::describe;
use crate::listing::escaped;
use crate::{Error, GeneratedText, ToolInput, assembly};

#[derive(Clone, Copy, Debug)]
pub struct CodeOptions {
    /// 0 to 3.
    pub level: u8,
    /// By default an object file is position-independent, and assembly is as `llc` has it.
    pub relocation: Option<Relocation>,
}

pub struct Compiled<T> {
    pub product: T,
    pub notes: Vec<String>,
}

/// How an assembly view looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssemblyStyle {
    /// Keeps every directive and label.
    pub is_raw: bool,
    /// Puts a comment with the IR above each run of instructions that it became.
    pub quotes_source: bool,
}

impl Default for CodeOptions {
    fn default() -> Self {
        Self { level: 2, relocation: None }
    }
}

/// A complete file, with the module's own debug info.
pub fn compile(
    subject: &ToolInput,
    emit: Emit,
    options: CodeOptions,
    llvm: &dyn Llvm,
) -> Result<Compiled<Vec<u8>>, Error> {
    let CodeOptions { level, relocation } = options;
    let question = Compile { input: subject.input(), emit, level, relocation, is_tagged: false };
    let code = subject.accept(llvm.send(&question)?)?;
    Ok(Compiled { notes: notes(subject, &code), product: code.bytes.into_vec() })
}

/// Assembly for reading, with its lines mapped to the document's. Its first line names the target.
pub fn assembly_view(
    subject: &ToolInput,
    options: CodeOptions,
    style: AssemblyStyle,
    llvm: &dyn Llvm,
) -> Result<Compiled<GeneratedText>, Error> {
    let (CodeOptions { level, relocation }, input) = (options, subject.tagged_input());
    let question = Compile { input, emit: Emit::Asm, level, relocation, is_tagged: true };
    let code = subject.accept(llvm.send(&question)?)?;
    let mut view = GeneratedText::default();
    view.push(&format!("{} {}, -O{level}", code.comment, describe(&code.machine)), None, None);
    let text = escaped(&subject.bytes);
    let source: Vec<&str> = syntax::lines::split(&text).collect();
    let mut quoted = None;
    for line in assembly::lines(&code, style.is_raw, subject.focus.is_some()) {
        if let Some(number) = line.source.filter(|_| style.quotes_source && line.source != quoted) {
            let text = source.get(subject.lines.partition_point(|&line| line < number));
            let quote =
                format!("\t{} {}: {}", code.comment, number + 1, text.unwrap_or(&"").trim());
            view.push(&quote, line.source, None);
            quoted = line.source;
        }
        view.push(&line.text, line.source, line.mark);
    }
    Ok(Compiled { product: view, notes: notes(subject, &code) })
}

fn notes(subject: &ToolInput, code: &Code) -> Vec<String> {
    subject.overridden(&code.machine).into_iter().chain(code.warnings.iter().cloned()).collect()
}

/// Calls the subject's function on this machine, whatever the module's target.
pub fn run(subject: &ToolInput, call: Call, llvm: &dyn Llvm) -> Result<Compiled<Execution>, Error> {
    let execution = subject.accept(llvm.send(&Run { input: subject.input(), call })?)?;
    let architecture = Triple::architecture_name;
    let host = &execution.machine.triple;
    let foreign =
        subject.target.triple.iter().filter(|own| architecture(own) != architecture(host));
    let notes = foreign.map(|own| format!("the module is for `{own}`, but ran as `{host}`"));
    Ok(Compiled { notes: notes.collect(), product: execution })
}
