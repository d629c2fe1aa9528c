//! The outline, workspace symbols, the call hierarchy, folding and selection ranges.

use serde_json::{Value, json};
use testing::Client;

use super::{DEBUG, NAMES, UNWIND, client, list, string};

/// The symbols, written as `parent[child, child]`.
fn tree(symbols: &Value) -> String {
    let one = |symbol: &Value| match tree(&symbol["children"]).as_str() {
        "" => string(&symbol["name"]).to_owned(),
        children => format!("{}[{children}]", string(&symbol["name"])),
    };
    list(symbols).iter().map(one).collect::<Vec<_>>().join(", ")
}

#[test]
fn the_outline_has_each_named_item_and_label() {
    let outline = client().open(NAMES).request("documentSymbol", Value::Null);
    assert_eq!(
        tree(&outline),
        "%pair, %\"größe 🦀\", %0, $shared, @0, @\"🦀 total\", @targets, @other, \
         @shared[entry:, \"loop ∑\":, exit:], @implicit, @jump[1:], @puts, @llvm.smax.i32, #0, !notes"
    );
    assert_eq!(outline[8]["detail"], "i32 (i32)");
}

#[test]
fn the_outline_demangles() {
    let text = "declare void @_ZN2ns3Box4openEi(i32)
declare void @_ZN4core3fmt5write17h0123456789abcdefE()
declare void @_RNvCs1234_7mycrate4main()
declare void @_Zbroken()
";
    let outline = client().open(text).request("documentSymbol", Value::Null);
    assert_eq!(tree(&outline), "ns::Box::open(int), core::fmt::write, mycrate::main, @_Zbroken");
    assert_eq!(outline[0]["detail"], "@_ZN2ns3Box4openEi");
}

#[test]
fn a_pass_dump_is_outlined_and_folded_by_pass() {
    let mut client = client();
    let mut file = client.open(include_str!("cases/dump.ll"));
    let outline = file.request("documentSymbol", Value::Null);
    assert_eq!(
        tree(&outline),
        "After SROAPass on twice[@twice[entry:]], After InstCombinePass on twice[@twice], \
         After Finalize ISel (finalize-isel)"
    );
    let banner = "; *** IR Dump After InstCombinePass on twice ***";
    assert_eq!(file.slice(&outline[1]["selectionRange"]), banner);
    let folds = file.request("foldingRange", Value::Null);
    assert_eq!(folds[1], json!({"startLine": 6, "endLine": 10}));
}

#[test]
fn a_client_without_trees_gets_a_flat_outline() {
    let flat =
        json!({"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": false}}});
    let mut client = Client::launch().without_llvm().capabilities(flat).start();
    let outline = client.open(DEBUG).request("documentSymbol", Value::Null);
    assert_eq!([&outline[2]["name"], &outline[2]["containerName"]], ["entry:", "twice(int)"]);
}

#[test]
fn workspace_symbols_come_from_saved_and_open_files() {
    let mut client = client();
    client.write("a/debug.ll", DEBUG);
    client.write("notes.txt", "define void @twice_over() {\n");
    client.open("@two.ice = global i8 0\ndeclare void @twice_declared()\n");
    let search =
        |client: &mut Client| tree(&client.request("workspace/symbol", json!({"query": "TWice"})));
    assert_eq!(search(&mut client), "twice(int), @two.ice");
    client.write("a/debug.ll", "%twice = type opaque\n");
    assert_eq!(search(&mut client), "%twice, @two.ice");
}

#[test]
fn calls_in_both_directions() {
    let mut client = client();
    let mut file = client.open(NAMES);
    let item = file.at("call i32 $0@shared").request("prepareCallHierarchy", Value::Null)[0].take();
    for (method, end, function, callee) in [
        ("incomingCalls", "from", "@jump", "@shared"),
        ("outgoingCalls", "to", "@llvm.smax.i32", "@llvm.smax.i32"),
    ] {
        let calls = file.client.request(&format!("callHierarchy/{method}"), json!({"item": item}));
        let [call] = list(&calls) else { panic!("{method}: {calls}") };
        assert_eq!(call[end]["name"], function);
        assert_eq!(file.slice(&call["fromRanges"][0]), callee);
    }
}

#[test]
fn folds() {
    let mut client = client();
    let mut file = client.open(&format!("; one\n; two\n{UNWIND}"));
    let folds = file.request("foldingRange", Value::Null);
    let word = |line: &Value| file.line(&json!({"line": line})).split(' ').next().unwrap();
    let span = |fold: &Value| format!("{} {}", word(&fold["startLine"]), word(&fold["endLine"]));
    let spans: Vec<_> = list(&folds).iter().map(span).collect();
    let expected = [
        "declare declare",
        "define ret",
        "4: to",
        "6: resume",
        "8: br",
        "9: ret",
        "switch ]",
        "; ;",
    ];
    assert_eq!(spans, expected);
}

#[test]
fn a_selection_grows_along_the_grammar() {
    let mut client = client();
    let mut file = client
        .open("define void @f() {\nentry:\n  call void @g(i32 1, ptr $0null)\n  ret void\n}\n");
    let positions = json!({"positions": [file.position(file.cursor)]});
    let response = file.request("selectionRange", positions);
    let ranges = std::iter::successors(response.get(0), |inner| inner.get("parent"));
    let texts: Vec<_> = ranges.map(|selection| file.slice(&selection["range"])).collect();
    let call = "call void @g(i32 1, ptr null)";
    assert_eq!(texts[..4], ["null", "ptr null", "(i32 1, ptr null)", call]);
    assert!(texts[4].starts_with("entry:") && texts.last() == Some(&file.text()));
}
