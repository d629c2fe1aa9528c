//! Carrying the result of passes into the user's text.

use testing::Project;

use super::{in_project, read};

/// The file after `opt --apply`. LLVM's own assembler accepts it without a warning.
#[track_caller]
fn applied(text: &str, arguments: &str) -> String {
    let project = Project::new().with("a.ll", text);
    in_project(&project, &format!("opt --apply {arguments}")).exits(0);
    assert_eq!(project.execute("llvm-as-22 a.ll").exits(0).stderr, "");
    project.read("a.ll")
}

#[test]
fn comments_spelling_and_other_functions_stay() {
    let text = "; Two of a kind.
define i32 @f(i32 %n, ptr %p) { ; the first
  ; Scale it.
  %scaled = mul i32 %n, 8 ; by eight
  %same = add i32 %scaled, 0 ; needless
  store   i32 %n, ptr %p
  ret i32 %same
}

define i32   @g(i32 %n) { %scaled = mul i32 %n, 8   ret i32 %scaled }
";
    let expected = text
        .replace("mul i32 %n, 8 ;", "shl i32 %n, 3 ;")
        .replace("%same = add i32 %scaled, 0 ", "")
        .replace("i32 %same", "i32 %scaled");
    assert_eq!(applied(text, "-p instcombine --function f"), expected);
    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(applied(&crlf(text), "-p instcombine --function f"), crlf(&expected));
}

#[test]
fn new_declarations_globals_and_groups_clash_with_nothing() {
    let text = r#"@str = global i32 1
@0 = private constant [4 x i8] c"hi\0A\00"
declare i32 @printf(ptr, ...)

define i32 @f(i32 %a, i32 %b) #0 {
  call i32 (ptr, ...) @printf(ptr @0)
  %less = icmp slt i32 %a, %b
  %least = select i1 %less, i32 %a, i32 %b
  ret i32 %least
}

define void @g() #1 {
  ret void
}

attributes #0 = { nounwind }
"#;
    let new = applied(text, "-p instcombine --function f");
    for part in [
        "@str = global i32 1\n",
        "@str.1 = private unnamed_addr constant [3 x i8] c\"hi\\00\"",
        "@puts(ptr nonnull dereferenceable(1) @str.1)",
        "declare i32 @llvm.smin.i32(i32, i32) #",
        "define void @g() #1 {",
        "attributes #0 = { nounwind }\nattributes #2 = ",
    ] {
        assert!(new.contains(part), "{part}\n{new}");
    }
    assert!(!new.contains("attributes #1"));
}

#[test]
fn metadata_keeps_its_numbers_and_new_nodes_follow() {
    let text = read("cases/loops-preopt.ll");
    let new = applied(&text, "-p default<O2> --function wrap");
    assert!(new.contains("llvm.loop.isvectorized"));
    let start =
        text.find("; Function Attrs: nounwind uwtable\ndefine dso_local void @wrap").unwrap();
    let end = start + text[start..].find("\n}\n").unwrap();
    assert!(new.starts_with(&text[..start]));
    assert!(text[end..].split("\n\n").all(|rest| new.contains(rest.trim_end())), "{new}");
}

#[test]
fn debug_info_stays_whole_in_either_form() {
    let records = read("tools/cases/debug-info.ll");
    let new = applied(&records, "-p default<O2> --function norm");
    assert!(new.contains("#dbg_value(") && new.contains("inlinedAt:"));
    let twice = &records[records.find("define internal i32 @twice").unwrap()..];
    assert!(new.contains(&twice[..twice.find("\n}").unwrap()]));

    let call = |line: &str| match line.trim().strip_prefix("#dbg_declare(") {
        Some(rest) => {
            let parts: Vec<_> = rest[..rest.len() - 1].split(", ").collect();
            let operands = parts[..3].join(", metadata ");
            format!("  call void @llvm.dbg.declare(metadata {operands}), !dbg {}\n", parts[3])
        }
        None => format!("{line}\n"),
    };
    let calls: String = records.lines().map(call).collect();
    let calls = calls + "declare void @llvm.dbg.declare(metadata, metadata, metadata)\n";
    let new = applied(&calls, "-p sroa,instcombine --function norm");
    assert!(new.contains("call void @llvm.dbg.value(") && !new.contains("#dbg_"));
}

