//! `irlens opt` and `irlens passes`.

use testing::{Project, irlens};

use super::{in_project, on, read};

const SCALE: &str = "define i32 @scale(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %value = load i32, ptr %slot
  %scaled = mul i32 %value, 8
  ret i32 %scaled
}
";

fn with_pipelines(pipelines: &str, text: &str) -> Project {
    Project::new().with("irlens.toml", format!("[pipelines]\n{pipelines}\n")).with("a.ll", text)
}

#[test]
fn every_common_pass_runs_alone_and_all_run_together() {
    let list = irlens(&["passes"], "").exits(0).stdout;
    let rows = list.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    let common: Vec<&str> = rows.filter(|row| row[1] == "common").map(|row| row[0]).collect();
    assert_eq!(common.len(), 11);
    for passes in common.iter().copied().chain([&*common.join(",")]) {
        on(read("tools/cases/which-pass.ll"), &format!("opt -p {passes}")).exits(0).prints("@tri");
    }
}

#[test]
fn passes_of_different_levels_need_no_adaptors() {
    let text =
        format!("{SCALE}define i32 @f() {{\n  %r = call i32 @scale(i32 2)\n  ret i32 %r\n}}");
    on(text, "opt -p sroa,inline,licm,instcombine,globaldce").exits(0).prints("ret i32 16");
}

#[test]
fn passes_see_the_target() {
    let text = read("cases/loops-preopt.ll");
    let usual = on(&text, "opt -p default<O2>").exits(0).prints("<4 x ");
    assert!(!usual.stdout.contains("<8 x "));
    on(&text, "opt -p default<O2> --cpu haswell").prints("<8 x ").says("`target-cpu` attributes");
}

#[test]
fn optnone_is_named_and_can_be_removed() {
    let text = read("cases/loops-optnone.ll");
    let run = on(&text, "opt -p mem2reg --diff").exits(0).says("`@bound` and 5 more are marked");
    assert_eq!(run.says("--remove-optnone").stdout, "");
    on(&text, "opt -p mem2reg --function tri").says("`@tri` is marked `optnone`");
    let freed = on(&text, "opt -p mem2reg --remove-optnone").exits(0).prints("phi i32");
    assert_eq!(freed.stderr, "");
}

#[test]
fn a_diff_is_a_patch_to_the_file() {
    let project = Project::new().with("a.ll", SCALE);
    let run = in_project(&project, "opt -p sroa,instcombine --diff").exits(0);
    let run = run.prints("\n-  %slot = alloca i32\n").prints("\n+  %scaled = shl i32 %n, 3\n");
    assert_eq!(project.read("a.ll"), SCALE);

    let expected = project.pipe(&["opt", "-", "-p", "sroa,instcombine", "--apply"], SCALE).stdout;
    let project = project.with("change.patch", run.stdout);
    project.execute("git apply -p0 change.patch").exits(0);
    assert_eq!(project.read("a.ll"), expected);
}

#[test]
fn the_result_is_bitcode_in_a_bc_file() {
    let project = Project::new().with("a.ll", SCALE);
    in_project(&project, "opt -p sroa,instcombine -o b.bc").exits(0);
    let text = project.execute("llvm-dis-22 b.bc -o -").exits(0).prints("shl i32 %n, 3").stdout;
    assert!(!text.contains("target triple"));
    project.run(&["opt", "b.bc", "-p", "gvn", "--apply"]).exits(2).says("bitcode");
}

#[test]
fn steps_are_the_passes_that_changed_something() {
    let run = on(SCALE, "opt -p gvn-sink,sroa,dce,instcombine --steps").exits(0);
    let titles: Vec<_> = run.stdout.lines().filter(|line| line.starts_with('#')).collect();
    assert_eq!(titles, ["# 1. sroa on @scale", "# 2. instcombine on @scale"]);
    run.prints("-  %scaled = mul i32 %n, 8\n+  %scaled = shl i32 %n, 3\n").says("2 passes");
}

#[test]
fn steps_of_one_function_leave_out_the_others() {
    let run = on(read("cases/loops-preopt.ll"), "opt -p default<O2> --steps --function @tri");
    let run = run.exits(0).prints(". indvars on @tri\n");
    assert!(run.stdout.lines().filter(|l| l.starts_with('#')).all(|l| l.ends_with("on @tri")));
}

#[test]
fn the_pass_that_made_a_line_is_found() {
    for scope in ["", " --function tri"] {
        let line = format!("opt -p default<O2> --blame{scope}");
        let run = on(read("tools/cases/which-pass.ll"), &line).exits(0);
        let line_with = |text| run.stdout.lines().find(|line| line.contains(text)).unwrap();
        assert!(line_with("mul i33").ends_with("; indvars"), "{}", run.stdout);
        assert!(!line_with("ret i32").contains(';'));
    }
}

#[test]
fn remarks_say_on_its_line_why_a_loop_was_not_vectorized() {
    let text = read("cases/loops-preopt.ll");
    let run = on(&text, "opt -p default<O2> --remarks --function red").exits(0);
    let remark = run.stdout.lines().find(|line| line.contains("reorder floating-point")).unwrap();
    let row: usize = remark.split(':').nth(1).unwrap().parse().unwrap();
    assert!(text.lines().nth(row - 1).unwrap().contains("fadd"), "{remark}");
    assert!(!run.stdout.contains("vectorized loop"));
    on(&text, "opt -p default<O2> --remarks").prints("passed [loop-vectorize] vectorized loop");
}

#[test]
fn what_a_pass_prints_is_shown() {
    on(read("tools/cases/which-pass.ll"), "opt -p print<loops>").exits(0).says("Loop at depth 1");
}

