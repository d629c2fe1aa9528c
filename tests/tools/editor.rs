//! The tools as code actions, lenses and commands, in a plain client and in one with views.

use serde_json::{Value, json};
use testing::Client;

use super::old::OLD;
use super::read;
use super::reduce::DIVIDES;

const TWO: &str = "target triple = \"x86_64-unknown-linux-gnu\"

; arguments: 5
define i32 @scale(i32 %n) {
  $0%scaled = mul i32 %n, 8 ; by eight
  ret i32 %scaled
}

define i32 @main() {
  %zero = mul i32 7, 0
  ret i32 %zero
}
";

fn rich() -> Client {
    Client::launch().rich().start()
}

fn last_shown(client: &Client) -> Value {
    client.all("irlens/show").pop().expect("nothing was shown")
}

fn text_of(client: &mut Client, uri: &Value) -> String {
    client.view(uri)["text"].as_str().unwrap().into()
}

fn row_of(text: &str, part: &str) -> usize {
    text.lines().position(|line| line.contains(part)).unwrap_or_else(|| panic!("{part}: {text}"))
}

#[track_caller]
fn assert_told(client: &Client, words: &str) {
    let notices = client.notices();
    assert!(notices.iter().any(|notice| notice.contains(words)), "{notices:#?}");
}

#[test]
fn listing_actions_and_lenses_needs_no_llvm() {
    let mut client = Client::launch().without_llvm().start();
    let mut file = client.open(TWO);
    let titles = file.action_titles();
    for title in [
        "Preview mem2reg on @scale",
        "Apply default<O3> to @scale",
        "Step through default<O2> on @scale",
        "Show the AMDGPU assembly of @scale",
        "Run @scale with 5",
        "Show the control-flow graph of @scale",
    ] {
        assert!(titles.contains(&title.into()), "{title}: {titles:#?}");
    }
    assert!(file.at("target").action_titles().contains(&"Apply gvn to the module".into()));
    let lenses = file.lenses();
    let lines = lenses.iter().map(|lens| file.line(&lens["range"]["start"]));
    assert!(lines.eq(["define i32 @scale(i32 %n) {", "define i32 @main() {"]));
}

#[test]
fn a_plain_client_reaches_every_tool_by_an_action() {
    let mut client = Client::start();
    let mut file = client.open(TWO);
    for (title, expected) in [
        ("Preview instcombine", "+  %scaled = shl i32 %n, 3 ; by eight"),
        ("Step through", "instcombine on @scale"),
        ("Show which pass makes each line", "; instcombine"),
        ("Show the assembly", "# 5: %scaled = mul i32 %n, 8"),
        ("Show the AArch64 assembly", "lsl"),
        ("Show the RISC-V assembly", "slli"),
        ("Show the WebAssembly assembly", "i32.shl"),
        ("Show the NVPTX assembly", "shl.b32"),
        ("Show the AMDGPU assembly", "v_lshlrev_b32"),
        ("Show the control-flow graph", "digraph \"@scale\""),
    ] {
        let shown = file.act(title).client.shown();
        assert!(shown.contains(expected) && !shown.contains("main"), "{title}: {shown}");
    }
    assert_told(file.act("Run @scale with 5").client, "`@scale` returned 40");
    assert_eq!(file.version(), 1);
}

#[test]
fn applying_changes_one_function_of_the_unsaved_text() {
    let mut client = Client::start();
    let mut file = client.open(TWO);
    file.replace("%n, 8", "%n, 16").act("Apply instcombine to @scale");
    assert_eq!(file.text(), TWO.replace("$0", "").replace("mul i32 %n, 8", "shl i32 %n, 4"));
    assert_told(
        file.at("shl").act("Apply instcombine").client,
        "instcombine on @scale changes nothing",
    );
}

#[test]
fn a_review_shows_the_diff_and_applies_it_only_when_agreed() {
    let mut client = rich();
    assert_eq!(client.open(TWO).act("Run instcombine on @scale").version(), 1);
    let diff = last_shown(&client);
    assert!(text_of(&mut client, &diff["before"]).contains("mul"));
    assert!(text_of(&mut client, &diff["after"]).contains("shl"));
    client.accepts = true;
    assert!(client.file("test.ll").at("%scaled").act("Run instcombine").text().contains("shl"));
}

