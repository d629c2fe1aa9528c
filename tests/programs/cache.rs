//! The cache of `check`.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;
use testing::{Project, Run};

use super::{AREA, MAIN, disagreeing};

fn entries(project: &Project) -> Vec<PathBuf> {
    let shards = fs::read_dir(project.cache().join("check")).into_iter().flatten();
    shards
        .flat_map(|shard| fs::read_dir(shard.unwrap().path()).unwrap())
        .map(|it| it.unwrap().path())
        .collect()
}

fn outcome(run: Run) -> (Option<i32>, String, String) {
    (run.status, run.stdout, run.stderr)
}

#[test]
fn the_cache_never_changes_the_output() {
    let overruns =
        "define void @f() {\n  %a = alloca i32\n  store ptr null, ptr %a\n  ret void\n}\n";
    let texts = [
        MAIN,
        AREA,
        overruns,
        "define void @f() noinline alwaysinline {\n  ret void\n}\n",
        "; RUN: opt %s\n@g = global i8 x",
    ];
    let configs = [
        "",
        "ignore = [\"ub\"]",
        "target = \"i686-linux-gnu\"",
        "[severity]\nall = \"hint\"",
        "[programs]\np = [\"*.ll\"]",
    ];
    let flags = [
        "--link",
        "--no-llvm",
        "--output-format=json",
        "--target=wasm32",
        "--extend-select=style",
        "--ignore-run-lines",
        "a.ll",
    ];
    let (mut random, mut project, mut chosen) =
        (Rng::with_seed(1), disagreeing().with("a.ll", overruns), vec!["check"]);
    for step in 0..60 {
        match random.u8(..4) {
            0 => {
                project = project.with(
                    random.choice(["a.ll", "main.ll"]).unwrap(),
                    random.choice(texts).unwrap(),
                )
            }
            1 => project = project.with("irlens.toml", random.choice(configs).unwrap()),
            _ => match (random.choice(flags).unwrap(), chosen.len()) {
                (flag, _) if chosen.contains(&flag) => chosen.retain(|&it| it != flag),
                (flag, _) => chosen.push(flag),
            },
        }
        let fresh = outcome(project.run(&[&chosen[..], &["--no-cache"]].concat()));
        for _ in 0..2 {
            assert_eq!(outcome(project.run(&chosen)), fresh, "step {step}: {chosen:?}");
        }
    }
}

#[test]
fn an_entry_is_used_and_damage_costs_only_time() {
    let project = disagreeing();
    let fresh = outcome(project.run(&["check", "--link", "--no-cache"]));
    assert!(entries(&project).is_empty());
    project.run(&["check", "--link"]);
    let inodes = || {
        Vec::from_iter(
            entries(&project)
                .iter()
                .map(|it| std::os::unix::fs::MetadataExt::ino(&it.metadata().unwrap())),
        )
    };
    let written = inodes();
    assert_eq!(outcome(project.run(&["check", "--link"])), fresh);
    assert!(written.len() == 2 && inodes() == written, "a hit writes nothing");
    for entry in entries(&project) {
        let mut bytes = fs::read(&entry).unwrap();
        bytes.iter_mut().skip(16).filter(|byte| **byte == b'6').for_each(|byte| *byte = b'3');
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!(outcome(project.run(&["check", "--link"])), fresh);
    let unwritable = Run::of(
        project.command(&["check", "--link"]).env("IRLENS_CACHE_DIR", project.path("main.ll")),
    );
    assert_eq!(outcome(unwritable), fresh);
}

#[test]
fn a_check_that_was_not_done_in_full_is_not_stored() {
    let project = Project::new().with(
        "a.ll",
        format!("@g = global {}i8{} zeroinitializer", "[1 x ".repeat(500), "]".repeat(500)),
    );
    project.run(&["check"]).exits(2);
    let project = project.with("a.ll", AREA);
    Run::of(project.command(&["check"]).env("IRLENS_LLVM", "/nowhere")).exits(2);
    assert!(entries(&project).is_empty());
}

#[test]
fn the_oldest_entries_go_past_the_bound() {
    let project = Project::new().with("a.ll", AREA);
    for shard in (0..16).map(|shard| project.cache().join(format!("check/{shard:x}"))) {
        fs::create_dir_all(&shard).unwrap();
        let old = fs::File::create(shard.join("old.result")).unwrap();
        old.set_len(32 << 20).and_then(|()| old.set_modified(std::time::UNIX_EPOCH)).unwrap();
    }
    project.run(&["check"]).exits(0);
    let all = entries(&project);
    assert_eq!((all.len(), all.iter().filter(|it| it.ends_with("old.result")).count()), (16, 15));
}
