//! What is offered at the cursor, and signature help.

use serde_json::{Value, json};
use syntax::language::Opcode;
use testing::{Client, File};

use super::{client, list, string};

const MODULE: &str = "%pair = type { i32, i32 }
$group = comdat any
@data = global i32 0
declare void @notify(ptr noundef %who, i64 %times)
declare i32 @printf(ptr, ...)
define i32 @f(i32 %n, ptr %p, i1 %c, float %x) {
entry:
  %early = add i32 %n, 1
  br i1 %c, label %left, label %right
left:
  %aside = add i32 %n, 2
  br label %join
right:
  br label %join
join:
  LINE
  %late = add i32 %n, 3
  ret i32 %late
}
attributes #0 = { cold }
!0 = !{}
";

/// `line` stands in a function if it is indented, and else ends the file. So does the cursor.
fn open<'a>(client: &'a mut Client, line: &str) -> File<'a> {
    let line = if line.contains("$0") { line.into() } else { format!("{line}$0") };
    match line.strip_prefix("  ") {
        Some(instruction) => client.open(&MODULE.replace("LINE", instruction)),
        None => client.open(&(MODULE.replace("LINE", "") + &line)),
    }
}

fn items(client: &mut Client, line: &str) -> Vec<Value> {
    let mut file = open(client, line);
    // The first request may start LLVM.
    file.request("completion", Value::Null);
    file.client.idle();
    let items = list(&file.request("completion", Value::Null)["items"]).to_vec();
    file.close();
    assert!(items.is_sorted_by_key(|item| string(&item["sortText"])));
    items
}

fn labels(client: &mut Client, line: &str) -> Vec<String> {
    items(client, line).iter().map(|item| string(&item["label"]).into()).collect()
}

fn inserted(client: &mut Client, line: &str, label: &str) -> String {
    let items = items(client, line);
    let item = items.iter().find(|item| item["label"] == label);
    string(&item.unwrap_or_else(|| panic!("no {label} after `{line}`"))["textEdit"]["newText"])
        .into()
}

#[test]
fn only_what_may_stand_there_is_offered() {
    let mut client = client();
    for (line, offered, left_out) in [
        ("  ", "store br call tail", "define i32 %n"),
        ("  %v = ", "add load call tail", "store br i32"),
        ("  %v = add ", "nsw nuw i32", "exact fast add"),
        ("  %v = add nsw ", "nuw i64", "nsw"),
        ("  %v = fmul ", "fast nnan float", "nsw"),
        ("  %v = icmp ", "eq ult samesign", "oeq i32"),
        ("  %v = fcmp ", "oeq ult", "eq"),
        ("  %v = atomicrmw ", "xchg volatile", "eq"),
        ("  %v = zext i32 %n ", "to", "i64 add"),
        ("  %v = alloca %", "%pair", "%n"),
        ("  %v = load atomic i32, ptr %p ", "acquire syncscope", "nsw"),
        ("  %v = load i32, ptr %p, ", "align !range", "add"),
        ("  %v = load i32, ptr @", "@data", "%p"),
        ("  %v = add i32 ", "%n %early poison", "%aside %late %v %left null true"),
        ("  %v = phi i32 [ ", "%aside %early", "%late"),
        ("  br label ", "%left %join", "%entry %n"),
        ("  switch i32 %n, label %left [\n    i32 0, label ", "%right", "%n"),
        ("  call void @", "@notify @f", "@data"),
        ("  call void @notify(ptr ", "nonnull noundef %p null", "nounwind"),
        ("  call void @notify(ptr %p, i64 ", "noundef signext", "nonnull"),
        ("  call void @notify(ptr %p, i64 0) ", "nounwind cold", "nonnull"),
        ("  call void @notify(ptr %p, i64 0) #", "#0", "cold"),
        ("  call void ", "asm @notify", "null"),
        ("@g = global ptr ", "@data null blockaddress", "asm !DILocation true"),
        ("  call void @f(metadata !", "!0 !DIExpression", "!dbg"),
        ("  call ", "fastcc noalias void", "cold"),
        ("  ret i32 0, !dbg !", "!0 !DILocation", "!range"),
        ("  #", "#dbg_value", "#0"),
        ("", "define declare attributes target", "add i32"),
        ("define ", "internal dso_local fastcc noundef i32", "nounwind unnamed_addr"),
        ("declare void @g() ", "nounwind memory section unnamed_addr", "internal noundef"),
        ("declare void @g() memory(", "read argmem:", "nounwind"),
        ("define void @g(ptr no$0) {\n  ret void\n}", "noalias nonnull", "nounwind nocapture"),
        ("@g = ", "private global constant thread_local", "add"),
        ("@g = global i8 0, comdat($", "$group", "@data"),
        ("attributes #1 = { cold ", "nounwind \"target-cpu\"", "cold nonnull"),
        ("!1 = !DILocation(line: 1, $0, column: 2)", "scope: inlinedAt:", "line: column: name:"),
        ("!1 = !DIBasicType(encoding: ", "DW_ATE_signed", "DW_TAG_member"),
    ] {
        let labels = labels(&mut client, line);
        let has = |word: &str| labels.iter().any(|label| label == word);
        let lacking: Vec<_> = offered.split(' ').filter(|word| !has(word)).collect();
        let extra: Vec<_> = left_out.split(' ').filter(|word| has(word)).collect();
        assert!(
            lacking.is_empty() && extra.is_empty(),
            "`{line}` lacks {lacking:?} and has {extra:?}: {labels:?}"
        );
    }
}

