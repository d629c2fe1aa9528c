//! Compiles every C++ file below `bridge/`.
//!
//! LLVM's headers make each file take seconds, so an object is named after all that went into it
//! and is compiled only when missing. `IRLENS_BRIDGE_CACHE` names a folder in which several
//! checkouts, or runs of CI, share their objects.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, thread};

const BRIDGE: &str = "bridge";

fn main() {
    println!("cargo::rerun-if-changed={BRIDGE}");
    // Clippy links nothing.
    if env::var_os("CARGO_CFG_CLIPPY").is_some() || env::var_os("CLIPPY_ARGS").is_some() {
        return;
    }
    let mut build = cc::Build::new();
    build.cpp(true).debug(false).warnings(false).include(BRIDGE).define("NDEBUG", None);
    // The time goes into LLVM's own code, which is optimized already.
    build.opt_level(if env::var("OPT_LEVEL").as_deref() == Ok("0") { 0 } else { 1 });
    for flag in llvm_config("--cxxflags").split_whitespace() {
        build.flag(flag);
    }
    let compiler = &build.get_compiler();
    let sources = sources(Path::new(BRIDGE));
    let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
    for batch in sources.chunks(jobs) {
        thread::scope(|scope| {
            let start = |source| scope.spawn(move || object(compiler, Path::new(source)));
            for compilation in batch.iter().map(start).collect::<Vec<_>>() {
                build.object(compilation.join().expect("the bridge compiles"));
            }
        });
    }
    build.compile("bridge");
}

fn llvm_config(flag: &str) -> String {
    let program = env::var("DEP_LLVM_22_CONFIG_PATH").expect("llvm-sys finds LLVM 22");
    let output = Command::new(program).arg(flag).output().expect("llvm-config runs");
    String::from_utf8_lossy(&output.stdout).into()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).expect("the bridge is readable") {
        let path = entry.expect("the bridge is readable").path();
        if path.is_dir() {
            found.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "cpp") {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn object(compiler: &cc::Tool, source: &Path) -> PathBuf {
    let mut inputs = BTreeMap::new();
    read_with_headers(source, &mut inputs);
    let mut hasher = DefaultHasher::new();
    (inputs, compiler.path(), compiler.args(), llvm_config("--version")).hash(&mut hasher);

    let folder = env::var_os("IRLENS_BRIDGE_CACHE").or(env::var_os("OUT_DIR"));
    let folder = PathBuf::from(folder.expect("cargo names a folder"));
    let object = folder.join(format!("{:016x}.o", hasher.finish()));
    if !object.exists() {
        fs::create_dir_all(&folder).expect("the folder for objects is writable");
        let partial = object.with_extension(process::id().to_string());
        let status = compiler.to_command().arg("-c").arg(source).arg("-o").arg(&partial).status();
        let status = status.expect("a C++ compiler is installed");
        assert!(status.success(), "{} does not compile", source.display());
        fs::rename(partial, &object).expect("the folder for objects is writable");
    }
    object
}

/// Adds `file`, and each header of the bridge that it includes, to `texts`.
fn read_with_headers(file: &Path, texts: &mut BTreeMap<PathBuf, String>) {
    let Ok(text) = fs::read_to_string(file) else { return };
    if texts.insert(file.into(), text.clone()).is_some() {
        return;
    }
    for header in text.lines().filter_map(|line| line.strip_prefix("#include")?.split('"').nth(1)) {
        read_with_headers(&file.with_file_name(header), texts);
        read_with_headers(&Path::new(BRIDGE).join(header), texts);
    }
}
