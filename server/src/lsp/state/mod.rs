//! What the server knows: the session, its open files, and a request's snapshot of one.

mod context;
mod deferred;
mod diagnostics;
mod editor;
mod file;
mod permissions;
mod programs;
mod progress;
mod read_only;
mod session;
mod settings;
mod snapshot;
mod status;
mod view_files;
mod views;
mod wakeup;
mod window;

pub use context::RequestContext;
pub use deferred::DeferredResult;
pub use file::{CheckState, JobWakeups, OpenFile};
pub use permissions::{Permissions, UNTRUSTED};
pub use programs::ProgramModule;
pub use session::Session;
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use status::LlvmState;
pub use views::{Change, ContentParams, Page, Product, Recipe, Tool};
pub use wakeup::{Busy, Wakeup};
