//! Decodes as much of a JSON value as fits its type.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::{Path, Segment};

/// A member or an element that did not fit.
pub struct Fault {
    pub path: Path,
    pub error: serde_json::Error,
}

/// Removes from `value` each part that does not fit, and decodes the rest if it can. A null stands
/// for an absent value, and is no fault.
pub fn decode<T: DeserializeOwned>(value: &mut Value) -> (Option<T>, Vec<Fault>) {
    let mut faults = Vec::new();
    loop {
        let error = match serde_path_to_error::deserialize(&*value) {
            Ok(decoded) => return (Some(decoded), faults),
            Err(error) => error,
        };
        let fault = Fault { path: error.path().clone(), error: error.into_inner() };
        match remove(value, &Vec::from_iter(&fault.path)) {
            Some(Value::Null) => {}
            Some(_) => faults.push(fault),
            None => {
                faults.extend((!value.is_null()).then_some(fault));
                return (None, faults);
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
