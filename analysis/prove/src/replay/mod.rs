//! Runs both functions in the interpreter on the same inputs, and tells how they differ.

mod cast;
mod corners;
mod difference;
mod run;

use std::rc::Rc;

use interpret::Program;

use crate::Subject;
use crate::smt::Side;

/// The two functions, ready to run.
pub(crate) struct Stage<'a> {
    subjects: [Subject<'a>; 2],
    programs: [Rc<Program>; 2],
}

impl<'a> Stage<'a> {
    pub fn new(subjects: [Subject<'a>; 2]) -> Result<Self, String> {
        let program = |it: Subject| {
            let program = Program::new(&[it.module], it.layout.clone());
            program.map(Rc::new).map_err(|error| format!("the interpreter cannot load it: {error}"))
        };
        let source = program(subjects[0])?;
        let is_shared = std::ptr::eq(subjects[0].module, subjects[1].module);
        let target = if is_shared { source.clone() } else { program(subjects[1])? };
        Ok(Self { subjects, programs: [source, target] })
    }

    /// What a message calls one of the functions.
    fn title(&self, side: Side) -> String {
        let [old, new] = self.subjects.map(Subject::name);
        match side {
            Side::Source if old == new => format!("the old `{old}`"),
            Side::Target if old == new => format!("the new `{new}`"),
            Side::Source => format!("`{old}`"),
            Side::Target => format!("`{new}`"),
        }
    }
}
