//! What hover says without LLVM.

use serde_json::json;
use syntax::SyntaxKind;
use syntax::language::{ATTRIBUTES, CONVENTIONS, LINKAGES};
use testing::{Client, File};

use super::{DEBUG, NAMES, SOURCE, UNWIND, VALID, client};

const LINK: &str = "](https://llvm.org/docs/LangRef.html#";

#[track_caller]
fn assert_says(file: &mut File, expectations: &[(&str, &str)]) {
    for (place, expected) in expectations {
        let hover = file.at(place).hover();
        assert!(hover.contains(expected), "no {expected:?} at {place:?} in:\n{hover}");
    }
}

#[test]
fn every_word_is_explained_and_linked() {
    let declare = |word: &str| format!("declare {word} void @f()\n");
    let attributes = ATTRIBUTES.iter().map(|info| &info.name);
    let tables: String =
        attributes.chain(LINKAGES).chain(CONVENTIONS).copied().map(declare).collect();
    let mut client = client();
    let mut seen = std::collections::HashSet::from(["x", "c"]);
    for text in VALID.into_iter().chain([tables.as_str()]) {
        let mut file = client.open(text);
        for token in syntax::tokens(text).filter(|token| token.kind == SyntaxKind::Word) {
            let (word, start) = (&text[token.range], usize::from(token.range.start()));
            let is_field = text[..start].ends_with(": ");
            if !is_field && seen.insert(word) {
                file.cursor = start;
                let hover = file.request("hover", json!({}))["contents"]["value"].to_string();
                assert!(hover.contains(LINK), "`{word}` has only {hover}");
            }
        }
        file.close();
    }
}

#[test]
fn a_word_is_explained_by_its_place() {
    assert_says(
        &mut client().open(UNWIND),
        &[
            ("atomicrmw $0add", "Stores the old value plus"),
            ("define $0weak", "#linkage-types"),
            ("fmul $0fast", "#fast-math-flags"),
            ("captures($0none", "`captures`"),
            ("$0unwind label", "#invoke-instruction"),
        ],
    );
}

#[test]
fn numbers_are_shown_in_their_other_forms() {
    let text = "@a = global { i8, i64, i128 } { i8 -1, i64 65, i128 u0x10 }
@b = global { float, double } { float 0x3FB99999A0000000, double 0x400921FB54442D18 }
@c = global { half, bfloat, half } { half 0xH3E00, bfloat 0xR4020, half 0.5 }
@d = global { x86_fp80, fp128 } { x86_fp80 0xK4000C000000000000000, fp128 0xL00000000000000004001000000000000 }
declare i8 @f() alignstack(256)
";
    assert_says(
        &mut client().open(text),
        &[
            ("-1", "`-1` signed, `255` unsigned = `0xFF` = `0b11111111`"),
            ("65", "`65` = `0x41` = `0b1000001` = `'A'`"),
            ("u0x10", "`16` = `0x10`"),
            ("0x3FB9", "`0.1`, with the bits `0x3DCCCCCD`"),
            ("0x4009", "`3.141592653589793`"),
            ("0xH", "`1.5`"),
            ("0xR", "`2.5`"),
            ("0xK", "`3`"),
            ("0xL", "`4`"),
            ("256", "`256` = `0x100`"),
        ],
    );
    assert!(!client().open(text).at("0.5").hover().contains("bits"));
}

#[test]
fn a_name_shows_what_it_stands_for() {
    assert_says(
        &mut client().open(NAMES),
        &[
            ("store i32 $0%next", "i32 %next\n%next = call i32 @llvm.smax.i32"),
            ("nsw i32 $0%count", "parameter 1"),
            ("(i32 1) $0#0", "attributes #0 = { nounwind memory(argmem: read)"),
            ("call i32 $0@shared", "@shared(i32 %count) #0 comdat\nattributes #0 = "),
            ("!{$0!0}", "!0 = !{!\"🦀\", !1}\n!1 = !{i32 1}"),
            ("@llvm.smax", "The greater of two signed integers."),
            ("c\"$0%count", "`[7 x i8]`"),
            ("\"loop ∑\":", "Predecessors: `%entry`, `%\"loop ∑\"`."),
            ("\"loop ∑\":", "Heads a loop of depth 1"),
            ("%exit", "Immediate dominator: `%\"loop ∑\"`."),
        ],
    );
    assert_says(&mut client().open(UNWIND), &[("8:  ", "Unreachable")]);
}

#[test]
fn debug_info_shows_the_source() {
    let mut client = client();
    client.write("src/twice.cpp", SOURCE);
    assert_says(
        &mut client.open(DEBUG),
        &[
            ("@_Z5twicei", "twice(int)"),
            ("!dbg !9", "`src/twice.cpp:4:3` in `twice`"),
            ("!dbg !9", "```cpp\nreturn sum;\n```"),
            ("!dbg !14", "Inlined: `src/twice.cpp:3:24` in `twice`"),
            ("ptr $0%slot, align", "Parameter `n` of type `int`"),
            ("#dbg_declare", "Parameter `n` of type `int`"),
            ("ptr $0@limit", "Variable `limit` of type `int`"),
        ],
    );
}

#[test]
fn an_undeclared_intrinsic_shows_llvms_signature() {
    let mut client = Client::start();
    let mut file =
        client.open("define void @f() {\n  call void $0@llvm.assume(i1 true)\n  ret void\n}\n");
    assert!(file.hover().contains("void @llvm.assume(i1)"));
}
