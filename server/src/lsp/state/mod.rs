//! What the server knows: the session, its open files, and a request's snapshot of one.

mod context;
mod deferred;
mod diagnostics;
mod editor;
mod file;
mod live_views;
mod permissions;
mod programs;
mod progress;
mod read_only;
mod session;
mod settings;
mod snapshot;
mod status;
mod view_files;
mod view_product;
mod view_subject;
mod views;
mod wakeup;
mod window;

pub use context::RequestContext;
pub use deferred::DeferredResult;
pub use file::{CheckState, JobWakeups, OpenFile};
pub use live_views::{ContentParams, Recipe, Tool};
pub use permissions::{Permissions, UNTRUSTED};
pub use programs::ProgramModule;
pub use session::Session;
pub use settings::Settings;
pub use snapshot::Snapshot;
pub use status::LlvmState;
pub use view_product::{Change, Page, Product};
pub use wakeup::{Busy, Wakeup};
