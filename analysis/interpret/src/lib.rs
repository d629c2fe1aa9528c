//! Runs IR by the Language Reference, and stops at the first undefined behaviour.
//!
//! A [`Program`] is a set of linked modules, and a [`Machine`] is one run of it. What each
//! instruction computes stands in `semantics`, and what memory allows in `memory`. The machine is
//! deterministic: all that comes from outside, it asks of its [`Host`].

mod bits;
mod fault;
mod host;
mod library;
mod machine;
mod memory;
mod program;
mod semantics;
mod shape;
mod text;
mod value;
mod variadic;

pub use fault::{Fault, FaultKind, Outcome};
pub use host::{Choice, ChoiceKind, Host, NoHost, OpenMode, Reply, SystemCall, SystemReply};
pub use machine::{Machine, Options};
pub use memory::{Byte, Memory, ObjectView, Request};
pub use program::{LinkError, Place, Program, SymbolId};
pub use shape::{Kind, Shape};
pub use value::{Location, Pointer, Poison, Value};
