//! `irlens test`, with the real lit.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use testing::Project;

use super::{ADD, SCALE, on, with_runs};

/// Stands in for LLVM's script, which comes only with its source. It too drops carriage returns.
const SCRIPT: &str = "import pathlib, subprocess, sys
test = pathlib.Path(sys.argv[1])
subprocess.run(['opt', '-disable-output', test], check=True)
test.write_text(test.read_text().replace('%x, 3', '%x, 4') + f'; {sys.argv[0].split(\"/\")[-1]}\\n')
";

fn stale() -> String {
    SCALE.replace("%x, 8", "%x, 16")
}

fn with_scripts(project: Project) -> Project {
    let project = project.with("llvm/utils/UpdateTestChecks/__init__.py", "");
    let names = ["update_test_checks.py", "update_llc_test_checks.py"];
    names.iter().fold(project, |project, name| project.with(format!("llvm/utils/{name}"), SCRIPT))
}

#[test]
fn a_test_runs_in_a_folder_whose_name_a_shell_would_split() {
    let project = Project::new().with("Ann's files/a.ll", SCALE).with("Ann's files/b.ll", stale());
    let run = project.run(&["test", "--output-format=concise"]).exits(1);
    run.says("1 passed, 1 failed").prints("Ann's files/b.ll:").prints("but the output has");
    let project = Project::new().with("a b.ll", with_runs("opt < %s", ""));
    project.run(&["test"]).exits(1).prints("No such file or directory");
}

#[test]
fn a_suite_gets_lits_verdicts_and_each_failure_its_line() {
    let checked = |checks: &str| with_runs("opt -S %s | FileCheck %s", &format!("{checks}{ADD}"));
    let project = Project::new()
        .with("test/passes.ll", SCALE)
        .with("test/stale.ll", stale())
        .with("test/excluded.ll", checked("; CHECK-NOT: add\n"))
        .with("test/broken.ll", checked("; CHECK: @f\nnonsense\n"))
        .with("test/no-tool.ll", with_runs("true\nno-such-tool %s", ""))
        .with("test/known.ll", with_runs("false", "; XFAIL: *\n"))
        .with("test/mended.ll", with_runs("true", "; XFAIL: *\n"))
        .with("test/needs.ll", with_runs("false", "; REQUIRES: no-such-feature\n"))
        .with("test/X86/a.ll", with_runs("true", "; REQUIRES: x86-registered-target\n"))
        .with("test/Z80/a.ll", with_runs("false", ""))
        .with("test/Z80/lit.local.cfg", "config.unsupported = 'Z80' not in config.root.targets\n")
        .with("test/Inputs/data.ll", with_runs("false", ""))
        .with("test/plain.ll", ADD);
    let run = project.run(&["test", "--output-format=concise"]).exits(1);
    run.says("Ran 10 tests: 2 passed, 5 failed, 1 failed as expected, 2 unsupported.")
        .prints("stale.ll:6:3: error[test-failure]: expected `shl i32 %x, 3`, but the output has `%scaled = shl i32 %x, 4`")
        .prints("excluded.ll:2:3: error[test-failure]: did not expect `add`, but the output has `%sum = add")
        .prints("broken.ll:3:1: error[test-failure]: expected top-level entity")
        .prints("no-tool.ll:2:3: error[test-failure]: this RUN line fails: 'no-such-tool': command not found")
        .prints("mended.ll:1:3: error[test-failure]: the test passes, though");
    let junit = project.run(&["test", "test/needs.ll", "test/passes.ll", "--output-format=junit"]);
    junit.exits(0).prints("tests=\"2\"").prints("<skipped");
    assert!(!project.path("test/Output").exists());
    project.run(&["test", "test/plain.ll"]).exits(2).says("no RUN line");
}

