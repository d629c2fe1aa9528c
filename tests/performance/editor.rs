use serde_json::json;
use testing::{Client, llvm};

use super::merging::pair;
use super::spills::accumulators;
use super::{X86, assert_has, case};

const SUM: &str = "target triple = \"x86_64-unknown-linux-gnu\"
define double @sum(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi double [ 0.0, %entry ], [ %added, %loop ]
  %address = getelementptr double, ptr %p, i64 %i
  %value = load double, ptr %address
  %added = fadd double %total, %value
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret double %added
}
";

/// What the first function's lens says of its registers.
fn title(client: &mut Client, text: &str) -> String {
    let lens = client.open(text).lenses().swap_remove(0);
    lens["command"]["title"].as_str().unwrap().trim_end_matches(" · Tools…").into()
}

/// The hover on the name of the text's first function.
fn details(client: &mut Client, text: &str) -> String {
    let mut file = client.open(text);
    let start = text.find("define").unwrap();
    file.cursor = start + text[start..].find('@').unwrap() + 1;
    file.hover().replace(['\\', '`'], "")
}

#[test]
fn a_lens_gives_the_peak_and_the_spills() {
    let client = &mut Client::start();
    assert_eq!(title(client, SUM), "4/15 general, no spills");
    assert_has(
        &details(client, SUM),
        &["4 of 15 general-purpose registers, 2 of 16 vector registers", "no spills on x86-64"],
    );
    assert_has(&title(client, &case("mm4x4")), &["25/15 general, 19 spills"]);
    let wide = SUM.replace("%n) {", "%n) \"target-cpu\"=\"skylake-avx512\" {");
    assert_has(&details(client, &wide), &["2 of 32 vector registers", "skylake-avx512"]);
    assert_has(&title(client, &case("gpu-wg256")), &["GPR, 2 spills"]);
    assert_has(
        &details(client, &case("gpu-wg256")),
        &["0 VGPR spills, 2 SGPR spills", "occupancy"],
    );
}

#[test]
fn where_spills_are_not_known_the_lens_estimates_and_hover_says_why() {
    let client = &mut Client::start();
    let on = |triple| SUM.replace("x86_64-unknown-linux-gnu", triple);
    let with = |extra| format!("{X86}{}", accumulators(2, "i64", extra));
    let texts = [
        (on("nvptx64"), "no registers for nvptx64"),
        (on("wasm32"), "no registers for wasm32"),
        (with("call void @llvm.gone()") + "declare void @llvm.gone()", "LLVM 22 has no @llvm.gone"),
        (
            with("%id = call i32 @llvm.amdgcn.workitem.id.x()\n  store i32 %id, ptr %p"),
            "LLVM crashed",
        ),
        (with("%broken = add i32 %i"), "has errors"),
    ];
    for (text, reason) in texts {
        assert!(title(client, &text).starts_with("about "));
        assert_has(&details(client, &text), &["spills are not known", reason]);
    }
    let client = &mut Client::launch().without_llvm().start();
    assert_eq!(title(client, SUM), "about 4/15 general");
}

#[test]
fn unoptimized_code_is_offered_the_figures_after_o2() {
    let mut client = Client::start();
    assert_eq!(title(&mut client, &case("mm-preopt")), "not optimized");
    let shown = client.file("test.ll").at("define").act("register pressure").client.shown();
    assert_has(&shown, &["After default<O2>", "8 spills and 8 reloads", "│"]);
}

#[test]
fn hover_shows_what_is_live() {
    let mut client = Client::start();
    let mut file = client.open(SUM);
    let live = "after this instruction: `%p`, `%n`, `%i`, `%added`. It is the last use of `%total`, `%value`.";
    assert_has(
        &file.at("= $0fadd").hover(),
        &[live, "an estimate: 3 of 15 general-purpose registers, 1 of 16 vector"],
    );
    assert_has(&file.at("$0ret").hover(), &["after this instruction: nothing"]);
    file.close();
    let mut file = client.open(&case("mm4x4"));
    assert_has(
        &file.at("void @$0mm(").hover(),
        &["in the loop `%for.cond14.preheader`: 8 spills and 8 reloads"],
    );
    assert_has(
        &file.at("%17 = $0load").hover(),
        &["21 of 16 vector registers", "This loop has 8 spills"],
    );
}

