//! The fixes for habits from C keep the meaning that C gives the code, or are not offered.

use crate::support::{each_fix, fixed, verify};

/// A function with a parameter of each kind of type.
fn function(code: &str) -> String {
    format!(
        "@real = global double 1.5\n@list = global [2 x i32] zeroinitializer\n\
         define void @f(i32 %a, i8 %c, i64 %w, double %d, i1 %t, ptr %p) {{\n\
         {}\nret void\n}}\n",
        code.replace("; ", "\n")
    )
}

#[track_caller]
fn assert_fixed(module: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (wrong, right) in cases {
        assert_eq!(fixed("verify", &module(wrong)), module(right));
    }
}

#[test]
#[rustfmt::skip]
fn all_but_zero_is_true() {
    assert_fixed(function, &[
        ("br double %d, label %b, label %b; b:",
         "%d.fcmp = fcmp une double %d, 0.0; br i1 %d.fcmp, label %b, label %b; b:"),
        ("store i1 %a, ptr %p", "%a.icmp = icmp ne i32 %a, 0; store i1 %a.icmp, ptr %p"),
        ("%x = or i1 %t, %p", "%p.icmp = icmp ne ptr %p, null; %x = or i1 %t, %p.icmp"),
        ("%x = %a && 2", "%x.left = icmp ne i32 %a, 0; %x = and i1 %x.left, true"),
        ("%x = %t || %d", "%x.right = fcmp une double %d, 0.0; %x = or i1 %t, %x.right"),
    ]);
}

#[test]
#[rustfmt::skip]
fn memory_is_read_at_its_own_type() {
    assert_fixed(function, &[
        ("store i32 @real, ptr %p",
         "%real.load = load double, ptr @real; \
          %real.load.fptosi = fptosi double %real.load to i32; store i32 %real.load.fptosi, ptr %p"),
        ("%s = alloca i64; %x = add i32 %s, 1",
         "%s = alloca i64; %s.load = load i64, ptr %s; %x = add i64 %s.load, 1"),
        ("%s = getelementptr { i8, i64 }, ptr %p, i32 0, i32 1; %x = add i32 %s, 1",
         "%s = getelementptr { i8, i64 }, ptr %p, i32 0, i32 1; \
          %s.load = load i64, ptr %s; %x = add i64 %s.load, 1"),
    ]);
}

#[test]
#[rustfmt::skip]
fn operands_keep_their_sign_and_their_width() {
    assert_fixed(function, &[
        ("%x = div unsigned %a, 2", "%x = udiv i32 %a, 2"),
        ("%x = rem size_t %w, 2", "%x = urem i64 %w, 2"),
        ("%x = uint32_t %a >> 1", "%x = lshr i32 %a, 1"),
        ("%x = %a / 2u", "%x = udiv i32 %a, 2"),
        ("%x = %a >> 2u", "%x = ashr i32 %a, 2"),
        ("%x = icmp < uint32_t %a, 2", "%x = icmp ult i32 %a, 2"),
        ("%x = icmp lt int %a, 2", "%x = icmp slt i32 %a, 2"),
        ("%x = %p < %p", "%x = icmp ult ptr %p, %p"),
        ("%x = udiv i32 %a, %c", "%c.zext = zext i8 %c to i32; %x = udiv i32 %a, %c.zext"),
        ("%x = %t * %d", "%t.uitofp = uitofp i1 %t to double; %x = fmul double %t.uitofp, %d"),
        ("%x = %a + %w", "%a.sext = sext i32 %a to i64; %x = add i64 %a.sext, %w"),
    ]);
}

#[test]
fn a_declaration_gives_a_name_its_sign() {
    let parameter = "define void @f(unsigned %n) {\n%x = %n / 2\nret void\n}\n";
    let result = function("unsigned %n = add i32 %a, 1; %x = div i32 %n, 2");
    for text in [parameter, &result, &function("uint32_t %x = %a / 2")] {
        assert!(each_fix("verify", text).iter().any(|it| it.text.contains("udiv i32")), "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn a_whole_type_or_constant_is_respelled() {
    assert_fixed(|code| format!("{code}\n"), &[
        ("@g = global float 0.1f", "@g = global float 0x3FB99999A0000000"),
        ("@g = external global int[2][3]", "@g = external global [2 x [3 x i32]]"),
        ("declare void @f(char *%argv[], i32 %m[][3])", "declare void @f(ptr %argv, ptr %m)"),
        ("declare void @f(char *const %s, unsigned i8)", "declare void @f(ptr %s, i8)"),
    ]);
}

#[test]
fn a_mistake_with_no_clear_fix_is_only_explained() {
    let statements = [
        ("%x = %p[1]", "`getelementptr`, and then `load`"),
        ("%x = %p->next", "`getelementptr`, and then `load`"),
        ("%x = %p + 1", "another address with `getelementptr`"),
        ("%x = @real < 1.0", "`load` the value"),
        ("%x = @real == 0", "`load` the value"),
        ("%x = %t + %t", "one instruction"),
        ("%x = %a + %a * 2", "one instruction for each operator"),
        ("%x = %t ? %a : 0", "`select`"),
        ("%x = *%p", "`load`"),
        ("%x = (long) %a", "`sext"),
        ("%x = @real && %t", "with zero"),
        ("%x = add i32 @list, 1", "its address"),
        ("%x = alloca long double", "`x86_fp80`"),
    ];
    let modules = ["int @k = 3;\n", "@g = global i8 0\nstatic double @k = 3;\n"];
    let statements = statements.map(|(code, help)| (function(code), help));
    for (text, help) in statements.into_iter().chain(modules.map(|it| (it.into(), "= global"))) {
        let found = lint::diagnostics(&verify(&text));
        assert!(!found.is_empty(), "{text}");
        for error in found {
            let is_explained = error.help.as_ref().is_some_and(|it| it.contains(help));
            assert!(is_explained && error.fix.is_none(), "{text}{error:?}");
        }
    }
}