#[test]
fn one_function_is_checked_alone_and_in_its_own_folder() {
    let other = "define void @other() {\n; CHECK-LABEL: @other(\n; CHECK-NEXT: ret void\n; CHECK-NOT: shl\n  ret void\n}\n";
    let text = format!("; RUN: cat %S/beside.txt\n{other}{}", stale());
    let project = Project::new().with("a.ll", text).with("beside.txt", "");
    project.run(&["test", "--function=other"]).exits(0);
    project.run(&["test", "--function=@scale"]).exits(1).prints("a.ll:13:3");
    project.run(&["test", "a.ll", "--function=scael"]).exits(2).says("did you mean `@scale`");
}

#[test]
fn a_test_that_hangs_is_stopped_with_its_children() {
    let mut project = Project::new().with("z.ll", with_runs("true", ""));
    let pattern = project.path("forever").display().to_string();
    for index in 0..std::thread::available_parallelism().unwrap().get() {
        let run = format!("sh -c 'sleep 600; : {pattern}'");
        project = project.with(format!("a{index}.ll"), with_runs(&run, ""));
    }
    project.run(&["test", "--time-limit=4"]).exits(1).prints("time limit of 4 s").says("1 passed");
    assert!(!project.execute("ps -A -ww -o args").stdout.contains(&pattern));
}

#[test]
fn a_builds_own_lit_and_configuration_are_used() {
    let site = "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.ll']\n\
                config.substitutions.append(('%mine', 'true'))\n";
    let project = Project::new()
        .with("src/test/lit.cfg.py", "raise Exception('this needs the build')\n")
        .with("src/test/a.ll", with_runs("%mine", ADD))
        .with("build/test/lit.site.cfg.py", site);
    let [source, built] =
        ["src/test/lit.cfg.py", "build/test/lit.site.cfg.py"].map(|it| project.path(it));
    let launcher = format!(
        "#!/usr/bin/env python3\nimport sys\nsys.path.insert(0, '/usr/lib/llvm-22/utils/lit')\n\
         from lit.main import main\nmain({{'config_map': {{{source:?}: {built:?}}}}})\n"
    );
    let project = project.with("build/bin/llvm-lit", launcher);
    fs::set_permissions(project.path("build/bin/llvm-lit"), PermissionsExt::from_mode(0o755))
        .unwrap();
    symlink("/usr/lib/llvm-19/bin/opt", project.path("build/bin/opt")).unwrap();
    project.run(&["test", "--llvm-bin=build"]).exits(0);
    project.run(&["test", "--llvm-bin=build", "--function=f"]).exits(0);
    project.run(&["test"]).exits(1).prints("%mine");
}

#[test]
fn an_update_runs_the_right_script_and_keeps_line_ends() {
    let note = "; NOTE: Assertions have been autogenerated by utils/update_llc_test_checks.py\n";
    let project = with_scripts(Project::new())
        .with("llvm/test/generated.ll", format!("{note}{}", stale()).replace('\n', "\r\n"))
        .with("llvm/test/written.ll", stale());
    project.run(&["test", "--update", "--diff"]).exits(1).prints("+; CHECK-NEXT:    shl i32 %x, 4");
    project.run(&["test", "--update"]).exits(0).says("1 test updated");
    let generated = project.read("llvm/test/generated.ll");
    assert!(generated.ends_with("}\r\n; update_llc_test_checks.py\r\n"), "{generated}");
    assert_eq!(project.read("llvm/test/written.ll"), stale());
    project.run(&["test", "--update", "llvm/test/written.ll"]).exits(0);
    assert!(project.read("llvm/test/written.ll").ends_with("; update_test_checks.py\n"));
    project.run(&["test"]).exits(0).says("2 passed");
}

#[test]
fn a_failed_update_leaves_the_file() {
    let broken = stale() + "nonsense\n";
    let project = with_scripts(Project::new()).with("a.ll", &broken);
    project.run(&["test", "--update", "a.ll"]).exits(2).says("expected top-level entity");
    assert_eq!(project.read("a.ll"), broken);
    on(SCALE, "test --update").exits(2).says("`--llvm-utils`");
    let foreign = format!("; Assertions have been autogenerated by ../../bin/evil.py\n{SCALE}");
    on(&foreign, "test --update").exits(2).says("none of LLVM's update scripts");
}
