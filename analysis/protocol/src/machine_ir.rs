//! The verdict of `llc` on machine IR.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::request::Request;

/// Parses and verifies a file of machine IR, and runs no pass.
#[derive(Serialize, Deserialize)]
pub struct VerifyMachineIr {
    pub text: ByteBuf,
    /// The flags that choose the target.
    pub flags: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MachineIrError {
    pub message: String,
    /// Where the parser stopped: a line and a column, both from 1.
    pub position: Option<(u32, u32)>,
    /// The function, block and instruction that the verifier names, as it prints them.
    pub function: Option<String>,
    pub block: Option<String>,
    pub instruction: Option<String>,
}

impl Request for VerifyMachineIr {
    const NAME: &'static str = "verify-machine-ir";
    type Response = Vec<MachineIrError>;

    fn needs_programs(&self) -> bool {
        true
    }
}
