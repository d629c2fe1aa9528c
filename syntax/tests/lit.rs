//! RUN lines and FileCheck directives.

use std::fmt::Write;

use insta::assert_snapshot;
use irlens_syntax::lit::{LitTest, Script, keyword_in};

/// The tree, with the text that each range covers.
fn tree(text: &str) -> String {
    let mut out = String::new();
    for line in Script::parse(text).lines {
        writeln!(out, "line {:?}", line.range).unwrap();
        for pipeline in &line.pipelines {
            writeln!(out, "  pipeline {:?} {:?}", pipeline.range, pipeline.operator).unwrap();
            for command in &pipeline.commands {
                writeln!(out, "    command {:?}", command.range).unwrap();
                for word in &command.words {
                    let written = text[word.range].replace('\n', "⏎");
                    writeln!(out, "      «{}» written «{written}»", word.text()).unwrap();
                }
                for it in &command.redirections {
                    let target = it.target.as_ref().map(|word| word.text());
                    let (descriptor, kind, written) = (it.descriptor, it.kind, &text[it.range]);
                    writeln!(out, "      {descriptor:?} {kind:?} {target:?} written «{written}»")
                        .unwrap();
                }
            }
        }
    }
    out
}

fn checks(text: &str) -> String {
    let test = LitTest::parse(text);
    let mut out = format!("may have hidden runs: {}\n", test.may_have_hidden_runs);
    for run in &test.runs {
        writeln!(out, "{run:?}").unwrap();
    }
    for directive in &test.directives {
        writeln!(out, "{directive:?}").unwrap();
        for mention in directive.mentions() {
            writeln!(out, "  {mention:?} at {:?}", test.range(mention.name)).unwrap();
        }
    }
    for comment in &test.comments {
        writeln!(out, "{comment:?}").unwrap();
    }
    out
}

#[test]
fn operators_need_no_spaces() {
    assert_snapshot!(tree("; RUN: not opt %s|FileCheck %s&&a||b;c&d\n"));
}

#[test]
fn redirections_leave_the_words() {
    assert_snapshot!(tree("; RUN: llc<%s -O2>%t 2>&1 -x >> %t &> /dev/null 0<&3 2 > 'a b'\n"));
}

#[test]
fn quotes_and_escapes_are_those_of_lit() {
    assert_snapshot!(tree(r#"; RUN: sed 'a|\b' "\"\\\$\n" -p='x<y>'z a\;b \c "" 'é open"#));
}

#[test]
fn a_backslash_joins_the_next_run_line() {
    let text =
        "; RUN: opt -S \\ \r\n; a comment\n; RUN: -pas\\\n; RUN:ses='a \\\n; RUN: b'\n; RUN: c \\";
    assert_snapshot!(tree(text));
}

#[test]
fn a_broken_line_gives_what_can_be_read() {
    assert_snapshot!(tree("; RUN:\n; RUN: | a | | b > && ;\n@s = constant [4 x i8] c\"RUN:\"\n"));
}

#[test]
fn a_part_of_a_word_finds_its_text() {
    let text = "; RUN: -p='é,b'\\\n; RUN:,c";
    let script = Script::parse(text);
    let word = &script.commands().next().unwrap().words[0];
    assert_eq!(word.text(), "-p=é,b,c");
    assert_eq!([3..5, 8..9, 0..5].map(|part| &text[word.range_of(part)]), ["é", "c", "-p='é"]);
}

#[test]
fn a_program_may_follow_a_wrapper_or_a_folder() {
    let runs = |line: &str| Script::parse(line).runs("split-file");
    assert!(runs("RUN: rm -rf %t&&not %tools/split-file %s %t"));
    assert!(!runs("RUN: opt %S/Inputs/split-file.ll > split-file"));
}

#[test]
fn each_run_of_filecheck_has_its_options() {
    assert_snapshot!(checks(
        "; RUN: opt %s|FileCheck %s --check-prefixes='A,B' -check-prefix C -DX=1 -D '#%x,N=2'\n\
         ; RUN: not FileCheck --input-file %t < %t2 %t.ll --enable-var-scope --comment-prefixes=OFF\n\
         ; RUN: FileCheck %S/Inputs/other.txt --check-prefix=D --allow-unused-prefixes\n"
    ));
}

#[test]
fn directives_are_told_from_comments() {
    assert_snapshot!(checks(
        "; RUN: FileCheck %s\n\
         ; CHECK-LABEL: @f(\n\
         ret void ; CHECK-NEXT: [[A:%[a-z]+]] {{[[B]]}} [[#N:M+1]] [[A]]\n\
         ; CHECK-COUNT-3{LITERAL}: [[A]]\n\
         ; COM: CHECK: never\n\
         ; CHECK-NXET: typo\n\
         ; OTHER: prefix\n"
    ));
}

#[test]
fn substitutions_and_scripts_may_hide_runs() {
    let hides = |text: &str| LitTest::parse(text).may_have_hidden_runs;
    assert!(!hides("; RUN: opt %s | FileCheck %s"));
    assert!(hides("; REDEFINE: %{x} = 1\n; RUN: opt %s | FileCheck %s"));
    assert!(hides("; RUN: opt %s | %check"));
    assert!(hides("; RUN: opt %s | FileCheck %s --check-prefix=%os"));
}

#[test]
fn a_keyword_is_in_capitals_and_has_a_colon() {
    let keyword = |comment: &'static str| keyword_in(comment).map(|range| &comment[range]);
    assert_eq!(keyword(";; CHECK-NEXT: ret"), Some("CHECK-NEXT:"));
    assert_eq!(keyword("; X86{LITERAL}: [[a]]"), Some("X86{LITERAL}:"));
    assert_eq!([keyword("; Note: a"), keyword("; CHECK ret")], [None, None]);
}
