//! How `irlens` and a worker frame their messages.

/// The header of each message between `irlens` and a worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub tag: Tag,
    /// The length of the body that follows.
    pub length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The worker names its build, which must be that of `irlens`.
    Greeting,
    /// A request is its name, then its payload.
    Name,
    Payload,
    Response,
    /// A response after which the worker must be replaced.
    LastResponse,
    NotUnderstood,
}

impl Frame {
    pub const SIZE: usize = 9;

    pub fn to_bytes(self) -> [u8; Self::SIZE] {
        let mut bytes = [self.tag as u8; Self::SIZE];
        bytes[1..].copy_from_slice(&(self.length as u64).to_le_bytes());
        bytes
    }

    pub fn from_bytes([tag, length @ ..]: [u8; Self::SIZE]) -> Option<Self> {
        use Tag::*;
        let tags = [Greeting, Name, Payload, Response, LastResponse, NotUnderstood];
        let tag = tags.into_iter().find(|&known| known as u8 == tag)?;
        Some(Self { tag, length: u64::from_le_bytes(length).try_into().ok()? })
    }
}
