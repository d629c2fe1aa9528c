//! Views follow edits, renames, choices and restarts, and say when they cannot.

use serde_json::{Value, json};
use testing::Client;

const THREE: &str = "; RUN: llc -mtriple=x86_64 < %s
; RUN: llc -mtriple=riscv64 -mattr=+m < %s

define void @before() {
  ret void
}

define i32 @name0(ptr %table, i32 %n) {
entry:
  call void @before()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 8 ; factor
  store volatile i32 %scaled, ptr %table
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %scaled
}

define void @after() {
  ret void
}
";

fn commands() -> Vec<(&'static str, Value)> {
    let passes = |mode| ("irlens.runPasses", json!({"passes": "instcombine,gvn", "mode": mode}));
    let mut commands = Vec::from(["preview", "diff", "steps", "blame"].map(passes));
    commands.extend([
        ("irlens.runPasses", json!({"passes": "inline", "mode": "remarks"})),
        ("irlens.compile", json!({})),
        ("irlens.compile", json!({"triple": "aarch64"})),
        ("irlens.showPressure", json!({})),
        ("irlens.showCfg", json!({"format": "picture"})),
        ("irlens.extractFunction", json!({})),
    ]);
    commands
}

/// Opens a view of the loop's function, and gives the content of its first page.
fn open(client: &mut Client, (command, mut argument): (&str, Value)) -> Value {
    let mut file = client.file("test.ll");
    let cursor = file.at("entry:").cursor;
    argument["position"] = file.position(cursor);
    file.command(command, argument).unwrap();
    let shown = client.all("irlens/show").pop().unwrap();
    client.view(shown.get("before").unwrap_or(&shown["uri"]))
}

/// Asks for a view again, as an editor does.
fn again(client: &mut Client, content: &Value) -> Value {
    let params = json!({"uri": content["uri"], "recipe": content["recipe"]});
    client.request("workspace/textDocumentContent", params)
}

/// A view's first page, and the text of each of its others.
fn whole(client: &mut Client, content: Value) -> (Value, Vec<Value>) {
    let outline = &content["outline"];
    let steps = outline["steps"].as_array().into_iter().flatten();
    let pages = steps.flat_map(|it| [&it["before"], &it["after"]]).chain(outline.get("after"));
    let texts = pages.map(|uri| client.view(uri)["text"].take()).collect();
    (content, texts)
}

fn started(text: &str) -> Client {
    let mut client = Client::launch().rich().start();
    client.open(text);
    client
}

#[test]
fn after_random_edits_and_switches_every_view_equals_a_fresh_one() {
    let mut random = fastrand::Rng::with_seed(22);
    let (mut client, mut fresh) = (started(THREE), Client::launch().rich().start());
    let mut views = Vec::from_iter(commands().into_iter().map(|it| open(&mut client, it)));
    let (mut name, mut factor, mut choices) = (0, 8, Vec::new());
    for round in 1..=10 {
        for change in 0..random.usize(1..4) {
            let mut file = client.file("test.ll");
            let mut choose = |command, argument: Value| choices.push((command, argument));
            match random.u8(..8) {
                0 | 1 => {
                    let old = std::mem::replace(&mut factor, 2 << random.u32(..9));
                    file.replace(&format!("{old} ; factor"), &format!("{factor} ; factor"));
                }
                2 => {
                    file.replace(&format!("@name{name}"), &format!("@name{}", name + 1));
                    name += 1;
                }
                3 => {
                    let new = format!("define void @new{round}.{change}() {{\n  ret void\n}}\n");
                    file.replace("define", &format!("{new}define"));
                }
                4 => {
                    file.replace("ret i32", "ret i3");
                    views = views.iter().map(|view| again(&mut client, view)).collect();
                    client.file("test.ll").replace("ret i3", "ret i32");
                }
                5 => {
                    let triple = random.choice([Some("aarch64"), Some("i686"), None]).unwrap();
                    choose("irlens.setTarget", json!({"triple": triple}));
                }
                6 => choose("irlens.setRunLine", json!({"runLine": random.usize(1..=2)})),
                _ => choose("irlens.setRelease", json!({"release": random.usize(20..=22)})),
            }
            if let Some((command, argument)) = choices.last() {
                client.file("test.ll").command(command, argument.clone()).unwrap();
            }
        }
        let text = client.file("test.ll").text().to_owned();
        let mut file = fresh.open(&text);
        for (command, argument) in &choices {
            file.command(command, argument.clone()).unwrap();
        }
        for (view, command) in views.iter_mut().zip(commands()) {
            *view = again(&mut client, view);
            let new = open(&mut fresh, command);
            let (ours, theirs) = (whole(&mut client, view.clone()), whole(&mut fresh, new));
            for key in ["text", "sourceLines", "marks", "data", "function", "failure", "title"] {
                assert_eq!(ours.0[key], theirs.0[key], "{key} of {} in round {round}", view["uri"]);
            }
            assert_eq!(ours.1, theirs.1, "{} in round {round}", view["uri"]);
        }
    }
    assert!(name > 0 && choices.len() > 2, "the seed leaves out a kind of change");
}

