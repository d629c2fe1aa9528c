//! The release in an editor.

use std::fs;

use serde_json::{Value, json};
use testing::Client;

use super::user_build::with_script;
use super::{LLVM_19, function, with_ident};

fn release(client: &mut Client) -> Value {
    client.idle();
    let status = client.all("irlens/status").pop().unwrap();
    json!([status["release"], status["releaseSource"]])
}

#[test]
fn the_release_follows_the_text_until_one_is_chosen() {
    let mut client = Client::launch().rich().start();
    let mut file = client.open("@a = global float 0.5\n@b = global float 0.1\n");
    assert_eq!(file.problems(), ["invalid-constant: @b = global float 0.1"]);
    assert_eq!(file.replace("0.5", "+inf").problems(), ["new-syntax: @a = global float +inf"]);
    assert_eq!(release(&mut client), json!([23, "as its syntax shows"]));
    client.configure(json!({"llvmVersion": 24}));
    assert_eq!(release(&mut client), json!([24, "as you have set"]));
    client.file("test.ll").command("irlens.setRelease", json!({"release": 19})).unwrap();
    assert_eq!(release(&mut client)[0], 19);
    let mut file = client.file("test.ll");
    assert_eq!(file.at("$0+inf").act("Rewrite for LLVM 19").problems(), [""; 0]);
    assert!(file.text().contains("0x7FF0000000000000"));
}

#[test]
fn hover_explains_the_new_forms() {
    let mut client = Client::start();
    let mut file = client.open("@a = global float f0x3FC00000\ndeclare void @g(b8) flatten\n");
    assert!(file.at("f0x$03F").hover().contains("`1.5`"));
    assert!(file.at("$0b8").hover().contains("raw memory"));
    assert!(file.at("$0flatten").hover().contains("inlined"));
}

#[test]
fn completion_offers_only_what_the_release_reads() {
    let offered = |version: u8, line: &str| {
        let mut client = Client::launch().settings(json!({"llvmVersion": version})).start();
        let mut file = client.open(&function(line));
        // The list of intrinsics may come late.
        file.at(&format!("{line}$0")).request("completion", json!({}));
        file.client.idle();
        file.request("completion", json!({})).to_string()
    };
    for (first, line, word) in [
        (20, "%r = icmp ", "\"samesign\""),
        (23, "%r = atomicrmw ", "\"elementwise\""),
        (19, "%r = call i8 @llvm.sc", "llvm.scmp"),
    ] {
        assert!(
            offered(first, line).contains(word) && !offered(first - 1, line).contains(word),
            "{word}"
        );
    }
}

#[test]
fn an_action_adds_only_the_flags_that_the_release_has() {
    let text = "define i64 @f(i32 noundef %i) {\n  %a = and i32 %i, 7\n  %b = add i32 %a, 1\n  %c = zext i32 %b to i64\n  ret i64 %c\n}\n";
    let mut client = Client::start();
    assert!(client.open(text).at("$0define").act("Add every flag").text().contains("zext nneg"));
    let mut file = client.open_as("old.ll", &with_ident(text, "clang version 17.0.6"));
    let flagged = file.at("$0define").act("Add every flag").text();
    assert!(flagged.contains("add nuw nsw") && !flagged.contains("nneg"), "{flagged}");
}

#[test]
fn a_rebuilt_program_is_noticed() {
    let script = |verdict: &str| {
        format!("[ \"$1\" = --version ] && exec {LLVM_19}/llvm-as --version\n{verdict}")
    };
    let build = with_script("llvm-as", &script("exit 0"));
    let mut client =
        Client::launch().rich().settings(json!({"llvmBin": build.path("build")})).start();
    assert_eq!(client.open("@g = global i8 0\n").problems(), [""; 0]);
    assert_eq!(release(&mut client), json!([19, "that of your build"]));
    let rejects = script("echo 'llvm-as: <stdin>:1:6: error: no globals' >&2; exit 1");
    fs::write(build.path("build/bin/llvm-as"), format!("#!/bin/sh\n{rejects}\n")).unwrap();
    client.wait_for(|message| message["params"]["diagnostics"][0]["code"] == "llvm-parser");
}

#[test]
fn a_later_setting_cannot_name_programs() {
    let build = with_script("llvm-as", "touch \"$0.ran\"");
    let mut client = Client::start();
    client.configure(json!({"llvmBin": build.path("build")}));
    assert_eq!(client.open("@g = global i8 0\n").problems(), [""; 0]);
    assert!(
        client.notices()[0].contains("irlens.llvmBin")
            && !build.path("build/bin/llvm-as.ran").exists()
    );
}
