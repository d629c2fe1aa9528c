//! Passes, compiling and reducing: no input, comment, byte or debug info is lost, and remarks give
//! the real reason.

use std::fs;

use serde_json::json;
use testing::{Client, Project, Run};

const COMMENTED: &str = include_str!("cases/apply-drops-comments.ll");
const LATIN_1: &[u8] = include_bytes!("cases/latin1-bytes.ll");
const SIZED_LIFETIME: &str = include_str!("cases/sized-lifetime.ll");
const NO_TARGET: &str = include_str!("cases/no-target.ll");
const VECTORIZED: &str = include_str!("cases/already-vectorized.ll");

const SCALE: &str = "; Scales.
define i32 @f(i32 %n) {
  %same = add i32 %n, 0
  %scaled = mul i32 %same, 8 ; by eight
  %bad = udiv i32 %scaled, %n
  ret i32 %bad
}
";

/// Runs `irlens ARGUMENTS`, a line of `sh`, beside `a.ll`.
fn on(text: impl AsRef<[u8]>, arguments: &str) -> Run {
    Project::new().with("a.ll", text).shell(&format!("\"$0\" {arguments}"))
}

/// The file after `opt --apply`. LLVM's own assembler accepts it without a warning.
#[track_caller]
fn applied_bytes(text: impl AsRef<[u8]>, arguments: &str) -> Vec<u8> {
    let project = Project::new().with("a.ll", text);
    project.shell(&format!("\"$0\" opt a.ll --apply {arguments}")).exits(0);
    assert_eq!(project.shell("llvm-as-22 a.ll").exits(0).stderr, "");
    fs::read(project.path("a.ll")).unwrap()
}

#[track_caller]
fn applied(text: &str, arguments: &str) -> String {
    String::from_utf8(applied_bytes(text, arguments)).unwrap()
}

/// `text` with each character as one byte.
fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap()).collect()
}

#[test]
fn no_command_overwrites_its_input_under_any_name() {
    let text = SCALE.replace("%scaled, %n", "%scaled, 0");
    let project = Project::new().with("a.ll", &text);
    project.shell("ln -s a.ll soft.ll && ln a.ll hard.ll && ln -s a.ll a.bc").exits(0);
    let refuses = |line: &str| {
        project.shell(&format!("\"$0\" {line}")).exits(2).says("is the input");
        assert_eq!([project.read("a.ll"), project.read("hard.ll")], [text.as_str(); 2], "{line}");
    };
    for command in [
        "compile",
        "reduce --keep division-by-zero --time-limit 0",
        "opt -p instcombine --remarks",
        "opt -p instcombine --diff",
        "opt -p instcombine --steps",
        "opt -p instcombine --blame",
    ] {
        for names in ["a.ll -o ./a.ll", "a.ll -o soft.ll", "hard.ll -o a.ll", "- -o a.ll <a.ll"] {
            refuses(&format!("{command} {names}"));
        }
    }
    refuses("opt -p instcombine a.ll -o a.bc");
    refuses("cfg a.ll @f 1<>a.ll");
    refuses("compile a.ll >>a.ll");
}

#[test]
fn opt_writes_a_module_over_its_input_as_apply_does() {
    let project = Project::new().with("a.ll", SCALE);
    project.shell("llvm-as-22 a.ll && \"$0\" opt a.ll -p instcombine -o a.ll").exits(0);
    assert_eq!(project.read("a.ll"), applied(SCALE, "-p instcombine"));
    assert!(project.read("a.ll").contains("; by eight"));
    project.shell("\"$0\" opt a.bc -p instcombine -o a.bc && llvm-dis-22 <a.bc").prints("shl");
    project.shell("\"$0\" compile a.bc --function f -o a.bc").exits(2).says("is the input");
}

#[test]
fn the_editor_does_not_compile_over_a_link_to_the_file() {
    let mut client = Client::start();
    client.write("test.ll", SCALE);
    std::os::unix::fs::symlink("test.ll", client.path("test.o")).unwrap();
    let error = client.open(SCALE).command("irlens.compile", json!({"emit": "obj"})).unwrap_err();
    assert!(error["message"].as_str().unwrap().contains("would overwrite"), "{error}");
    assert_eq!(fs::read_to_string(client.path("test.ll")).unwrap(), SCALE);
}

#[track_caller]
fn assert_keeps_comments(old: &str, new: &str) {
    let comments = |text: &str| -> Vec<String> {
        syntax::comments(text).map(|comment| text[comment].into()).collect()
    };
    assert_ne!(old, new);
    assert_eq!(comments(old), comments(new), "{new}");
}

