//! What the first word of a triple settles.

pub struct Architecture {
    /// The second words of its intrinsics' names.
    pub intrinsics: &'static [&'static str],
    /// Absent where the environment or the ABI decides.
    pub pointer_bits: Option<u64>,
    pub is_big_endian: Option<bool>,
}

/// The second word of every target's intrinsics.
pub const TARGET_WORDS: &[&str] = &[
    "aarch64",
    "amdgcn",
    "arm",
    "bpf",
    "dx",
    "hexagon",
    "loongarch",
    "mips",
    "nvvm",
    "ppc",
    "r600",
    "riscv",
    "s390",
    "spv",
    "ve",
    "wasm",
    "x86",
    "xcore",
];

impl Architecture {
    pub fn of(triple: &str) -> Option<Self> {
        let (little, big) = (Some(false), Some(true));
        let name = triple.split('-').next()?;
        let (intrinsics, bits, is_big_endian): (&[&str], _, _) = match name {
            "x86_64" | "x86_64h" | "amd64" => (&["x86"], Some(64), little),
            "i386" | "i486" | "i586" | "i686" => (&["x86"], Some(32), little),
            "aarch64" | "arm64" | "arm64e" | "arm64ec" => (&["aarch64"], Some(64), little),
            "aarch64_be" => (&["aarch64"], Some(64), big),
            "arm64_32" | "aarch64_32" => (&["aarch64"], Some(32), little),
            _ if name.starts_with("arm") || name.starts_with("thumb") => {
                (&["arm"], Some(32), Some(name.contains("eb")))
            }
            "riscv32" => (&["riscv"], Some(32), little),
            "riscv64" => (&["riscv"], Some(64), little),
            "powerpc" | "ppc" | "ppc32" => (&["ppc"], Some(32), big),
            "powerpc64" | "ppc64" => (&["ppc"], Some(64), big),
            "powerpc64le" | "ppc64le" => (&["ppc"], Some(64), little),
            "mips" | "mips64" => (&["mips"], None, big),
            "mipsel" | "mips64el" => (&["mips"], None, little),
            "s390x" | "systemz" => (&["s390"], Some(64), big),
            "sparc" => (&[], Some(32), big),
            "sparcv9" | "sparc64" => (&[], Some(64), big),
            "loongarch32" => (&["loongarch"], Some(32), little),
            "loongarch64" => (&["loongarch"], Some(64), little),
            "wasm32" => (&["wasm"], Some(32), little),
            "wasm64" => (&["wasm"], Some(64), little),
            "nvptx" => (&["nvvm"], Some(32), little),
            "nvptx64" => (&["nvvm"], Some(64), little),
            "amdgcn" | "r600" => (&["amdgcn", "r600"], None, little),
            "bpf" => (&["bpf"], Some(64), None),
            "bpfel" => (&["bpf"], Some(64), little),
            "bpfeb" => (&["bpf"], Some(64), big),
            "hexagon" => (&["hexagon"], Some(32), little),
            "ve" => (&["ve"], Some(64), little),
            "xcore" => (&["xcore"], Some(32), little),
            "avr" | "msp430" => (&[], Some(16), little),
            _ => return None,
        };
        let has_narrow_abi = ["x32", "ilp32", "nacl", "lv2"].iter().any(|abi| triple.contains(abi));
        Some(Self { intrinsics, pointer_bits: bits.filter(|_| !has_narrow_abi), is_big_endian })
    }
}
