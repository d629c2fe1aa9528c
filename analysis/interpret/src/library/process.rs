//! How a program starts and ends, and what it finds around it.

use super::builtin::Table;
use super::{Continuation, Effect, Library};
use crate::fault::{Fallible, FaultKind, Outcome, require_defined};
use crate::host::SystemCall;
use crate::memory::ObjectKind;
use crate::value::{Pointer, Value};

pub(super) const FUNCTIONS: Table = &[
    ("exit", "v:i", |it| it.exit(Outcome::Exited(it.signed(0) as i32))),
    ("_exit _Exit quick_exit", "v:i", |it| {
        Ok(Effect::Finish(Outcome::Exited(it.signed(0) as i32)))
    }),
    ("abort", "v:", |_| Err(FaultKind::Abort.fault("the program calls `abort`"))),
    ("__stack_chk_fail", "v:", |_| {
        Err(FaultKind::Abort.fault("the program finds its stack overwritten"))
    }),
    ("__assert_fail", "v:ppip", |it| {
        let [condition, file] =
            [it.string(0)?, it.string(1)?].map(|text| text.escape_ascii().to_string());
        Err(FaultKind::Abort
            .fault(format!("the assertion `{condition}` fails, at {file}:{}", it.unsigned(2))))
    }),
    ("atexit", "i:p", |it| it.register(Pointer::NULL)),
    ("__cxa_atexit __cxa_thread_atexit __cxa_thread_atexit_impl", "i:ppp", |it| {
        it.register(it.pointer(1))
    }),
    ("__errno_location __error", "p:", |it| it.errno().map(Effect::from)),
    ("getenv secure_getenv", "p:p", |it| {
        let name = it.string(0)?;
        match it.host.system(SystemCall::Variable(&name)) {
            Some(crate::SystemReply::Bytes(value)) => it.constant_string(&value).map(Effect::from),
            _ => Ok(Pointer::NULL.into()),
        }
    }),
    ("setjmp _setjmp", "i:p", |it| Ok(Effect::SetJump(it.pointer(0)))),
    ("sigsetjmp __sigsetjmp", "i:pi", |it| Ok(Effect::SetJump(it.pointer(0)))),
    ("longjmp _longjmp siglongjmp __longjmp_chk", "v:pi", |it| {
        Ok(Effect::LongJump(it.pointer(0), Value::Bits(it.unsigned(1).max(1))))
    }),
];

/// A program whose constructors are running.
#[derive(Clone)]
pub(crate) struct Start {
    entry: Pointer,
    arguments: Vec<Value>,
    /// The `argv` of a `main`. Any other entry has none.
    command: Vec<Vec<u8>>,
    /// How many constructors have been called.
    constructed: usize,
}

impl Continuation {
    pub fn start(entry: Pointer, arguments: Vec<Value>, command: Vec<Vec<u8>>) -> Self {
        Self::Start(Box::new(Start { entry, arguments, command, constructed: 0 }))
    }
}

impl Library<'_> {
    /// Gives the library's variables their values. Any other that is only declared has none.
    pub fn define_variables(&mut self) -> Fallible<()> {
        for (name, variable) in self.program.declared_variables() {
            let value = match name {
                "stdin" | "__stdinp" => self.standard(0)?,
                "stdout" | "__stdoutp" => self.standard(1)?,
                "stderr" | "__stderrp" => self.standard(2)?,
                "__dso_handle" => continue,
                "__libc_single_threaded" => {
                    self.memory.set_integer(variable, 1, 1);
                    continue;
                }
                "optarg" | "opterr" | "optind" | "optopt" => {
                    self.option_variable(name)?;
                    continue;
                }
                _ => {
                    let message =
                        format!("`@{name}` is only declared, so its value is not modelled");
                    self.memory.set_unknown(variable, Some(&message));
                    continue;
                }
            };
            self.memory.set_pointer(variable, value);
        }
        Ok(())
    }

    pub(super) fn start(&mut self, mut start: Box<Start>) -> Fallible<Effect> {
        if start.constructed == 0 {
            let destructors = self.program.destructors.iter().rev();
            self.state.handlers = destructors.map(|&function| (function, Pointer::NULL)).collect();
        }
        let command = self.command(&start.command)?;
        let Some(&function) = self.program.constructors.get(start.constructed) else {
            let is_main = !start.command.is_empty();
            let arguments = if is_main { command } else { start.arguments };
            return Ok(Effect::Call {
                function: start.entry,
                arguments,
                then: Continuation::Entry { is_main },
            });
        };
        start.constructed += 1;
        Ok(Effect::Call { function, arguments: command, then: Continuation::Start(start) })
    }

    /// `argc`, `argv` and an empty `envp`.
    fn command(&mut self, words: &[Vec<u8>]) -> Fallible<Vec<Value>> {
        let (count, word) = (words.len() as u64, self.memory.word_size());
        let list =
            self.own_object(b"argv", (ObjectKind::Given, (count + 1) * word), |it, list| {
                for (index, text) in (0..).zip(words) {
                    let name = format!("argv[{index}]");
                    let object = (ObjectKind::Given, text.len() as u64 + 1);
                    let string = it.own_object(name.as_bytes(), object, |it, string| {
                        it.memory.write(string, text)
                    })?;
                    it.memory.set_pointer(list.offset(index * word), string);
                }
                Ok(())
            })?;
        Ok(vec![Value::Bits(count), list.into(), list.offset(count * word).into()])
    }

    pub(super) fn end_entry(&mut self, is_main: bool, result: Value) -> Fallible<Effect> {
        if !is_main {
            return self.exit(Outcome::Returned(result));
        }
        require_defined(&result, "the status that `main` returns")?;
        self.exit(Outcome::Exited(result.low_bits() as i32))
    }

    pub(super) fn exit(&mut self, outcome: Outcome) -> Fallible<Effect> {
        let Some((function, argument)) = self.state.handlers.pop() else {
            return self.finish(outcome);
        };
        let (arguments, then) = (vec![argument.into()], Continuation::Exit(outcome));
        Ok(Effect::Call { function, arguments, then })
    }

    pub(super) fn finish(&mut self, outcome: Outcome) -> Fallible<Effect> {
        self.flush_all().map(|_| Effect::Finish(outcome))
    }

    fn register(&mut self, argument: Pointer) -> Fallible<Effect> {
        self.state.handlers.push((self.pointer(0), argument));
        self.number(0)
    }
}
