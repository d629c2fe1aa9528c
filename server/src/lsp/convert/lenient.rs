//! Decodes as much of a JSON value as fits its type.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::{Path, Segment};

/// A member or an element that did not fit.
pub struct DecodeError {
    pub path: Path,
    pub error: serde_json::Error,
}

/// Removes from `value` each part that does not fit, and decodes the rest if it can. A null stands
/// for an absent value, and is no error.
pub fn decode<T: DeserializeOwned>(value: &mut Value) -> (Option<T>, Vec<DecodeError>) {
    let mut errors = Vec::new();
    loop {
        let error = match serde_path_to_error::deserialize(&*value) {
            Ok(decoded) => return (Some(decoded), errors),
            Err(error) => error,
        };
        let invalid = DecodeError { path: error.path().clone(), error: error.into_inner() };
        match remove(value, &Vec::from_iter(&invalid.path)) {
            Some(Value::Null) => {}
            Some(_) => errors.push(invalid),
            None => {
                errors.extend((!value.is_null()).then_some(invalid));
                return (None, errors);
            }
        }
    }
}

fn remove(value: &mut Value, path: &[&Segment]) -> Option<Value> {
    match (path, value) {
        ([Segment::Map { key }], Value::Object(members)) => members.remove(key),
        ([Segment::Seq { index }], Value::Array(elements)) if *index < elements.len() => {
            Some(elements.remove(*index))
        }
        ([Segment::Map { key }, rest @ ..], value) => remove(value.get_mut(key)?, rest),
        ([Segment::Seq { index }, rest @ ..], value) => remove(value.get_mut(index)?, rest),
        _ => None,
    }
}
