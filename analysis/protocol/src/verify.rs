//! Requests to LLVM's parser and verifier.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use crate::request;
use crate::request::{Failure, Llvm, Request};
use crate::shared_text::SharedText;

/// Asks whether `llvm-as` accepts a text.
#[derive(Serialize, Deserialize)]
pub struct Verify<'a>(pub ModuleText<'a>);

/// Asks for each of the verifier's messages, with its locations. [`Verify`] leaves that out, as it
/// costs more, and takes LLVM further into a broken module, where it may crash.
#[derive(Serialize, Deserialize)]
pub struct LocateFailures<'a>(pub ModuleText<'a>);

/// A module's text, as saved.
#[derive(Serialize, Deserialize)]
pub struct ModuleText<'a>(
    #[serde(serialize_with = "serde_bytes::serialize", deserialize_with = "with_room_for_nul")]
    pub Cow<'a, [u8]>,
);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerifyResult {
    Accepted {
        /// Whether the module has a compile unit.
        has_debug_info: bool,
    },
    /// LLVM drops the debug info as broken, with this first message.
    AcceptedWithoutDebugInfo(String),
    /// LLVM drops the debug info unread, as `Debug Info Version` is absent or not 3.
    AcceptedWithoutDebugVersion,
    DoesNotParse {
        offset: Option<u32>,
        message: String,
    },
    /// The verifier rejects the module, with this first message.
    DoesNotVerify(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VerifierMessage {
    pub message: String,
    /// Whether stripping the debug info removes the failure.
    pub in_debug_info: bool,
    /// What the message concerns, then what else the verifier names.
    pub locations: Vec<SourceLocation>,
}

/// A place in the text: the definition of `name` if there is one, or else `span`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The name as the text spells it: `@f`, `!12`, `!llvm.ident` or `$c`.
    pub name: Option<String>,
    /// The byte offsets of an instruction or a debug record, or of a part of it.
    pub span: Option<(u32, u32)>,
}

impl VerifyResult {
    pub fn accepts(&self) -> bool {
        !matches!(self, Self::DoesNotParse { .. } | Self::DoesNotVerify(_))
    }
}

impl Request for Verify<'_> {
    const NAME: &'static str = "verify";
    type Response = VerifyResult;

    fn time_limit(&self) -> Duration {
        time_limit(self.0.0.len())
    }
}

impl Request for LocateFailures<'_> {
    const NAME: &'static str = "locate-failures";
    type Response = Vec<VerifierMessage>;

    fn time_limit(&self) -> Duration {
        time_limit(self.0.0.len())
    }
}

impl Verify<'_> {
    /// Sends a text that lies in `pieces`, without copying it.
    pub fn send_shared(pieces: Vec<SharedText>, llvm: &dyn Llvm) -> Result<VerifyResult, Failure> {
        let length: usize = pieces.iter().map(|piece| piece.len()).sum();
        llvm.send_encoded::<Self>(request::encode(&length), pieces, time_limit(length), false)
    }
}

fn time_limit(bytes: usize) -> Duration {
    Duration::from_secs(30 + (bytes >> 20) as u64)
}

/// Leaves room for the NUL that LLVM's lexer wants, which saves a copy.
fn with_room_for_nul<'de, D: Deserializer<'de>>(input: D) -> Result<Cow<'static, [u8]>, D::Error> {
    let bytes: &[u8] = serde_bytes::deserialize(input)?;
    let mut owned = Vec::with_capacity(bytes.len() + 1);
    owned.extend_from_slice(bytes);
    Ok(owned.into())
}
