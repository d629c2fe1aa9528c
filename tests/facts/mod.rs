//! Known bits, ranges, SCEV and loops: in hover, hints, actions and `irlens explain`.

mod actions;
mod agreement;
mod command;
mod corner_cases;
mod deeper;
mod disjoint_or;
mod hints;
mod limits;
mod loops;
mod slices;
mod soundness;
mod values;

use serde_json::Value;
use testing::{Client, Project};

const EXAMPLE: &str = include_str!("../../examples/facts.ll");

/// Checks the hover at each place, which is a piece of `text` with `$0` in it, for each phrase.
/// A phrase that starts with `!` must be absent.
#[track_caller]
fn hovers(text: &str, expectations: &[(&str, &[&str])]) {
    let mut client = Client::start();
    let mut file = client.open(text);
    for (place, phrases) in expectations {
        let hover = file.at(place).hover();
        for phrase in *phrases {
            let holds = match phrase.strip_prefix('!') {
                Some(absent) => !hover.contains(absent),
                None => hover.contains(phrase),
            };
            assert!(holds, "expected {phrase:?} at {place:?}, in:\n{hover}");
        }
    }
}

fn explained(project: &Project, file: &str, function: &str) -> Value {
    project.run(&["explain", "--output-format", "json", file, function]).exits(0).json()
}

/// A function `@f` with a loop `%loop`, in which `%i` starts at 0 and goes on to `%next`.
/// `body` defines that and `%more`.
fn looping(parameters: &str, body: &str) -> String {
    format!(
        "define void @f({parameters}) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  {body}
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"
    )
}
