//! What a lit test's RUN lines mean for its document.

mod layout;
mod target;

pub use layout::depends_on_layout;
pub(crate) use target::target;
