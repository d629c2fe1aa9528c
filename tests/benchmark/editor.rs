//! A session in an editor: open a file, break and fix operands all over it, and ask about them.

use std::collections::BTreeMap;
use std::time::Instant;

use serde_json::{Value, json};

use crate::growth::peak_megabytes;
use crate::{Client, Cost, quantile};

const PLACES: usize = 60;

/// The figures of a session, each as a share of the `peer`'s time or memory.
pub fn figures(text: &str, peer: Cost) -> Vec<(&'static str, f64)> {
    let places = places(text);
    let mut client = Client::start();
    let uri = client.uri("large.ll");
    let at = |(line, character): (usize, usize)| json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
    let document = json!({"uri": uri, "languageId": "llvm", "version": 0, "text": text});
    let opening = json!({"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": document}}).to_string();
    let opened = timed(|| {
        client.send_body(opening.as_bytes());
        assert!(!client.request("textDocument/definition", at(places[0])).is_null());
    });

    let mut times: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let mut edits = Vec::new();
    for (&(line, column), version) in places.iter().zip((1..).step_by(2)) {
        edits.push(timed(|| {
            assert!(edit(&mut client, &uri, version, (line, column, column), "zz"))
        }));
        assert!(!edit(&mut client, &uri, version + 1, (line, column, column + 2), ""));
        let screen = json!({"start": {"line": line.saturating_sub(30), "character": 0}, "end": {"line": line + 30, "character": 0}});
        for (figure, method, params) in [
            ("definition", "definition", at((line, column))),
            ("completion", "completion", at((line, column))),
            ("highlights", "documentHighlight", at((line, column))),
            (
                "tokens of a screen",
                "semanticTokens/range",
                json!({"textDocument": {"uri": uri}, "range": screen}),
            ),
            ("hover", "hover", at((line, 3))),
        ] {
            let ask = || {
                assert!(
                    !client.request(&format!("textDocument/{method}"), params).is_null(),
                    "{method}"
                )
            };
            times.entry(figure).or_default().push(timed(ask));
        }
    }
    let llvms = places.iter().zip((2 * PLACES as u32 + 1..).step_by(2)).take(5).map(
        |(&(line, _), version)| {
            let (end, fault) = (text.lines().nth(line).unwrap().len(), ", !nonnull !{}");
            let seconds = timed(|| {
                if !edit(&mut client, &uri, version, (line, end, end), fault) {
                    client.wait_for(|message| has_error(message, line));
                }
            });
            edit(&mut client, &uri, version + 1, (line, end, end + fault.len()), "");
            seconds
        },
    );
    let llvms = quantile(llvms.collect(), 0.5);
    client.idle();
    let mut figures = vec![
        ("open to definition", opened),
        ("edit, median", quantile(edits.clone(), 0.5)),
        ("LLVM's error after an edit", llvms),
        ("edit, p95", quantile(edits, 0.95)),
    ];
    figures.extend(times.into_iter().map(|(figure, samples)| (figure, quantile(samples, 0.5))));
    figures.iter_mut().for_each(|(_, seconds)| *seconds /= peer.seconds);
    figures.push((
        "the server's memory",
        peak_megabytes(client.process_id()).unwrap() / peer.megabytes,
    ));
    figures
}

/// The line and column of the first operand's name, in a seeded sample of integer instructions.
fn places(text: &str) -> Vec<(usize, usize)> {
    let operand = |line: &str| {
        let (_, rest) = line.strip_prefix("  %")?.split_once(" = ")?;
        let is_integer = ["add ", "sub ", "mul ", "and ", "or ", "shl "]
            .iter()
            .any(|opcode| rest.starts_with(opcode));
        Some(
            line.len() - rest.len() + rest.split(',').next()?.find('%').filter(|_| is_integer)? + 1,
        )
    };
    let all = text.lines().enumerate().filter_map(|(number, line)| Some((number, operand(line)?)));
    fastrand::Rng::with_seed(1).choose_multiple(all, PLACES)
}

/// Waits for the diagnostics of the new version, and says whether the line has an error.
fn edit(
    client: &mut Client,
    uri: &str,
    version: u32,
    (line, start, end): (usize, usize, usize),
    text: &str,
) -> bool {
    let range = json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}});
    let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"range": range, "text": text}]});
    client.received.clear();
    client.notify("textDocument/didChange", params);
    has_error(&client.wait_for(|message| message["params"]["version"] == version), line)
}

fn has_error(published: &Value, line: usize) -> bool {
    let is_here = |found: &Value| found["severity"] == 1 && found["range"]["start"]["line"] == line;
    published["params"]["diagnostics"].as_array().is_some_and(|all| all.iter().any(is_here))
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