#[test]
fn named_pipelines_compose() {
    let pipelines = "slots = 'sroa'\nboth = ['slots', 'instcombine']";
    let project = with_pipelines(pipelines, SCALE);
    for passes in ["both", "function(both),globaldce", "slots,instcombine"] {
        in_project(&project, &format!("opt -p {passes}")).exits(0).prints("shl i32 %n, 3");
    }
    project.run(&["passes"]).prints("both").prints("slots,instcombine");
    in_project(&project, "opt -p bothh").exits(2).says("did you mean `both`?");
}

#[test]
fn a_pipeline_repeats_to_a_fixed_point() {
    let chain = "define i32 @f() {
  %inner = alloca i32
  %outer = alloca ptr
  store i32 7, ptr %inner
  store ptr %inner, ptr %outer
  %address = load ptr, ptr %outer
  %is = icmp ne ptr %address, null
  br i1 %is, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
";
    let pipelines = "once = 'simplifycfg,instsimplify,mem2reg'
settle = { passes = 'once', repeat = true }
restless = { passes = 'strip,instnamer,reg2mem', repeat = true }";
    let project = with_pipelines(pipelines, chain);
    in_project(&project, "opt -p once").exits(0).prints("icmp");
    let settled = in_project(&project, "opt -p settle").exits(0).prints(":\n  ret i32 1\n}");
    assert_eq!(settled.stderr, "");
    in_project(&project, "opt -p restless").exits(0).says("after 32 rounds");
    in_project(&project, "opt -p function(settle)").exits(2).says("cannot stand inside");
}

#[test]
fn a_pipeline_that_cannot_be_expanded_is_named() {
    let cycle = with_pipelines("a = 'sroa,b'\nb = 'a'", SCALE);
    in_project(&cycle, "opt -p sroa").exits(2).says("a → b → a");
    let doublings: String = (0..40).map(|n| format!("p{n} = 'p{0},p{0}'\n", n + 1)).collect();
    in_project(&with_pipelines(&doublings, SCALE), "opt -p p0").exits(2).says("past the limit");
}

#[test]
fn a_mistaken_pipeline_gets_advice() {
    for (passes, advice) in [
        ("instcombin", "did you mean `instcombine`?"),
        ("sroa,function(gvm)", "did you mean `gvn`?"),
        ("O2", "did you mean `default<O2>`?"),
        ("-mem2reg", "did you mean `mem2reg`?"),
        ("qqqqqqqq", "`irlens passes` lists them"),
        ("function(globalopt)", "`globalopt` is a module pass"),
        ("sroa,,gvn", "a pass is missing"),
        ("sroa gvn", "commas"),
        ("function(sroa", "do not match"),
        ("sroa<nonsense>", "nonsense"),
    ] {
        irlens(&["opt", "-", "--passes", passes], SCALE).exits(2).says(advice);
    }
}

#[test]
fn passes_that_touch_files_or_start_programs_are_refused_wherever_they_stand() {
    for (passes, why) in [
        ("view-cfg", "`view-cfg` is refused, because it starts a viewer"),
        ("sroa, function( dot-cfg )", "`dot-cfg` is refused"),
        ("memprof-use<profile-filename=a.ll>", "reads files"),
        ("sroa\ndot-cfg", "commas"),
    ] {
        irlens(&["opt", "-", "-p", passes], SCALE).exits(2).says(why);
    }
    in_project(&with_pipelines("look = 'view-dom'", SCALE), "opt -p look").exits(2).says("refused");
    let list = irlens(&["passes"], "").exits(0).prints("\nloop-unroll ").stdout;
    assert!(!list.contains("view-cfg") && !list.contains("insert-gcov-profiling"));
}

#[test]
fn a_missing_function_and_an_invalid_file_are_named() {
    on(SCALE, "opt -p sroa --function scael").exits(2).says("did you mean `@scale`?");
    on("declare void @f()", "opt -p sroa --function f").exits(2).says("not a function with a body");
    let broken = SCALE.replace("%value, 8", "%vlaue, 8");
    for command in ["opt -p sroa", "opt -p sroa --diff", "compile", "run @scale 1"] {
        on(&broken, command).exits(2).says("line 5").says("%vlaue");
    }
}

#[test]
fn blame_names_the_pass_that_added_a_flag() {
    let text =
        "define i32 @f(i32 %x) {\n  %a = and i32 %x, 255\n  %r = add i32 %a, 7\n  ret i32 %r\n}\n";
    let passes = "--passes=early-cse,correlated-propagation,dce";
    let run = testing::irlens(&["opt", "-", passes, "--blame"], text).exits(0);
    let marked = Vec::from_iter(run.stdout.lines().filter(|line| line.contains(" ; ")));
    assert!(
        matches!(marked[..], [line] if line.ends_with("; correlated-propagation added nuw nsw")),
        "{marked:?}"
    );
}

#[test]
fn remarks_are_filtered_and_repeats_are_folded() {
    let calls = "  call void @small()\n".repeat(3);
    let text = format!(
        "declare void @other()\ndefine void @small() {{\n  ret void\n}}\ndefine void @f() {{\n{calls}  call void @other()\n  call void @other()\n  ret void\n}}\n"
    );
    let remarks = |flags: &[&str]| {
        testing::irlens(&[&["opt", "-", "-p=inline", "--remarks"], flags].concat(), &text).exits(0)
    };
    let missed = remarks(&["--remark-kind=missed"])
        .prints("-:9: missed [inline]")
        .prints("(also on line 10)");
    assert_eq!(missed.stdout.lines().count(), 1);
    assert!(
        !remarks(&["--remark-kind=passed", "--remark-pass=inline"])
            .prints("passed")
            .stdout
            .contains("missed")
    );
    assert!(remarks(&["--remark-pass=inliner"]).says("are from inline").stdout.is_empty());
}
