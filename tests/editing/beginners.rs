//! What someone who knows C writes in a first hour of IR, and text as people paste it. Each gets
//! one error whose fix leaves what LLVM accepts.

use serde_json::Value;
use testing::{Client, File, llvm};

const PRELUDE: &str = "@count = global i32 0
@text = constant [3 x i8] c\"%d\\00\"
declare i32 @add(i32, i64)
declare void @stop()
declare i32 @printf(ptr, ...)
";

/// A line of a body, words of its message, and what its fix makes of it.
#[rustfmt::skip]
const STATEMENTS: &[(&str, &str, &str)] = &[
    ("%x = add int %a, 1", "no type `int`", "%x = add i32 %a, 1"),
    ("%x = alloca unsigned long long", "no type `unsigned long long`", "%x = alloca i64"),
    ("%x = alloca [4 x uint8_t]", "no type `uint8_t`", "%x = alloca [4 x i8]"),
    ("%x = load int, int *%p", "no type `int`", "%x = load i32, ptr %p"),
    ("%x = alloca i32[10]", "`[10 x i32]`", "%x = alloca [10 x i32]"),
    ("%x = add %a, 1", "`%a` needs its type", "%x = add i32 %a, 1"),
    ("%x = mul nsw 2, %wide", "`2` needs its type", "%x = mul nsw i64 2, %wide"),
    ("%x = icmp eq %a, 0", "needs its type", "%x = icmp eq i32 %a, 0"),
    ("%x = sext %a to i64", "needs its type", "%x = sext i32 %a to i64"),
    ("%x = select %flag, %wide, 0", "needs its type", "%x = select i1 %flag, i64 %wide, i64 0"),
    ("%x = add i32 %a, i32 1", "written once", "%x = add i32 %a, 1"),
    ("%x = add i32 a, a", "lacks the sign", "%x = add i32 %a, %a"),
    ("y = add i32 %a, 1", "lacks the sign", "%y = add i32 %a, 1"),
    ("i32 %x = add i32 %a, 1", "without a type", "%x = add i32 %a, 1"),
    ("%x = %a + 1", "no operator `+`", "%x = add i32 %a, 1"),
    ("%x = %real * 2.0", "no operator `*`", "%x = fmul double %real, 2.0"),
    ("%x = %a <= 9", "no operator `<=`", "%x = icmp sle i32 %a, 9"),
    ("%x = 5", "no assignment", "%x = bitcast i32 5 to i32"),
    ("%x = div i32 %a, 2", "`sdiv`", "%x = sdiv i32 %a, 2"),
    ("%x = div double %real, 2.0", "`fdiv`", "%x = fdiv double %real, 2.0"),
    ("%x = mod i32 %a, 2", "`srem`", "%x = srem i32 %a, 2"),
    ("%x = not i1 %flag", "`xor i1 %flag, true`", "%x = xor i1 %flag, true"),
    ("%x = neg i32 %a", "`sub i32 0, %a`", "%x = sub i32 0, %a"),
    ("%x = icmp lt i32 %a, 0", "no predicate", "%x = icmp slt i32 %a, 0"),
    ("%x = icmp == i32 %a, 0", "no predicate", "%x = icmp eq i32 %a, 0"),
    ("%x = fcmp gt double %real, 0.0", "no predicate", "%x = fcmp ogt double %real, 0.0"),
    ("%x = icmp eq ptr %p, NULL", "`null`", "%x = icmp eq ptr %p, null"),
    ("%x = add i32 %a, 'A'", "its number", "%x = add i32 %a, 65"),
    ("%x = fadd double %real, 1.5f", "no suffix", "%x = fadd double %real, 1.5"),
    ("%x = load %slot", "the type to read", "%x = load i64, ptr %slot"),
    ("%x = load i32 %p", "the type to read", "%x = load i32, ptr %p"),
    ("%x = load ptr @count", "the type to read", "%x = load i32, ptr @count"),
    ("%x = load i32, %p", "needs its type", "%x = load i32, ptr %p"),
    ("store 1, %slot", "needs its type", "store i64 1, ptr %slot"),
    ("store ptr %p, i32 1", "the value first", "store i32 1, ptr %p"),
    ("%x = call i32 @add(%a, 2)", "needs its type", "%x = call i32 @add(i32 %a, i64 2)"),
    ("%x = call @add(i32 1, i64 2)", "type of its result", "%x = call i32 @add(i32 1, i64 2)"),
    ("@stop()", "starts with `call`", "call void @stop()"),
    ("call void stop()", "lacks the sign", "call void @stop()"),
    ("%x = @printf(ptr @text, i32 1)", "`call`", "%x = call i32 (ptr, ...) @printf(ptr @text, i32 1)"),
    ("// add one", "starts with `;`", "; add one"),
    ("%x = add i32 %a, 1 // add one", "starts with `;`", "%x = add i32 %a, 1 ; add one"),
    ("%x = add i64 %wide, %a", "used as `i64`", "%a.sext = sext i32 %a to i64\n  %x = add i64 %wide, %a.sext"),
    ("%x = add i64 %a, 1", "used as `i64`", "%x = add i32 %a, 1"),
    ("%x = add i32 @count, 1", "is `ptr`", "%count.load = load i32, ptr @count\n  %x = add i32 %count.load, 1"),
    ("%x = sdiv double %real, 2.0", "takes integers", "%x = fdiv double %real, 2.0"),
    ("%a = add i32 %a, 1\n  %x = mul i32 %a, 2", "defined twice", "%a.next = add i32 %a, 1\n  %x = mul i32 %a.next, 2"),
];

