//! What the benchmark runs on.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A name, the larger of two sizes, and the text for a size.
type Generator = (&'static str, usize, fn(usize) -> String);

pub const GENERATORS: [Generator; 3] = [
    ("functions", 100_000, functions),
    ("blocks", 100_000, blocks),
    ("cases and phi entries", 100_000, cases),
];

/// Templates from the standard library, unoptimized and with debug info.
const SOURCE: &str = r#"
#include <algorithm>
#include <deque>
#include <regex>
#include <set>
#include <unordered_map>

template <class Text> unsigned long tally(const Text &text) {
  using Character = typename Text::value_type;
  std::basic_regex<Character> word(text);
  std::unordered_map<Text, std::set<long>> places;
  std::regex_iterator<typename Text::const_iterator> next(text.begin(), text.end(), word), end;
  for (; next != end; ++next) places[next->str()].insert(next->position());
  std::deque<Text> words;
  for (auto &entry : places) words.push_back(entry.first);
  std::stable_sort(words.begin(), words.end());
  return words.size();
}

unsigned long both(std::string narrow, std::wstring wide) { return tally(narrow) + tally(wide); }
"#;

pub fn compiled(folder: &Path) -> PathBuf {
    std::fs::write(folder.join("words.cpp"), SOURCE).unwrap();
    let status = Command::new("clang++-22")
        .args(["-S", "-emit-llvm", "-g", "-w", "words.cpp"])
        .current_dir(folder)
        .status();
    assert!(status.expect("the benchmark needs clang++-22").success());
    folder.join("words.ll")
}

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn functions(count: usize) -> String {
    repeat(count, |n| {
        format!(
            "define i32 @f{n}(i32 %x) {{\n  %y = call i32 @f{}(i32 %x)\n  ret i32 %y\n}}\n",
            n / 2
        )
    })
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
        "define i32 @f(i1 %c, i32 %v0) {{\n  br label %b0\n{}b{count}:\n  ret i32 %v{count}\n}}\n",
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
