//! Cuts a stream of bytes into JSON messages, and finds the next one after a broken one.

use std::io::{
    BufRead, Read, {self},
};

use serde_json::Value;

use crate::lsp::memory;

const LENGTH_HEADER: &str = "content-length:";
const MAX_HEADER_BYTES: u64 = 8 << 10;
const MAX_MESSAGE_BYTES: u64 = 1 << 30;

/// The next message, or why it is none. An I/O error means that the input has ended.
pub fn read(input: &mut impl BufRead) -> io::Result<Result<Value, String>> {
    let length = read_headers(input)?;
    let mut content = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut content, &mut io::sink())?;
        return Ok(Err(format!("a message may hold at most {} GiB", MAX_MESSAGE_BYTES >> 30)));
    }
    let mut body = Vec::with_capacity(length as usize);
    if content.read_to_end(&mut body)? < length as usize {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let message = serde_json::from_slice(&body).or_else(|_| serde_json::from_str(&repair(&body)));
    drop(body);
    memory::release_after(length as usize);
    Ok(message.map_err(|error| format!("the message is not JSON: {error}")))
}

/// Reads up to a message's body and returns its length. Skips what comes before its headers.
fn read_headers(input: &mut impl BufRead) -> io::Result<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok();
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            return Ok(length);
        }
    }
}

/// Makes a message valid JSON.
///
/// Editors send what their buffers hold: Neovim bytes that are not UTF-8, VS Code half a surrogate
/// pair. To drop such an edit would put the document out of step for good, so each becomes a
/// placeholder of the same width.
fn repair(body: &[u8]) -> String {
    let text = document::decode(body).replace('\x1a', "\\u001a");
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(backslash) = rest.find('\\') {
        repaired.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (length, replacement) = match unit(rest) {
            Some(0xD800..0xDC00) if matches!(unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, None),
            Some(0xD800..0xE000) => (6, Some("\\ufffd")),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        repaired.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    repaired + rest
}
