//! In a large file, the edited function is verified alone, long before the whole module is.

use serde_json::Value;
use testing::Client;

/// A module whose verification the server puts off, and whose first function uses all kinds of things.
fn large() -> String {
    let module = r#"%pair = type { i32, ptr }
$user = comdat any
@0 = private constant %pair { i32 1, ptr @other }, !dbg !7
@counter = thread_local global i32 0
@alias = alias i32 (i32), ptr @other

define i32 @user(i32 %x) #0 comdat !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(), !5)
  %own = call ptr @llvm.threadlocal.address.p0(ptr @counter), !dbg !5
  %first = load i32, ptr @0, !range !9, !dbg !5
  %sum = add i32 %first, %x
  %other = call i32 @alias(i32 %sum), !dbg !5
  ret i32 %other, !dbg !5
}

define i32 @other(i32 %x) {
  ret i32 %x
}

attributes #0 = { nounwind }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "user", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocalVariable(name: "x", scope: !3, type: !10)
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!8 = distinct !DIGlobalVariable(name: "pair", type: !10)
!9 = !{i32 0, i32 9}
!10 = !DIBasicType(name: "int", size: 32)
"#;
    format!("{module};{}\n", "x".repeat(2 << 20))
}

fn has_error(message: &Value) -> bool {
    message["params"]["diagnostics"]
        .as_array()
        .is_some_and(|all| all.iter().any(|it| it["severity"] == 1))
}

#[test]
fn the_early_error_is_the_one_that_the_whole_module_gets() {
    let mut client = Client::start();
    client.open_as("a.ll", &large()).replace("%first, %x", "%first,  %x").diagnostics();
    assert!(!client.received.iter().any(has_error));

    // LLVM's parser stops at this, so only the function alone can get as far as the verifier.
    client
        .file("a.ll")
        .replace("!0 = distinct", "@bad = global i8 0, align 3\n!0 = distinct")
        .diagnostics();
    let is_early = |message: &Value| message.to_string().contains("nonnull");
    client.file("a.ll").replace("%first,  %x", "%first, %x, !nonnull !{}");
    let early = client.wait_for(is_early)["params"]["diagnostics"].clone();

    let whole = client.file("a.ll").replace(", align 3", "").diagnostics();
    let error = whole.iter().find(|it| it["code"] == "llvm-verifier").unwrap();
    assert!(early.as_array().unwrap().contains(error), "{early} lacks {error}");
}
