use document::edit::rename_locals::Spellings;
use document::{Context, Edit, Report};
use ir::{Body, Function, Instruction, Key, Local, Namespace};

use crate::rules::{Check, rule};

rule! {
    /// Finds a function with numbered values in a lit test.
    ///
    /// Numbers shift when the test is edited or reduced, which makes its diffs long. The fix names the
    /// function's values and blocks; checks that spell out a number must then follow.
    ///
    /// ```llvm,bad
    /// ; RUN: opt -passes=verify -disable-output %s
    /// define i32 @twice(i32 %n) {
    ///   %1 = add i32 %n, %n
    ///   ret i32 %1
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ; RUN: opt -passes=verify -disable-output %s
    /// define i32 @twice(i32 %n) {
    ///   %sum = add i32 %n, %n
    ///   ret i32 %sum
    /// }
    /// ```
    "unnamed-value", Style, Hint, Check::Function(check)
}

fn check(context: &Context, _: &Function, body: &Body, report: &mut Report) {
    if !context.is_lit_test() {
        return;
    }
    let mut numbered =
        body.values.iter().filter(|v| v.name.key.number().is_some() && !v.name.is_implicit());
    let Some(first) = numbered.next() else { return };
    let message = match numbered.count() {
        0 => "this value has a number for a name".into(),
        others => format!("this value and {others} more have numbers for names"),
    };
    let diagnostic = report.at(first.name.range, message);
    diagnostic.help("give values names, so that an edit does not renumber the test");
    // LLVM upgrades `llvm.coro.end` from `i1` to `void`, and then rejects a name for its result.
    let loses_result = |instruction: &Instruction| {
        let callee = instruction.callee().map_or("", |callee| context.text(callee.range));
        instruction.result.is_some() && syntax::literal::is_intrinsic(callee, "llvm.coro.end")
    };
    if !context.has_external_block_refs() && !body.instructions.iter().any(loses_result) {
        diagnostic.unsafe_fix(
            "Name them, assuming that no check spells out a number",
            rename(context, body),
        );
    }
}

fn rename(context: &Context, body: &Body) -> Vec<Edit> {
    let names = body.locals().filter_map(|local| Some((local, new_name(body, local)?)));
    Spellings::new(body, names.collect(), &Default::default()).edits_within(context, body)
}

/// A name for a numbered local. It keeps the number, so that checks are easy to bring along.
fn new_name(body: &Body, local: Local) -> Option<String> {
    let number = body.name(local).key.number()?;
    let stem = if matches!(local, Local::Block(_)) { "bb" } else { "v" };
    let mut names =
        std::iter::successors(Some(format!("{stem}{number}")), |name| Some(format!("{name}_")));
    names.find(|name| body.find(Key::named(Namespace::Local, name.as_bytes())).is_none())
}
