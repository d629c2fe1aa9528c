//! Files that kill or hang LLVM, or make it touch files, in one session of the server.

use serde_json::{Value, json};
use testing::Client;

use super::{path, read};

const VALID: &str = "define i32 @f() {\n  ret i32 12345\n}\n";

/// What the user gets from a command on a hazard: its error, or else what it shows.
/// The next request works.
fn outcome(client: &mut Client, hazard: &str, command: &str, argument: Value) -> String {
    let canary = path("hardening/cases/canary.txt");
    let text = read(&format!("hardening/cases/{hazard}.ll"))
        .replace("canary.txt", canary.to_str().unwrap());
    let outcome = match client.open_as(&format!("{hazard}.ll"), &text).command(command, argument) {
        Ok(_) => client.shown(),
        Err(error) => error["message"].as_str().unwrap().into(),
    };
    client.file(&format!("{hazard}.ll")).close();
    assert!(!outcome.contains(read("hardening/cases/canary.txt").trim()));
    outcome
}

fn the_next_request_works(client: &mut Client, round: &str) {
    let text = VALID.replace("@f", &format!("@\"{round}\""));
    client
        .open_as(&format!("after-{round}.ll"), &text)
        .command("irlens.compile", json!({}))
        .unwrap();
    assert!(client.shown().contains(round));
}

#[test]
fn each_ends_in_a_clear_message_or_a_harmless_result() {
    let mut client = Client::start();
    for (hazard, expected) in [
        ("asm-error", "invalid instruction mnemonic 'bogus'"),
        ("asm-incbin", "reads a file"),
        ("asm-incbin-inline", "reads a file"),
        ("asm-include", "reads a file"),
        ("asm-print-stdout", "x86_64"),
        ("bad-cpu-attr", "kaveri"),
        ("bad-gc", "unsupported GC: nope"),
        ("isel-callconv", "Unsupported calling convention"),
        ("isel-foreign-intrinsic", "cannot compile `@f`"),
        ("isel-missing-feature", "cannot compile `@f`"),
        ("isel-scalable", "`@f`"),
        ("segv-aggregate-copy", "LLVM crashed on `@f`"),
        ("huge-object", ".zero\t8000000000"),
    ] {
        let outcome = outcome(&mut client, hazard, "irlens.compile", json!({}));
        assert!(outcome.contains(expected), "{hazard}: {outcome}");
        the_next_request_works(&mut client, hazard);
    }
}

#[test]
fn no_file_is_written_but_the_one_asked_for() {
    let mut client = Client::start();
    let gcov = json!({"passes": "insert-gcov-profiling"});
    assert!(outcome(&mut client, "gcov-writes", "irlens.runPasses", gcov).contains("refused"));
    let huge = outcome(&mut client, "huge-object", "irlens.compile", json!({"emit": "obj"}));
    assert!(huge.contains("past the limit of 256 MiB"), "{huge}");
    assert_eq!(client.path("").read_dir().unwrap().count(), 0);
    the_next_request_works(&mut client, "writing");
}

#[test]
fn endless_work_ends_at_the_time_limit() {
    let mut client = Client::launch().env("IRLENS_TIME_LIMIT", "1").start();
    for hazard in ["asm-rept", "hang-aggregate-copy", "hang-wide-int"] {
        let outcome = outcome(&mut client, hazard, "irlens.compile", json!({}));
        assert!(outcome.contains("limit"), "{hazard}: {outcome}");
    }
}
