//! Diagnostics from both engines, their delivery and their fixes.

use serde_json::{Value, json};
use testing::Client;

const PUBLISH: &str = "textDocument/publishDiagnostics";
const VALID: &str = "define i32 @f(i32 %count) {\n  %sum = add i32 %count, 1\n  ret i32 %sum\n}\n";
/// Only LLVM's verifier knows that the second operand must be a constant.
const LLVM_REJECTS: &str = "define i32 @g(i32 %n, i1 %flag) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %n, i1 %flag)
  ret i32 %zeros
}
declare i32 @llvm.ctlz.i32(i32, i1)
";
const TWO_TYPOS: &str = "@a = global double 1\n@b = global double 2\n";

fn error_lines(diagnostics: &Value) -> Vec<u64> {
    let errors = diagnostics.as_array().unwrap().iter().filter(|found| found["severity"] == 1);
    errors.map(|found| found["range"]["start"]["line"].as_u64().unwrap()).collect()
}

#[test]
fn open_break_fix_and_clear() {
    let mut client = Client::start();
    let mut file = client.open(VALID);
    assert_eq!(file.problems(), [""; 0]);
    file.replace("add i32 %count", "add i32 %cuont");
    assert_eq!(file.problems(), ["undefined-name: %sum = add i32 %cuont, 1"]);
    assert_eq!(file.at("%cuont").act("%count").text(), VALID);
    assert_eq!(file.problems(), [""; 0]);
}

#[test]
fn a_fault_that_both_engines_find_is_reported_once_with_its_related_place() {
    let mut client = Client::start();
    let mut file = client.open("@a = global i32 0\n@a = global i32 1\n");
    assert_eq!(file.problems(), ["redefinition: @a = global i32 1"]);
    let related = file.diagnostics()[0]["relatedInformation"][0]["location"].clone();
    assert_eq!(file.line(&related["range"]["start"]), "@a = global i32 0");
}

#[test]
fn llvms_finding_stays_put_while_another_function_is_edited() {
    let mut client = Client::start();
    let mut file = client.open(&[VALID, LLVM_REJECTS].concat());
    assert_eq!(error_lines(&json!(file.diagnostics())), [5]);
    file.client.received.clear();
    for _ in 0..3 {
        let version = file.replace("  ret i32 %sum", "\n  ret i32 %sum").version();
        file.client.wait_for(|message| message["params"]["version"] == version);
    }
    file.client.idle();
    for published in file.client.all(PUBLISH) {
        let added_lines = published["version"].as_u64().unwrap() - 1;
        assert_eq!(error_lines(&published["diagnostics"]), [5 + added_lines]);
    }
    assert_eq!(file.replace("i1 %flag)\n", "i1 true)\n").problems(), [""; 0]);
}

#[test]
fn findings_past_a_half_typed_line_stay_while_typing_and_go_at_idle() {
    let late_fault = "declare void @h(ptr align 3)\n";
    for (text, line) in [([VALID, LLVM_REJECTS], 5), ([VALID, late_fault], 4)] {
        let mut client = Client::launch().rich().start();
        let mut file = client.open(&text.concat());
        assert_eq!(error_lines(&json!(file.diagnostics())), [line]);
        file.client.received.clear();
        file.replace("%count, 1", "%count,,");
        assert_eq!(error_lines(&json!(file.diagnostics())), [1]);
        let mut judged =
            file.client.received.iter().skip_while(|it| it["params"]["llvm"] != "ready");
        let is_cleared = |it: &Value| {
            it["method"] == PUBLISH && error_lines(&it["params"]["diagnostics"]) == [1]
        };
        assert!(judged.any(is_cleared), "the finding went before LLVM had answered");
        assert_eq!(error_lines(&file.client.all(PUBLISH)[0]["diagnostics"]), [1, line]);
        assert_eq!(error_lines(&json!(file.replace(",,", ", 2").diagnostics())), [line]);
    }
}

#[test]
fn an_idle_server_drops_a_finding_that_was_cured_behind_a_syntax_error() {
    let mut client = Client::start();
    let mut file = client.open(&[VALID, "declare void @h()\n@g = alias i8, ptr @h\n"].concat());
    assert_eq!(file.problems().last().unwrap(), "llvm-verifier: @g = alias i8, ptr @h");
    file.replace("%count, 1", "%count,,");
    file.replace("declare void @h()", "define void @h() {\n  ret void\n}");
    let (edited, text) = (file.problems(), file.text().to_owned());
    assert_eq!(edited, client.open_as("fresh.ll", &text).problems());
}

#[test]
fn a_finding_goes_once_an_edit_elsewhere_has_cured_it() {
    let mut client = Client::start();
    let mut file = client.open("declare void @f()\n@g = alias i8, ptr @f\n");
    assert_eq!(file.problems().last().unwrap(), "llvm-verifier: @g = alias i8, ptr @f");
    let cured = file.replace("declare void @f()", "define void @f() {\n  ret void\n}");
    assert_eq!(cured.problems(), [""; 0]);
}

