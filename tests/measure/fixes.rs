//! Whether each fix, applied alone as an editor applies it, keeps a file valid and its comments.
//!
//! A file can have thousands of fixes, so irlens judges the results, many in one run. The
//! measurement `verify` shows that its verdict is that of `llvm-as`.

use document::{Edit, Group};
use itertools::Itertools;
use oracles::Tally;
use serde_json::Value;
use testing::{Project, comments, irlens, report};

const FIXES_PER_RUN: usize = 100;

pub fn compare(text: &str) -> Tally {
    let found =
        irlens(&["check", "-", "--select=all", "--ignore-run-lines", "--output-format=json"], text)
            .json();
    let with_fixes = found.as_array().unwrap().iter().filter(|it| !it["fix"].is_null());
    with_fixes.collect_vec().chunks(FIXES_PER_RUN).map(|batch| compare_batch(text, batch)).sum()
}

fn compare_batch(text: &str, diagnostics: &[&Value]) -> Tally {
    let apply = |diagnostic: &&Value| {
        let edits = report::edits(text, diagnostic).unwrap();
        String::from_utf8(Edit::apply(text.as_bytes(), &edits)).unwrap()
    };
    let texts = diagnostics.iter().map(apply).collect_vec();
    let names = (0..texts.len()).map(|index| format!("{index}.ll")).collect_vec();
    let project =
        names.iter().zip(&texts).fold(Project::new(), |it, (name, text)| it.with(name, text));
    let paths = names.iter().map(|name| project.path(name)).collect_vec();
    let errors = report::errors(&paths, &[]);

    let harm = |(diagnostic, fixed, path): (&&Value, &String, &std::path::PathBuf)| {
        let rule = lint::rules::find(diagnostic["code"].as_str().unwrap()).unwrap();
        let error = errors.iter().find(|error| error["filename"].as_str() == path.to_str());
        let harm = match error {
            Some(error) => format!("causes the error {}", error["message"]),
            // The fixes of the lit rules are to comments.
            None if rule.group == Group::Lit => return None,
            None => format!("loses {:?}", comments::first_lost(text, fixed)?),
        };
        Some(format!("line {}: the fix of `{}` {harm}", diagnostic["location"]["row"], rule.name))
    };
    itertools::izip!(diagnostics, &texts, &paths).map(harm).collect()
}
