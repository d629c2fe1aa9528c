//! The accesses that a loop takes out of their object.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::request::Request;
use crate::target::Target;

/// Asks SCEV for them, once the function's variables are promoted.
#[derive(Serialize, Deserialize)]
pub struct FindOverruns {
    pub slice: String,
    pub target: Target,
}

/// The first three are the lines of tags, or 0.
#[derive(Serialize, Deserialize)]
pub struct Overrun {
    pub access: u32,
    /// The comparison that ends the loop or, for a first trip, the access.
    pub test: u32,
    /// The `alloca` or the call that makes the object. A global has none.
    pub object: u32,
    /// How far the trip goes past the object's end or, if negative, before its start.
    pub excess: i64,
    pub access_size: u64,
    /// The object's size and the number of trips that make the access, unless they depend on a value.
    pub constants: Option<(u64, u64)>,
    /// Where the excess grows with the object, how many times its size the object would have to be.
    pub factor: Option<u64>,
    /// Whether it is the first trip that is outside, and not the last.
    pub is_first: bool,
    /// Whether a call in the loop may not return.
    pub may_stop: bool,
}

impl Request for FindOverruns {
    const NAME: &'static str = "find-overruns";
    type Response = Vec<Overrun>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(10)
    }
}
