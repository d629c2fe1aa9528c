//! A crash in machine code has its line, and the stack of calls.

use serde_json::Value;
use testing::irlens;

/// The rows of the stack when `@inner`, which starts on row 9, has this body.
fn stack(body: &str) -> Vec<u64> {
    let text = format!(
        "define i32 @main() {{
  %r = call i32 @outer()
  ret i32 %r
}}
define i32 @outer() nounwind {{
  %r = call i32 @inner(ptr null, i32 0)
  ret i32 %r
}}
define i32 @inner(ptr %null, i32 %zero) {{
{body}
  ret i32 0
}}
@fixed = constant i32 1
declare i64 @strlen(ptr)
declare void @abort()
"
    );
    let run = irlens(&["run", "-", "--output-format=json"], text).exits(1);
    let reports: Value = serde_json::from_str(&run.stderr).expect(&run.stderr);
    assert_eq!(reports[0]["code"], "crash");
    let frames = reports[0]["stack"].as_array().unwrap();
    frames.iter().map(|frame| frame["location"]["row"].as_u64().unwrap()).collect()
}

#[test]
fn each_kind_of_crash_is_placed() {
    let crashes = [
        "load volatile i32, ptr %null",
        "store volatile i32 2, ptr @fixed",
        "call void %null()",
        "call i64 @strlen(ptr %null) nobuiltin",
        "call void @abort()",
        "call void @llvm.trap()",
        #[cfg(target_arch = "x86_64")]
        "%q = udiv i32 7, %zero\nstore volatile i32 %q, ptr %slot",
    ];
    for crash in crashes {
        assert_eq!(stack(&format!("%slot = alloca i32\n{crash}")), [11, 6, 2], "{crash}");
    }
}

#[test]
fn an_overflow_of_the_stack_is_placed() {
    let rows = stack("call i32 @inner(ptr null, i32 0)");
    assert!(rows.len() > 10 && rows.iter().all(|&row| row == 10), "{rows:?}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_return_to_an_overwritten_address_is_placed() {
    let body = "%slot = alloca i64\n%size = add i32 %zero, 64\ncall void @llvm.memset(ptr %slot, i8 -1, i32 %size, i1 true)";
    assert_eq!(stack(body), [13]);
}
