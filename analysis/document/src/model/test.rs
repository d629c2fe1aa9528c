//! What a document and its modules know of the lit test that they are.

use protocol::target::Target;
use syntax::container::Container;
use syntax::lit::Script;

use super::{Document, Module};
use crate::lit::{Invocation, Reading, Substitution};

impl Document {
    /// Whether it has a RUN line.
    pub fn is_lit_test(&self) -> bool {
        self.directives.is_lit_test()
    }

    /// Whether it is a test whose RUN lines decide what its findings mean.
    pub fn follows_run_lines(&self) -> bool {
        self.is_lit_test() && self.options().follows_run_lines
    }

    pub fn script(&self) -> &Script {
        &self.directives.script
    }

    pub fn is_machine_ir(&self) -> bool {
        self.directives.container == Container::MachineIr
    }

    /// The first part. Unless `split-file` divides the test, it knows all that the RUN lines say.
    pub fn first_part(&self) -> &Module {
        &self.parts[0]
    }
}

impl Module {
    pub fn reading(&self) -> Reading {
        self.test.reading
    }

    /// Every run of a program in the test, with what it gets of this module.
    pub fn invocations(&self) -> &[Invocation] {
        &self.test.invocations
    }

    /// The run that gives the module its target.
    pub fn followed_invocation(&self) -> Option<&Invocation> {
        self.test.followed()
    }

    /// The target that the module has in this run, unless the user has chosen another.
    pub fn target_in(&self, invocation: &Invocation) -> Target {
        self.directives.target(self.triple(), None, Some(invocation))
    }

    /// The flags of the followed run of `llc` that may change where it spills.
    pub fn allocation_flags(&self) -> Vec<String> {
        let is_own_target = self.target().explicit.triple.is_none();
        let followed = self.test.followed().filter(|it| it.gives_test_to("llc"));
        let flags = followed.filter(|_| is_own_target && self.options().follows_run_lines);
        let flags = flags.into_iter().flat_map(|it| &it.flags);
        flags.filter(|flag| flag.bears_on_allocation()).map(ToString::to_string).collect()
    }

    /// What `sed` has done to the items' text, which then differs from the document's.
    pub fn substitutions(&self) -> &[Substitution] {
        &self.test.substitutions
    }

    /// Why code that is made from the module's items cannot be written to the file, if it cannot.
    pub fn edit_refusal(&self) -> Option<&'static str> {
        if self.directives.container == Container::MachineIr {
            return Some("this IR is a block of YAML, which the machine functions refer to");
        }
        let reason = "`sed` changes this test, and the edit would write its result into the file";
        (!self.substitutions().is_empty()).then_some(reason)
    }
}
