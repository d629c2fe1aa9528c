//! The handlers of the client's requests and notifications.

mod actions;
mod backend;
mod capabilities;
mod commands;
mod dispatch;
mod feature;
mod features;
mod hover;
mod lenses;
mod routes;
mod views;

pub use backend::service;
