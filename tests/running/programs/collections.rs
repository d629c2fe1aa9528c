//! Uses `Vec`, `HashMap` and formatting, and catches a panic.

use std::collections::HashMap;
use std::panic;
struct Noisy(u32);
impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}
fn main() {
    let words: Vec<String> = (0..200u32).map(|n| format!("w{}", n * n % 17)).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in &words {
        *counts.entry(word.clone()).or_default() += 1;
    }
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort();
    for (word, count) in &sorted {
        println!("{word:>4} {count:3} {:.2}", *count as f64 / 2.0);
    }
    let caught = panic::catch_unwind(|| {
        let _n = Noisy(1);
        sorted[words.len()].1
    });
    println!("caught: {}", caught.is_err());
}
