//! Checks that the trees of the files named on standard input, one a line, hold all their text.

use std::process::ExitCode;

use irlens_syntax::{parse, split};

fn main() -> std::io::Result<ExitCode> {
    let (mut total, mut differing) = (0, 0);
    for path in std::io::stdin().lines() {
        let path = path?;
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let trees =
            split(&text).into_iter().map(|piece| parse(&text[piece.range]).syntax().to_string());
        total += 1;
        if trees.collect::<String>() != text {
            differing += 1;
            println!("{path} does not round-trip");
        }
    }
    println!("{} of {total} files round-trip", total - differing);
    Ok(if total > 0 && differing == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
