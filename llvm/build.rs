//! Compiles every C++ file below `bridge/`, and those that `cxx` generates from `src/`.
//!
//! LLVM's headers make each file take seconds, and `cc` compiles all that it is given. So an object
//! is named after all that went into it, and `cc` gets only the sources of missing ones.
//! `IRLENS_BRIDGE_CACHE` names a folder in which several checkouts, or runs of CI, share objects.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

const BRIDGE: &str = "bridge";

fn main() {
    println!("cargo::rerun-if-changed={BRIDGE}");
    // Clippy links nothing.
    if env::var_os("CARGO_CFG_CLIPPY").is_some() || env::var_os("CLIPPY_ARGS").is_some() {
        return;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder"));
    let cache = env::var_os("IRLENS_BRIDGE_CACHE").map_or(out.clone(), PathBuf::from);
    let mut sources = files(Path::new(BRIDGE), "cpp");
    sources.extend(generate_sources());

    let mut build = cc::Build::new();
    build.cpp(true).debug(false).warnings(false).define("NDEBUG", None);
    // The time goes into LLVM's own code, which is optimized already.
    build.opt_level(if env::var("OPT_LEVEL").as_deref() == Ok("0") { 0 } else { 1 });
    build.flags(llvm_config("--cxxflags").split_whitespace());
    // The folders of headers differ between checkouts, so they are no part of an object's name.
    let compiler = build.get_compiler();
    let toolchain = (compiler.path(), compiler.args(), llvm_config("--version"));
    let folders = [PathBuf::from(BRIDGE), out.join("cxxbridge/include")];
    build.includes(&folders);

    let object = |source: &PathBuf| {
        let mut texts = BTreeSet::new();
        read_with_headers(source, &folders, &mut texts);
        let mut hasher = DefaultHasher::new();
        (texts, &toolchain).hash(&mut hasher);
        cache.join(format!("{:016x}.o", hasher.finish()))
    };
    let objects = Vec::from_iter(sources.iter().map(object));
    let (missing, places): (Vec<_>, Vec<_>) =
        sources.iter().zip(&objects).filter(|(_, object)| !object.exists()).unzip();
    fs::create_dir_all(&cache).expect("the folder for objects is writable");
    for (compiled, place) in build.clone().files(missing).compile_intermediates().iter().zip(places)
    {
        // Another build may be looking for the same object, and must not see half of it.
        let partial = place.with_extension(process::id().to_string());
        let stored = fs::copy(compiled, &partial).and_then(|_| fs::rename(&partial, place));
        stored.expect("the folder for objects is writable");
    }
    build.objects(objects).compile("bridge");
}

/// Writes the C++ half of each `#[cxx::bridge]`, and returns its source files.
fn generate_sources() -> Vec<PathBuf> {
    let mut bridges = files(Path::new("src"), "rs");
    bridges
        .retain(|file| fs::read_to_string(file).is_ok_and(|text| text.contains("#[cxx::bridge(")));
    for file in &bridges {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    cxx_build::bridges(bridges).get_files().map(PathBuf::from).collect()
}

fn llvm_config(flag: &str) -> String {
    let program = env::var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys finds LLVM 22");
    let output = Command::new(program).arg(flag).output().expect("llvm-config runs");
    String::from_utf8_lossy(&output.stdout).into()
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).expect("the sources are readable") {
        let path = entry.expect("the sources are readable").path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Adds the text of `file`, and of each header that it includes in quotes, to `texts`.
fn read_with_headers(file: &Path, folders: &[PathBuf], texts: &mut BTreeSet<String>) {
    let Ok(text) = fs::read_to_string(file) else { return };
    if !texts.insert(text.clone()) {
        return;
    }
    for header in text.lines().filter_map(|line| line.strip_prefix("#include")?.split('"').nth(1)) {
        read_with_headers(&file.with_file_name(header), folders, texts);
        for folder in folders {
            read_with_headers(&folder.join(header), folders, texts);
        }
    }
}
