//! The command line, and the way in which every test runs it.

mod project;

#[allow(unused_imports)]
pub(crate) use project::{Project, Run, irlens};

#[test]
fn prints_its_version() {
    let run = irlens(&["--version"], "").exits(0);
    assert_eq!(run.stdout, format!("irlens {}\n", env!("CARGO_PKG_VERSION")));
}