/// The same for the end of a function that returns `i32`.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str, &str)] = &[
    ("ret %a", "`%a` needs its type", "ret i32 %a"),
    ("ret 0", "`0` needs its type", "ret i32 0"),
    ("ret", "a value of type `i32`", "ret i32 0"),
    ("ret void", "the function returns `i32`", "ret i32 0"),
    ("return i32 0", "`ret`", "ret i32 0"),
    ("ret i64 7", "the function returns `i32`", "ret i32 7"),
    ("ret i64 %a", "used as `i64`", "ret i32 %a"),
    ("ret i64 %wide", "the function returns `i32`", "%wide.trunc = trunc i64 %wide to i32\n  ret i32 %wide.trunc"),
    ("ret i32 %flag", "used as `i32`", "%flag.zext = zext i1 %flag to i32\n  ret i32 %flag.zext"),
    ("%x = add i32 %a, 1", "no terminator", "%x = add i32 %a, 1\n  ret i32 %x"),
    ("br %next\nnext:\n  ret i32 0", "needs its type", "br label %next\nnext:\n  ret i32 0"),
    ("br label next\nnext:\n  ret i32 0", "lacks the sign", "br label %next\nnext:\n  ret i32 0"),
    ("goto %next\nnext:\n  ret i32 0", "`br label`", "br label %next\nnext:\n  ret i32 0"),
    ("br label %next\n%next:\n  ret i32 0", "without `%`", "br label %next\nnext:\n  ret i32 0"),
    ("br label %next\nnext\n  ret i32 0", "ends with `:`", "br label %next\nnext:\n  ret i32 0"),
    ("br %flag, %b, %b\nb:\n  ret i32 0", "needs its type", "br i1 %flag, label %b, label %b\nb:\n  ret i32 0"),
    ("br i32 %a, label %b, label %b\nb:\n  ret i32 0", "an `i1` condition",
     "%a.icmp = icmp ne i32 %a, 0\n  br i1 %a.icmp, label %b, label %b\nb:\n  ret i32 0"),
    ("br label %b\nb:\n  %x = phi [ %a, %entry ]\n  ret i32 %x", "needs its type",
     "br label %b\nb:\n  %x = phi i32 [ %a, %entry ]\n  ret i32 %x"),
];

/// The same for a whole module.
#[rustfmt::skip]
const MODULES: &[(&str, &str, &str)] = &[
    ("declare int @puts(const char *)", "no type `int`", "declare i32 @puts(ptr)"),
    ("define void f(i32 n) {\n  ret void\n}", "lacks the sign", "define void @f(i32 %n) {\n  ret void\n}"),
    ("define void @f {\n  ret void\n}", "list of parameters", "define void @f() {\n  ret void\n}"),
    ("define void @f(void) {\n  ret void\n}", "`()`", "define void @f() {\n  ret void\n}"),
    ("define void @f() {\n  ret\n}", "`ret void`", "define void @f() {\n  ret void\n}"),
    ("define void @f() {\n  ret i32 0\n}", "the function returns `void`", "define i32 @f() {\n  ret i32 0\n}"),
    ("declare void @f() {\n  ret void\n}", "starts with `define`", "define void @f() {\n  ret void\n}"),
    ("void @f() {\n  ret void\n}", "starts with `define`", "define void @f() {\n  ret void\n}"),
    ("define void @f()", "starts with `declare`", "declare void @f()"),
    ("@g = 5", "`global`", "@g = global i32 5"),
    ("@g = i32 5", "`global`", "@g = global i32 5"),
    ("@g = global 5", "its type", "@g = global i32 5"),
    ("@g = global i32", "first value", "@g = global i32 zeroinitializer"),
    ("@s = constant [2 x i8] \"hi\"", "starts with `c`", "@s = constant [2 x i8] c\"hi\""),
];

fn errors(file: &mut File) -> Vec<Value> {
    file.diagnostics().into_iter().filter(|found| found["severity"] == 1).collect()
}

