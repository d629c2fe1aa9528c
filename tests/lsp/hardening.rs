//! The server leaves no worker behind, keeps names inert, and lasts through days of use.

#![cfg(target_os = "linux")]

use std::fs;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};
use serde_json::{Value, json};
use testing::Client;

const LLVM_REJECTS: &str = "@g = common global i32 1\n";

fn workers(client: &Client) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", client.process_id())).unwrap().flatten();
    let children =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let children: String = children.collect();
    children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

#[test]
fn the_server_reserves_little_of_a_limit_on_memory() {
    let client = Client::launch().env("RAYON_NUM_THREADS", "2").start();
    let status = fs::read_to_string(format!("/proc/{}/status", client.process_id())).unwrap();
    let data = status.lines().find_map(|line| line.strip_prefix("VmData:")).unwrap();
    let kibibytes: u64 = data.trim_end_matches("kB").trim().parse().unwrap();
    assert!(kibibytes < 512 << 10, "{data}");
}

/// Fails unless each process ends after `act`.
fn assert_end(processes: &[Pid], act: impl FnOnce()) {
    assert!(!processes.is_empty());
    let open = |&process| pidfd_open(process, PidfdFlags::empty()).unwrap();
    let handles: Vec<_> = processes.iter().map(open).collect();
    act();
    for handle in handles {
        let hang = Timespec { tv_sec: 120, tv_nsec: 0 };
        assert_eq!(poll(&mut [PollFd::new(&handle, PollFlags::IN)], Some(&hang)), Ok(1));
    }
}

fn resident_kilobytes(client: &Client) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", client.process_id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

#[test]
fn no_worker_outlives_the_server() {
    for end in [Client::kill, Client::close_input] {
        let mut client = Client::start();
        assert_eq!(client.open(LLVM_REJECTS).problems().len(), 1);
        assert_end(&workers(&client), || end(&mut client));
    }
}

#[test]
fn markup_in_names_stays_text_in_hover() {
    const NAME: &str = "\"` ``` <img src=x> [a](command:b) ![c](d)\"";
    let text = "%NAME = type { i32, i32 }
define i32 @NAME(ptr %p) {
entry:
  br label %\"l`<img src=x>[a](command:b)\"
\"l`<img src=x>[a](command:b)\":
  %NAME = phi i32 [ 0, %entry ], [ %next, %\"l`<img src=x>[a](command:b)\" ]
  %field = getelementptr %NAME, ptr %p, i32 %NAME, i32 1
  store i32 0, ptr %field
  %next = add i32 %NAME, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %\"l`<img src=x>[a](command:b)\", label %exit
exit:
  ret i32 %next
}
"
    .replace("NAME", NAME);
    let mut client = Client::start();
    let mut file = client.open(&text);
    assert_eq!(file.problems(), [""; 0]);
    let mut quoted = 0;
    for (cursor, _) in text.match_indices(['%', '@', '"']) {
        file.cursor = cursor + 1;
        let hover = file.hover();
        quoted += usize::from(hover.contains("img src"));
        for event in pulldown_cmark::Parser::new_ext(&hover, pulldown_cmark::Options::ENABLE_TABLES)
        {
            use pulldown_cmark::{Event, Tag};
            let is_markup = match &event {
                Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
                Event::Start(Tag::Link { dest_url, .. }) => !dest_url.starts_with("https://"),
                _ => false,
            };
            assert!(!is_markup, "{event:?} in:\n{hover}");
        }
    }
    assert!(quoted >= 9, "only {quoted} hovers quote a name");
}

#[test]
fn memory_levels_off_over_ten_thousand_edits() {
    const ROUNDS: usize = 100;
    const EDITS: usize = 100;
    let mut client = Client::start();
    let mut readings = Vec::new();
    for round in 0..ROUNDS {
        let text =
            format!("define i32 @f{round}(i32 %n) {{\n  %v = add i32 %n0, 1\n  ret i32 %v\n}}\n");
        let mut file = client.open_as(&format!("{round}.ll"), &text);
        for edit in 0..EDITS {
            // A name that was never seen before, as whatever interns names must forget them too.
            let operand = file
                .text()
                .split([' ', ','])
                .find(|word| word.starts_with("%n0"))
                .unwrap()
                .to_owned();
            file.replace(&operand, &format!("%n0{round}_{edit}{}", "x".repeat(200)));
            let method = ["hover", "codeLens", "documentHighlight", "documentSymbol"][edit % 4];
            file.request(method, Value::Null);
        }
        file.replace("(i32 %n)", &format!("(i32 %n0{round}_{}{})", EDITS - 1, "x".repeat(200)));
        assert_eq!(file.problems(), [""; 0]);
        file.request("semanticTokens/full", json!({}));
        file.close();
        client.received.clear();
        readings.push(resident_kilobytes(&client));
    }
    let lowest = |readings: &[u64]| *readings.iter().min().unwrap();
    let (early, late) = (lowest(&readings[30..50]), lowest(&readings[80..]));
    assert!(late < early + 4096, "memory grows: {readings:?} kB");
}
