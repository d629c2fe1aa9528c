//! Formatting changes only whitespace, and to what LLVM prints.

use serde_json::json;
use syntax::SyntaxKind;
use testing::{Project, Run, irlens};

use super::{UNWIND, VALID, client, printed};

fn format(text: &str) -> String {
    irlens(&["format", "-"], text).exits(0).stdout
}

fn options() -> serde_json::Value {
    json!({"tabSize": 8, "insertSpaces": false})
}

#[test]
fn what_llvm_prints_is_formatted() {
    for text in VALID.map(|text| printed(text, "verify")) {
        assert_eq!(format(&text), text);
    }
}

#[test]
fn what_clang_prints_is_formatted() {
    let source = "struct S { virtual int f(int); ~S(); };
        int g(S &s, int n) { S t; try { switch (n) { case 1: return s.f(n); case 7: throw 1; } }
        catch (int) {} return __atomic_add_fetch(&n, 1, 5); }
        int h() { asm goto(\"\" :::: out); return 0; out: return 1; }";
    let project = Project::new().with("a.cpp", source);
    for flags in ["-g", "-O2 -g", "--target=x86_64-windows-msvc", "-O1 -flto=thin"] {
        let mut clang = project.program("clang-22");
        Run::of(clang.args(["-S", "-emit-llvm", "a.cpp"]).args(flags.split(' '))).exits(0);
        project.run(&["format", "--diff", "a.ll"]).exits(0);
    }
}

#[test]
fn any_spacing_gives_the_same_module_and_settles() {
    let mut random = fastrand::Rng::with_seed(9);
    let spaces =
        [" ", "  ", "\t", "\n", "\n\n\n", "\r\n", " ; note\n", "\n  ; note\n", " /* note */ "];
    for text in VALID {
        let module = printed(text, "verify");
        for _ in 0..8 {
            let respace = |token: syntax::Token| match token.kind {
                SyntaxKind::Whitespace
                    if random.u8(..4) == 0 && !text[token.range].contains('\n') =>
                {
                    spaces[random.usize(..spaces.len())]
                }
                _ => &text[token.range],
            };
            let scrambled: String = syntax::tokens(text).map(respace).collect();
            let formatted = format(&scrambled);
            assert_ne!(formatted, scrambled);
            assert_eq!(format(&formatted), formatted);
            assert_eq!(printed(&formatted, "verify"), module);
            assert_eq!(formatted.matches("note").count(), scrambled.matches("note").count());
        }
    }
}

#[test]
fn squeezed_text_gets_llvms_layout() {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    let squeezed: String = UNWIND.lines().map(squeeze).collect();
    assert_eq!(format(&squeezed.replace("\n\n4:", "\n4:").replace("\nto ", " to ")), UNWIND);
}

#[test]
fn a_header_that_goes_on_at_the_margin_is_joined() {
    assert_eq!(format("declare void @f()\nunnamed_addr\n"), "declare void @f() unnamed_addr\n");
}

#[test]
fn comments_stay_where_they_are() {
    let text =
        "; RUN: opt\n\n\n\ndefine i8 @f(i8 %a){   ; aligned\n; CHECK: ret\n\t; why\nret i8 %a}";
    let expected =
        "; RUN: opt\n\ndefine i8 @f(i8 %a) {   ; aligned\n; CHECK: ret\n  ; why\n  ret i8 %a\n}\n";
    assert_eq!(format(text), expected);
}

#[test]
fn line_ends_and_undecodable_bytes_are_kept() {
    let run = irlens(&["format", "-"], b"; \xff\r\ndefine void @f() { ret void }\r\n").exits(0);
    assert_eq!(run.bytes, b"; \xff\r\ndefine void @f() {\r\n  ret void\r\n}\r\n");
}

#[test]
fn an_item_with_a_syntax_error_is_left_alone() {
    let run = irlens(&["format", "-"], "@a  =  global\n@b  =  global i8 0\n");
    assert_eq!(
        run.says("left 1 item with syntax errors").stdout,
        "@a  =  global\n@b = global i8 0\n"
    );
}

#[test]
fn files_are_checked_shown_or_rewritten() {
    let project = Project::new().with("a.ll", "@a=global i8 0").with("b.ll", UNWIND);
    project.run(&["format", "--check"]).exits(1).prints("would format a.ll");
    project.run(&["format", "--diff"]).exits(1).prints("+@a = global i8 0");
    project.run(&["format"]).exits(0).says("1 file formatted, 1 left unchanged");
    assert_eq!(project.read("a.ll"), "@a = global i8 0\n");
}

#[test]
fn an_editor_formats_all_or_only_the_selected_lines() {
    let text = "define i8 @f(i8 %\"é\") {\n%a=add i8 %\"é\",1\n%b=add i8 %a,1\n%c=add i8 %b,1\nret i8 %c\n}\n";
    let mut client = client();
    let mut file = client.open(text);
    let selection = file.at("%b=").cursor..file.at("%c=").cursor;
    let edits = file
        .request("rangeFormatting", json!({"range": file.range(selection), "options": options()}));
    assert_eq!(file.apply(&edits).text(), text.replace("%b=add i8 %a,1", "  %b = add i8 %a, 1"));
    let edits = file.request("formatting", json!({"options": options()}));
    assert_eq!(file.apply(&edits).text(), format(text));
}
