//! Bitcode, read as text.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::request::Request;

/// Whether `bytes` begin as raw or wrapped bitcode does.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

/// Asks for the text that `llvm-dis` would print. The module need not verify.
#[derive(Serialize, Deserialize)]
pub struct Disassemble {
    #[serde(with = "serde_bytes")]
    pub bitcode: Vec<u8>,
}

impl Request for Disassemble {
    const NAME: &'static str = "disassemble";
    /// The error is the message of LLVM's reader.
    type Response = Result<ByteBuf, String>;

    fn time_limit(&self) -> Duration {
        Duration::from_secs(60)
    }
}
