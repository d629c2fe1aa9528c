//! Correct code gets no warning, and a warning claims no more than is certain.

use std::sync::Arc;

use document::{Diagnostic, Options};
use testing::llvm;

use crate::support::{findings, verify};

fn case(name: &str) -> String {
    testing::read(format!("analysis/lint/tests/cases/clean/{name}.ll"))
}

/// What the default rules say of a valid text, as `RULE: MESSAGE`.
fn warnings(text: &str) -> Vec<String> {
    assert_eq!((llvm::error(text), findings(&verify(text))), (None, vec![]), "{text}");
    let options = Options { rules: lint::rules::default_set(), ..Options::default() };
    let line = |found: &Diagnostic| format!("{}: {}", found.rule.name, found.message);
    lint::diagnostics(&lint::analyse(text, Arc::new(options))).iter().map(line).collect()
}

fn only_warning(text: &str) -> String {
    let [warning] = warnings(text).try_into().unwrap_or_else(|all| panic!("{all:?} in\n{text}"));
    warning
}

#[track_caller]
fn assert_clean(text: &str) {
    assert_eq!(warnings(text), [""; 0], "{text}");
}

#[test]
fn the_same_code_is_reported_where_it_is_wrong() {
    const ADDS_TO_RESULT: &str = "%old = load i32, ptr %retval\n%0 = add i32 %old, 1";
    let changes = [
        ("aix", "powerpc64-ibm-aix", "powerpc64-unknown-linux", "out-of-bounds"),
        ("mingw", "i686", "x86_64", "out-of-bounds"),
        ("cygwin", "cygnus", "gnu", "printf-format"),
        ("errnomem", "errnomem: write", "errnomem: read", "readonly-write"),
        ("errnomem", "errnomem: write", "argmem: write ; errnomem: write\n", "readonly-write"),
        ("errnomem", "store i32", "store i64", "readonly-write"),
        ("externally-initialized", "externally_initialized", "", "unterminated-string"),
        ("wrap32", "%q, i32 -2147483648", "%q, i32 -2147483640", "out-of-bounds"),
        ("idioms-O0", "i32 @no_result", "noundef i32 @no_result", "uninitialized-load"),
        ("idioms-O0", "%0 = load i32, ptr %retval, align 4", ADDS_TO_RESULT, "uninitialized-load"),
    ];
    for (name, right, wrong, rule) in changes {
        let found = warnings(&case(name).replace(right, wrong));
        assert!(found.iter().any(|it| it.starts_with(rule)), "{name}, {wrong}: {found:?}");
    }
}

#[test]
fn a_warning_says_on_what_it_depends() {
    let guarded = only_warning(include_str!("inputs/idioms-O2.ll"));
    assert!(guarded.starts_with("out-of-bounds: if this runs, it reads 8 bytes"), "{guarded}");
    let mismatched = warnings(include_str!("inputs/signature.ll"));
    assert_eq!(mismatched.len(), 2);
    assert!(mismatched.iter().all(|it| it.ends_with("depends on the target")), "{mismatched:?}");
    assert!(
        only_warning(include_str!("inputs/late-alloca.ll"))
            .contains("unless the optimizer merges its block")
    );
    let pointer_sized =
        "define void @f() {\n%a = alloca i32, align 8\nstore ptr null, ptr %a\nret void\n}";
    assert!(only_warning(pointer_sized).ends_with("(in LLVM's default layout)"));
    let targeted = format!("target triple = \"x86_64--\"\n{pointer_sized}");
    assert!(only_warning(&targeted).ends_with("which has 4 bytes"));
}

#[test]
fn a_fault_is_certain_only_where_nothing_can_skip_it() {
    let faults = [
        "store i32 0, ptr null",
        "store i32 0, ptr undef",
        "store i8 0, ptr @fixed",
        "store i8 0, ptr %in",
        "store i64 0, ptr %slot, align 4",
        "store i32 0, ptr %slot, align 16",
        "%q = udiv i32 1, 0",
        "%q = sdiv i8 -128, -1",
        "call fastcc void @returns()",
        "call void @take(ptr null)",
        "br i1 poison, label %done, label %done\nafter:",
        "call void @llvm.lifetime.end.p0(ptr %slot)\nstore i32 0, ptr %slot",
    ];
    let leads = [
        ("call void @returns()\nbr i1 true, label %fault, label %done", true),
        ("br i1 %c, label %fault, label %done", false),
        ("call void @take(ptr %in)\nbr label %fault", false),
    ];
    for (lead, is_certain) in leads {
        let function = |(n, fault)| {
            format!(
                "define void @f{n}(i1 %c, ptr readonly %in) {{\n%slot = alloca i32\n{lead}\n\
                 fault:\n{fault}\nbr label %done\ndone:\nret void\n}}\n"
            )
        };
        let functions: String = faults.iter().enumerate().map(function).collect();
        let found = warnings(&format!(
            "@fixed = constant i8 0\ndeclare void @returns() willreturn\n\
             declare void @take(ptr nonnull)\n{functions}"
        ));
        assert_eq!(found.len(), faults.len(), "{found:#?}");
        for warning in found {
            assert_eq!(!warning.contains("if this runs"), is_certain, "{warning}");
        }
    }
}

/// A loop over `[ELEMENTS x i32]`, unrolled. `skip` gives the block to which a trip's guard leads.
fn unrolled(elements: u32, indices: &[u32], skip: impl Fn(usize) -> String) -> String {
    let trip = |(n, index): (usize, &u32)| {
        let (skip, next) = (skip(n), n + 1);
        format!(
            "test{n}:\n%c{n} = icmp ugt i32 %count, {index}\n\
             br i1 %c{n}, label %trip{n}, label %{skip}\n\
             trip{n}:\n%p{n} = getelementptr i32, ptr %row, i32 {index}\n\
             store i32 0, ptr %p{n}\nbr label %test{next}\n"
        )
    };
    let trips: String = indices.iter().enumerate().map(trip).collect();
    format!(
        "define void @f(i32 %count) {{\n%row = alloca [{elements} x i32]\nbr label %test0\n{trips}\
         test{}:\nbr label %done\ndone:\nret void\n}}\n",
        indices.len()
    )
}

#[test]
fn a_trip_that_a_guard_protects_is_not_out_of_bounds() {
    let (leaves, goes_on) = (|_| "done".to_owned(), |n| format!("test{}", n + 1));
    assert_clean(&unrolled(3, &[0, 1, 2, 3, 4], leaves));
    assert_clean(&unrolled(3, &[4, 3, 2, 1, 0], goes_on));
    assert_clean(&unrolled(4, &[1, 3, 5], leaves));
    assert_clean(&unrolled(1, &[0, 1], leaves));
    let unguarded = unrolled(3, &[0, 1, 2, 3], |n| format!("trip{n}"));
    assert!(only_warning(&unguarded).contains("at offset 12"));
    let no_loop = unrolled(4, &[0, 4], leaves);
    assert!(only_warning(&no_loop).contains("at offset 16"));
}
