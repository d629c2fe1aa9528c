//! What the benchmark runs on.

use std::path::{Path, PathBuf};
use std::process::Command;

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
