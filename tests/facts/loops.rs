//! Hover on a loop's header.

use super::{EXAMPLE, hovers, looping};

#[test]
fn a_header_shows_the_loop() {
    let inner = [
        "**Trip count:** 100 trips",
        "`%column` = `{0,+,1}",
        "**Loop depth:** 2, inside `%rows`",
        "**Latch:** `%columns`",
        "**Exit:** `%columns` → `%row.done`",
        "!`%sum`",
    ];
    hovers(
        EXAMPLE,
        &[
            ("\n$0columns:", &inner),
            ("label $0%rows, label", &["64 trips", "**Latch:** `%row.done`"]),
            ("$0row.done:", &["!Trip count"]),
        ],
    );
}

#[test]
fn a_counter_in_memory_is_counted_after_promotion() {
    let phrases = ["**Trip count:** unknown", "alloca `%left`", "sroa and loop-rotate:** 10 trips"];
    hovers(EXAMPLE, &[("$0test:", &phrases)]);
    let unoptimized = EXAMPLE.replace("@countdown() {", "@countdown() noinline optnone {");
    hovers(&unoptimized, &[("$0test:", &phrases)]);
}

#[test]
fn a_reloaded_bound_names_the_store() {
    let why =
        "depends on `%bound`, which is reloaded on each trip because the store to `%item` may";
    hovers(EXAMPLE, &[("$0loop:", &["`%more = icmp slt i32 %next, %bound`", why])]);
    let apart = EXAMPLE.replace("%items, ptr %length", "%items, ptr noalias %length");
    hovers(&apart, &[("$0loop:", &["nothing in the loop writes to it", "!store"])]);
}

#[test]
fn counts_and_their_hindrances() {
    let cases = [
        ("add nsw i32 %i, 1", "icmp slt i32 %next, %n", "`(1 smax %n)` trips, at most 2147483647"),
        ("add i32 %i, 1", "icmp ne i32 %next, %n", "`%n` trips, where 0 stands for 4294967296"),
        ("add i32 %i, 1", "icmp ne i32 %next, 0", "4294967296 trips"),
        ("add i32 %i, 1", "icmp ule i32 %next, %n", "may wrap before it passes the bound"),
        ("add i32 %i, 2", "icmp ne i32 %next, %n", "may step over the value that ends the loop"),
        ("add i32 %i, %n", "icmp slt i32 %next, 100", "may step by zero or past the bound"),
        ("xor i32 %i, %n", "icmp ne i32 %i, 7", "`%i`, which does not change by a step"),
        ("sdiv i32 %i, %n", "icmp ne i32 %next, 7", "`%next`, which comes from `sdiv`"),
        ("add i32 %i, 1", "icmp ne i32 %n, 7", "is the same on every trip"),
        ("load volatile i32, ptr %p", "icmp ne i32 %next, 0", "is a volatile or atomic load"),
        (
            "load i32, ptr %p\n  call void %p()",
            "icmp ne i32 %next, 0",
            "the call to `%p` may write",
        ),
        ("add i32 %i, 1\n  %x = sitofp i32 %i to float", "fcmp olt float %x, %f", "is a float"),
        (
            "add i32 %i, 1\n  %q = getelementptr i1, ptr %p, i32 %i",
            "load i1, ptr %q",
            "`%more` is loaded from an address that can change",
        ),
        (
            "add i32 %i, 1\n  %a = icmp ult i32 %next, 50\n  %b = call i1 %p()",
            "and i1 %a, %b",
            "unknown, at most 50",
        ),
    ];
    let function = |(index, (step, test, _)): (usize, &(&str, &str, &str))| {
        let text =
            looping("i32 %n, ptr %p, float %f", &format!("%next = {step}\n  %more = {test}"));
        text.replace("@f", &format!("@f{index}")).replace("loop", &format!("loop{index}"))
    };
    let text: String = cases.iter().enumerate().map(function).collect();
    let places: Vec<_> = (0..cases.len()).map(|index| format!("$0loop{index}:")).collect();
    let phrases = cases.iter().map(|case| std::slice::from_ref(&case.2));
    hovers(&text, &places.iter().map(String::as_str).zip(phrases).collect::<Vec<_>>());
}

#[test]
fn shapes_that_cannot_be_counted() {
    let text = "define void @f(i1 %a, i1 %b) {
entry:
  br label %twice
twice:
  br i1 %a, label %twice, label %again
again:
  br i1 %b, label %twice, label %sometimes
sometimes:
  br i1 %a, label %test, label %latch
test:
  br i1 %b, label %forever, label %latch
latch:
  br label %sometimes
forever:
  br label %forever
}";
    hovers(
        text,
        &[
            ("$0twice:", &["only a loop with one latch", "**Latches:** `%twice`, `%again`"]),
            ("$0sometimes:", &["not every trip comes to the exit in `%test`"]),
            ("$0forever:", &["the loop has no exit", "**Exits:** none"]),
        ],
    );
}