/// What the first quick fix makes of a text, or why it is not one error with these words.
fn fixed(client: &mut Client, text: &str, words: &str) -> Result<String, String> {
    let mut file = client.open(text);
    let found = errors(&mut file);
    let [error] = &found[..] else { return Err(format!("{found:#?}")) };
    file.cursor = file.offset(&error["range"]["start"]);
    let fix = file.actions().into_iter().next().filter(|it| it["diagnostics"][0] == *error);
    let fix = fix.filter(|_| error["message"].as_str().unwrap().contains(words));
    let fix = fix.ok_or_else(|| format!("no fix, or other words: {}", error["message"]))?;
    file.client.apply(&fix["edit"]);
    Ok(file.text().into())
}

#[test]
fn each_mistake_has_one_error_and_a_fix_that_llvm_accepts() {
    let function = |code: &str| {
        let parameters = "i32 %a, i64 %wide, double %real, i1 %flag, ptr %p";
        format!(
            "{PRELUDE}define i32 @f({parameters}) {{\nentry:\n  %slot = alloca i64\n  {code}\n}}\n"
        )
    };
    type Surround<'a> = &'a dyn Fn(&str) -> String;
    let tables: [(_, Surround); 3] = [
        (STATEMENTS, &|code| function(&format!("{code}\n  ret i32 0"))),
        (ENDINGS, &function),
        (MODULES, &|code| format!("{code}\n")),
    ];
    let mut client = Client::launch().without_llvm().start();
    let mut failures = Vec::new();
    for (table, module) in tables {
        for (wrong, words, right) in table {
            assert!(llvm::error(module(wrong)).is_some(), "LLVM accepts {wrong}");
            assert_eq!(llvm::error(module(right)), None, "{right}");
            let outcome = fixed(&mut client, &module(wrong), words);
            if outcome != Ok(module(right)) {
                failures.push(format!(
                    "{wrong}: {}",
                    outcome.unwrap_or_else(|why| why).replace(PRELUDE, "")
                ));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn pasted_text_has_one_error_that_names_its_cause_and_a_fix_that_cleans_it() {
    let fence = include_str!("cases/pasted/fence.ll");
    let mail = include_str!("cases/pasted/mail.ll");
    let code = fence.replace("```llvm\n", "").replace("```\n", "");
    let change = "@@ -1,3 +1,3 @@\n define i32 @f() {\n-  ret i32 1\n+  ret i32 2\n }\n";
    let members = "@vtable for A = constant ptr @A::~A()\n\
        declare void @A::~A()(ptr)\n\
        declare i32 @A::operator()(int) const(ptr, i32)\n\
        declare i1 @operator<(A, A)(ptr, ptr)\n\
        declare i32 @int max<int>(int, int)(i32, i32)\n";
    let cases = [
        (fence.into(), "Markdown", &code[..]),
        (format!("Try this, it's short:\n\n{fence}\nGood luck.\n"), "Markdown", "; Good luck."),
        (
            format!("@other = global i8 0\n{fence}"),
            "Markdown",
            "@other = global i8 0\n; A greeting",
        ),
        (mail.into(), "a mail", &code),
        (format!("On Monday you wrote:\n{}", mail.replace("> ", ">> ")), "a mail", &code),
        (include_str!("cases/pasted/diff.ll").into(), "a diff", &code),
        (change.into(), "a diff", "define i32 @f() {\n  ret i32 2\n}\n"),
        (
            include_str!("cases/pasted/demangled.ll").into(),
            "demangled",
            "@\"ns::twice<int>(int)\"(i32",
        ),
        (members.into(), "demangled", "@\"A::operator()(int) const\"(ptr, i32)"),
    ];
    let mut client = Client::start();
    for (text, words, expected) in cases {
        let clean = fixed(&mut client, &text, words).unwrap_or_else(|why| panic!("{text}{why}"));
        assert!(clean.contains(expected), "{clean}");
        assert_eq!(llvm::error(&clean), None, "{clean}");
    }
}

#[test]
fn fixes_do_not_feed_each_other_inside_an_unclosed_bracket() {
    let text = "define void @f(ptr %p) {\n  store i32 1, { ptr %p\n  ret void\n}\n";
    let project = testing::Project::new().with("a.ll", text);
    project.run(&["check", "--fix", "--unsafe-fixes", "--no-llvm"]).exits(1);
}

#[test]
fn a_slip_of_the_hand_is_not_taken_for_pasted_text() {
    let mut client = Client::launch().without_llvm().start();
    for slip in ["> ret void", "- ret void", "call void @f(i32 1)(", "@f()", "; ```\n  rte void"] {
        let text = format!("define void @f() {{\n{slip}\n  ret void\n}}\n");
        let said = Value::from(errors(&mut client.open(&text))).to_string();
        assert!(said.contains("syntax") && !said.contains("this text"), "{said}");
    }
}
