//! Finds the programs of a build, and tells when one has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use document::UserLlvm;
use parking_lot::Mutex;
use protocol::request::Failure;
use syntax::Release;

use crate::process::Process;

const VARIABLE: &str = "IRLENS_LLVM_BIN";
const PTXAS_VARIABLE: &str = "IRLENS_PTXAS";
const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// The programs that are used. The first that is there tells the release.
const PROGRAMS: [&str; 5] = ["llvm-as", "opt", "llc", "llvm-dis", "llvm-extract"];

/// A folder with LLVM's programs.
pub struct UserBuild {
    folder: PathBuf,
    known: Mutex<Option<UserLlvm>>,
}

impl UserBuild {
    /// The build in `folder`, or else in the folder that the environment names.
    pub fn named(folder: Option<&Path>) -> Option<Self> {
        let from_environment = || env::var_os(VARIABLE).map(PathBuf::from);
        let folder = folder.map(PathBuf::from).or_else(from_environment);
        let folder = crate::files::absolute(&folder.filter(|it| !it.as_os_str().is_empty())?);
        Some(Self { folder, known: Mutex::default() })
    }

    /// The programs of the linked release that this machine has, in Debian's folder or on `PATH`.
    pub fn installed() -> Option<&'static Self> {
        static INSTALLED: LazyLock<Option<UserBuild>> = LazyLock::new(|| {
            let builds = UserBuild::places().filter(|it| it.join("opt").is_file());
            let mut builds = builds.map(|folder| UserBuild { folder, known: Mutex::default() });
            builds.find(|build| build.identify().is_ok_and(|llvm| llvm.release == Release::LINKED))
        });
        INSTALLED.as_ref()
    }

    /// The folders in which the linked release may be installed.
    pub fn places() -> impl Iterator<Item = PathBuf> {
        let debian = format!("/usr/lib/llvm-{}/bin", Release::LINKED.0).into();
        [debian].into_iter().chain(searched_folders())
    }

    /// The folder of NVIDIA's assembler: that of `named`, of the environment's, or the first on `PATH`.
    pub fn of_ptxas(named: Option<&Path>) -> Option<Self> {
        let named =
            named.map(PathBuf::from).or_else(|| env::var_os(PTXAS_VARIABLE).map(PathBuf::from));
        let folder = match named
            .filter(|it| !it.as_os_str().is_empty())
            .map(|it| crate::files::absolute(&it))
        {
            Some(program) if program.is_file() => program.parent()?.into(),
            Some(folder) => folder,
            None => searched_folders().find(|folder| folder.join("ptxas").is_file())?,
        };
        Some(Self { folder, known: Mutex::default() })
    }

    /// The path of a program. A CMake build folder and an installation both have them in `bin`.
    pub fn program(&self, name: &str) -> Result<PathBuf, Failure> {
        let mut places = [self.folder.join(name), self.folder.join("bin").join(name)].into_iter();
        let folder = self.folder.display();
        let missing = || Failure::Unavailable(format!("there is no `{name}` in `{folder}`"));
        places.find(|path| path.is_file()).ok_or_else(missing)
    }

    /// A number that changes when one program does.
    pub fn stamp_of(&self, name: &str) -> Result<u64, Failure> {
        let program = self.program(name)?;
        Ok(stamp(std::slice::from_ref(&program), &program))
    }

    pub fn identify(&self) -> Result<UserLlvm, Failure> {
        let programs = Vec::from_iter(PROGRAMS.iter().filter_map(|name| self.program(name).ok()));
        let first = programs.first().cloned().map_or_else(|| self.program(PROGRAMS[0]), Ok)?;
        let stamp = stamp(&programs, &first);
        let mut known = self.known.lock();
        match *known {
            Some(llvm) if llvm.stamp == stamp => Ok(llvm),
            _ => Ok(*known.insert(UserLlvm { release: release(&first)?, stamp })),
        }
    }
}

/// The folders on `PATH`. A relative one would let a repository supply the programs.
fn searched_folders() -> impl Iterator<Item = PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    Vec::from_iter(env::split_paths(&path)).into_iter().filter(|folder| folder.is_absolute())
}

/// A hash of when the programs were written, and the shared libraries that may hold their code.
fn stamp(programs: &[PathBuf], first: &Path) -> u64 {
    let libraries = first.parent().and_then(|bin| fs::read_dir(bin.join("../lib")).ok());
    let libraries = libraries.into_iter().flatten().flatten().filter(|entry| {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        name.starts_with("libLLVM") && !name.ends_with(".a")
    });
    let stamp = |path: PathBuf| {
        let mut hasher = DefaultHasher::new();
        let written = path.metadata().map(|it| (it.len(), it.modified().ok())).ok();
        (path, written).hash(&mut hasher);
        hasher.finish()
    };
    let paths = programs.iter().cloned().chain(libraries.map(|entry| entry.path()));
    paths.map(stamp).fold(0, u64::wrapping_add)
}

fn release(program: &Path) -> Result<Release, Failure> {
    let broken = |why: String| Failure::Unavailable(format!("`{}` {why}", program.display()));
    let mut command = Command::new(program);
    command.arg("--version");
    let text = Process::output(command, VERSION_TIMEOUT)
        .map_err(|it| broken(format!("does not start: {it}")))?;
    let version =
        text.split_once("LLVM version ").and_then(|(_, rest)| rest.split_whitespace().next());
    let first_line = text.lines().next().unwrap_or("nothing");
    let release = version.and_then(|version| version.parse().ok());
    release.ok_or_else(|| broken(format!("names no release of LLVM; it says: {first_line}")))
}
