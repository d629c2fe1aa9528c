//! The layouts that LLVM gives to a module that names a target and no layout.

use crate::triple::{Architecture, ArmProfile, ObjectFormat, System, Triple, TripleEnvironment};

const NARROW_POINTERS: &str = "p:32:32";
/// The address spaces of `__ptr32` and `__ptr64`.
const MIXED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";
const WIDE_INTEGERS: &str = "i64:64-i128:128";
const WORD_PREFERRED: &str = "i8:8:32-i16:16:32";
const GPU_VECTORS: &str =
    "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

/// The triple's layout, without the parts that change no size, alignment or byte order.
pub(super) fn layout_of(triple: Triple) -> Option<String> {
    use Architecture::*;
    let Triple { architecture, system, environment, object_format, .. } = triple;
    let is_mach_o = object_format == ObjectFormat::MachO;
    let parts: &[&str] = match architecture {
        X86 | X86_64 => &x86(triple),
        Arm(profile) => &[NARROW_POINTERS, arm(triple, profile)],
        AArch64 | AArch64_32 if is_mach_o => {
            &[only_if(architecture == AArch64_32, NARROW_POINTERS), MIXED_POINTERS, WIDE_INTEGERS]
        }
        AArch64 | AArch64_32 if object_format == ObjectFormat::Coff => {
            &[MIXED_POINTERS, WIDE_INTEGERS]
        }
        AArch64 | AArch64_32 => &[
            only_if(environment == TripleEnvironment::Ilp32, NARROW_POINTERS),
            MIXED_POINTERS,
            WORD_PREFERRED,
            WIDE_INTEGERS,
        ],
        PowerPc => &["p:32:32-i64:64", only_if(system == System::Aix, "f64:32:64")],
        PowerPc64 => &[
            only_if(system == System::Lv2, NARROW_POINTERS),
            WIDE_INTEGERS,
            only_if(system == System::Aix, "f64:32:64"),
            only_if(matches!(system, System::Aix | System::Linux), "v256:256-v512:512"),
        ],
        Mips | Mips64 if environment == TripleEnvironment::N32 => {
            &[NARROW_POINTERS, WORD_PREFERRED, WIDE_INTEGERS]
        }
        Mips | Xtensa => &[NARROW_POINTERS, WORD_PREFERRED, "i64:64"],
        Mips64 => &[WORD_PREFERRED, WIDE_INTEGERS],
        RiscV64 if is_mach_o => &["p:32:32-i64:64"],
        RiscV32 | LoongArch32 | Lanai => &["p:32:32-i64:64"],
        RiscV64 | LoongArch64 | Sparc64 | Bpf => &[WIDE_INTEGERS],
        Sparc => &[NARROW_POINTERS, WIDE_INTEGERS, "f128:64"],
        SystemZ => {
            &[only_if(system == System::Zos, "p1:32:32"), "i1:8:16-i8:8:16-i64:64-f128:64-v128:64"]
        }
        Wasm32 | Wasm64 => &[
            only_if(architecture == Wasm32, NARROW_POINTERS),
            "p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20",
            only_if(system == System::Emscripten, "f128:64"),
        ],
        AmdGcn => &[
            "p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32",
            "p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-ni:7:8:9-i64:64-v2048:2048",
            GPU_VECTORS,
        ],
        R600 => &["p:32:32-i64:64-v2048:2048", GPU_VECTORS],
        Nvptx | Nvptx64 => &[
            only_if(architecture == Nvptx, "p:32:32-p7:32:32"),
            "p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32",
        ],
        SpirV | SpirV32 | SpirV64 => {
            &[only_if(architecture == SpirV32, NARROW_POINTERS), "i64:64", GPU_VECTORS]
        }
        Dxil => &["p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64"],
        Arc => &["p:32:32-i1:8:32-i64:32-f64:32", WORD_PREFERRED],
        XCore => &["p:32:32-i1:8:32-i64:32-f64:32", WORD_PREFERRED],
        Avr => &["p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8"],
        CSky => &["p:32:32-i64:32-f64:32-v64:32-v128:32"],
        Hexagon => &["p:32:32-i1:8-i64:64-v32:32-v512:512-v1024:1024-v2048:2048"],
        M68k => &["p:32:16:32-i32:16:32"],
        Msp430 => &["p:16:16-i32:16-i64:16-f32:16-f64:16"],
        Ve => &["i64:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64"],
        Spir | Unknown => return None,
    };
    // These formats exist in one byte order only.
    let is_little_endian = match architecture {
        AArch64 => is_mach_o || object_format == ObjectFormat::Coff,
        RiscV32 | RiscV64 => is_mach_o,
        _ => false,
    };
    let order = if triple.is_big_endian && !is_little_endian { "E" } else { "e" };
    let parts = parts.iter().filter(|part| !part.is_empty());
    Some(parts.fold(order.to_owned(), |layout, part| layout + "-" + part))
}

fn only_if(condition: bool, part: &'static str) -> &'static str {
    if condition { part } else { "" }
}

fn x86(Triple { architecture, system, environment, .. }: Triple) -> [&'static str; 4] {
    let is_wide = architecture == Architecture::X86_64;
    let integers = match system {
        _ if is_wide => WIDE_INTEGERS,
        System::Windows => WIDE_INTEGERS,
        System::Iamcu => "i64:32-f64:32",
        _ => "i128:128-f64:32:64",
    };
    let long_double = match (system, environment) {
        (System::Iamcu, _) => "f128:32",
        (System::Darwin, _)
        | (System::Windows, TripleEnvironment::Msvc | TripleEnvironment::Unknown) => "f80:128",
        _ if is_wide => "f80:128",
        _ => "f80:32",
    };
    let pointers = only_if(!is_wide || environment == TripleEnvironment::X32, NARROW_POINTERS);
    [pointers, MIXED_POINTERS, integers, long_double]
}

/// The alignments of the triple's procedure call standard.
fn arm(
    Triple { system, environment, object_format, .. }: Triple,
    profile: ArmProfile,
) -> &'static str {
    const APCS: &str = "f64:32:64-v64:32:64-v128:32:128";
    const AAPCS: &str = "i64:64-v128:64:128";
    const AAPCS16: &str = "i64:64";
    if object_format == ObjectFormat::MachO {
        return match profile {
            _ if environment == TripleEnvironment::Eabi || system == System::Unknown => AAPCS,
            ArmProfile::Microcontroller => AAPCS,
            ArmProfile::Watch => AAPCS16,
            ArmProfile::Other => APCS,
        };
    }
    let is_embedded =
        matches!(environment, TripleEnvironment::Eabi | TripleEnvironment::EabiVariant);
    if system == System::NetBsd && !is_embedded { APCS } else { AAPCS }
}