#[test]
fn hints_show_pressure_only_when_asked_for() {
    let labels = |settings| {
        let hints = Client::launch().settings(settings).start().open(SUM).inlay_hints();
        let labels = hints.iter().filter_map(|hint| hint["label"].as_str()?.strip_prefix("live: "));
        labels.map(String::from).collect::<Vec<_>>()
    };
    assert!(labels(json!({})).is_empty());
    let shown = labels(json!({"inlayHints": {"pressure": true}}));
    assert_eq!((shown.len(), &*shown[4], &*shown[9]), (10, "3/15 general, 2/16 vector", "0"));
}

#[test]
fn hover_shows_a_layout_with_the_addressed_field_marked() {
    let mut client = Client::start();
    let mut file = client.open(&format!(
        "{X86}%inner = type <{{ i8, i32 }}>
%outer = type {{ i8, i64, %inner }}
define void @f(ptr %p, i64 %i) {{
  %slot = alloca {{ i16, float }}
  %deep = getelementptr %outer, ptr %p, i64 %i, i32 2, i32 1
  %byte = getelementptr i8, ptr %slot, i64 4
  ret void
}}
"
    ));
    let outer = [
        "size 24 bytes, alignment 8, 10 bytes of padding",
        "| 0 | `i8` | 0 | 1 | 7 |",
        "| 2 | `%inner` | 16 | 5 | 3 |",
    ];
    assert_has(&file.at("%out$0er = type").hover(), &outer);
    assert_has(
        &file.at("%deep = $0get").hover(),
        &["`%p + 24 × %i + 17`", "size 5 bytes, alignment 1", "| → 1 | `i32` | 1 | 4 |"],
    );
    assert_has(&file.at("getelementptr %o$0uter").hover(), &["| → 2 | `%inner` |"]);
    assert_has(&file.at("alloca { i$016").hover(), &["size 8 bytes, alignment 4"]);
    assert_has(&file.at("%byte = $0get").hover(), &["| → 1 | `float` | 4 | 4 |"]);
    assert_has(
        &file.replace(X86, "").at("%out$0er = type").hover(),
        &["size 20", "default layout"],
    );
}

#[test]
fn hover_says_what_alone_blocks_a_merge() {
    let mut client = Client::start();
    let mut advice = |text: &str, place: &str| {
        let mut file = client.open(text);
        let hover = file.at(place).hover();
        file.close();
        hover
    };
    let blocked = advice(&case("trap1-overlap"), "%v1 = $0load");
    assert_has(&blocked, &["store to `%d0` may alias the load from `%s1`", "8 accesses become 2"]);
    let strict = pair("")
        .replace("x86_64-unknown-linux-gnu", "riscv64")
        .replace("align 4", "align 4, !noundef !{}");
    assert_has(
        &advice(&strict, "%a = $0load"),
        &["needs alignment 8", "only 4 is known", "2 loads become 1"],
    );
    let stalled = pair("").replace("  %a = load", "  store i8 1, ptr %second\n  %a = load");
    assert_has(&advice(&stalled, "%a = $0load"), &["must wait for the store to `%second`"]);
    assert!(!advice(&pair("store i32 0, ptr %second"), "%a = $0load").contains("Merging"));
}

#[test]
fn a_hint_has_its_quick_fix() {
    let mut client = Client::start();
    let mut file = client.open(&pair(""));
    assert!(file.diagnostics().iter().any(|found| found["code"] == "coalesce-loads"));
    let after = file.at("%a = $0load").act("Load them as 8 bytes at once").text().to_owned();
    assert_eq!(after.matches("= load").count(), 1);
    llvm::run("llvm-as", &[], &after).exits(0);
}

#[test]
fn an_action_loads_the_whole_struct() {
    const TITLE: &str = "Load the whole `%pair` and extract its fields";
    let mut client = Client::start();
    let mut file = client.open(&pair(""));
    let after = file.at("%b = $0load").act(TITLE).text().to_owned();
    assert_has(
        &after,
        &[
            "%wide1 = load %pair, ptr %p, align 4",
            "%a = extractvalue %pair %wide1, 0",
            "%b = extractvalue %pair %wide1, 1",
        ],
    );
    llvm::run("llvm-as", &[], &after).exits(0);
    file.close();

    let mut file = client.open(&pair("").replace("{ i32, i32 }", "{ i32, i32, i32 }"));
    let titles = file.at("%a = $0load").action_titles();
    assert!(
        titles.contains(&format!("{TITLE}, assuming that all its 12 bytes can be read")),
        "{titles:?}"
    );
}
