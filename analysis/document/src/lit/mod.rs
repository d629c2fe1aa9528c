//! What a lit test's RUN lines mean for its document.

mod flag;
mod invocation;
mod layout;
mod reading;
mod sed;
mod target;

pub use flag::Flag;
pub use invocation::{Invocation, TestInput};
pub use layout::depends_on_layout;
pub(crate) use reading::PartContext;
pub use reading::Reading;
pub use sed::Substitution;
