//! Comments must survive every edit, and decide nothing about the code.

#![expect(clippy::disallowed_methods, reason = "an oracle for comments must not rest on the tree")]

use itertools::Itertools;

/// `text` with comments that look like code between some of its tokens.
pub fn littered(text: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let piece = |(index, token): (usize, syntax::Token)| {
        let comment = match random.u8(..12) {
            _ if token.kind.is_trivia() => String::new(),
            0 => format!("; {index} ], [ asm blockaddress \" tail ,\n"),
            1 => format!("/* {index} ] , ; uselistorder [ */"),
            2 => format!("/* {index}\n , */ "),
            _ => String::new(),
        };
        comment + &text[token.range]
    };
    syntax::tokens(text).enumerate().map(piece).collect()
}

/// The first comment of `before` that `after` lacks. Those that LLVM writes may go.
pub fn first_lost<'a>(before: &'a str, after: &'a str) -> Option<&'a str> {
    let comments = |text: &'a str| syntax::comments(text).map(move |range| text[range].trim_end());
    let mut kept = comments(after).counts();
    comments(before).filter(|it| !syntax::generated::is_generated(it)).find(|comment| {
        let count = kept.get_mut(comment).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_none()
    })
}

#[track_caller]
pub fn assert_kept(before: &str, after: &str) {
    assert_eq!(first_lost(before, after), None, "a comment was lost:\n{before}\n---\n{after}");
}
