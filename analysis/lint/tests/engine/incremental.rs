//! After any edits a document is what a fresh run would make it, and an edit redoes little.

use document::{Document, Encoding, Work};
use fastrand::Rng;
use syntax::{TextRange, TextSize};

use super::programs::Program;
use crate::support::analyse;

const INSERTIONS: &[&str] = &[
    "\n",
    "\r\n",
    " ",
    "\"",
    "}",
    "{",
    "(",
    ")",
    "[",
    "<",
    ",",
    "=",
    "*",
    ";",
    "/*",
    "*/",
    "é",
    "\u{a0}",
    "“",
    "\0",
    ":",
    "!",
    "%",
    "@",
    "%0",
    "i8",
    "x",
    "define ",
    "declare ",
    "global ",
    "\nglobal i8 0\n",
    "type ",
    "metadata ",
    "label ",
    "\ndefine void @f0() {\n",
    "\ndeclare void @puts()\n",
    "\n%pair = type { i8 }\n",
    "\n%pair = type i32\n",
    "\n%outer = type opaque\n",
    "\n@table = external addrspace(1) global i8\n",
    "\n!1 = !{}\n",
    " @text",
    "\nattributes #0 = { noreturn }\n",
    "\ntarget datalayout = \"P1\"\n",
    "\n@\"\" = global ptr @0\n",
    "; irlens: ignore[syntax]\n",
    "; irlens: file-ignore[verify]\n",
    "; RUN: opt -mtriple=arm\n",
    "\n; RUN: split-file\n",
    "\n;--- a.ll\n",
    "\n; *** IR Dump After X ***\n",
    "zext (i1 true to i8)",
];

fn range(start: usize, end: usize) -> TextRange {
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}

fn random_edit(random: &mut Rng, text: &str) -> (TextRange, String) {
    let mut span = |longest: usize| {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        range(start, text.floor_char_boundary(start + random.usize(..=longest)))
    };
    let (place, short, long, copied) = (span(0), span(4), span(600), span(600));
    match random.u8(..10) {
        0 => (long, String::new()),
        1 => (place, text[copied].into()),
        2..5 => (short, String::new()),
        _ => (place, random.choice(INSERTIONS).unwrap().to_string()),
    }
}

/// Each item's range and tree, which must hold the item's text.
fn trees(document: &Document) -> Vec<impl PartialEq + use<>> {
    let items = document.modules().flat_map(|module| module.items());
    let trees = items.map(|item| {
        let tree = item.parse().syntax();
        assert_eq!(tree.text(), item.text());
        (item.range(), tree.green().to_owned())
    });
    trees.collect()
}

#[test]
fn edits_give_what_a_fresh_run_gives_and_lose_no_byte() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut text = Program::new(&mut random, 3).text();
        let mut document = analyse(&text);
        let mut undo = Vec::new();
        for step in 0..25 {
            let undone = undo.pop_if(|_| random.u8(..3) == 0);
            let (range, content) =
                undone.clone().unwrap_or_else(|| random_edit(&mut random, &text));
            if undone.is_none() {
                undo.push((
                    TextRange::at(range.start(), TextSize::of(&content)),
                    text[range].to_owned(),
                ));
            }
            text.replace_range(std::ops::Range::<usize>::from(range), &content);
            document.edit(range, &content);

            let (fresh, place) = (
                analyse(&text),
                format!("seed {seed}, step {step}: {range:?} {content:?}\n{text}"),
            );
            assert_eq!(document.text(), text, "{place}");
            assert!(trees(&document) == trees(&fresh), "{place}");
            assert_eq!(lint::diagnostics(&document), lint::diagnostics(&fresh), "{place}");
        }
    }
}

#[test]
fn positions_and_offsets_agree_with_the_text() {
    let text = "; é𝄞\r\n@a = global i8 0 @b = global i8 0\n\n".repeat(300) + "; no line end";
    let document = analyse(&text);
    for (offset, _) in
        text.char_indices().filter(|&(offset, _)| !text[..offset].ends_with('\r')).step_by(7)
    {
        let (before, offset) = (&text[..offset], TextSize::new(offset as u32));
        let position = document.position(offset, Encoding::Utf16);
        assert_eq!(position.line as usize, before.matches('\n').count());
        assert_eq!(
            position.column as usize,
            before.rsplit('\n').next().unwrap().encode_utf16().count()
        );
        assert_eq!(document.offset(position, Encoding::Utf16), offset);
    }
}

#[test]
fn an_edit_redoes_its_item_and_the_users_of_what_it_changed() {
    let callers = (0..3).map(|index| {
        format!(
            "define void @caller{index}() {{\n  call void @callee(i8 0), !note !0\n  ret void\n}}\n"
        )
    });
    let others = (0..1000).map(|index| format!("define void @other{index}() {{\n  ret void\n}}\n"));
    let text = "%box = type { i8 }\n@boxed = external global %box\n!0 = !{i8 5}\n".to_owned()
        + "define void @callee(i8 %x) {\n  %y = add i8 %x, 1\n  ret void\n}\n"
        + &callers.chain(others).collect::<String>();
    let work = |old: &str, new: &str| {
        let start = text.find(old).unwrap();
        analyse(&text).edit(range(start, start + old.len()), new)
    };
    assert_eq!(work("%x, 1", "%x, 2"), Work { lowered: 1, checked: 1 });
    assert_eq!(work("%x, 1", "%x, \""), Work { lowered: 1, checked: 1 });
    assert_eq!(work("(i8 %x)", "(i16 %x)"), Work { lowered: 1, checked: 4 });
    assert_eq!(work("{i8 5}", "{i8 6}"), Work { lowered: 1, checked: 4 });
    assert_eq!(work("{ i8 }", "{ i16 }"), Work { lowered: 3, checked: 2 });
    assert_eq!(
        work("define void @other7(", "define void @new( {\ndefine void @other7("),
        Work { lowered: 1, checked: 1 }
    );
}

#[test]
fn a_gpu_function_is_compiled_again_when_its_callee_changes() {
    let work = "store volatile i32 0, ptr null\n".repeat(20);
    let text = format!(
        "target triple = \"amdgcn-amd-amdhsa\"\ndefine void @caller() {{\n{work}call void @callee()\n\
         ret void\n}}\ndefine void @callee() {{\nret void\n}}\n"
    );
    let mut document = analyse(&text);
    let before = lint::llvm_lints::candidates(&document)[0];
    let place = text.rfind("ret void").unwrap() as u32;
    document.edit(TextRange::empty(place.into()), "fence acquire\n");
    let after = lint::llvm_lints::candidates(&document)[0];
    assert!(before.0 == after.0 && before.1 != after.1);
}

#[test]
fn only_the_word_asm_itself_bears_on_other_items() {
    let text =
        "@a = internal global i8 0\ndefine void @f() {\ncall void asm \"\", \"\"()\nret void\n}\n";
    let mut document = analyse(text);
    let word = text.find("asm").unwrap() as u32;
    assert_eq!(document.edit(TextRange::empty((word + 5).into()), "nop").lowered, 1);
    document.edit(TextRange::empty(word.into()), "x");
    assert_eq!(lint::diagnostics(&document), lint::diagnostics(&analyse(&document.text())));
}