#[test]
fn comments_outlive_the_functions_and_globals_that_held_them() {
    let new = applied(COMMENTED, "-p 'default<O2>'");
    assert_keeps_comments(COMMENTED, &new);
    assert!(!new.contains("define internal"), "{new}");

    let mut client = Client::start();
    let mut file = client.open(COMMENTED);
    file.command("irlens.runPasses", json!({"passes": "default<O2>", "mode": "apply"})).unwrap();
    assert_eq!(file.text(), new);
}

#[test]
fn a_comment_between_any_two_tokens_stays() {
    let text = "@table = internal global [2 x i32] [i32 1, i32 2]
@unused = internal global i32 0
declare i32 @puts(ptr)
define available_externally i32 @twice(i32 %n) { %sum = add i32 %n, %n ret i32 %sum }
define i32 @f(i32 %i, i1 %c) {
entry: br i1 %c, label %then, label %done
then: %at = getelementptr i32, ptr @table, i32 %i %v = load i32, ptr %at br label %done
done: %r = phi i32 [ %v, %then ], [ 0, %entry ] call i32 @puts(ptr null) ret i32 %r
}
";
    let plain = |text: &str| on(text, "opt a.ll -p verify | grep -v '^;'").stdout;
    let expected = plain(&applied(text, "-p 'default<O2>'"));
    for (open, close) in [(" ; ", "\n"), (" /* ", " */ ")] {
        let words = text.split_whitespace().enumerate();
        let commented: String = words.map(|(n, word)| format!("{word}{open}{n}{close}")).collect();
        let new = applied(&commented, "-p 'default<O2>'");
        assert_keeps_comments(&commented, &new);
        assert_eq!(plain(&new), expected);
    }
}

#[test]
fn only_what_llvm_printed_is_taken_for_its_own_comment() {
    let text = "; Function Attrs: none yet, ask Ann
define i32 @f(i1 %c) {
entry:
  br label %hop
hop: ; preds = %entry
  br i1 %c, label %one, label %two
one: ; preds = %hop, and cold
  ret i32 1
two: call void @g()
  ret i32 2
}
declare void @g() memory(read)
";
    let new = applied(text, "-p 'simplifycfg,function-attrs'");
    for comment in ["; Function Attrs: none yet, ask Ann\n", "; preds = %hop, and cold\n"] {
        assert!(new.contains(comment), "{new}");
    }
    assert!(on(&new, "opt a.ll -p verify").stdout.contains("call void @g()"), "{new}");
}

#[test]
fn an_upgrade_moves_no_byte_that_is_not_utf8() {
    on(LATIN_1, "run a.ll @f").exits(0).prints("-1\n");
    let new = applied_bytes(LATIN_1, "-p instcombine");
    assert_eq!(new, b"@s = constant [1 x i8] c\"\xff\"\ndefine i8 @f() {\n  ret i8 -1\n}\n");
}

#[test]
fn bytes_in_names_and_in_comments_of_changed_code_stay() {
    let text = "@\"é\" = global i32 1
@\"è\" = global i32 2
define i32 @\"ç\"() {
  %v = load i32, ptr @\"è\"
  %w = mul i32 %v, ; doublé
    2
  ret i32 %w
}
";
    let expected = text
        .replace("%w = mul i32 %v, ; doublé\n    2", "; doublé\n  %w = shl i32 %v, 1")
        .replace("ptr @\"è\"", "ptr @\"\\E8\", align 4")
        .replace('ç', "\\E7");
    assert_eq!(applied_bytes(latin_1(text), "-p instcombine"), latin_1(&expected));
    let text = "define i32 @f(i32 %n) {\n  %w = mul i32 %n, 2\n  call void asm \"é\", \"\"()\n  ret i32 %w\n}\n";
    on(latin_1(text), "opt a.ll -p instsimplify --function f --blame").prints("asm \"\\E9\"");
}

#[test]
fn applying_does_not_drop_debug_info() {
    let located = SCALE.replace("%same, 8", "%same, 8, !dbg !0");
    let old = format!("{located}!0 = !{{i32 4, i32 2, !1, null}}\n!1 = !{{!\"0x2e\\00f\"}}\n");
    let unversioned = format!(
        "{located}!0 = !DILocation(line: 4, scope: !1)\n!1 = distinct !DISubprogram(name: \"f\")\n"
    );
    let older = old.replace(" = !{", " = metadata !{").replace("!1, ", "metadata !1, ");
    let (upgrade, check) = ("`irlens upgrade`", "`irlens check`");
    for (text, advice) in [(older, upgrade), (old, upgrade), (unversioned, check)] {
        let project = Project::new().with("a.ll", &text);
        let opt = |flags: &str| project.shell(&format!("\"$0\" opt a.ll -p instcombine {flags}"));
        for flags in ["--apply", "--apply --function f", "-o a.ll"] {
            opt(flags).exits(2).says("lose its debug info").says(advice);
            assert_eq!(project.read("a.ll"), text);
        }
        opt("--diff").exits(0).prints("shl").says("lose its debug info");

        let mut client = Client::start();
        let mut file = client.open(&text);
        let argument = json!({"passes": "instcombine", "mode": "apply"});
        assert!(file.command("irlens.runPasses", argument).is_err());
        assert_eq!(file.text(), text);
    }
}

