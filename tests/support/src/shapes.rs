//! Modules that are large in one way each. Every one defines `@f`, which takes no pointer.

/// A name, and the text for a size.
pub type Shape = (&'static str, fn(usize) -> String);

pub const ALL: [Shape; 10] = [
    ("many functions", functions),
    ("one long block", chain),
    ("many blocks", blocks),
    ("wide switch and phi", cases),
    ("many variables", variables),
    ("chains of metadata and types", deep_chains),
    ("many findings", findings),
    ("many typos", typos),
    ("much debug info", debug_info),
    ("one long line", one_line),
];

const SMALL_FUNCTION: &str = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n";

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn functions(count: usize) -> String {
    repeat(count, |n| {
        format!(
            "define i32 @f{n}(i32 %x) {{\n  %y = call i32 @f{}(i32 %x)\n  ret i32 %y\n}}\n",
            n / 2
        )
    }) + SMALL_FUNCTION
}

/// Each block may go back halfway, so the loops nest deeply.
fn blocks(count: usize) -> String {
    let block = |n| {
        format!(
            "b{n}:\n  %v{0} = add i32 %v{n}, 1\n  br i1 %c, label %b{0}, label %b{1}\n",
            n + 1,
            n / 2
        )
    };
    format!(
        "define i32 @f(i32 %v0) {{\n  %c = icmp ne i32 %v0, 0\n  br label %b0\n{}b{count}:\n  ret i32 %v{count}\n}}\n",
        repeat(count, block)
    )
}

fn cases(count: usize) -> String {
    let cases = repeat(count, |n| format!("    i32 {n}, label %b{n}\n"));
    let blocks = repeat(count, |n| format!("b{n}:\n  br label %join\n"));
    let entries = repeat(count, |n| format!(", [ {n}, %b{n} ]"));
    format!(
        "define i32 @f(i32 %x) {{\nentry:\n  switch i32 %x, label %join [\n{cases}  ]\n{blocks}\
         join:\n  %y = phi i32 [ 0, %entry ]{entries}\n  ret i32 %y\n}}\n"
    )
}

/// Each instruction uses the two before it, so nothing can spill.
pub fn chain(count: usize) -> String {
    let step = |n: usize| {
        format!("  %v{} = {} i32 %v{}, %v{n}\n", n + 2, ["add", "xor", "mul"][n % 3], n + 1)
    };
    let steps = repeat(count, step);
    format!(
        "target triple = \"x86_64-unknown-linux-gnu\"\n\
         define i32 @f(i32 %v0) {{\n  %v1 = add i32 %v0, 1\n{steps}  ret i32 %v{}\n}}\n",
        count + 1
    )
}

fn variables(count: usize) -> String {
    let slots = repeat(count / 3, |n| format!("  %s{n} = alloca i32\n"));
    let copy = |n| format!("  store i32 %v{n}, ptr %s{n}\n  %v{} = load i32, ptr %s{n}\n", n + 1);
    format!(
        "define i32 @f(i32 %v0) {{\n{slots}{}  ret i32 %v{}\n}}\n",
        repeat(count / 3, copy),
        count / 3
    )
}

fn deep_chains(count: usize) -> String {
    let types = repeat(count / 2, |n| format!("%t{} = type {{ %t{n} }}\n", n + 1));
    let nodes = repeat(count / 2, |n| format!("!{} = !{{!{n}}}\n", n + 1));
    format!("%t0 = type {{ i8 }}\n{types}{SMALL_FUNCTION}!0 = !{{}}\n{nodes}")
}

/// Each call has the wrong convention, which has a fix.
fn findings(count: usize) -> String {
    let calls = repeat(count, |_| "  call void @step()\n".into());
    format!("declare fastcc void @step()\ndefine i32 @f(i32 %x) {{\n{calls}  ret i32 %x\n}}\n")
}

fn typos(count: usize) -> String {
    let name = |n| format!("{:x}", (n as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1 << 63);
    let globals = repeat(count / 4, |n| {
        format!("@value_{0} = global i8 0\n@p{n} = global ptr @vaule_{0}\n", name(n))
    });
    let locals = repeat(count / 4, |n| {
        format!("  %value_{0} = load i8, ptr %p\n  store i8 %vaule_{0}, ptr %q\n", name(n))
    });
    format!("{globals}{SMALL_FUNCTION}define void @g(ptr %p, ptr %q) {{\n{locals}  ret void\n}}\n")
}

fn debug_info(count: usize) -> String {
    let function = |n: usize| {
        let (scope, place) = (4 + 2 * n, 5 + 2 * n);
        format!(
            "define void @g{n}() !dbg !{scope} {{\n  ret void, !dbg !{place}\n}}\n\
             !{scope} = distinct !DISubprogram(name: \"g{n}\", file: !1, line: {n}, type: !3, spFlags: DISPFlagDefinition, unit: !0)\n\
             !{place} = !DILocation(line: {n}, scope: !{scope})\n"
        )
    };
    format!(
        "{SMALL_FUNCTION}!llvm.dbg.cu = !{{!0}}\n!llvm.module.flags = !{{!2}}\n\
         !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)\n\
         !1 = !DIFile(filename: \"a.c\", directory: \"\")\n!2 = !{{i32 2, !\"Debug Info Version\", i32 3}}\n\
         !3 = !DISubroutineType(types: !{{}})\n{}",
        repeat(count / 3, function)
    )
}

/// The name that is not ASCII makes columns differ from offsets.
fn one_line(count: usize) -> String {
    let functions = repeat(count / 2, |n| {
        format!("define i8 @g{n}(i8 %x) {{ %y = udiv i8 %x, 0 ret i8 %y }} ")
    });
    format!("{SMALL_FUNCTION}@\"é\" = global i8 0 {functions}\n")
}