#[test]
fn the_expected_type_comes_first_and_then_the_nearest() {
    let mut client = client();
    for (line, first) in [
        ("  %v = add i32 %n, %", &["%early", "%n"][..]),
        ("  %v = fadd float %", &["%x"]),
        ("  store i32 0, ", &["ptr", "ptr %p"]),
        ("  br i1 %", &["%c"]),
        ("  %v = phi i32 [ 0, %", &["%left", "%right"]),
        ("  call void @notify(%", &["ptr %p"]),
        ("  call void @", &["@notify"]),
        ("  %v = call i32 (ptr, ...) @", &["@printf"]),
    ] {
        assert_eq!(labels(&mut client, line)[..first.len()], *first, "{line}");
    }
}

#[test]
fn nothing_is_offered_in_comments_strings_and_numbers() {
    let mut client = client();
    for line in ["  ; add %", "@s = constant [2 x i8] c\"%$0n\"", "  %v = add i32 1"] {
        assert_eq!(labels(&mut client, line), [""; 0], "{line}");
    }
}

#[test]
fn names_are_offered_after_a_mistake() {
    assert!(labels(&mut client(), "  %v = bogus i32 %").contains(&"%early".into()));
}

#[test]
fn snippets_fill_in_what_is_not_there_yet() {
    let mut client = client();
    assert_eq!(inserted(&mut client, "  re", "ret"), "ret i32 $1");
    assert_eq!(inserted(&mut client, "  %v = ad", "add"), "add ${1:i32} $2, $3");
    assert_eq!(inserted(&mut client, "  %v = ad$0 i32 %n, 1", "add"), "add");
    assert_eq!(inserted(&mut client, "  call void @no", "@notify"), "@notify(ptr $1, i64 $2)");
    assert_eq!(inserted(&mut client, "  call void @no$0()", "@notify"), "@notify");
    let plain =
        json!({"textDocument": {"completion": {"completionItem": {"snippetSupport": false}}}});
    let mut client = Client::launch().without_llvm().capabilities(plain).start();
    assert_eq!(inserted(&mut client, "  %v = ad", "add"), "add");
}

#[test]
fn each_opcode_has_a_snippet_that_parses() {
    for opcode in Opcode::ALL {
        let mut operands = opcode.operands().replace("\\}", "BRACE");
        for place in 1..10 {
            while let Some((before, rest)) = operands.split_once(&format!("${{{place}:")) {
                operands = before.to_owned() + &rest.replacen('}', "", 1);
            }
            let filled = operands
                .replace(&format!("(${place})"), "()")
                .replace(&format!("[${place}]"), "[]");
            operands = filled.replace(&format!("${place}"), "%x");
        }
        let text = format!("define void @f() {{\n  {} {operands}\n}}", opcode.name())
            .replace("BRACE", "}");
        assert!(syntax::parse(&text).problems.is_empty(), "{text}");
    }
}

#[test]
fn intrinsics_come_from_llvm() {
    let mut client = Client::start();
    let found = items(&mut client, "  %v = call i64 @llvm.ctl");
    assert_eq!(found[0]["label"], "@llvm.ctlz");
    assert!(string(&found[0]["detail"]).contains(", i1)"), "{}", found[0]);
    assert_eq!(found[0]["textEdit"]["newText"], "@llvm.ctlz(i64 $2, i1 $4)");
    let is_for_x86 = |label: &String| label.starts_with("@llvm.x86.");
    assert!(!labels(&mut client, "  call void @llvm.").iter().any(is_for_x86));
    assert!(labels(&mut client, "  call void @llvm.x86.sse2.").iter().any(is_for_x86));
    let help = signature(&mut client, "  %v = call i32 @llvm.ctlz.i32(i32 %n, ");
    assert_eq!(help.unwrap().1, "i1");
}

/// The label, and the active parameter.
fn signature(client: &mut Client, line: &str) -> Option<(String, String)> {
    let mut file = open(client, line);
    let help = file.request("signatureHelp", Value::Null);
    file.close();
    let (signature, active) = (&help["signatures"][0], help["activeParameter"].as_u64()? as usize);
    let parameter = signature["parameters"][active]["label"].as_str().unwrap_or_default();
    Some((string(&signature["label"]).into(), parameter.into()))
}

#[test]
fn signature_help_follows_the_cursor() {
    let mut client = client();
    let notify = "void @notify(ptr noundef %who, i64 %times)";
    for (line, label, active) in [
        ("  call void @notify(", notify, "ptr noundef %who"),
        ("  call void @notify(ptr %p, $0i64 1)", notify, "i64 %times"),
        ("  call void @notify(ptr %p,\n    ", notify, "i64 %times"),
        ("  call void @notify(ptr getelementptr (i8, ptr @data, ", notify, "ptr noundef %who"),
        ("  call void @notify(ptr %p, i64 1, ", notify, ""),
        ("  call i32 (ptr, ...) @printf(ptr %p, i32 1, ", "i32 @printf(ptr, ...)", "..."),
        ("  call i8 (i16, i32) %p(i16 1, ", "i8 %p(i16, i32)", "i32"),
    ] {
        assert_eq!(signature(&mut client, line), Some((label.into(), active.into())), "{line}");
    }
    assert_eq!(signature(&mut client, "  call void @notify(ptr %p, i64 1)"), None);
}
