//! Compiles a module or a function, and runs it.

use document::text::escaped;
use ir::Triple;
use protocol::request::Llvm;
use protocol::tools::{Call, Code, Compile, Emit, Execution, Relocation, Run};

use crate::error::Error;
use crate::generated_text::GeneratedText;
use crate::input::ToolInput;
use crate::{assembly, overrides};

/// The default time limit for a program that the user runs, in seconds.
pub const RUN_TIME_LIMIT: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub struct CodeOptions {
    /// The back end's effort, from 0 to 3.
    pub level: u8,
    /// The relocation model. By default an object file is position-independent, and assembly is as `llc` has it.
    pub relocation: Option<Relocation>,
}

/// What compiling or running gave, and what else the user should hear.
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

/// Compiles to a complete file, with the module's own debug info.
pub fn compile(
    input: &ToolInput,
    emit: Emit,
    options: CodeOptions,
    llvm: &dyn Llvm,
) -> Result<Compiled<Vec<u8>>, Error> {
    let CodeOptions { level, relocation } = options;
    let request = Compile { input: input.for_request(), emit, level, relocation, is_tagged: false };
    let code = input.relocate_error(llvm.send(&request)?)?;
    Ok(Compiled { notes: notes(input, &code), product: code.bytes.into_vec() })
}

/// Compiles to assembly for reading, with its lines mapped to the document's. Its first line names
/// the target.
pub fn assembly_view(
    input: &ToolInput,
    options: CodeOptions,
    style: AssemblyStyle,
    llvm: &dyn Llvm,
) -> Result<Compiled<GeneratedText>, Error> {
    let (CodeOptions { level, relocation }, tagged) = (options, input.for_request_tagged());
    let request = Compile { input: tagged, emit: Emit::Asm, level, relocation, is_tagged: true };
    let code = input.relocate_error(llvm.send(&request)?)?;
    let mut view = GeneratedText::default();
    view.push(
        &format!("{} {}, -O{level}", code.comment, overrides::describe(&code.machine)),
        None,
        None,
    );
    let text = escaped(&input.bytes);
    let source: Vec<&str> = syntax::lines::split(&text).collect();
    let mut quoted = None;
    for line in assembly::lines(&code, style.is_raw, input.function.is_some()) {
        if let Some(number) = line.source.filter(|_| style.quotes_source && line.source != quoted) {
            let text = source.get(input.source_lines.partition_point(|&line| line < number));
            let quote =
                format!("\t{} {}: {}", code.comment, number + 1, text.unwrap_or(&"").trim());
            view.push(&quote, line.source, None);
            quoted = line.source;
        }
        view.push(&line.text, line.source, line.mark);
    }
    Ok(Compiled { product: view, notes: notes(input, &code) })
}

fn notes(input: &ToolInput, code: &Code) -> Vec<String> {
    let notes = overrides::note(input, &code.machine).into_iter().chain(input.caveat());
    notes.chain(code.warnings.iter().cloned()).collect()
}

/// Calls the input's function on this machine, whatever the module's target.
pub fn run(input: &ToolInput, call: Call, llvm: &dyn Llvm) -> Result<Compiled<Execution>, Error> {
    let input = &input.for_linked();
    let execution = input.relocate_error(llvm.send(&Run { input: input.for_request(), call })?)?;
    let architecture = Triple::architecture_name;
    let host = &execution.machine.triple;
    let foreign = input.target.triple.iter().filter(|own| architecture(own) != architecture(host));
    let notes = foreign.map(|own| format!("the module is for `{own}`, but ran as `{host}`"));
    Ok(Compiled { notes: notes.chain(input.caveat()).collect(), product: execution })
}
