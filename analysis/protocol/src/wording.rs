//! Wording that the messages of irlens and of its worker share.

use std::fmt::Display;

use itertools::Itertools;

/// The longest word that can be a typo. Longer ones are generated.
const MAX_WORD_LENGTH: usize = 256;

/// The candidate that `word` is most likely a typo of. The first of equals wins.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_WORD_LENGTH {
        return None;
    }
    let max_distance = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|&candidate| {
            candidate != word && candidate.len().abs_diff(word.len()) <= max_distance
        })
        .filter(|candidate| unshared_letters(word, candidate) <= 2 * max_distance)
        .map(|candidate| {
            let differs_in_case = candidate.eq_ignore_ascii_case(word);
            (if differs_in_case { 0 } else { strsim::osa_distance(word, candidate) }, candidate)
        })
        .filter(|&(distance, _)| distance <= max_distance && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// A quick lower bound of the letters that only one of two words has. An edit adds at most two.
fn unshared_letters(left: &str, right: &str) -> usize {
    let bucket = |letter: char| letter.to_ascii_lowercase() as usize % 64;
    let mut surplus = [0_i16; 64];
    left.chars().for_each(|letter| surplus[bucket(letter)] += 1);
    right.chars().for_each(|letter| surplus[bucket(letter)] -= 1);
    surplus.iter().map(|count| usize::from(count.unsigned_abs())).sum()
}

/// `1 file`, `2 files`, `3 fixes`.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count if noun.ends_with(['s', 'x']) => format!("{count} {noun}es"),
        count => format!("{count} {noun}s"),
    }
}

/// An estimate, with one decimal where that matters: `0.5`, `4.4`, `8` or `110`.
pub fn rounded(amount: f64) -> f64 {
    if amount < 20.0 { (amount * 10.0).round() / 10.0 } else { amount.round() }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(parts: &[impl Display], conjunction: &str) -> String {
    match parts {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.iter().format(", "))
        }
        _ => parts.iter().join(""),
    }
}
