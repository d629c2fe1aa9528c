//! The layouts that LLVM gives to a module that names a target and no layout.

use crate::architecture::Architecture;

/// Without the parts that change no size, alignment or byte order.
pub(super) fn layout_of(triple: &str) -> Option<String> {
    let architecture = triple.split('-').next()?;
    let has = |word: &str| triple.contains(word);
    let is_apple = has("apple") || has("darwin") || has("macos") || has("ios");
    let is_arm = architecture.starts_with("arm") || architecture.starts_with("thumb");
    let sizes = match architecture {
        "x86_64" | "x86_64h" | "amd64" if has("x32") => "p:32:32-i64:64-i128:128-f80:128",
        "x86_64" | "x86_64h" | "amd64" => "p270:32:32-p271:32:32-i64:64-i128:128-f80:128",
        "i386" | "i486" | "i586" | "i686" => match () {
            () if has("msvc") => "p:32:32-p272:64:64-i64:64-i128:128-f80:128",
            () if is_apple => "p:32:32-p272:64:64-i128:128-f64:32-f80:128",
            () if has("linux") || has("bsd") => "p:32:32-p272:64:64-i128:128-f64:32-f80:32",
            () => return None,
        },
        "arm64_32" | "aarch64_32" => "p:32:32-i64:64-i128:128",
        "aarch64" | "aarch64_be" if has("ilp32") => "p:32:32-i64:64-i128:128",
        "aarch64" | "aarch64_be" | "arm64" | "arm64e" | "arm64ec" => {
            "p270:32:32-p271:32:32-i64:64-i128:128"
        }
        // Apple's and NetBSD's procedure call standards differ by CPU and environment.
        _ if is_arm && (is_apple || has("netbsd")) => return None,
        _ if is_arm => "p:32:32-i64:64-v128:64",
        "riscv32" | "powerpc" | "ppc" | "ppc32" | "mips" | "mipsel" => "p:32:32-i64:64",
        "riscv64" | "mips64" | "mips64el" if has("n32") => "p:32:32-i64:64-i128:128",
        "riscv64" | "mips64" | "mips64el" | "loongarch64" | "sparcv9" | "sparc64" | "bpfel"
        | "bpfeb" | "powerpc64" | "ppc64" | "powerpc64le" | "ppc64le" => "i64:64-i128:128",
        "amdgcn" => {
            "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
             p9:192:256:256:32-i64:64-ni:7:8:9"
        }
        "nvptx" => "p:32:32-i64:64-i128:128-i256:256",
        "nvptx64" => "p6:32:32-i64:64-i128:128-i256:256",
        "wasm32" => "p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20",
        "wasm64" => "p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20",
        "s390x" | "systemz" => "i64:64-f128:64-v128:64",
        "sparc" => "p:32:32-i64:64-i128:128-f128:64",
        "avr" => "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8",
        "msp430" => "p:16:16-i32:16-i64:16-f32:16-f64:16",
        _ => return None,
    };
    let is_big_endian = Architecture::of(triple)?.is_big_endian?;
    Some(format!("{}-{sizes}", if is_big_endian { 'E' } else { 'e' }))
}
