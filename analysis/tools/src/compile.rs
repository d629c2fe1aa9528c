//! Compiles a module or a function.

use document::text::escaped;
use protocol::request::Llvm;
use protocol::tools::{Code, Compile, Emit, Input, OBJECT_FLAG, Relocation};

use crate::error::Error;
use crate::generated_text::GeneratedText;
use crate::input::ToolInput;
use crate::run_line::left_out;
use crate::{assembly, overrides};

/// The back end's effort where neither the user nor a RUN line names one.
pub const DEFAULT_LEVEL: u8 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct CodeOptions {
    /// The back end's effort, from 0 to 3.
    pub level: Option<u8>,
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

impl CodeOptions {
    fn request(self, input: &ToolInput, mut text: Input, emit: Emit, is_tagged: bool) -> Compile {
        let (level, relocation) = (self.level.or(input.flags.level), self.relocation);
        if let Some(flags) = &mut text.flags {
            flags.retain(|flag| relocation.is_none() || !flag.starts_with("-relocation-model="));
            flags.retain(|flag| emit == Emit::Obj || flag != OBJECT_FLAG);
        }
        Compile { input: text, emit, level: level.unwrap_or(DEFAULT_LEVEL), relocation, is_tagged }
    }
}

/// Compiles to a complete file, with the module's own debug info.
pub fn compile(
    input: &ToolInput,
    emit: Emit,
    options: CodeOptions,
    llvm: &dyn Llvm,
) -> Result<Compiled<Vec<u8>>, Error> {
    let request = options.request(input, input.for_request(), emit, false);
    let code = input.relocate_error(llvm.send(&request)?)?;
    Ok(Compiled { notes: notes(input, &request, &code), product: code.bytes.into_vec() })
}

/// Compiles to assembly for reading, with its lines mapped to the document's. Its first line names
/// the target.
pub fn assembly_view(
    input: &ToolInput,
    options: CodeOptions,
    style: AssemblyStyle,
    llvm: &dyn Llvm,
) -> Result<Compiled<GeneratedText>, Error> {
    let request = options.request(input, input.for_request_tagged(), Emit::Asm, true);
    let code = input.relocate_error(llvm.send(&request)?)?;
    let mut view = GeneratedText::default();
    let (machine, level) = (overrides::describe(&code.machine), request.level);
    let line = input.flags.run_line.map(|line| format!(", RUN line {line}")).unwrap_or_default();
    view.push(&format!("{} {machine}, -O{level}{line}", code.comment), None, None);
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
    Ok(Compiled { product: view, notes: notes(input, &request, &code) })
}

fn notes(input: &ToolInput, request: &Compile, code: &Code) -> Vec<String> {
    let is_object = input.flags.list.iter().flatten().any(|flag| flag == OBJECT_FLAG);
    let kind = left_out(&[OBJECT_FLAG], "which takes `--emit obj`");
    let kind = kind.filter(|_| is_object && request.emit != Emit::Obj);
    let notes = overrides::note(input, &code.machine).into_iter().chain(input.caveats());
    notes.chain(kind).chain(code.warnings.iter().cloned()).collect()
}
