//! What the fixes write.

use crate::support::{each_fix, fixed};

#[test]
fn escapes_become_bytes_and_the_length_follows() {
    let text = r#"@s = constant [12 x i8] c"a\tb\x41\n\0""#;
    assert_eq!(fixed("c-escape", text), r#"@s = constant [6 x i8] c"a\09bA\0A\00""#);
}

#[test]
fn a_call_takes_its_callees_convention_and_type() {
    let module = |calls: &str| {
        format!(
            "declare fastcc i32 @a()\ndeclare void @b()\ndeclare void @c(i32, ...)\n\
             define void @f() {{\n{calls}\nret void\n}}\n"
        )
    };
    assert_eq!(
        fixed("ub", &module("%x = tail call i32 @a()\ncall cc 9 void @b()\ncall void @c(i32 1)")),
        module("%x = tail call fastcc i32 @a()\ncall void @b()\ncall void (i32, ...) @c(i32 1)")
    );
}

#[test]
fn dead_blocks_leave_their_phis_and_keep_the_comments() {
    let text = "define i32 @f() {
entry:
  br label %join
one:              ; No predecessors!
  ; Why this was here.
  %x = add i32 1, 2
  br label %join
join:
  %v = phi i32 [ %x, %one ], [ 0, %entry ], [ 2, %two ]
  ret i32 %v
two:
  br label %join
}
";
    let expected = "define i32 @f() {
entry:
  br label %join
  ; Why this was here.
join:
  %v = phi i32 [ 0, %entry ]
  ret i32 %v
}
";
    assert_eq!(fixed("unreachable-block", text), expected);
}

#[test]
fn a_long_chain_of_unused_values_goes_at_once() {
    let chain: String =
        (1..500).map(|n| format!("  %v{n} = add i32 %v{0}, %v{0}\n", n - 1)).collect();
    let function = |body: &str| format!("define void @f(i32 %v0) {{\n{body}  ret void\n}}\n");
    assert_eq!(fixed("unused-value", &function(&chain)), function(""));
}

#[test]
fn code_stays_where_something_else_depends_on_it() {
    let implicit_number =
        "define i32 @f(i32 %n) {\n add i32 %n, 1\n add i32 %n, 2\n ret i32 %2\n}\n";
    let address_taken = "@a = global ptr blockaddress(@f, %dead)\n\
        define void @f() {\n ret void\ndead:\n ret void\n}\n";
    for text in [implicit_number, address_taken] {
        assert_eq!(fixed("style", text), text);
    }
}

#[test]
fn numbers_become_names_even_where_they_were_implicit() {
    let test = |function: &str| format!("; RUN: opt %s\ndefine i32 @f{function}");
    assert_eq!(
        fixed(
            "unnamed-value",
            &test(
                "(i32, i32 %v3) {\n  br label %2\n2:\n  %3 = phi i32 [ %0, %1 ]\n  ret i32 %3\n}\n"
            )
        ),
        test(
            "(i32 %v0, i32 %v3) {\nbb1:\n  br label %bb2\nbb2:\n  %v3_ = phi i32 [ %v0, %bb1 ]\n  ret i32 %v3_\n}\n"
        )
    );
}

#[test]
fn only_an_undef_that_nothing_selects_has_a_safe_fix() {
    let function = |second: &str, mask: &str| {
        format!(
            "define <2 x i8> @f(<2 x i8> %v) {{\n\
             %s = shufflevector <2 x i8> %v, <2 x i8> {second}, <2 x i32> <i32 0, i32 {mask}>\n\
             ret <2 x i8> %s\n}}\n"
        )
    };
    let [unread] = &each_fix("undef-value", &function("undef", "1"))[..] else { panic!() };
    assert_eq!((unread.is_safe, &unread.text), (true, &function("poison", "1")));
    assert!(each_fix("undef-value", &function("undef", "2")).iter().all(|fixed| !fixed.is_safe));
}

#[test]
fn a_label_follows_its_renamed_function() {
    let test = |label: &str| {
        format!(
            "; RUN: llc < %s | FileCheck %s\n; CHECK-LABEL: {label}:\ndefine void @widen() {{\nret void\n}}\n"
        )
    };
    assert_eq!(fixed("lit", &test("widne")), test("widen"));
}

#[test]
fn no_fix_is_offered_that_llvm_would_reject() {
    let variadic_sret = "declare void @g(i32, ...)\n\
        define void @f(ptr %p) {\n call void @g(i32 0, ptr sret(i32) %p)\n ret void\n}\n";
    let upgraded_to_void = "; RUN: opt %s\ndeclare i1 @llvm.coro.end(ptr, i1)\n\
        define void @f() {\n %1 = call i1 @llvm.coro.end(ptr null, i1 false)\n ret void\n}\n";
    for text in [variadic_sret, upgraded_to_void] {
        assert_eq!(fixed("ub,style", text), text);
    }
}

#[test]
fn what_a_check_or_assembly_may_need_goes_only_when_asked() {
    let test = "; RUN: opt -S %s | FileCheck %s\n; CHECK: @keep\ndeclare void @keep()\n\
        define void @f(i8 %n) {\n%spare = add i8 %n, 1\nret void\ndead:\nret void\n}\n";
    let assembly = "module asm\t\".quad counter\"\n@counter = internal global i32 0\n";
    for text in [test, assembly] {
        assert!(each_fix("style", text).iter().all(|fixed| !fixed.is_safe));
        assert_ne!(fixed("style", text), text);
    }
}

#[test]
fn a_suffix_that_stands_apart_is_joined() {
    let test = |check: &str| format!("; RUN: FileCheck %s\n; CHECK: a\n; {check}: b\n");
    for check in ["CHECK NEXT", "CHECK -NEXT", "CHECK- NEXT", "check-next"] {
        assert_eq!(fixed("lit", &test(check)), test("CHECK-NEXT"));
    }
}
