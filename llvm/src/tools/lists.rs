//! The passes, back ends and processors that LLVM was built with.

use inkwell::targets::Target;
use protocol::tools::{BackEnd, ListPasses, ListProcessors, ListTargets, Pass, Processors};

use super::ffi;
use crate::target;

/// The usual triples that are not the name of their back end, followed by `-unknown-linux-gnu`.
const TRIPLES: &[(&str, &str)] = &[
    ("aarch64_32", "aarch64_32-apple-watchos"),
    ("amdgcn", "amdgcn-amd-amdhsa"),
    ("arm", "armv7-unknown-linux-gnueabihf"),
    ("arm64", "arm64-apple-macosx"),
    ("arm64_32", "arm64_32-apple-watchos"),
    ("armeb", "armebv7-unknown-linux-gnueabihf"),
    ("avr", "avr"),
    ("bpf", "bpf"),
    ("bpfeb", "bpfeb"),
    ("bpfel", "bpfel"),
    ("hexagon", "hexagon-unknown-elf"),
    ("lanai", "lanai"),
    ("msp430", "msp430"),
    ("nvptx", "nvptx-nvidia-cuda"),
    ("nvptx64", "nvptx64-nvidia-cuda"),
    ("ppc32", "powerpc-unknown-linux-gnu"),
    ("ppc32le", "powerpcle-unknown-linux-gnu"),
    ("ppc64", "powerpc64-unknown-linux-gnu"),
    ("ppc64le", "powerpc64le-unknown-linux-gnu"),
    ("r600", "r600"),
    ("spirv", "spirv-unknown-vulkan1.3"),
    ("spirv32", "spirv32-unknown-unknown"),
    ("spirv64", "spirv64-unknown-unknown"),
    ("systemz", "s390x-unknown-linux-gnu"),
    ("thumb", "thumbv7m-none-eabi"),
    ("thumbeb", "thumbebv7m-none-eabi"),
    ("wasm32", "wasm32-unknown-unknown"),
    ("wasm64", "wasm64-unknown-unknown"),
    ("x86", "i686-unknown-linux-gnu"),
    ("x86-64", "x86_64-unknown-linux-gnu"),
    ("xcore", "xcore"),
    ("xtensa", "xtensa"),
];

pub(crate) fn list_passes(_: ListPasses) -> Vec<Pass> {
    all_passes()
}

pub(super) fn all_passes() -> Vec<Pass> {
    Pass::read_list(&ffi::print_pass_names())
}

pub(crate) fn list_targets(_: ListTargets) -> Vec<BackEnd> {
    target::initialize();
    let describe = |target: Target| {
        let name = target.get_name().to_string_lossy().into_owned();
        let usual = TRIPLES.iter().find(|(known, _)| *known == name);
        let triple = usual.map_or(format!("{name}-unknown-linux-gnu"), |&(_, usual)| usual.into());
        BackEnd { name, triple, description: target.get_description().to_string_lossy().into() }
    };
    let targets = std::iter::successors(Target::get_first(), Target::get_next);
    let mut targets: Vec<_> = targets.map(describe).collect();
    targets.sort_by(|a, b| a.name.cmp(&b.name));
    targets
}

pub(crate) fn list_processors(request: ListProcessors) -> Result<Processors, String> {
    let known = target::processors(&request.triple, "")?;
    Ok(Processors { cpus: known.cpus, features: known.features })
}
