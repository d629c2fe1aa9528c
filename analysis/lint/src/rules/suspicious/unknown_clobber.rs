use document::wording::{nearest, quote};
use document::{Context, Report};
use ir::{Architecture, Body, Function, Term};

use crate::rules::{Check, rule};

rule! {
    /// Finds a clobber of inline assembly that names no register of the target.
    ///
    /// LLVM ignores such a clobber in silence, and may keep a value in the register that was meant. The rule knows x86, Arm and RISC-V.
    ///
    /// ```llvm,bad
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @clear() {
    ///   call void asm sideeffect "xorl %edx, %edx", "~{exd},~{flags}"()
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// define void @clear() {
    ///   call void asm sideeffect "xorl %edx, %edx", "~{edx},~{flags}"()
    ///   ret void
    /// }
    /// ```
    "unknown-clobber", Suspicious, Warning, Check::Function(check)
}

/// Front ends write these for every target.
const EVERYWHERE: &str = "memory cc dirflag fpsr flags redzone";

/// Names, and families written as `r#16b` for `r0b` to `r15b`.
const X86: &str = "rax rbx rcx rdx rsi rdi rbp rsp rip eax ebx ecx edx esi edi ebp esp eip ax bx cx dx si di bp sp ip \
    al bl cl dl ah bh ch dh sil dil bpl spl r#32 r#32b r#32w r#32d xmm#32 ymm#32 zmm#32 tmm#8 mm#8 k#8 st st(#8) st#8 fp#8 \
    bnd#4 cr#16 dr#16 cs ds es fs gs ss eflags rflags df fpcr fpcw fpsw mxcsr ssp argp frame";
const AARCH64: &str = "x#31 w#31 r#31 v#32 q#32 d#32 s#32 h#32 b#32 z#32 p#16 pn#16 sp wsp lr fp xzr wzr nzcv fpcr fpmr ffr za zt0 vg";
const ARM: &str =
    "r#16 s#32 d#32 q#16 sp lr pc fp ip sl sb cpsr apsr apsr_nzcv spsr fpscr fpexc vpr p0";
const RISC_V: &str = "x#32 f#32 v#32 a#8 t#7 s#12 fa#8 ft#12 fs#12 zero ra sp gp tp fp vl vtype vxsat vxrm vlenb fflags frm fcsr sf.vcix_state";

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    for callee in body.instructions.iter().filter_map(|instruction| instruction.callee()) {
        let Term::InlineAsm(assembly) = &callee.term else { continue };
        let Some(table) = registers(context.module.architecture()) else { return };
        let constraints = String::from_utf8_lossy(&assembly.constraints);
        let clobbers =
            constraints.split(',').filter_map(|it| it.strip_prefix("~{")?.strip_suffix('}'));
        for clobber in clobbers.filter(|it| !is_among(&it.to_ascii_lowercase(), table)) {
            let message = format!(
                "{} is no register of this target, so LLVM ignores the clobber",
                quote(clobber)
            );
            let template = String::from_utf8_lossy(&assembly.template);
            let used = template
                .split(|it: char| !it.is_ascii_alphanumeric())
                .filter(|it| is_among(it, table));
            let meant =
                nearest(clobber, used.chain(table.split(' ').filter(|it| !it.contains('#'))));
            report.at(callee.range, message).help =
                meant.map(|meant| format!("did you mean `{meant}`?"));
        }
    }
}

fn registers(architecture: Architecture) -> Option<&'static str> {
    Some(match architecture {
        Architecture::X86 | Architecture::X86_64 => X86,
        Architecture::AArch64 | Architecture::AArch64_32 => AARCH64,
        Architecture::Arm(_) => ARM,
        Architecture::RiscV32 | Architecture::RiscV64 => RISC_V,
        _ => return None,
    })
}

fn is_among(name: &str, table: &str) -> bool {
    table.split(' ').chain(EVERYWHERE.split(' ')).any(|entry| {
        let Some((prefix, rest)) = entry.split_once('#') else { return entry == name };
        let suffix = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        let number =
            name.strip_prefix(prefix).and_then(|it| it.strip_suffix(suffix)?.parse::<u8>().ok());
        number
            .zip(rest[..rest.len() - suffix.len()].parse().ok())
            .is_some_and(|(number, count)| number < count)
    })
}
