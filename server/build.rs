//! Names the build, so that `irlens` can refuse the worker of another.
//!
//! With the `static` feature, also links the libraries that LLVM needs statically, so that the
//! worker asks nothing of a system but its C library.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use xxhash_rust::xxh3::Xxh3;

/// The crates that the worker is made of. A change to one of them rebuilds this package anyway.
const WORKER_CRATES: [&str; 2] = ["../analysis/protocol", "../llvm"];
const SOURCE_EXTENSIONS: [&str; 3] = ["rs", "cpp", "h"];

const ARCHIVES: [&str; 4] = ["libffi.a", "libstdc++.a", "libz.a", "libzstd.a"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    name_build();
    if env::var_os("CARGO_FEATURE_STATIC").is_some() {
        link_statically();
    }
}

/// Only the sources' content counts: not the commit, the folder, the profile or the features.
fn name_build() {
    let mut hasher = Xxh3::new();
    for folder in WORKER_CRATES {
        println!("cargo::rerun-if-changed={folder}");
        hash_sources(Path::new(folder), &mut hasher);
    }
    let (version, hash) = (env!("CARGO_PKG_VERSION"), hasher.digest());
    println!("cargo::rustc-env=IRLENS_BUILD={version}+{hash:016x}");
}

fn hash_sources(folder: &Path, hasher: &mut Xxh3) {
    let entries = fs::read_dir(folder).expect("the sources are readable");
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    for path in paths {
        let is_source =
            path.extension().is_some_and(|it| SOURCE_EXTENSIONS.iter().any(|&s| it == s));
        if path.is_dir() {
            hash_sources(&path, hasher);
        } else if is_source && path.is_file() {
            hasher.update(&fs::read(path).expect("the sources are readable"));
        }
    }
}

fn link_statically() {
    // The linker takes an archive from a folder that has no shared library of that name.
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder"));
    let compiler = env::var_os("CXX").unwrap_or("c++".into());
    for name in ARCHIVES {
        let output = Command::new(&compiler).arg(format!("-print-file-name={name}")).output();
        let output = output.expect("a C++ compiler is installed").stdout;
        let archive = PathBuf::from(String::from_utf8_lossy(&output).trim());
        assert!(archive.is_absolute(), "{name} is missing; `scripts/setup wheel` installs it");
        let _ = fs::remove_file(folder.join(name));
        symlink(archive, folder.join(name)).expect("cargo's folder is writable");
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
}