const CALLS: &str = "@count = internal global i32 5

; The helper.
define internal i32 @helper(i32 %n, i32 %unused) noinline {
  %count = load i32, ptr @count
  %sum = add i32 %n, %count
  ret i32 %sum
}

define internal void @forgotten() {
  ret void
}

define i32 @main() {
  %first = call i32 @helper(i32 1, i32 2)
  ret i32 %first
}
";

#[test]
fn one_function_never_relies_on_a_change_to_another() {
    for function in ["main", "helper"] {
        let new = applied(CALLS, &format!("-p default<O3> --function {function}"));
        assert!(new.contains("internal i32 @helper(i32 %n, i32 %unused)"), "{new}");
        assert!(new.contains("@forgotten") && !new.contains("fastcc"));
        Project::new().with("a.ll", new).execute("lli-22 a.ll").exits(6);
    }
}

#[test]
fn a_table_follows_when_the_blocks_that_it_names_go() {
    let text = "define void @f() {\n  ret void\ndead:\n  ret void\n}
@table = constant ptr blockaddress(@f, %dead)
";
    assert!(!applied(text, "-p simplifycfg --function f").contains("dead"));
}

#[test]
fn a_module_loses_what_the_passes_removed() {
    let new = applied(CALLS, "-p default<O2>");
    assert!(!new.contains("@forgotten") && !new.contains("@count"), "{new}");
    assert!(new.contains("; The helper."));
    Project::new().with("a.ll", new).execute("lli-22 a.ll").exits(6);
}

#[test]
fn unnamed_values_and_blocks_are_numbered_again() {
    let text = "define i32 @f(i32, i1) {
  %3 = add i32 %0, 0
  br i1 %1, label %4, label %6
4:
  %5 = udiv i32 %3, 3
  br label %6
6:
  %7 = phi i32 [ %5, %4 ], [ 1, %2 ]
  ret i32 %7
}
";
    let new = applied(text, "-p instsimplify --function f");
    assert!(new.contains("3:\n  %4 = udiv i32 %0, 3\n") && new.contains("ret i32 %6"), "{new}");
}

#[test]
fn globals_keep_their_numbers_across_a_gap_of_billions() {
    let text = "@4000000000 = global i8 1
@4000000001 = global i8 2
define ptr @f() {
  %p = getelementptr i8, ptr @4000000001, i64 0
  ret ptr %p
}
";
    assert!(applied(text, "-p instsimplify").contains("ret ptr @4000000001"));
}

#[test]
fn removing_optnone_from_one_function_leaves_the_shared_group() {
    let text = read("cases/loops-optnone.ll");
    let new = applied(&text, "-p mem2reg --function tri --remove-optnone");
    assert!(
        new.contains("@tri(i32 noundef %n) #1 {")
            && new.contains("@dep(ptr noundef %a, i32 noundef %n) #0")
    );
    assert!(new.contains("attributes #1 = { noinline nounwind uwtable"), "{new}");
}

#[test]
fn a_file_that_the_passes_leave_alone_is_not_touched() {
    let text = "define   i32 @f(i32 %n){ret i32 %n}";
    assert_eq!(applied(text, "-p instcombine"), text);
}

#[test]
fn bytes_that_are_not_utf8_stay() {
    let text = b"; caf\xe9\n@s = constant [1 x i8] c\"\xe9\"\ndefine i8 @f() {\n  %c = load i8, ptr @s\n  ret i8 %c\n}\n";
    let run = Project::new().pipe(&["opt", "-", "-p", "instcombine", "--function", "f"], text);
    assert!(run.exits(0).prints("ret i8 -23").bytes.starts_with(&text[..36]));
}

#[test]
fn one_part_of_a_split_file_changes() {
    let part = |name| {
        format!(";--- {name}.ll\ndefine i32 @{name}() {{\n  %x = add i32 1, 2\n  ret i32 %x\n}}\n")
    };
    let head = format!("; RUN: split-file %s %t\n{}", part("one"));
    let project = Project::new().with("a.ll", format!("{head}{}", part("two")));
    in_project(&project, "opt -p instsimplify --function two --apply").exits(0);
    assert_eq!(
        project.read("a.ll"),
        format!("{head};--- two.ll\ndefine i32 @two() {{\n  ret i32 3\n}}\n")
    );
}
