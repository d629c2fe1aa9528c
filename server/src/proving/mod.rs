//! Proofs, for the command line and the editor: which functions to compare, the solver's process,
//! and the report.

pub(crate) mod passes;
pub(crate) mod report;
mod solver;

use analyses::layout::data_layout;
use document::{Document, Module};
use ir::{DataLayout, Key};
use protocol::request::Failure;
use prove::{Options, Subject, Verdict};
use tokio_util::sync::CancellationToken;

use crate::workers::Pool;

/// Proves pairs, each with a solver of its own.
#[derive(Clone)]
pub(crate) struct Prover {
    pub options: Options,
    memory_limit: u64,
    cancellation: CancellationToken,
}

/// A module whose functions can be proved.
pub(crate) struct Unit<'a> {
    pub document: &'a Document,
    pub module: &'a Module,
    layout: DataLayout,
}

/// A source and its target.
pub(crate) type Pair<'a> = [Subject<'a>; 2];

impl Prover {
    /// A prover under the limits of the pool's workers.
    pub fn new(pool: &Pool, cancellation: CancellationToken) -> Result<Self, Failure> {
        let time_limit = pool.time_limit()?.unwrap_or(Options::DEFAULT.time_limit);
        let options = Options { time_limit, ..Options::DEFAULT };
        Ok(Self { options, memory_limit: pool.memory_limit()?, cancellation })
    }

    pub fn prove(&self, [source, target]: Pair) -> Verdict {
        let solver = &mut solver::Z3::new(self.memory_limit, self.cancellation.clone());
        prove::prove(source, target, self.options, solver)
    }
}

impl<'a> Unit<'a> {
    pub fn new(document: &'a Document, module: &'a Module) -> Self {
        Self { document, module, layout: data_layout(module) }
    }

    pub fn all(document: &'a Document) -> Vec<Self> {
        document.modules().map(|module| Self::new(document, module)).collect()
    }

    pub fn function(&self, key: Key) -> Option<Subject<'_>> {
        Subject::new(self.document, self.module, key, &self.layout)
    }

    pub fn functions(&self) -> impl Iterator<Item = Subject<'_>> {
        let defined = self.module.items().filter(|item| item.body().is_some());
        defined.filter_map(|item| self.function(item.key()?).filter(|it| it.item.id == item.id))
    }

    /// The pair that a function such as `@src` or `@tgt` is in.
    pub fn pair_of(&self, key: Key) -> Option<Pair<'_>> {
        let own = self.function(key)?;
        let (other, is_source) = prove::counterpart(&own.item)?;
        let other = self.function(other)?;
        Some(if is_source { [own, other] } else { [other, own] })
    }

    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        let pair = |it: Subject| {
            self.pair_of(it.item.key()?).filter(|[source, _]| source.item.id == it.item.id)
        };
        self.functions().filter_map(pair)
    }
}
