use analyses::constants::ConstantAnalysis;
use document::wording::quote;
use document::{Context, Report};
use ir::{Architecture, Body, Function, Operand};
use protocol::intrinsics::IntrinsicStatus;
use protocol::request::{Failure, Llvm};

use super::unknown_intrinsic::standing;
use crate::rules::{Check, rule};

rule! {
    /// Finds a call to an intrinsic of another target than the module's.
    ///
    /// The verifier accepts it, and the back end then aborts with "Cannot select". Old names are left alone:
    /// LLVM upgrades many of them to code that any target can compile.
    ///
    /// ```llvm,bad
    /// target triple = "aarch64-unknown-linux-gnu"
    ///
    /// define void @wait() {
    ///   call void @llvm.x86.sse2.pause()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @wait() {
    ///   call void @llvm.x86.sse2.pause()
    ///   ret void
    /// }
    /// ```
    "foreign-intrinsic", Suspicious, Warning, Check::Llvm { wanted, check }
}

/// The second word of every target's intrinsics.
const TARGET_WORDS: &str = "aarch64 amdgcn arm bpf dx hexagon loongarch mips nvvm ppc r600 riscv s390 spv ve wasm x86 xcore";

fn wanted(context: &Context, _: &Function, body: &Body) -> bool {
    let mut callees = body.instructions.iter().filter_map(|instruction| instruction.callee());
    callees.any(|callee| foreign_word(context, callee).is_some())
}

fn check(
    context: &Context,
    function: &Function,
    body: &Body,
    llvm: &dyn Llvm,
    report: &mut Report,
) -> Result<(), Failure> {
    let Some(triple) = &context.module.target().triple else { return Ok(()) };
    let analysis = ConstantAnalysis::new(context, function, body);
    for site in &analysis.calls {
        if let Some(word) = foreign_word(context, site.target)
            && standing(context, site.target, &site.call.signature, llvm)? == IntrinsicStatus::Known
        {
            let (name, triple) = (analysis.quote(site.target), quote(triple));
            report
                .at(
                    site.target.range,
                    format!("{name} belongs to `{word}`, but the target is {triple}"),
                )
                .help("no back end for this target can compile it");
        }
    }
    Ok(())
}

/// The word for another target in an intrinsic's name.
fn foreign_word<'a>(context: &Context<'a>, callee: &Operand) -> Option<&'a str> {
    let name =
        callee.global().map(|_| context.text(callee.range).trim_start_matches(['@', '"']))?;
    let (word, _) = name.strip_prefix("llvm.")?.split_once('.')?;
    let is_foreign = TARGET_WORDS.split(' ').any(|known| known == word)
        && !own_words(context.module.architecture())?.contains(&word);
    is_foreign.then_some(word)
}

/// The words of the intrinsics that an architecture compiles, unless it may pass any on.
fn own_words(architecture: Architecture) -> Option<&'static [&'static str]> {
    use Architecture::*;
    Some(match architecture {
        AArch64 | AArch64_32 => &["aarch64"],
        AmdGcn | R600 => &["amdgcn", "r600"],
        Arm(_) => &["arm"],
        Bpf => &["bpf"],
        Hexagon => &["hexagon"],
        LoongArch32 | LoongArch64 => &["loongarch"],
        Mips | Mips64 => &["mips"],
        Nvptx | Nvptx64 => &["nvvm"],
        PowerPc | PowerPc64 => &["ppc"],
        RiscV32 | RiscV64 => &["riscv"],
        SystemZ => &["s390"],
        Ve => &["ve"],
        Wasm32 | Wasm64 => &["wasm"],
        X86 | X86_64 => &["x86"],
        XCore => &["xcore"],
        Arc | Avr | CSky | Lanai | M68k | Msp430 | Sparc | Sparc64 | Xtensa => &[],
        Dxil | Spir | SpirV | SpirV32 | SpirV64 | Unknown => return None,
    })
}