#[test]
fn lifetime_markers_keep_their_size_where_the_file_has_one() {
    on(SIZED_LIFETIME, "opt a.ll -p instcombine --diff")
        .exits(0)
        .prints("+  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %a)\n");
    let function = &SIZED_LIFETIME[..SIZED_LIFETIME.find("declare").unwrap()];
    let other = function.replace("@f", "@other");
    let new = applied(&format!("{SIZED_LIFETIME}{other}"), "-p instcombine --function f");
    assert!(new.contains("ret i32 %x") && new.contains(&other), "{new}");

    let undeclared = format!("{function}{other}declare void @g(ptr)\n");
    assert!(applied(&undeclared, "-p instcombine --function f").contains(&other));
}

#[test]
fn a_call_in_the_current_form_upgrades_the_declaration_and_its_other_calls() {
    let text = "declare i32 @llvm.ctlz.i32(i32) ; without the flag
define i32 @f(i32 %n) {
  %same = add i32 %n, 0
  %zeros = call i32 @llvm.ctlz.i32(i32 %same)
  ret i32 %zeros
}
define i32 @other(i32 %n) {
  %same = add   i32 %n, 0
  %zeros = call i32 @llvm.ctlz.i32(i32 %same) ; old too
  ret i32 %zeros
}
";
    on(text, "opt a.ll -p instsimplify --function f --diff").exits(0).says("are upgraded");
    let new = applied(text, "-p instsimplify --function f");
    assert_keeps_comments(text, &new);
    for part in ["(i32, i1 immarg)", "(i32 %n, i1 false)", "add   i32", "(i32 %same, i1 false)"] {
        assert!(new.contains(part), "{part}\n{new}");
    }
}

#[test]
fn remarks_say_that_a_loop_stays_scalar_for_want_of_a_target() {
    let remarks = |text: &str, flags: &str| {
        on(text, &format!("opt a.ll -p 'default<O3>' --remarks {flags}")).exits(0)
    };
    let run = remarks(NO_TARGET, "").prints(
        "a.ll:10: missed [loop-vectorize] the loop stays scalar because no target is named",
    );
    assert!(!run.stdout.contains("not beneficial"), "{}", run.stdout);
    remarks(&NO_TARGET.replace("unknown-unknown-unknown", "le64-unknown-unknown"), "")
        .prints("because LLVM has no back end for `le64-unknown-unknown`");
    remarks(NO_TARGET, "--target x86_64").prints("vectorized loop");
}

#[test]
fn remarks_say_once_that_a_loop_is_vectorized_already() {
    let run = on(VECTORIZED, "opt a.ll -p 'default<O2>' --remarks").exits(0);
    assert_eq!(run.stdout, "a.ll:13: analysis [loop-vectorize] the loop is vectorized already\n");
}

#[test]
fn lone_carriage_returns_change_no_result() {
    let cr = |text: &str| text.replace('\n', "\r");
    let old = SCALE.replace("add i32 %n, 0", "add i32 %n, ashr (i32 1, i32 1)");
    for text in [COMMENTED, SCALE, &old] {
        let expected = cr(&applied(text, "-p 'default<O2>'"));
        assert_eq!(applied(&cr(text), "-p 'default<O2>'"), expected);
        let patch = "opt a.ll -p 'default<O2>' --diff | patch --binary --silent && cat a.ll";
        assert_eq!(on(cr(text), patch).exits(0).stdout, expected);
    }
    let switch = "define void @f(i32 %n) {\n  switch i32 %n, label %a [\n  ]\na:\n  ret void\n}\n";
    for (text, line) in [
        (NO_TARGET, "opt a.ll -p 'default<O3>' --remarks"),
        (SCALE, "opt a.ll -p instcombine --function f --blame"),
        (SCALE, "compile a.ll --source"),
        (switch, "cfg a.ll @f"),
    ] {
        assert_eq!(on(cr(text), line).exits(0).stdout, on(text, line).stdout);
    }
    on(cr(&SCALE.replace("ret i32 %bad", "ret i32 %gone")), "compile a.ll").says("line 6");
}

#[test]
fn the_step_that_deletes_an_inlined_function_is_the_inliner() {
    let text = "define internal void @g() {\n  ret void\n}\ndefine void @f() {\n  call void @g()\n  ret void\n}\n";
    let run = testing::Project::new().with("a.ll", text).run(&[
        "opt",
        "a.ll",
        "-p",
        "inliner-wrapper",
        "--steps",
    ]);
    run.exits(0).prints("inliner-wrapper on @g");
}
