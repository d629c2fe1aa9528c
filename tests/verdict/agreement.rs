//! An error means that `llvm-as` rejects the text, and nothing else.

use testing::{Project, Run, llvm};

use super::check;

const SAMPLE: &str = r#"target datalayout = "e-p:64:64"
%pair = type { i32, ptr }
$once = comdat any
@table = linkonce_odr constant [2 x i32] [i32 1, i32 2], comdat($once), align 4
@other = alias i32, ptr @table
declare noundef i32 @read(ptr nonnull, ...) #0
define i32 @sum(ptr %p, i32 %n) !dbg !3 {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr inbounds %pair, ptr %p, i32 %i, i32 0
  %x = load i32, ptr %field, align 4, !range !4
  %y = call i32 (ptr, ...) @read(ptr %p, i32 %x)
  %z = call i32 @llvm.ctlz.i32(i32 %y, i1 false)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %z
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %z, %loop ]
  ret i32 %result, !dbg !DILocation(line: 1, scope: !3)
}
attributes #0 = { nounwind "frame-pointer"="all" }
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "sum", spFlags: DISPFlagDefinition, unit: !1)
!4 = !{i32 0, i32 10}
"#;

/// `SAMPLE` with a word replaced by a like one, or with a line moved or dropped.
fn mutant(random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = SAMPLE.lines().map(String::from).collect();
    let (from, to) = (random.usize(..lines.len()), random.usize(..lines.len()));
    let words =
        |text: &'static str| text.split([' ', ',', '(', ')', '\n']).filter(|word| word.len() > 1);
    match random.u8(..4) {
        0 => drop(lines.remove(from)),
        1 => lines.swap(from, from.saturating_sub(1 + to % 2)),
        _ => {
            let own: Vec<&str> = words(SAMPLE.lines().nth(from).unwrap()).collect();
            let old = random.choice(own).unwrap_or("}");
            let like: Vec<&str> = words(SAMPLE).filter(|word| word[..1] == old[..1]).collect();
            lines[from] = lines[from].replacen(old, random.choice(like).unwrap_or_default(), 1);
        }
    }
    lines.join("\n")
}

#[test]
fn mutants_get_the_verdict_of_llvm_as() {
    let mut random = fastrand::Rng::with_seed(22);
    let mutants: Vec<String> = (0..150).map(|_| mutant(&mut random)).collect();
    let files = mutants.iter().enumerate();
    let project = files
        .fold(Project::new(), |project, (index, text)| project.with(format!("{index}.ll"), text));
    let report = project.run(&["check", "--select", "verify", "--output-format", "json"]).json();
    // LLVM's verdict withdraws the false errors of our own engine, so that is also run alone.
    let own = ["check", "--select", "verify", "--output-format", "json", "--no-llvm"];
    let own = project.run(&own).json();
    let (mut rejected, mut rejected_alone) = (0, 0);
    for (index, text) in mutants.iter().enumerate() {
        let name = format!("{index}.ll");
        let errors: Vec<_> =
            report.as_array().unwrap().iter().filter(|error| error["filename"] == name).collect();
        assert_eq!(errors.is_empty(), llvm::error(text).is_none(), "{text}\n{errors:#?}");
        assert!(
            errors
                .iter()
                .all(|error| error["location"] != error["end_location"]
                    || error["location"]["row"] != 1),
            "{text}\n{errors:#?}"
        );
        let own = own.as_array().unwrap().iter().find(|error| error["filename"] == name);
        assert!(own.is_none() || !errors.is_empty(), "{text}\n{own:#?}");
        rejected += usize::from(!errors.is_empty());
        rejected_alone += usize::from(own.is_some());
    }
    assert!((30..130).contains(&rejected), "{rejected} of the mutants are rejected");
    assert!(rejected_alone * 3 > rejected * 2, "our engine finds {rejected_alone} of {rejected}");
}

#[test]
fn a_fault_that_both_engines_find_is_reported_once() {
    for (right, wrong) in [
        ("%next, %z", "%next, %missing"),
        ("%next, %z", "%next, %p"),
        ("i32 %n, 0", "i32 %z, 0"),
        ("add nuw", "ad nuw"),
        ("%pair, ptr %p,", "%pair, ptr %more,"),
        ("  ret i32 %result,", "  br label %entry,"),
        ("[ 0, %entry ], [ %z, %loop ]", "[ %z, %loop ]"),
        ("  br i1 %more, label %loop, label %done\n", ""),
    ] {
        let found = check(SAMPLE.replace(right, wrong), &["--select", "verify"]);
        assert!(!found.is_empty(), "{wrong}");
        assert!(found.iter().all(|found| !found.code.starts_with("llvm-")), "{found:#?}");
    }
}

#[test]
fn each_part_of_a_split_file_is_judged_by_itself() {
    let text = "; RUN: split-file %s %t\n\
        ;--- good.ll\n@g = global i32 0\n\
        ;--- notes.txt\nnot IR at all\n\
        ;--- bad.ll\n@0 = global i32 0\n@g = appending global i32 0\n\
        ;--- unreadable.ll\ntarget datalayout = \"p:64:24\"\n";
    let found = check(text, &["--select", "verify", "--ignore-run-lines"]);
    assert_eq!(found.iter().map(|found| found.row).collect::<Vec<_>>(), [8, 10], "{found:#?}");
}

#[test]
fn a_comment_suppresses_a_finding() {
    let text = "@a = appending global i32 0 ; irlens: ignore[llvm-verifier]\n\n@b = appending global i32 0\n";
    let found = check(text, &["--select", super::LLVM_RULES]);
    assert_eq!(found.iter().map(|found| &found.marked).collect::<Vec<_>>(), ["@b"]);
}

#[test]
fn a_large_file_is_judged_like_a_small_one() {
    let padding = format!("; {}\n", "x".repeat(1 << 20)).repeat(5);
    let found = check(format!("{padding}@g = appending global i32 0\n"), &["--select", "verify"]);
    assert_eq!(found.iter().map(|found| found.row).collect::<Vec<_>>(), [6]);
}

#[test]
fn bitcode_that_does_not_verify_is_still_read() {
    let project = Project::new().with("a.ll", SAMPLE.replace("i1 false", "i1 %empty"));
    let arguments = ["--disable-verify", "a.ll", "-o", "a.bc"];
    Run::of(project.program("llvm-as-22").args(arguments)).exits(0);
    project.run(&["check", "a.bc"]).exits(1).prints("immarg operand has non-immediate");
}
