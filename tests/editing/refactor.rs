//! Code actions that rewrite a function. LLVM must accept each result.

use super::{DEBUG, NAMES, UNWIND, VALID, client, nameless, printed};

/// `text` has a `$0`, or the cursor is in its first function.
#[track_caller]
fn after(title: &str, text: &str) -> String {
    let mut client = client();
    let mut file = client.open(text);
    if !text.contains("$0") {
        file.at("define");
    }
    let text = file.act(title).text().to_owned();
    printed(&text, "verify");
    text
}

fn offers(title: &str, text: &str) -> bool {
    client().open(text).action_titles().iter().any(|offered| offered.contains(title))
}

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %0) {{\n{body}}}\ndeclare i32 @g()\n")
}

#[test]
fn an_inserted_line_is_fixed_by_renumbering() {
    for (inserted, fixed) in [
        // A number that is far too high, and one that the next line has already.
        (
            "  %99 = mul i32 %0, 3\n  %2 = add i32 %99, 1\n  ret i32 %2\n",
            "  %2 = mul i32 %0, 3\n  %3 = add i32 %2, 1\n  ret i32 %3\n",
        ),
        (
            "  %2 = mul i32 %0, 3\n  %2 = add i32 %2, 1\n  ret i32 %2\n",
            "  %2 = mul i32 %0, 3\n  %3 = add i32 %2, 1\n  ret i32 %3\n",
        ),
        // A result that takes a number without showing it.
        (
            "  call i32 @g()\n  %2 = add i32 %0, 1\n  ret i32 %2\n",
            "  call i32 @g()\n  %3 = add i32 %0, 1\n  ret i32 %3\n",
        ),
        // The number of the next block.
        (
            "  %2 = add i32 %0, 1\n  br label %2\n2: ; preds = %1\n  ret i32 %2\n",
            "  %2 = add i32 %0, 1\n  br label %3\n3: ; preds = %1\n  ret i32 %2\n",
        ),
    ] {
        assert_eq!(after("Renumber values", &function(inserted)), function(fixed));
    }
}

#[test]
fn renumbering_gives_the_numbers_that_llvm_prints() {
    let spread = ["9", "10", "11"].iter().fold(UNWIND.to_owned(), |text, number| {
        text.replace(&format!("%{number}"), &format!("%7{number}"))
    });
    assert_eq!(after("Renumber values", &spread.replace("\n9: ", "\n79:")), UNWIND);
    assert!(!offers("Renumber", &UNWIND.replace("define", "$0define")));
}

#[test]
fn renumbering_never_gives_a_meaning_to_an_undefined_number() {
    assert!(!offers("Renumber values", &function("  $0%5 = add i32 %0, %2\n  ret i32 %5\n")));
}

#[test]
fn naming_all_values_keeps_the_module() {
    for (text, header) in [
        (NAMES, "define i32 @implicit"),
        (NAMES, "define void @jump"),
        (UNWIND, "define"),
        (DEBUG, "define i32 @main"),
    ] {
        let named = after("Name all", &text.replacen(header, &format!("$0{header}"), 1));
        assert_eq!(nameless(&named), nameless(text));
        assert!(!offers("Name all", &named.replacen(header, &format!("$0{header}"), 1)));
    }
    assert_eq!(
        after(
            "Name all",
            "define i1 @f(i8, i8 %arg) {\n  %2 = icmp eq i8 %0, %arg\n  ret i1 %2\n}\n"
        ),
        "define i1 @f(i8 %arg1, i8 %arg) {\nentry:\n  %cmp = icmp eq i8 %arg1, %arg\n  ret i1 %cmp\n}\n"
    );
}

#[test]
fn each_phi_of_a_block_gets_its_missing_entries() {
    let text = function(
        "  switch i32 %0, label %side [ i32 0, label %join  i32 1, label %join ]
side:
  br label %join
join:
  $0%a = phi i32 [ 5, %1 ], !note !{}
  %b = phi i32 [ %0, %side ]
  ret i32 %a
",
    );
    let fixed = after("missing phi", &text);
    assert!(fixed.contains("[ 5, %1 ], [ 5, %1 ], [ poison, %side ], !note"), "{fixed}");
    assert!(fixed.contains("[ %0, %side ], [ poison, %1 ], [ poison, %1 ]\n"), "{fixed}");
}

