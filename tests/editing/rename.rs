//! Rename keeps the module, and refuses what would not.

use serde_json::{Value, json};
use testing::File;

use super::{NAMES, UNWIND, VALID, client, nameless, names, printed, string};

/// The refusal, if there is one.
fn rename(file: &mut File, name: &str) -> Result<(), String> {
    let params = file.params(json!({"newName": name}));
    let edit = file.client.try_request("textDocument/rename", params);
    edit.map(|edit| file.client.apply(&edit)).map_err(|error| string(&error["message"]).into())
}

fn renamed(text: &str, place: &str, name: &str) -> String {
    let mut client = client();
    let mut file = client.open(text);
    rename(file.at(place), name).unwrap();
    file.text().into()
}

/// Each label with its comment, whose order LLVM is free to choose.
fn predecessors(text: &str) -> Vec<Vec<&str>> {
    let listing = text.lines().filter_map(|line| line.split_once("; preds = "));
    let sorted = listing.map(|(label, list)| {
        let mut words: Vec<_> = list.split(", ").chain([label]).collect();
        words.sort_unstable();
        words
    });
    sorted.collect()
}

#[test]
fn renaming_every_name_keeps_the_module() {
    let mut client = client();
    for text in VALID {
        let mut file = client.open(text);
        for count in 1000.. {
            let is_old = |name: &str| {
                !name.contains("new")
                    && !name.contains("llvm.")
                    && !name[1..].parse().is_ok_and(|number: u32| number >= 1000)
            };
            let Some((start, name)) = names(file.text()).find(|(_, name)| is_old(name)) else {
                break;
            };
            let new = if name.starts_with(['!', '#']) {
                count.to_string()
            } else {
                format!("new é{count}")
            };
            file.cursor = start;
            rename(&mut file, &new).unwrap();
            assert!(count < 1100, "a rename changes nothing in:\n{}", file.text());
        }
        assert_eq!(nameless(file.text()), nameless(text));
        file.close();
    }
}

#[test]
fn strings_and_other_comments_stay() {
    let text = renamed(NAMES, "(i32 $0%count)", "n");
    assert_eq!(text.matches("%count").count(), 2);
    assert!(text.contains("c\"%count\\00\"") && text.contains("%n, 1 ; %count stays"));
}

#[test]
fn lists_of_predecessors_stay_as_llvm_prints_them() {
    for (place, name) in [("label $0%4", "a.long.name"), ("$08:", "x"), ("preds = $0%2", "entry")] {
        let text = renamed(UNWIND, place, name);
        assert!(text.contains(&format!("%{name}")));
        assert_eq!(predecessors(&text).len(), 3);
        let without_numbers =
            |text: &str| text.replace(|digit: char| digit.is_ascii_digit(), "N").replace("NN", "N");
        let [ours, llvms] = [&text, &printed(&text, "verify")].map(|text| without_numbers(text));
        assert_eq!(predecessors(&ours), predecessors(&llvms));
    }
}

#[test]
fn a_name_gets_the_quotes_that_it_needs() {
    for (wanted, written) in [
        ("plain.name", "%plain.name"),
        ("%sigil", "%sigil"),
        ("two words", "%\"two words\""),
        ("1st", "%\"1st\""),
        ("\"7\"", "%\"7\""),
        ("a\"b\\", "%\"a\\22b\\\\\""),
        ("größe", "%\"größe\""),
    ] {
        let text = renamed("define i8 @f(i8 %a) {\n  ret i8 %a\n}\n", "%a", wanted);
        assert_eq!(text, format!("define i8 @f(i8 {written}) {{\n  ret i8 {written}\n}}\n"));
    }
}

#[test]
fn naming_an_implicit_value_shifts_the_numbers_after_it() {
    let text = renamed(NAMES, "add i32 %0, $0%2", "length");
    let expected = "  %length = call i32 @puts(ptr @0)
  br i1 %c, label %2, label %4
  add i32 %0, %length
  br label %4
  phi i32 [ %3, %2 ], [ 0, %1 ]
  ret i32 %5
";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_block_is_renamed_where_its_address_is_taken() {
    assert!(renamed(NAMES, "[label $0%1]", "target").contains("blockaddress(@jump, %target)"));
}

#[test]
fn a_comdat_follows_its_global_and_not_the_reverse() {
    let text = renamed(NAMES, "ptr $0@shared", "own");
    assert!(text.contains("$own = comdat any") && text.contains("@own(i32 %count) #0 comdat {"));
    let text = renamed(NAMES, "$shared", "group");
    assert!(text.contains("@shared(i32 %count) #0 comdat($group) {"), "{text}");
}

#[test]
fn refusals_say_why() {
    let mut client = client();
    let mut file = client.open(NAMES);
    for (place, name, reason) in [
        ("%next", "done", "`%done` is already defined"),
        ("%next", "\"\\65xit\"", "`%exit` is already defined"),
        ("@jump", "puts", "`@puts` is already defined"),
        ("!note $0!1", "0", "`!0` is already defined"),
        ("%next", "", "cannot be empty"),
        ("%next", "7", "numbered by their order"),
        ("!note $0!1", "name", "can only have a number"),
        ("@jump", "llvm.jump", "meaning to LLVM"),
        ("@llvm.smax", "max", "meaning to LLVM"),
        ("alloca", "x", "no name here"),
    ] {
        let refusal = rename(file.at(place), name).unwrap_err();
        assert!(refusal.contains(reason), "{place} as {name}: {refusal}");
    }
    file.replace("%done = icmp", "%next = icmp");
    assert!(rename(file.at("%next"), "x").unwrap_err().contains("defined twice"));
    assert!(rename(file.at("%done"), "x").unwrap_err().contains("not defined"));
}

#[test]
fn the_editor_is_offered_the_name_without_its_sigil() {
    let mut client = client();
    let mut file = client.open(NAMES);
    for (place, name) in [("%next", "next"), ("exit:", "exit"), ("@\"🦀", "\"🦀 total\"")] {
        let offer = file.at(place).request("prepareRename", Value::Null);
        assert_eq!([string(&offer["placeholder"]), file.slice(&offer["range"])], [name; 2]);
    }
}

#[test]
fn a_global_without_a_name_has_nothing_to_rename() {
    let mut client = client();
    let mut file = client.open("global i32 0\n");
    assert!(file.at("$0global").request("prepareRename", json!({})).is_null());
}
