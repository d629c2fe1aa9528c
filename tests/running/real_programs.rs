//! Builds real programs, as IR and as native executables. The benchmark uses them too.

use std::path::{Path, PathBuf};

use testing::{Project, Run, repository_path};

/// The crates that carry the sources of zlib and of Lua.
const MANIFEST: &str = r#"
[package]
name = "sources"
edition = "2024"

[lib]
path = "Cargo.toml"

[dependencies]
libz-sys = { version = "=1.1.33", default-features = false }
lua-src = "=551.1.1"
"#;

const ZLIB: [&str; 10] = [
    "adler32", "compress", "crc32", "deflate", "inffast", "inflate", "inftrees", "trees",
    "uncompr", "zutil",
];

/// A folder with the executable `native`, and the modules of the same program.
pub struct Built {
    pub project: Project,
    pub modules: Vec<String>,
}

impl Built {
    /// The arguments of `irlens` for a checked run.
    pub fn checked<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        let others = self.modules[1..].iter().flat_map(|module| ["--with", module]);
        let own = ["run", "--checked", "--leaks", "--time-limit=3600", &self.modules[0]];
        own.into_iter().chain(others).chain(arguments.iter().copied()).collect()
    }
}

pub fn source(name: &str) -> PathBuf {
    repository_path("tests/running/programs").join(name)
}

/// The folder of one of the crates in [`MANIFEST`], which cargo fetches.
fn fetched(name: &str) -> PathBuf {
    let project = Project::new().with("Cargo.toml", MANIFEST);
    let metadata = Run::of(project.program(env!("CARGO")).args(["metadata", "--format-version=1"]));
    let metadata = metadata.exits(0).json();
    let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == name);
    Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("")
}

/// Compiles C or C++ files, each to a module of its own.
pub fn clang(files: &[PathBuf], flags: &[&str]) -> Built {
    let project = Project::new();
    Run::of(project.program("clang-22").args(["-w", "-S", "-emit-llvm"]).args(flags).args(files))
        .exits(0);
    let module = |file: &PathBuf| format!("{}.ll", file.file_stem().unwrap().display());
    let modules: Vec<_> = files.iter().map(module).collect();
    let level = flags.iter().filter(|flag| flag.starts_with("-O"));
    Run::of(project.program("clang++-22").args(["-w", "-o", "native"]).args(level).args(&modules))
        .exits(0);
    Built { project, modules }
}

pub fn zlib(level: &str) -> Built {
    let folder = fetched("libz-sys").join("src/zlib");
    let files = ZLIB.map(|name| folder.join(format!("{name}.c")));
    clang(&[&[source("zlib.c")], &files[..]].concat(), &[level, &format!("-I{}", folder.display())])
}

pub fn lua(level: &str) -> Built {
    let folder = fetched("lua-src").join("lua-5.4.9");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|it| it == "c")).collect();
    files.sort();
    files.insert(0, source("lua.c"));
    clang(&files, &[level, &format!("-I{}", folder.display())])
}

/// With `lto`, the module holds what it needs of the standard library.
pub fn rust(level: &str) -> Built {
    let project = Project::new();
    let mut rustc = project.program(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args([
        "--edition=2024",
        "-Clto",
        "-Ccodegen-units=1",
        "--emit=llvm-ir=whole.ll,link=native",
    ]);
    Run::of(rustc.arg(level.replace("-O", "-Copt-level=")).arg(source("collections.rs"))).exits(0);
    // The library's debug info is nine tenths of the text.
    project.execute("opt-22 -S -strip-debug whole.ll -o program.ll").exits(0);
    Built { project, modules: vec!["program.ll".into()] }
}