#[test]
fn a_function_is_declared_from_its_call() {
    for (call, declaration) in [
        ("call fastcc i8 @g2(i8 signext 1, ptr noundef null)", "fastcc i8 @g2(i8 signext, ptr)"),
        ("call i32 (ptr, ...) @printf(ptr null, i32 1)", "i32 @printf(ptr, ...)"),
        ("call coldcc noundef zeroext i8 @u() nounwind", "coldcc zeroext i8 @u()"),
        ("call i8 (i8, ...) @u(i8 signext 1, i8 zeroext 2)", "i8 @u(i8 signext, ...)"),
        ("call addrspace(1) i8 @u(ptr swiftasync null)", "i8 @u(ptr swiftasync) addrspace(1)"),
        (
            "call i8 @u(ptr byval(i8) align 8 null, ptr align 8 null)",
            "i8 @u(ptr byval(i8) align 8, ptr)",
        ),
    ] {
        let text =
            after("Declare the called", &function(&format!("  %r = $0{call}\n  ret i32 0\n")));
        assert!(text.contains(&format!("}}\n\ndeclare {declaration}\n")), "{text}");
    }
    for known in ["call i32 @g()", "call void @llvm.trap()", "call void @\"llvm.trap\"()"] {
        assert!(!offers("Declare the called", &function(&format!("  $0{known}\n  ret i32 0\n"))));
    }
}

#[test]
fn dead_code_goes_and_effects_stay() {
    let text = "define void @f(ptr %p, i1 %c) {
entry:
  %kept = load volatile i32, ptr %p
  %gone = load i32, ptr %p ; with its comment
  %gone.pure = call i32 @pure(i32 %gone)
  %kept.call = call i32 @may_hang(i32 0)
  br label %loop
loop:
  %gone.i = phi i32 [ 0, %entry ], [ %gone.next, %loop ]
  %gone.next = add i32 %gone.i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
declare i32 @pure(i32) nounwind willreturn memory(read)
declare i32 @may_hang(i32) nounwind memory(none)
";
    let kept = text.replace("%gone = load i32, ptr %p ", "");
    let kept: String = kept.split_inclusive('\n').filter(|line| !line.contains("%gone")).collect();
    assert_eq!(after("dead code", text), kept);
}

#[test]
fn a_debug_record_outlives_its_value() {
    let text = after("dead code", DEBUG);
    assert!(!text.contains("%spare") && text.contains("#dbg_value(i32 poison, !6"), "{text}");
}

#[test]
fn unreachable_blocks_leave_phis_and_comments() {
    let expected = UNWIND
        .replace(&format!("{:50}; No predecessors!\n  br label %9\n\n", "8:"), "")
        .replace("[ 7, %8 ], ", "")
        .replace("%8, ", "");
    assert_eq!(after("unreachable blocks", UNWIND), expected);
    let addressed = format!("@a = global ptr blockaddress(@guarded, %8)\n{UNWIND}");
    assert!(!offers("unreachable blocks", &addressed.replace("define", "$0define")));
}

#[test]
fn debug_info_is_stripped_as_llvm_strips_it() {
    let text = after("Strip debug info", DEBUG);
    assert!(!text.contains("dbg") && !text.contains("!DI"), "{text}");
    let code = |module: String| module.split("\n!").next().unwrap().trim_end().to_owned();
    assert_eq!(code(printed(&text, "strip")), code(printed(DEBUG, "strip")));
}

#[test]
fn calls_of_debug_intrinsics_are_stripped_even_in_quotes() {
    let call =
        "call void @\"llvm.dbg.value\"(metadata i32 %spare, metadata !6, metadata !{}), !dbg !8";
    let text = DEBUG.replace("#dbg_value(i32 %spare, !6, !DIExpression(), !8)", call);
    assert!(!after("Strip debug info", &text).contains("dbg"));
}

#[test]
fn stripping_leaves_a_valid_module_whatever_else_uses_debug_info() {
    let record = "#dbg_value(i32 %spare, !6, !DIExpression(), !8)";
    let call =
        "call void @llvm.dbg.value(metadata i32 0, metadata !6, metadata !DIExpression()), !dbg !8";
    let ordered = DEBUG.replace(record, &format!("{call}\n  {call}"))
        + "declare void @llvm.dbg.value(metadata, metadata, metadata)\n\
           uselistorder ptr @llvm.dbg.value, { 1, 0 }\n";
    let attached = |node| format!("{DEBUG}define void @other() {{\n  ret void, !note {node}\n}}\n");
    for (text, keeps_unit) in [(ordered, false), (attached("!6"), false), (attached("!{!6}"), true)]
    {
        let text = after("Strip debug info", &text);
        assert_eq!(text.contains("!llvm.dbg.cu"), keeps_unit, "{text}");
        assert_eq!(text.contains("!DI"), keeps_unit, "{text}");
    }
}

#[test]
fn each_function_stands_alone_once_extracted() {
    let mut client = client();
    let quoting = "; CHECK: !0 = distinct !DICompileUnit(\ndefine void @f() {\n  ret void\n}\n";
    for text in VALID.into_iter().chain([quoting]) {
        let mut file = client.open(text);
        for (start, _) in text.match_indices("define") {
            file.cursor = start;
            let module = file.act("Extract function").client.shown();
            printed(&module, "verify");
            assert!(module.contains(text[start..].split_inclusive("\n}").next().unwrap()));
            assert_eq!(module.matches("define").count(), 1, "{module}");
        }
        assert_eq!(file.text(), text);
        file.close();
    }
}