#[test]
fn a_client_that_pulls_is_told_when_llvm_has_spoken() {
    let pulls = json!({
        "textDocument": {"diagnostic": {}},
        "workspace": {"diagnostics": {"refreshSupport": true}},
    });
    let mut client = Client::launch().capabilities(pulls).start();
    assert!(client.capabilities["diagnosticProvider"].is_object());
    let mut file = client.open(LLVM_REJECTS);
    file.client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    assert_eq!(error_lines(&file.request("diagnostic", Value::Null)["items"]), [1]);
    file.close();
    client.idle();
    assert_eq!(client.all(PUBLISH), [Value::Null; 0]);
}

#[test]
fn a_client_that_cannot_be_told_to_pull_again_gets_everything_pushed() {
    let mut client =
        Client::launch().capabilities(json!({"textDocument": {"diagnostic": {}}})).start();
    assert_eq!(client.capabilities["diagnosticProvider"], Value::Null);
    let mut file = client.open(LLVM_REJECTS);
    assert_eq!(error_lines(&json!(file.diagnostics())), [1]);
    assert_eq!(error_lines(&json!(file.replace(LLVM_REJECTS, TWO_TYPOS).diagnostics())), [0, 1]);
}

#[test]
fn a_flood_is_capped_with_errors_first_and_says_so() {
    let settings = json!({"maxDiagnostics": 3, "select": ["verify", "unused-suppression"]});
    let mut client = Client::launch().settings(settings).start();
    let warning = |n| format!("@w{n} = global i32 0 ; irlens: ignore[phi]\n");
    let text = (0..10).map(warning).collect::<String>() + TWO_TYPOS;
    let mut diagnostics = client.open(&text).diagnostics();
    let notice = diagnostics.pop().unwrap();
    assert_eq!((diagnostics.len(), error_lines(&json!(diagnostics))), (3, vec![10, 11]));
    assert!(notice["message"].as_str().unwrap().contains("not 9 more"), "{notice}");
}

#[test]
fn all_safe_fixes_apply_at_once_whether_or_not_the_client_resolves_actions() {
    let cannot_resolve = json!({"textDocument": {"codeAction": {"resolveSupport": null}}});
    for launch in [Client::launch(), Client::launch().capabilities(cannot_resolve)] {
        let mut client = launch.start();
        let mut file = client.open(TWO_TYPOS);
        assert_eq!(file.problems().len(), 2);
        assert_eq!(file.act("all safe fixes").problems(), [""; 0]);
    }
}

#[test]
fn an_action_of_an_earlier_version_is_refused() {
    let mut client = Client::start();
    let mut file = client.open(TWO_TYPOS);
    let context = json!({"diagnostics": [], "only": ["source.fixAll"]});
    let actions =
        file.request("codeAction", json!({"range": file.range(0..0), "context": context}));
    assert_eq!(actions.as_array().unwrap().len(), 1);
    file.replace("@a", "@longer");
    let refusal = client.try_request("codeAction/resolve", actions[0].clone()).unwrap_err();
    assert_eq!(refusal["code"], -32801);
}

#[test]
fn a_warning_can_be_ignored_on_its_line_in_the_files_line_ends() {
    let mut client = Client::start();
    let mut file = client
        .open(&VALID.replace("add i32 %count, 1", "udiv i32 %count, 0").replace('\n', "\r\n"));
    assert_eq!(file.problems().len(), 1);
    file.at("udiv").act("Ignore `division-by-zero`");
    assert!(file.text().contains("{\r\n  ; irlens: ignore[division-by-zero]\r\n  %sum"));
    assert_eq!(file.problems(), [""; 0]);
}

#[test]
fn without_a_worker_the_server_says_so_once_and_carries_on() {
    let mut client = Client::launch().rich().without_llvm().start();
    assert_eq!(client.open_as("other.ll", LLVM_REJECTS).problems(), [""; 0]);
    let mut file = client.open(VALID);
    assert_eq!(file.replace("%sum\n", "%gone\n").problems(), ["undefined-name: ret i32 %gone"]);
    let notices = client.notices();
    assert!(notices.len() == 1 && notices[0].contains("LLVM is not available"), "{notices:?}");
    assert_eq!(client.all("irlens/status").pop().unwrap()["llvm"], "unavailable");
}

#[test]
fn rules_that_need_llvm_report_in_the_background_and_follow_the_target() {
    let spills = |problems: Vec<String>| {
        problems.iter().filter(|it| it.starts_with("spill-pressure")).count()
    };
    let mut client = Client::start();
    let mut file = client.open(include_str!("../../editors/fixtures/spill.ll"));
    assert_eq!(spills(file.problems()), 1);
    file.client.received.clear();
    let end = file.text().len();
    assert_eq!(spills(file.edit(end..end, "@g = global i32 0\n").problems()), 1);
    let has_warning = |published: &Value| published.to_string().contains("spill-pressure");
    assert!(file.client.all(PUBLISH).iter().all(has_warning), "the warning flickered");
    file.command("irlens.setTarget", json!({"cpu": "skylake-avx512"})).unwrap();
    assert_eq!(spills(file.problems()), 0);
}
