//! The exit status.

/// How a command ended. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Success = 0,
    /// The job is done, and the input is at fault.
    Findings = 1,
    /// The job could not be done.
    Failure = 2,
}