#[test]
fn the_tests_own_and_the_named_pipelines_come_first() {
    let mut client = rich();
    client.write("irlens.toml", "[pipelines]\ntidy = 'sroa,gvn'\n");
    let runs =
        "; RUN: mkdir -p folder && opt < %s -S \\\n; RUN:   -passes='function(early-cse)' | llc -O1
; RUN: opt -O1 %s | not opt -p dce\n; RUN: llc -passes=machine-cse %s\n";
    let mut file = client.open(&format!("{runs}{TWO}"));
    assert!(file.action_titles().contains(&"Step through function(early-cse) on @scale".into()));
    let uri = file.uri.clone();
    let offers = client.request("irlens/passes", json!({"uri": uri}));
    let names: Vec<_> = offers.as_array().unwrap().iter().map(|offer| &offer["name"]).collect();
    assert_eq!(names[..5], ["function(early-cse)", "default<O1>", "dce", "tidy", "mem2reg"]);
}

#[test]
fn optnone_is_explained_and_its_removal_offered() {
    let mut client = Client::start();
    client.accepts = true;
    let mut file = client.open(&read("cases/loops-optnone.ll"));
    file.at("@tri").act("Preview mem2reg");
    let question = file.client.all("window/showMessageRequest").pop().unwrap();
    assert!(question["message"].as_str().unwrap().contains("`@tri` is marked `optnone`"));
    assert!(file.client.shown().contains("phi i32"));

    assert!(file.act("Apply mem2reg to @tri").text().contains("%s = alloca"));
    file.at("@tri").act("Remove optnone from @tri").at("@tri").act("Apply mem2reg to @tri");
    assert!(file.text().contains("phi i32") && file.problems().is_empty());
    file.at("@bound").act("Remove optnone from every function");
    assert!(!file.at("@dep").action_titles().iter().any(|title| title.contains("optnone")));
}

#[test]
fn steps_follow_each_other() {
    let mut client = rich();
    client.open(&read("tools/cases/which-pass.ll")).at("@tri").act("Step through");
    let steps = last_shown(&client)["steps"].as_array().unwrap().clone();
    for pair in steps.windows(2) {
        // The side before a step has the numbers of the side after it.
        let [after, before] = [&pair[0]["after"], &pair[1]["before"]]
            .map(|uri| text_of(&mut client, uri).replace(|it: char| it.is_ascii_digit(), ""));
        assert_eq!(after.lines().count(), before.lines().count());
        assert!(after.lines().filter(|it| it.contains(" = mul")).all(|it| before.contains(it)));
    }
    let first = steps.iter().find(|step| text_of(&mut client, &step["after"]).contains("mul i33"));
    assert!(first.unwrap()["title"].as_str().unwrap().ends_with("indvars on @tri"));
}

#[test]
fn the_pass_behind_a_line_is_found_from_any_result() {
    let mut client = rich();
    client.open(&read("tools/cases/which-pass.ll"));
    let find = |client: &mut Client, uri: &Value, line: usize| {
        let params =
            json!({"command": "irlens.findPass", "arguments": [{"uri": uri, "line": line}]});
        client.try_request("workspace/executeCommand", params)
    };
    let mut uri = Value::Null;
    for function in [json!("tri"), Value::Null] {
        for (mode, key) in [("preview", "uri"), ("diff", "after"), ("blame", "uri")] {
            let argument = json!({"passes": "default<O2>", "mode": mode, "function": function});
            client.file("test.ll").command("irlens.runPasses", argument).unwrap();
            uri = last_shown(&client)[key].take();
            let line = row_of(&text_of(&mut client, &uri), "mul i33");
            assert_eq!(find(&mut client, &uri, line).unwrap()["pass"], "indvars");
        }
    }
    client.file("test.ll").replace("slt", "sle");
    assert!(find(&mut client, &uri, 0).unwrap_err()["message"].to_string().contains("has changed"));
}

#[test]
fn a_remark_stands_under_its_line() {
    let (mut client, source) = (rich(), read("cases/loops-preopt.ll"));
    client.open(&source).at("@red").act("Show the remarks");
    let view = client.view(&last_shown(&client)["uri"]);
    let row = row_of(view["text"].as_str().unwrap(), "reorder floating-point");
    assert_eq!(view["sourceLines"][row], row_of(&source, "fadd"));
}

