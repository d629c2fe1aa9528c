//! Runs each program in `cases/`, and holds it to its comments.
//!
//! `;--- NAME` starts a program. `; stops: CODE WORDS` marks the instruction at fault, and `; note`
//! a line that the report must point to. Any other program states its result with `; returns: VALUE`.

use std::path::Path;

use ir::{DataLayout, Triple};
use irlens_interpret::{Fault, Machine, NoHost, Options, Outcome, Program};

const MAX_STEPS: u64 = 10_000_000;

fn file(_: &Path, text: String) -> datatest_stable::Result<()> {
    let programs =
        text.split(";--- ").skip(1).map(|part| part.split_once('\n').expect("it has a name"));
    let failures: Vec<_> = programs
        .filter_map(|(name, text)| Some(format!("{name}: {}", program(text).err()?)))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    Ok(())
}

fn program(text: &str) -> Result<(), String> {
    testing::llvm::error(text).map_or(Ok(()), Err)?;
    let document = document::parse(text);
    let module = document.modules().next().expect("the text is IR");
    let triple = module.target_triple().unwrap_or(Triple::new("x86_64-unknown-linux-gnu"));
    let layout = DataLayout::of_triple(triple).expect("LLVM has the target");
    let program = Program::for_target(&[module], layout, triple).map_err(|it| it.to_string())?;
    let main = program.named("main").expect("there is a `@main`");
    let rows = |marker| {
        text.lines().enumerate().filter_map(move |(row, it)| Some((row, it.split_once(marker)?.1)))
    };
    let row = |at| document.line_of(program.place(at).range().start()) as usize;
    // A traced run takes no shortcut.
    for trace in [false, true] {
        let mut machine = Machine::new(&program, Options { trace, ..Options::default() });
        machine.start_program(main, Vec::new());
        let outcome = machine.run(&mut NoHost, MAX_STEPS);
        let leak = machine.leaks().into_iter().next().filter(|_| text.contains("stops: leak"));
        let is_expected = match (outcome.fault().or(leak.as_ref()), &outcome) {
            (Some(Fault { kind, message, notes, stack, .. }), _) => {
                let said = format!("{} {message}", kind.name());
                let says = |words: &str| words.split(' ').all(|word| said.contains(word));
                rows("; stops: ").any(|(own, words)| own == row(stack[0]) && says(words))
                    && rows("; note").all(|(own, _)| notes.iter().any(|(at, _)| row(*at) == own))
            }
            (None, Outcome::Returned(value)) => {
                let result = &program
                    .place(program.location(main))
                    .item
                    .item()
                    .function()
                    .unwrap()
                    .signature
                    .result;
                let shown = program.shape(0, result).unwrap().show(value);
                if !rows("; returns: ").any(|(_, expected)| expected == shown) {
                    return Err(format!("it returns {shown}"));
                }
                true
            }
            _ => false,
        };
        if !is_expected {
            return Err(format!("{outcome:?}"));
        }
    }
    Ok(())
}

datatest_stable::harness! {
    { test = file, root = "tests/cases", pattern = r"\.ll$" },
}
