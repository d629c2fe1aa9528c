//! Files that crash or hang LLVM, or make it touch other files, through both fronts.

mod commands;
mod server;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hardening/cases");
const LIMITS: [(&str, &str); 2] = [("IRLENS_TIME_LIMIT", "1"), ("IRLENS_MEMORY_LIMIT", "1024")];

/// Texts by file name.
type Files = BTreeMap<String, String>;

/// A folder in it counts as an empty file.
fn contents(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        (entry.file_name().into_string().unwrap(), text)
    };
    entries.map(read).collect()
}

fn hazards() -> Files {
    let mut files = contents(Path::new(FOLDER));
    files.retain(|name, _| name.ends_with(".ll"));
    for text in files.values_mut() {
        // A worker runs in an empty folder, where only a whole path could reach the canary.
        *text = text.replace("canary.txt", &format!("{FOLDER}/canary.txt"));
    }
    files.extend(deep_files().map(|(name, text)| (name.into(), text)));
    files
}

/// What overflows the stack of a program that recurses along its input.
fn deep_files() -> [(&'static str, String); 7] {
    const DEPTH: usize = 20_000;
    let repeated = |line: fn(usize, usize) -> String| -> String {
        (0..DEPTH).map(|this| line(this, this + 1)).collect()
    };
    let beside_function = |text: String| format!("define void @f() {{\n  ret void\n}}\n{text}\n");
    let nested = |open: &str, core| format!("{}{core}{}", open.repeat(DEPTH), "}".repeat(DEPTH));
    let using_type = |types: String| {
        format!("{types}define void @f(ptr %p) {{\n  %v = load %t0, ptr %p\n  ret void\n}}\n")
    };
    let nodes = repeated(|this, next| format!("!{this} = !{{!{next}}}\n"));
    let structs = repeated(|this, next| format!("%t{this} = type {{ %t{next} }}\n"));
    let values = repeated(|this, next| format!("  %v{next} = mul i32 %v{this}, %v0\n"));
    [
        ("types.ll", beside_function(format!("@g = external global {}", nested("{", "i8")))),
        ("tuples.ll", beside_function(format!("!0 = {}", nested("!{", "")))),
        ("nodes.ll", beside_function(format!("!named = !{{!0}}\n{nodes}!{DEPTH} = !{{}}"))),
        ("structs.ll", using_type(format!("{structs}%t{DEPTH} = type {{ i8 }}\n"))),
        ("cycle.ll", using_type("%t0 = type { %t1 }\n%t1 = type { %t0 }\n".into())),
        ("values.ll", format!("define i32 @f(i32 %v0) {{\n{values}  ret i32 %v{DEPTH}\n}}\n")),
        ("loops.ll", chained_loops(DEPTH / 10)),
    ]
}

/// Each loop counts on from where the one before it stopped.
fn chained_loops(count: usize) -> String {
    let one = |before: usize| {
        let (this, next) = (before + 1, before + 2);
        format!(
            "l{this}:
  %i{this} = phi i32 [ %n{before}, %l{before} ], [ %n{this}, %l{this} ]
  %n{this} = add nsw i32 %i{this}, 1
  %c{this} = icmp slt i32 %n{this}, %end
  br i1 %c{this}, label %l{this}, label %l{next}
"
        )
    };
    let (loops, exit) = ((0..count).map(one).collect::<String>(), count + 1);
    let header = "define i32 @f(i32 %n0, i32 %end) {\nl0:\n  br label %l1\n";
    format!("{header}{loops}l{exit}:\n  ret i32 %n{count}\n}}\n")
}

fn first_function(text: &str) -> &str {
    let header = text.lines().find(|line| line.starts_with("define")).unwrap_or("@f(");
    header[header.find('@').unwrap()..].split('(').next().unwrap()
}

#[track_caller]
fn assert_unread(printed: &str) {
    let canary = fs::read_to_string(Path::new(FOLDER).join("canary.txt")).unwrap();
    assert!(!printed.contains(canary.trim()), "a file that the IR names was read");
}
