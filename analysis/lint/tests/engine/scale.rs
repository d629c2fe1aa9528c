//! Inputs that are deep or long. They run on a test's small stack.

use crate::support::{analyse, findings, verify};

#[test]
fn nesting_past_the_limit_is_a_notice_and_nesting_below_it_is_read() {
    let nested = |open: &str, core: &str, close: &str, depth| {
        format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
    };
    for (depth, expected) in [(100_000, vec![(1, "nesting-limit")]), (195, vec![])] {
        let opaque = Some("@a = external global ptr");
        for (text, upgraded) in [
            (format!("@a = external global {}", nested("[1 x ", "i8", "]", depth)), None),
            (format!("@a = external global {}", nested("", "i8", "*", depth)), opaque),
            (format!("@a = external global {}", nested("{", "i8", "}*", depth)), opaque),
            (format!("!0 = {}", nested("!{", "", "}", depth)), None),
            (format!("@a = global i8 {}", nested("add (i8 1, i8 ", "1", ")", depth)), None),
        ] {
            assert_eq!(findings(&verify(&text)), expected, "{}", &text[..40]);
            assert_eq!(
                verify(&text).context_at(0.into()).unwrap().item.parse().syntax().text(),
                &*text
            );
            assert!(lint::diagnostics(&analyse(&text)).len() < 4);
            let result = upgrade::text(&text);
            assert_eq!(findings(&verify(&result)), expected, "{}", &text[..40]);
            if expected.is_empty() || upgraded.is_none() {
                assert!(result == upgraded.unwrap_or(&text), "{} at {depth}", &text[..40]);
            }
        }
    }
}

#[test]
fn long_chains_need_no_stack() {
    let chain = |line: &dyn Fn(usize) -> String| (0..20_000).map(line).collect::<String>();
    let blocks = chain(&|n| {
        format!(
            "b{n}:\n  %v{} = add i8 %v{n}, 1\n  br i1 %c, label %b{}, label %b{}\n",
            n + 1,
            n + 1,
            n / 2
        )
    });
    let function = format!(
        "define i8 @f(i1 %c, i8 %v0) {{\n  br label %b0\n{blocks}b20000:\n  ret i8 %v20000\n}}"
    );
    let nodes = chain(&|n| format!("!{n} = !{{!{}}}\n", n + 1)) + "!20000 = !{}";
    let aliases = "%t0 = type i8\n".to_owned()
        + &chain(&|n| format!("%t{} = type [1 x {{ %t{n}, %t{n} }}]\n", n + 1));
    let structs = "%t0 = type {}\n".to_owned()
        + &chain(&|n| format!("%t{} = type {{ %t{n}, %t{n} }}\n", n + 1));
    // Each chain is clean, and a fault at its far end is found.
    for (text, right, wrong, expected) in [
        (function, "%v19999 = add i8 %v19998", "%v19999 = add i8 %v20000", (59_998, "dominance")),
        (nodes, "!20000 = !{}", "", (20_000, "undefined-name")),
        (aliases, "%t19999 }]", "%gone }]", (20_001, "undefined-name")),
        (structs, "%t19999 }", "%gone }", (20_001, "undefined-name")),
    ] {
        let severe = lint::diagnostics(&analyse(&text)).iter().map(|found| found.severity).min();
        assert!(severe.is_none_or(|severity| severity == document::Severity::Hint));
        assert_eq!(findings(&verify(&text.replace(right, wrong))), [expected]);
    }
}

#[test]
fn a_flood_of_findings_is_capped_with_errors_first() {
    let unused = (0..2000).map(|n| format!("declare void @unused{n}()\n"));
    let document = analyse(&(unused.collect::<String>() + "@a = global i8 1.5\n"));
    let (shown, left_out) = lint::most_severe_diagnostics(&document, 10);
    assert_eq!((shown.len(), left_out), (10, 1991));
    assert_eq!(shown[9].rule.name, "invalid-constant");
}

#[test]
fn each_of_many_suppressions_covers_its_own_line() {
    let pair = "; irlens: ignore[lit]\n; irlens: ignore[division-by-zero]\n\
        udiv i8 1, 0 ; irlens: ignore[style]\n; CHECK-NXET: x ; irlens: ignore[lit]\n";
    let text = format!(
        "; RUN: FileCheck %s\n; CHECK: f\ndefine void @f() {{\n{}udiv i8 1, 0\nret void\n}}\n",
        pair.repeat(5000)
    );
    let found = findings(&analyse(&text));
    let warnings = found.iter().filter(|(_, rule)| !rule.starts_with("un"));
    assert_eq!(warnings.collect::<Vec<_>>(), [&(20_004, "division-by-zero")]);
}

#[test]
fn a_short_text_cannot_spell_a_huge_type_or_fix() {
    let alias = |n| format!("%a{} = type target(\"x\", %a{n}, %a{n})\n", n + 1);
    let doubling = "%a0 = type i8\n".to_owned() + &(0..64).map(alias).collect::<String>();
    assert_eq!(findings(&verify(&doubling)), []);

    let path = ", i32 4095".repeat(30);
    let step = |n| format!("getelementptr %gone, ptr null, i32 0, i32 {n}{path}\n");
    let steps: String = (0..500).map(step).collect();
    let found = lint::diagnostics(&verify(&format!("define void @f() {{\n{steps}ret void\n}}\n")));
    let edits = &found[0].fix.as_ref().unwrap().edits;
    assert!(edits.iter().map(|edit| edit.content.len()).sum::<usize>() < 1 << 20);
    assert_eq!(found[0].related.len(), 100);
}