#[test]
fn assembly_is_mapped_to_its_lines_and_marks_spills() {
    let (mut client, source) = (rich(), read("performance/cases/mm4x4.ll"));
    client.open(&source).at("@mm").act("Show the assembly");
    let view = client.view(&last_shown(&client)["uri"]);
    let lines: Vec<_> = view["text"].as_str().unwrap().lines().collect();
    assert!(!lines.iter().any(|line| line.starts_with("\t.")));
    let origin =
        &view["sourceLines"][lines.iter().position(|line| line.contains("\tmul")).unwrap()];
    assert!(source.lines().nth(origin.as_u64().unwrap() as usize).unwrap().contains("fmul"));
    for (mark, comment) in [("spill", "Spill"), ("reload", "Reload")] {
        let marked = view["marks"].as_array().unwrap().iter().filter(|found| found[1] == mark);
        let marked: Vec<_> = marked.map(|found| found[0].as_u64().unwrap() as usize).collect();
        let expected = (0..lines.len()).filter(|&row| lines[row].contains(comment));
        assert!(marked.len() >= 8 && marked.into_iter().eq(expected));
    }
}

#[test]
fn assembly_follows_its_function_and_outlasts_a_broken_edit() {
    let mut client = rich();
    client.open(TWO).act("Show the assembly");
    let uri = last_shown(&client)["uri"].take();
    client.file("test.ll").replace("%n, 8", "%n, ");
    let stale = client.view(&uri);
    assert!(
        stale["failure"].to_string().contains("line ") && stale["text"].to_string().contains("lea"),
        "{stale}"
    );

    client.file("test.ll").replace("%n, ", "%n, 1234").replace("; arg", "\n\n\n\n\n; arg");
    let view = client.view(&uri);
    assert_eq!(view["sourceLines"][row_of(view["text"].as_str().unwrap(), "$1234")], 9);
}

#[test]
fn a_commands_target_holds_for_it_alone() {
    let mut client = Client::start();
    let mut file = client.open(TWO);
    file.command("irlens.compile", json!({"triple": "riscv64", "level": 0})).unwrap();
    assert!(file.client.shown().starts_with("# riscv64, -O0"), "{}", file.client.shown());
    assert_told(file.client, "overrides the module's triple");
    assert!(file.act("Show the assembly").client.shown().starts_with("# x86_64"));
}

#[test]
fn an_object_file_is_written_beside_the_source() {
    let mut client = Client::start();
    assert_told(client.open(TWO).at("target").act("Write an object file").client, "test.o");
    assert!(std::fs::read(client.path("test.o")).unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn a_run_shows_its_output_and_how_it_ended() {
    let mut client = Client::start();
    let mut file = client.open(&read("cases/front-good.ll"));
    let shown = file.at("@main").act("Run @main").client.shown();
    assert!(shown.ends_with("total = 3.000000\n\n[`@main` ended with status 0]\n"), "{shown}");
    file.command("irlens.run", json!({"function": "init", "arguments": ["null", "1"]})).unwrap();
    assert_told(&client, "`@init` crashed: segmentation fault, on line ");
}

#[test]
fn the_graph_has_the_editors_ranges_and_no_function_has_none() {
    let mut client = rich();
    let file = client.open(TWO);
    let (inside, outside) = (file.position(file.cursor), file.position(0));
    let graph = file.client.request("irlens/cfg", json!({"uri": file.uri, "position": inside}));
    assert!(file.slice(&graph["blocks"][0]["range"]).ends_with("ret i32 %scaled"));
    let none = file.client.request("irlens/cfg", json!({"uri": file.uri, "position": outside}));
    assert!(none.is_null());
}

#[test]
fn a_warning_offers_to_reduce_the_file() {
    let mut client = Client::start();
    let shown =
        client.open(DIVIDES).at("%noise, $00").act("keeping division-by-zero").client.shown();
    assert!(shown.contains("udiv") && !shown.contains("add"), "{shown}");
    assert_told(&client, "reduced from 3 to 2 instructions");
}

#[test]
fn old_ir_is_mapped_to_the_lines_that_it_has() {
    let mut client = rich();
    let argument = json!({"function": "pick", "triple": "aarch64"});
    client.open(OLD).command("irlens.compile", argument).unwrap();
    let view = client.view(&last_shown(&client)["uri"]);
    let row = row_of(view["text"].as_str().unwrap(), "\tlsl");
    assert_eq!(view["sourceLines"][row], row_of(OLD, "mul"));
}
