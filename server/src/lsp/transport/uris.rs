//! Escapes the URIs that a client left unescaped, and gives it its own spelling back.

use std::num::NonZeroUsize;

use lru::LruCache;
use parking_lot::Mutex;
use percent_encoding::percent_encode_byte;
use serde_json::Value;

const MAX_URIS: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// The client's spelling of each URI that had to be escaped, by the escaped one.
pub struct ClientUris(Mutex<LruCache<String, String>>);

impl Default for ClientUris {
    fn default() -> Self {
        Self(Mutex::new(LruCache::sparse(MAX_URIS)))
    }
}

impl ClientUris {
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// Makes the URIs of a message from the client valid.
    pub fn escape(&self, message: &mut Value) {
        let opens = message["method"] == "textDocument/didOpen";
        for_each_uri(message, &mut |uri| {
            let escaped = escaped(uri);
            if escaped != *uri {
                self.0.lock().put(escaped.clone(), std::mem::replace(uri, escaped));
            } else if opens {
                self.0.lock().pop(uri);
            }
        });
    }

    /// Spells the URIs of a message to the client as the client did.
    pub fn restore(&self, message: &mut Value) {
        let mut client_uris = self.0.lock();
        for_each_uri(message, &mut |uri| {
            if let Some(spelling) = client_uris.get(uri) {
                uri.clone_from(spelling);
            }
        });
    }
}

fn for_each_uri(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(|it| for_each_uri(it, visit)),
        Value::Object(members) => {
            for (key, member) in members {
                match (key.as_str(), member) {
                    ("uri" | "rootUri" | "targetUri" | "source", Value::String(uri))
                        if uri.contains(':') =>
                    {
                        visit(uri);
                    }
                    // The edits of a `WorkspaceEdit`, by their document.
                    ("changes", Value::Object(edits)) => {
                        for (mut uri, list) in std::mem::take(edits) {
                            visit(&mut uri);
                            edits.insert(uri, list);
                        }
                    }
                    (_, member) => for_each_uri(member, visit),
                }
            }
        }
        _ => {}
    }
}

/// Escapes what RFC 3986 does not allow in a path. A file has no query and no fragment, so its `?`
/// and `#` are part of its name.
fn escaped(uri: &str) -> String {
    let is_file = uri.starts_with("file:");
    let bytes = uri.as_bytes();
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    let mut escaped = String::with_capacity(uri.len());
    for (index, &byte) in bytes.iter().enumerate() {
        let is_allowed = match byte {
            b'%' => bytes.get(index + 1..index + 3).is_some_and(is_hex),
            b'?' | b'#' => !is_file,
            _ => byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/".contains(&byte),
        };
        if is_allowed {
            escaped.push(byte.into())
        } else {
            escaped.push_str(percent_encode_byte(byte))
        }
    }
    escaped
}
