//! The analyses that need no worker, in process.

mod layout;
mod slices;
