//! A target triple, read as LLVM reads it.

/// Any text is a triple: a part that LLVM does not know is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Triple {
    pub architecture: Architecture,
    pub is_big_endian: bool,
    pub system: System,
    pub environment: TripleEnvironment,
    pub object_format: ObjectFormat,
}

/// An instruction set, in either byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    AArch64,
    AArch64_32,
    AmdGcn,
    Arc,
    /// 32-bit Arm, Thumb included.
    Arm(ArmProfile),
    Avr,
    Bpf,
    CSky,
    Dxil,
    Hexagon,
    Lanai,
    LoongArch32,
    LoongArch64,
    M68k,
    Mips,
    Mips64,
    Msp430,
    Nvptx,
    Nvptx64,
    PowerPc,
    PowerPc64,
    R600,
    RiscV32,
    RiscV64,
    Sparc,
    Sparc64,
    /// OpenCL's portable IR, of either width. It has no back end.
    Spir,
    /// SPIR-V with logical addresses.
    SpirV,
    SpirV32,
    SpirV64,
    SystemZ,
    Ve,
    Wasm32,
    Wasm64,
    X86,
    X86_64,
    XCore,
    Xtensa,
    Unknown,
}

/// The kinds of 32-bit Arm that differ in their procedure call standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArmProfile {
    Microcontroller,
    /// `armv7k`
    Watch,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    Aix,
    /// Any of Apple's systems.
    Darwin,
    Emscripten,
    /// Intel's microcontroller ABI.
    Iamcu,
    /// The PlayStation 3's system.
    Lv2,
    Linux,
    NetBsd,
    Uefi,
    Windows,
    Zos,
    Other,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TripleEnvironment {
    Cygwin,
    /// `eabi` alone.
    Eabi,
    /// Any other environment that follows Arm's embedded ABI, such as `gnueabihf` and `android`.
    EabiVariant,
    /// AArch64 with 32-bit pointers.
    Ilp32,
    Msvc,
    /// 64-bit MIPS with 32-bit pointers.
    N32,
    /// x86-64 with 32-bit pointers.
    X32,
    Other,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectFormat {
    Coff,
    DxContainer,
    Elf,
    Goff,
    MachO,
    SpirV,
    Wasm,
    Xcoff,
}

impl Triple {
    /// Reads `ARCHITECTURE-VENDOR-SYSTEM-ENVIRONMENT` by position, as LLVM's tools read a module's
    /// `target triple`. So the `windows` of `x86_64-windows-msvc` is a vendor.
    pub fn new(text: &str) -> Self {
        let mut parts = text.splitn(4, '-');
        let [architecture, _vendor, system, rest] = [(); 4].map(|()| parts.next().unwrap_or(""));
        let environment = if text.starts_with("mipsn32") && text == architecture {
            Some(TripleEnvironment::N32)
        } else {
            TripleEnvironment::named(rest)
        };
        Self::of(architecture, System::named(system), environment, ObjectFormat::named(rest))
    }

    /// Finds each part wherever it stands, as LLVM's tools read `-mtriple`.
    pub fn normalized(text: &str) -> Self {
        let Some((architecture, rest)) = text.split_once('-') else { return Self::new(text) };
        let parts: Vec<&str> = rest.split('-').collect();
        let toolchain = parts.iter().find_map(|part| {
            by_prefix(
                part,
                &[("mingw", TripleEnvironment::Other), ("cygwin msys", TripleEnvironment::Cygwin)],
            )
        });
        let system = toolchain.map(|_| System::Windows);
        let system = system.or_else(|| parts.iter().find_map(|part| System::named(part)));
        // An object format may stand for the environment, unless that is in its place already.
        let is_environment = |part: &&&str| TripleEnvironment::named(part).is_some();
        let fits = |part: &&&str| is_environment(part) || ObjectFormat::named(part).is_some();
        let in_place = parts.get(2).filter(is_environment);
        let fourth = in_place.or_else(|| parts.iter().find(fits)).unwrap_or(&"");
        let object_format = match system {
            // Normalizing drops `coff` here, and all that it has moved past the fourth part.
            Some(System::Windows) => ObjectFormat::named(parts.get(3).unwrap_or(fourth))
                .filter(|&format| format != ObjectFormat::Coff),
            _ => ObjectFormat::named(parts.last().filter(fits).unwrap_or(fourth)),
        };
        Self::of(
            architecture,
            system,
            toolchain.or(TripleEnvironment::named(fourth)),
            object_format,
        )
    }

    /// The architecture as a triple spells it, such as `thumbv7em`.
    pub fn architecture_name(text: &str) -> &str {
        text.split_once('-').map_or(text, |(architecture, _)| architecture)
    }

    fn of(
        architecture: &str,
        system: Option<System>,
        environment: Option<TripleEnvironment>,
        object_format: Option<ObjectFormat>,
    ) -> Self {
        let (architecture, is_big_endian) = Architecture::named(architecture);
        let system = system.unwrap_or(System::Unknown);
        Self {
            architecture,
            is_big_endian,
            system,
            environment: environment.unwrap_or(TripleEnvironment::Unknown),
            object_format: object_format
                .unwrap_or_else(|| ObjectFormat::usual(architecture, is_big_endian, system)),
        }
    }
}

impl Architecture {
    /// The architecture, and whether the name is that of its big-endian form.
    fn named(name: &str) -> (Self, bool) {
        let little_endian = match name {
            "aarch64" | "aarch64_lfi" | "arm64" | "arm64e" | "arm64ec" => Self::AArch64,
            "aarch64_32" | "arm64_32" => Self::AArch64_32,
            "amdgcn" => Self::AmdGcn,
            _ if syntax::release::split_amdgpu_triple(name).is_some() => Self::AmdGcn,
            "arc" => Self::Arc,
            "avr" => Self::Avr,
            "bpf" => return (Self::Bpf, cfg!(target_endian = "big")),
            "bpfel" | "bpf_le" => Self::Bpf,
            "csky" => Self::CSky,
            "hexagon" => Self::Hexagon,
            "loongarch32" => Self::LoongArch32,
            "loongarch64" => Self::LoongArch64,
            "mipsel" | "mipsr6el" | "mipsisa32r6el" | "mipsallegrexel" => Self::Mips,
            "mips64el" | "mips64r6el" | "mipsisa64r6el" | "mipsn32el" | "mipsn32r6el" => {
                Self::Mips64
            }
            "msp430" => Self::Msp430,
            "nvptx" => Self::Nvptx,
            "nvptx64" => Self::Nvptx64,
            "powerpcle" | "ppcle" | "ppc32le" => Self::PowerPc,
            "powerpc64le" | "ppc64le" => Self::PowerPc64,
            "r600" => Self::R600,
            "riscv32" => Self::RiscV32,
            "riscv64" => Self::RiscV64,
            "sparcel" => Self::Sparc,
            "spir" | "spir64" => Self::Spir,
            "ve" => Self::Ve,
            "wasm32" => Self::Wasm32,
            "wasm64" => Self::Wasm64,
            "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => Self::X86,
            "x86_64" | "x86_64h" | "amd64" => Self::X86_64,
            "xcore" => Self::XCore,
            "xtensa" => Self::Xtensa,
            _ => {
                return Self::big_endian(name)
                    .map_or_else(|| Self::versioned(name), |it| (it, true));
            }
        };
        (little_endian, false)
    }

    fn big_endian(name: &str) -> Option<Self> {
        Some(match name {
            "aarch64_be" => Self::AArch64,
            "bpfeb" | "bpf_be" => Self::Bpf,
            "lanai" => Self::Lanai,
            "m68k" => Self::M68k,
            "mips" | "mipseb" | "mipsr6" | "mipsisa32r6" | "mipsallegrex" => Self::Mips,
            "mips64" | "mips64eb" | "mips64r6" | "mipsisa64r6" | "mipsn32" | "mipsn32r6" => {
                Self::Mips64
            }
            "powerpc" | "powerpcspe" | "ppc" | "ppc32" => Self::PowerPc,
            "powerpc64" | "ppc64" | "ppu" => Self::PowerPc64,
            "riscv32be" => Self::RiscV32,
            "riscv64be" => Self::RiscV64,
            "sparc" => Self::Sparc,
            "sparcv9" | "sparc64" => Self::Sparc64,
            "s390x" | "systemz" => Self::SystemZ,
            _ => return None,
        })
    }

    /// The names that may end in a version, such as `thumbv7em` and `spirv64v1.6`.
    fn versioned(name: &str) -> (Self, bool) {
        let arm = ["arm", "thumb", "xscale"].iter().find_map(|start| name.strip_prefix(start));
        let Some(rest) = arm else {
            let others = [
                ("spirv32", Self::SpirV32),
                ("spirv64", Self::SpirV64),
                ("spirv", Self::SpirV),
                ("dxil", Self::Dxil),
            ];
            return (by_prefix(name, &others).unwrap_or(Self::Unknown), false);
        };
        let big_endian_version = rest.strip_prefix("eb").or_else(|| rest.strip_suffix("eb"));
        let profile = match big_endian_version.unwrap_or(rest) {
            "v7k" => ArmProfile::Watch,
            version if version.starts_with('v') && version.contains('m') => {
                ArmProfile::Microcontroller
            }
            version if version.starts_with('v') || version.is_empty() => ArmProfile::Other,
            _ => return (Self::Unknown, false),
        };
        (Self::Arm(profile), big_endian_version.is_some())
    }
}

impl System {
    fn named(part: &str) -> Option<Self> {
        const OTHERS: &str = "amdhsa amdpal cheriotrtos cuda dragonfly freebsd fuchsia haiku hermit \
            hurd kfreebsd liteos managarm mesa3d nvcl openbsd ps4 ps5 rtems serenity shadermodel \
            solaris vulkan wasi";
        const NAMES: &[(&str, System)] = &[
            ("linux", System::Linux),
            ("darwin macos ios tvos watchos bridgeos driverkit xros visionos", System::Darwin),
            ("windows win32", System::Windows),
            ("aix", System::Aix),
            ("elfiamcu", System::Iamcu),
            ("emscripten", System::Emscripten),
            ("lv2", System::Lv2),
            ("netbsd", System::NetBsd),
            ("uefi", System::Uefi),
            ("zos", System::Zos),
            (OTHERS, System::Other),
        ];
        by_prefix(part, NAMES)
    }
}

impl TripleEnvironment {
    fn named(part: &str) -> Option<Self> {
        const OTHERS: &str = "gnu musl amplification anyhit callable closesthit code16 compute \
            coreclr domain geometry hull intersection itanium library llvm macabi mesh miss mlibc \
            mtia opencl pauthtest pixel raygeneration rootsignature simulator vertex";
        const NAMES: &[(&str, TripleEnvironment)] = &[
            ("eabihf gnueabi musleabi android ohos", TripleEnvironment::EabiVariant),
            ("eabi", TripleEnvironment::Eabi),
            ("gnu_ilp32", TripleEnvironment::Ilp32),
            ("gnuabin32 muslabin32", TripleEnvironment::N32),
            ("gnux32 muslx32", TripleEnvironment::X32),
            ("cygnus", TripleEnvironment::Cygwin),
            ("msvc", TripleEnvironment::Msvc),
            (OTHERS, TripleEnvironment::Other),
        ];
        by_prefix(part, NAMES)
    }
}

impl ObjectFormat {
    /// The format that ends a triple.
    fn named(end: &str) -> Option<Self> {
        let names = [
            ("xcoff", Self::Xcoff),
            ("coff", Self::Coff),
            ("elf", Self::Elf),
            ("goff", Self::Goff),
            ("macho", Self::MachO),
            ("spirv", Self::SpirV),
            ("wasm", Self::Wasm),
        ];
        names.into_iter().find(|(name, _)| end.ends_with(name)).map(|(_, format)| format)
    }

    fn usual(architecture: Architecture, is_big_endian: bool, system: System) -> Self {
        use Architecture::*;
        match (architecture, is_big_endian, system) {
            (AArch64 | AArch64_32 | Arm(_) | X86 | X86_64 | Unknown, false, _) => match system {
                System::Darwin => Self::MachO,
                System::Windows | System::Uefi => Self::Coff,
                _ => Self::Elf,
            },
            (PowerPc | PowerPc64, true, System::Aix) => Self::Xcoff,
            (PowerPc | PowerPc64, true, System::Darwin) => Self::MachO,
            (Mips, false, System::Windows) => Self::Coff,
            (SystemZ, _, System::Zos) => Self::Goff,
            (SpirV | SpirV32 | SpirV64, ..) => Self::SpirV,
            (Wasm32 | Wasm64, ..) => Self::Wasm,
            (Dxil, ..) => Self::DxContainer,
            _ => Self::Elf,
        }
    }
}

/// The value of the first row that has a word with which `part` starts. A version may follow it.
fn by_prefix<T: Copy>(part: &str, rows: &[(&str, T)]) -> Option<T> {
    let row = rows.iter().find(|(words, _)| words.split(' ').any(|word| part.starts_with(word)));
    row.map(|&(_, value)| value)
}
