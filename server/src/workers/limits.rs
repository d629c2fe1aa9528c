//! What one request may cost.

use std::env;
use std::num::NonZero;
use std::time::Duration;

use protocol::request::Failure;

const TIME_VARIABLE: &str = "IRLENS_TIME_LIMIT";
const MEMORY_VARIABLE: &str = "IRLENS_MEMORY_LIMIT";
const DEFAULT_MEMORY_MIB: u32 = 4096;

pub(super) const MAX_RESPONSE_BYTES: usize = 512 << 20;
/// The most that a worker may write to standard error during one request.
pub(super) const MAX_LOG_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// A time limit that replaces each request's own.
    pub(super) time: Option<Duration>,
    pub(super) memory: u64,
}

impl Limits {
    pub(super) fn from_environment() -> Result<Self, Failure> {
        let seconds = variable(TIME_VARIABLE, "seconds")?;
        let memory = variable(MEMORY_VARIABLE, "MiB")?.unwrap_or(DEFAULT_MEMORY_MIB);
        let time = seconds.map(|seconds| Duration::from_secs(seconds.into()));
        Ok(Self { time, memory: u64::from(memory) << 20 })
    }
}

fn variable(name: &str, unit: &str) -> Result<Option<u32>, Failure> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { return Ok(None) };
    match value.to_string_lossy().parse::<NonZero<u32>>() {
        Ok(number) => Ok(Some(number.get())),
        Err(_) => Err(Failure::Unavailable(format!(
            "{name} is `{}`, which is not a positive whole number of {unit}",
            value.display()
        ))),
    }
}

pub(super) fn out_of_time(limit: Duration) -> Failure {
    Failure::Limit(format!("the time limit of {} s ({TIME_VARIABLE})", limit.as_secs_f32()))
}

pub(super) fn out_of_memory(limit: u64) -> Failure {
    Failure::Limit(format!("the memory limit of {} MiB ({MEMORY_VARIABLE})", limit >> 20))
}

pub(super) fn too_much_output(limit: usize) -> Failure {
    Failure::Limit(format!("the output limit of {} MiB", limit >> 20))
}
