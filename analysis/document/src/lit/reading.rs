//! How a test reads one of its parts, and so what an error in that part means.

use syntax::container::Part;
use syntax::lit::Script;

use super::{Invocation, Substitution, TestInput, invocation};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// Some program must accept the text, or the file is no test.
    #[default]
    Judged,
    /// Every program that reads it is meant to fail, or to put up with errors.
    Rejected,
    /// No program reads it as IR, as it stands.
    Unread,
}

/// What the RUN lines say about one part of a test.
#[derive(Debug, Default)]
pub(crate) struct PartContext {
    pub invocations: Vec<Invocation>,
    /// The RUN line that the user chose, from 1.
    pub chosen_line: Option<usize>,
    /// What `sed` does to the text that irlens analyses.
    pub substitutions: Vec<Substitution>,
    pub reading: Reading,
}

/// With these, a program accepts what `llvm-as` alone may not.
const LENIENT_FLAGS: [&str; 3] = ["allow-incomplete-ir", "disable-verify", "data-layout"];

impl PartContext {
    pub fn new(script: &Script, part: &Part, chosen_line: Option<usize>) -> Self {
        let is_own = |word: &str| match part.title {
            Some(_) => part.is_named_by(word),
            None => matches!(word, "%s" | "%/s" | "%{s:real}") || word.ends_with("=%s"),
        };
        Self { invocations: invocation::all(script, &is_own), chosen_line, ..Self::default() }
    }

    /// Takes up the substitutions that a program reads `text` with, and gives their result. Those
    /// of the chosen line come first, and then none at all.
    pub fn substitute(&mut self, text: &str) -> Option<String> {
        /// A test may have hundreds of RUN lines, and each try reads the text.
        const MAX_TRIES: usize = 8;
        let mut readers = Vec::from_iter(self.readers());
        readers.sort_by_key(|(it, input)| {
            (Some(it.run_line) != self.chosen_line, !input.substitutions.is_empty(), it.is_negated)
        });
        let lists = readers.into_iter().map(|(_, input)| &input.substitutions).take(MAX_TRIES);
        let (substitutions, new) = lists
            .take_while(|list| !list.is_empty())
            .find_map(|list| Some((list.clone(), Substitution::apply_in_place(list, text)?)))?;
        self.substitutions = substitutions;
        Some(new)
    }

    /// Settles [`Self::reading`], once the substitutions are known.
    pub fn judge(&mut self, script: &Script) {
        let readers = self.readers().filter(|(_, input)| input.substitutions == self.substitutions);
        let must_accept = |(it, _): (&Invocation, _)| {
            let is_lenient = LENIENT_FLAGS.iter().any(|name| it.flag(name).is_some());
            !(it.is_negated || is_lenient || script.always_fails())
        };
        self.reading = match readers.map(must_accept).max() {
            Some(true) => Reading::Judged,
            Some(false) => Reading::Rejected,
            None => Reading::Unread,
        };
    }

    pub fn generates_code(&self) -> bool {
        self.invocations.iter().any(Invocation::generates_code)
    }

    /// The programs that parse the text.
    fn readers(&self) -> impl Iterator<Item = (&Invocation, &TestInput)> {
        let inputs = self.invocations.iter().filter_map(|it| Some((it, it.input.as_ref()?)));
        inputs.filter(|(_, input)| input.earlier.is_empty())
    }
}
