//! The `disjoint-or` rule.

use std::sync::{Arc, Mutex};

use document::Options;
use protocol::request::{EncodedRequest, Failure, Llvm};
use testing::{Project, Run};

use super::looping;

const CHECK: [&str; 4] = ["check", "--select", "disjoint-or", "a.ll"];

fn stepping(step: u32, lines: &str) -> String {
    let body = format!("{lines}\n  %next = add i32 %i, {step}\n  %more = icmp ult i32 %next, 96");
    looping("ptr %p, i32 %n", &body)
}

#[test]
fn the_fix_gives_llvm_the_recurrence_that_was_shown() {
    let project =
        Project::new().with("a.ll", stepping(4, "%one = or i32 %i, 1\n%three = or i32 %one, 2"));
    let evolution = || {
        let arguments = ["-passes=print<scalar-evolution>", "-disable-output", "a.ll"];
        Run::of(project.program("opt-22").args(arguments)).stderr
    };
    assert!(!evolution().contains("{3,+,4}"));
    project.run(&CHECK).exits(0).prints("`{1,+,4}").prints("`{3,+,4}").prints("starts at 3");
    project.run(&[&CHECK[..], &["--fix"]].concat()).exits(0);
    assert_eq!(project.read("a.ll").matches("or disjoint").count(), 2);
    assert!(evolution().contains("{3,+,4}"));
}

#[test]
fn an_or_is_left_alone_unless_the_flag_is_right_and_helps() {
    let overlapping = stepping(1, "%x = or i32 %i, 1");
    let invariant = stepping(2, "%even = shl i32 %n, 1\n%x = or i32 %even, 1");
    let marked = stepping(2, "%x = or disjoint i32 %i, 1");
    for text in [overlapping, invariant, marked] {
        let run = Project::new().with("a.ll", &text).run(&CHECK).exits(0);
        assert!(!run.stdout.contains("disjoint-or"), "{text}");
    }
}

#[derive(Default)]
struct Counting(Mutex<usize>);

impl Llvm for Counting {
    fn exchange(&self, _: EncodedRequest) -> Result<Arc<[u8]>, Failure> {
        *self.0.lock().unwrap() += 1;
        Err(Failure::Cancelled)
    }
}

#[test]
fn llvm_is_asked_only_where_an_or_is_made_of_counters() {
    let requests = |text: &str| {
        let options =
            Options { rules: lint::rules::select("disjoint-or").unwrap(), ..Options::default() };
        let (document, llvm) = (lint::analyse(text, options.into()), Counting::default());
        let _ = lint::llvm_lints::run(&document, syntax::TextRange::up_to(document.end()), &llvm);
        llvm.0.into_inner().unwrap()
    };
    assert_eq!(requests(&stepping(2, "%x = or i32 %i, 1")), 1);
    assert_eq!(requests(&stepping(2, "%data = load i32, ptr %p\n%x = or i32 %i, %data")), 0);
    assert_eq!(requests(&stepping(2, "%x = or i32 %n, 1")), 0);
}
