//! The programs that a test runs, and what each gets of the test's text.

use syntax::lit::{Command, Pipeline, RedirectionKind, Script, Word};

use super::{Flag, Substitution, sed};

/// One run of a program.
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The number of its RUN line among the test's, from 1.
    pub run_line: usize,
    /// The program's name, without its folder.
    pub program: String,
    pub flags: Vec<Flag>,
    /// Whether `not` expects it to fail.
    pub is_negated: bool,
    /// How it gets the test's IR, if it does.
    pub input: Option<TestInput>,
}

#[derive(Clone, Debug, Default)]
pub struct TestInput {
    pub is_stdin: bool,
    /// What `sed` does to the text first.
    pub substitutions: Vec<Substitution>,
    /// The programs that the module has been through.
    pub earlier: Vec<String>,
}

/// Programs that are given a test, and do not read it as IR.
const TEXT_TOOLS: &str = "FileCheck filecheck awk chmod cmp count cp cut diff echo env grep head ln \
    llvm-mc ls mkdir mv python python3 rm sort split-file tail tee touch tr wc yaml2obj";

/// Every run of a program. `is_own` tells the path of the text in question.
pub(super) fn all(script: &Script, is_own: &dyn Fn(&str) -> bool) -> Vec<Invocation> {
    let pipelines = script.lines.iter().zip(1..).flat_map(|(line, number)| {
        line.all_pipelines().flat_map(move |pipeline| of_pipeline(pipeline, number, is_own))
    });
    pipelines.collect()
}

fn of_pipeline(
    pipeline: &Pipeline,
    run_line: usize,
    is_own: &dyn Fn(&str) -> bool,
) -> Vec<Invocation> {
    let mut piped: Option<TestInput> = None;
    let invocation = |command: &Command| {
        let start = command.words.iter().position(|word| !is_wrapper(word.text()))?;
        let (wrappers, [program, words @ ..]) = command.words.split_at(start) else { return None };
        let program = program_name(program.text());
        let arguments = Vec::from_iter(words.iter().filter(|word| !is_own(word.text())));
        let input = if arguments.len() < words.len() {
            Some(TestInput::default())
        } else if is_redirected(command, is_own) {
            Some(TestInput { is_stdin: true, ..TestInput::default() })
        } else {
            piped.take()
        };
        let input = input.filter(|_| !TEXT_TOOLS.split(' ').any(|tool| tool == program));
        piped = input.clone().and_then(|input| output(input, program, &arguments));
        Some(Invocation {
            run_line,
            program: program.into(),
            flags: Flag::read(arguments.into_iter()),
            is_negated: wrappers.iter().any(|word| word.text() == "not"),
            input: input.filter(|_| !matches!(program, "cat" | "sed")),
        })
    };
    pipeline.commands.iter().filter_map(invocation).collect()
}

/// What the next program in a pipeline gets.
fn output(mut input: TestInput, program: &str, arguments: &[&Word]) -> Option<TestInput> {
    match program {
        "cat" if arguments.is_empty() => {}
        "sed" if input.earlier.is_empty() => input.substitutions.extend(sed::read(arguments)?),
        "cat" | "sed" | "llc" => return None,
        _ => input.earlier.push(program.into()),
    }
    Some(TestInput { is_stdin: true, ..input })
}

fn is_redirected(command: &Command, is_own: &dyn Fn(&str) -> bool) -> bool {
    let inputs = command.redirections.iter().filter(|it| it.kind == RedirectionKind::Input);
    inputs.flat_map(|it| &it.target).any(|path| is_own(path.text()))
}

fn is_wrapper(word: &str) -> bool {
    matches!(word, "not" | "--crash" | "env") || word.contains('=') && !word.starts_with('-')
}

fn program_name(word: &str) -> &str {
    match word.rsplit(['/', '%']).next().unwrap_or(word) {
        "llc_dwarf" => "llc",
        name => name,
    }
}

impl Invocation {
    /// Whether this is a run of `program` on the test's IR.
    pub fn gives_test_to(&self, program: &str) -> bool {
        self.program == program && self.input.is_some()
    }

    /// The last flag of this name.
    pub fn flag(&self, name: &str) -> Option<&Flag> {
        self.flags.iter().rfind(|flag| flag.name == name)
    }

    /// The pipeline that a run of `opt` names.
    pub fn passes(&self) -> Option<String> {
        let named = self.flag("passes").or(self.flag("p")).and_then(|flag| flag.value.clone());
        let level = || self.flags.iter().find_map(Flag::level).map(|it| format!("default<O{it}>"));
        named.or_else(level).filter(|passes| self.program == "opt" && !passes.is_empty())
    }

    /// Whether the program turns IR into machine code.
    pub fn generates_code(&self) -> bool {
        ["llc", "lli", "clang", "llvm-lto", "gold", "ld.lld"]
            .iter()
            .any(|name| self.program.starts_with(name))
    }
}
