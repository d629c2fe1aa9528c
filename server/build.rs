//! With the `static` feature, links the libraries that LLVM needs statically too, so that the
//! worker asks nothing of a system but its C library.

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const ARCHIVES: [&str; 4] = ["libffi.a", "libstdc++.a", "libz.a", "libzstd.a"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_STATIC").is_none() {
        return;
    }
    // The linker takes an archive from a folder that has no shared library of that name.
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder"));
    let compiler = env::var_os("CXX").unwrap_or("c++".into());
    for name in ARCHIVES {
        let answer = Command::new(&compiler).arg(format!("-print-file-name={name}")).output();
        let answer = answer.expect("a C++ compiler is installed").stdout;
        let archive = PathBuf::from(String::from_utf8_lossy(&answer).trim());
        assert!(archive.is_absolute(), "{name} is missing; `scripts/setup wheel` installs it");
        let _ = fs::remove_file(folder.join(name));
        symlink(archive, folder.join(name)).expect("cargo's folder is writable");
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
}
