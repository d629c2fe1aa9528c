//! irlens's own safe fixes, flags and merges are held to the prover.

use std::collections::BTreeSet;

use document::Edit;
use serde_json::Value;
use testing::{Client, Project, ir_files, llvm, read, report, repository_path};

use super::reports;

/// The verdicts on the functions that an edit has changed. None may be `incorrect`.
#[track_caller]
fn verdicts(before: &str, after: &str) -> Vec<Value> {
    let (old, new) = (document::parse(before), document::parse(after));
    let bodies = |document: &document::Document| {
        let items = document.modules().flat_map(|it| it.items()).filter(|it| it.body().is_some());
        Vec::from_iter(
            items.map(|it| (it.name().unwrap().to_owned(), it.text()[it.entity_range].to_owned())),
        )
    };
    let (old, project) =
        (bodies(&old), Project::new().with("old.ll", before).with("new.ll", after));
    let changed = bodies(&new)
        .into_iter()
        .filter(|new| old.iter().any(|old| old.0 == new.0 && old.1 != new.1));
    let found = Vec::from_iter(changed.flat_map(|(name, _)| {
        reports(&project, &["old.ll", "new.ll", "--unroll=2", "--function", &name])
    }));
    assert!(found.iter().all(|it| it["verdict"] != "incorrect"), "{found:?}\n{before}\n{after}");
    found
}

/// The rules of which some fix of `text` with this applicability is proved.
fn proved_rules(text: &str, rules: &str, applicability: &str) -> BTreeSet<String> {
    let project = Project::new().with("a.ll", text);
    let found = project.check(&["a.ll", "--select", rules, "--target", "x86_64-linux-gnu"]).json();
    let fixable =
        found.as_array().unwrap().iter().filter(|it| it["fix"]["applicability"] == applicability);
    // A fix that reads more bytes says that it takes them for granted.
    let fixable =
        fixable.filter(|it| !it["fix"]["message"].as_str().unwrap().contains("can be read"));
    let is_proved = |finding: &&Value| {
        let fixed = Edit::apply(text.as_bytes(), &report::edits(text, finding).unwrap());
        verdicts(text, str::from_utf8(&fixed).unwrap()).iter().any(|it| it["verdict"] != "unknown")
    };
    fixable.filter(is_proved).map(|finding| finding["code"].as_str().unwrap().into()).collect()
}

#[test]
fn the_safe_fixes_of_lints_are_refinements() {
    let folders = ["style", "suspicious", "ub"]
        .map(|it| repository_path("analysis/lint/tests/cases").join(it));
    let texts = folders.iter().flat_map(|folder| ir_files(folder)).map(read);
    let valid = texts.filter(|text| llvm::error(text).is_none());
    let proved = BTreeSet::from_iter(
        valid.flat_map(|text| proved_rules(&text, "style,suspicious,ub", "safe")),
    );
    assert!(
        ["unused-value", "unreachable-block"].iter().all(|&it| proved.contains(it)),
        "{proved:?}"
    );
}

#[test]
fn merged_loads_and_stores_are_refinements() {
    let cases = ["pos1-field-copy", "pos2-mixed-zero-test"]
        .map(|name| format!("tests/performance/cases/{name}.ll"));
    let files = cases.into_iter().chain(["examples/coalescing.ll".into()]);
    let rules = "coalesce-loads,coalesce-stores";
    let proved = BTreeSet::from_iter(
        files.flat_map(|file| proved_rules(&read(repository_path(file)), rules, "unsafe")),
    );
    assert_eq!(Vec::from_iter(proved).join(","), rules);
}

#[test]
fn the_flags_that_llvm_proves_are_refinements() {
    const OPERATIONS: [&str; 9] =
        ["add", "sub", "mul", "shl", "lshr", "udiv", "or", "and", "icmp ult"];
    let (mut client, mut changed) = (Client::start(), 0);
    for seed in 0..20 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut text = format!(
            "define void @f(i8 %x, i8 %y) {{\n  %v0 = and i8 %x, {}\n  %v1 = lshr i8 %y, {}\n",
            random.u8(..64),
            random.u8(2..7)
        );
        for index in 2..7 {
            let (operation, left) = (random.choice(OPERATIONS).unwrap(), random.usize(..index));
            let right = if random.bool() {
                format!("%v{}", random.usize(..index))
            } else {
                random.u8(1..5).to_string()
            };
            let widen =
                if operation.starts_with("icmp") { "zext i1 %t to i8" } else { "xor i8 %t, 0" };
            text += &format!("  %t = {operation} i8 %v{left}, {right}\n  %v{index} = {widen}\n  call void @use(i8 %v{index})\n").replace("%t", &format!("%t{index}"));
        }
        text += "  ret void\n}\ndeclare void @use(i8)\n";
        let mut file = client.open_as(&format!("{seed}.ll"), &text);
        if file.at("$0@f").action_titles().iter().any(|title| title.contains("every flag")) {
            let found = verdicts(&text, file.act("every flag").text());
            assert!(found.iter().all(|it| it["verdict"] != "unknown"), "{found:?}");
            changed += found.len();
        }
    }
    assert!(changed >= 10, "{changed}");
}
