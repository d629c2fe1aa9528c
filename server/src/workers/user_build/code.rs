//! Assembly, object files and bitcode, by the user's programs.

use protocol::bitcode::Disassemble;
use protocol::tools::{Assemble, Code, Compile, Emit, InstructionSpan, OBJECT_FLAG, Relocation};
use serde_bytes::ByteBuf;

use super::job::{Job, JobError, named};
use super::prepare::Prepared;
use super::{assembly, flags, lists};

fn to_standard_output() -> Vec<String> {
    vec!["-o".into(), "-".into()]
}

pub(super) fn disassemble(job: &Job, request: Disassemble) -> Result<ByteBuf, JobError> {
    let text = job.run("llvm-dis", &to_standard_output(), &request.bitcode)?.stdout;
    Ok(text.strip_prefix(b"; ModuleID = '<stdin>'\n").map_or(text.clone(), Vec::from).into())
}

pub(super) fn assemble(job: &Job, Assemble(input): Assemble) -> Result<Vec<u8>, JobError> {
    Ok(job
        .run("llvm-as", &to_standard_output(), &Prepared::new(&input.text).finish(&input.name))?
        .stdout)
}

pub(super) fn compile(job: &Job, request: Compile) -> Result<Code, JobError> {
    let input = &request.input;
    let mut prepared = if request.is_tagged {
        Prepared::with_tags_as_locations(job, &input.text)?
    } else {
        Prepared::new(&input.text)
    };
    prepared.remove_attributes(&input.target, false);
    let function = prepared.function_name(input);
    if function.is_some() {
        prepared.name_numbered();
    }
    let mut text = prepared.finish(&input.name);
    if let Some(function) = function {
        text = job
            .run(
                "llvm-extract",
                &[to_standard_output(), vec![format!("-func={function}")]].concat(),
                &text,
            )?
            .stdout;
    }
    let mut machine = prepared.machine(&input.target);
    if machine.triple.is_empty() {
        machine.triple = lists::default_triple(job)?;
    }
    let mut arguments = [to_standard_output(), prepared.target_flags(&input.target)].concat();
    let (mut given, mut warnings) = (input.flags.clone().unwrap_or_default(), Vec::new());
    let output = if request.emit == Emit::Bitcode {
        given.retain(|flag| flags::is_for_reading(flag));
        job.run("opt", &flags::merged(arguments, &given), &text)?
    } else {
        let is_stop = |flag: &mut String| request.is_tagged && flag.starts_with("-stop-");
        let stops = given.extract_if(.., is_stop);
        warnings
            .extend(stops.map(|flag| format!("left out `{flag}`, as this view is of assembly")));
        arguments.extend(llc_flags(&request));
        job.run_with_known("llc", &flags::merged(arguments, &given), &text, &mut warnings)?
    };
    warnings.extend(output.warnings());
    if !request.is_tagged {
        return Ok(Code {
            bytes: named(output.stdout, &input.name).into(),
            machine,
            warnings,
            spans: Vec::new(),
            comment: String::new(),
        });
    }
    let (located, mut text, mut spans) = (output.text(), String::new(), Vec::new());
    for line in assembly::lines(&located).filter(|line| !line.is_debug_info) {
        let (start, end) = (text.len(), text.len() + line.text.len());
        spans.extend(line.instruction.map(|it| InstructionSpan {
            start,
            end,
            line: it.tag,
            spill_kind: it.spill_kind,
            is_in_focus: true,
        }));
        text += line.text;
    }
    Ok(Code {
        bytes: text.into_bytes().into(),
        machine,
        warnings,
        spans,
        comment: assembly::comment_marker(&located).into(),
    })
}

fn llc_flags(request: &Compile) -> impl Iterator<Item = String> {
    let model = request.relocation_model().map(|model| match model {
        Relocation::Static => "-relocation-model=static",
        Relocation::Pic => "-relocation-model=pic",
        Relocation::DynamicNoPic => "-relocation-model=dynamic-no-pic",
    });
    let kind = (request.emit == Emit::Obj).then_some(OBJECT_FLAG);
    model.into_iter().chain(kind).map(String::from).chain([format!("-O{}", request.level)])
}
