//! What a module's text says about its GPU.

/// The GPU that code without a triple is for. A more demanding one sorts later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gpu {
    Amd,
    /// An NVIDIA GPU, with the index in [`NVIDIA_CPUS`] of the least one that the code needs.
    Nvidia(u8),
}

/// NVIDIA's processors from the oldest, each with the intrinsics after `llvm.nvvm.` that need it.
const NVIDIA_CPUS: [(&str, &[&str]); 5] = [
    ("sm_75", &[]),
    ("sm_80", &["cp.async", "mbarrier", "redux", "mma.m16n8k16", "mma.m16n8k32"]),
    ("sm_90", &["cp.async.bulk", "fence.proxy", "elect", "stmatrix", "barrier.cluster", "mapa"]),
    ("sm_90a", &["wgmma", "setmaxnreg"]),
    ("sm_100a", &["tcgen05"]),
];

impl Gpu {
    pub fn of_convention(word: &str) -> Option<Self> {
        match word.split_once('_')?.0 {
            "amdgpu" => Some(Self::Amd),
            "ptx" => Some(Self::Nvidia(0)),
            _ => None,
        }
    }

    /// The GPU of an intrinsic, whose name starts with `llvm.`.
    pub fn of_intrinsic(name: &str) -> Option<Self> {
        if name.starts_with("llvm.amdgcn.") {
            return Some(Self::Amd);
        }
        let rest = name.strip_prefix("llvm.nvvm.")?;
        let needs = |(_, stems): &(&str, &[&str])| stems.iter().any(|stem| rest.starts_with(stem));
        Some(Self::Nvidia(NVIDIA_CPUS.iter().rposition(needs).unwrap_or(0) as u8))
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::Amd => "amdgcn-amd-amdhsa",
            Self::Nvidia(_) => "nvptx64-nvidia-cuda",
        }
    }

    pub fn cpu(self) -> Option<&'static str> {
        match self {
            Self::Amd => None,
            Self::Nvidia(index) => Some(NVIDIA_CPUS[usize::from(index)].0),
        }
    }
}

/// A triple such as `amdgpu9.42-amd-amdhsa` as earlier releases have it, and the CPU that it names.
pub fn split_amdgpu_triple(triple: &str) -> Option<(String, Option<String>)> {
    let rest = triple.strip_prefix("amdgpu")?;
    let (version, rest) = rest.split_at(rest.find('-').unwrap_or(rest.len()));
    let cpu = match version.split_once('.') {
        _ if !version.chars().all(|it| it.is_ascii_hexdigit() || it == '.') => return None,
        _ if version.is_empty() => None,
        None => Some(format!("gfx{version}-generic")),
        Some((major, minor)) if minor.len() == 1 => Some(format!("gfx{major}-{minor}-generic")),
        Some((major, minor)) => Some(format!("gfx{major}{minor}")),
    };
    Some((format!("amdgcn{rest}"), cpu))
}