#[test]
fn the_editor_hears_of_each_edit_and_choice_and_of_the_files_end() {
    let mut client = started(THREE);
    let mut count = |change: fn(&mut Client)| {
        client.idle();
        let before = client.all("irlens/outdated").len();
        change(&mut client);
        client.idle();
        client.all("irlens/outdated").len() - before
    };
    assert_eq!(count(|it| _ = it.file("test.ll").replace("8 ;", "4 ;")), 1);
    assert_eq!(
        count(|it| _ = it.file("test.ll").command("irlens.setRunLine", json!({"runLine": 2}))),
        1
    );
    assert_eq!(count(|it| _ = it.file("test.ll").hover()), 0);
    assert_eq!(count(|it| it.file("test.ll").close()), 1);
}

#[test]
fn a_view_that_cannot_be_made_keeps_its_text_and_says_why() {
    let mut client = started(THREE);
    let views = Vec::from_iter(commands().into_iter().map(|it| open(&mut client, it)));
    client.file("test.ll").replace("%i, 8", "%i, ");
    for view in &views {
        let broken = again(&mut client, view);
        let is_kept = broken["failure"].is_string() && broken["text"] == view["text"];
        assert!(is_kept || broken["caveat"].to_string().contains("has errors"), "{broken}");
    }
    let text = client.file("test.ll").text().to_owned();
    let function = text.find("define i32").unwrap()..text.find("define void @after").unwrap();
    client.file("test.ll").edit(function, "");
    for view in &views {
        assert_eq!(again(&mut client, view)["failure"], "‘@name0’ is no longer defined");
    }
    client.file("test.ll").close();
    assert_eq!(again(&mut client, &views[0])["failure"], "its file is not open");
}

#[test]
fn a_new_server_makes_a_view_from_its_recipe() {
    let (mut old, mut new) = (started(THREE), Client::launch().rich().start());
    new.open_uri(old.uri("test.ll"), &THREE.replace("name0", "other").replace("8 ;", "12345 ;"));
    let view = again(&mut new, &open(&mut old, ("irlens.compile", json!({}))));
    assert!(view["text"].as_str().unwrap().contains("12345"), "{view}");
    assert!(view["uri"].as_str().unwrap().ends_with("/other.s"), "{view}");
}

#[test]
fn a_step_does_not_differ_where_values_were_only_renumbered() {
    let mut client = started(include_str!("../../editors/fixtures/numbered.ll"));
    let argument = json!({"passes": "instsimplify", "mode": "steps"});
    client.file("test.ll").command("irlens.runPasses", argument).unwrap();
    let step = &client.all("irlens/show").pop().unwrap()["steps"][0];
    assert_eq!((&step["removed"], &step["added"]), (&json!(2), &json!(1)));
}

#[test]
fn assembly_names_the_source_line_of_each_instruction() {
    let mut client = started(include_str!("../../editors/fixtures/blend.ll"));
    let origins = |client: &mut Client| {
        client.file("test.ll").command("irlens.compile", json!({"function": "blend"})).unwrap();
        client.view(&client.all("irlens/show").pop().unwrap()["uri"])["data"].take()
    };
    assert_eq!(origins(&mut client), Value::Null);
    client.write("blend.c", "int blend();");
    let lines = [(2, 0), (3, 1), (4, 2), (5, 3), (6, 3), (7, 4), (8, 5), (9, 5)];
    let lines = lines.map(|(ir, source)| [ir, 0, source]);
    assert_eq!(origins(&mut client), json!({"files": [client.uri("blend.c")], "lines": lines}));
}

#[test]
fn the_pressure_chart_adds_up_and_fits_any_width() {
    let mut client = started(include_str!("../performance/cases/mm4x4.ll"));
    let mut file = client.file("test.ll");
    let cursor = file.at("@mm").cursor;
    let position = file.position(cursor);
    file.command("irlens.showPressure", json!({"position": position})).unwrap();
    let uri = client.all("irlens/show").pop().unwrap()["uri"].take();
    let chart = client.view(&uri)["data"].take();
    let (list, number) =
        (|it: &Value| it.as_array().unwrap().clone(), |it: &Value| it.as_u64().unwrap());
    for (index, class) in list(&chart["classes"]).iter().enumerate() {
        for (row, counts) in (0..).zip(list(&chart["rows"])) {
            let ranges = list(&class["ranges"]).into_iter();
            let here =
                ranges.filter(|it| (number(&it["first"])..=number(&it["last"])).contains(&row));
            let lanes = std::collections::BTreeSet::from_iter(here.map(|it| number(&it["lane"])));
            assert_eq!(lanes.len() as u64, number(&counts["live"][index]), "row {row}");
            assert!(lanes.last() < Some(&number(&class["peak"])));
        }
    }
    // LLVM's own comments in the assembly count the moves.
    client.file("test.ll").command("irlens.compile", json!({"position": position})).unwrap();
    let assembly = client.view(&client.all("irlens/show").pop().unwrap()["uri"]);
    for (key, comment) in [("spills", "Spill"), ("reloads", "Reload")] {
        let marked: u64 = list(&chart["rows"]).iter().map(|row| number(&row[key])).sum();
        let expected = assembly["text"].as_str().unwrap().matches(comment).count();
        assert!(marked >= 8 && marked == expected as u64, "{marked} {key}, not {expected}");
    }
    for width in [40, 60, 120] {
        let view =
            client.request("workspace/textDocumentContent", json!({"uri": uri, "width": width}));
        let text = view["text"].as_str().unwrap();
        assert_eq!(text.lines().map(|line| line.chars().count()).max(), Some(width), "{text}");
        assert!(text.contains('↓') && text.contains("br label"), "{text}");
    }
}
