//! Reads the remarks that LLVM's programs write as YAML.

use std::collections::BTreeMap;

use protocol::tools::{Remark, RemarkKind};
use serde::Deserialize;
use serde_norway::{Deserializer, Value};

/// A remark, with the values that its text is made of.
pub(super) struct Record {
    pub name: String,
    pub remark: Remark,
    pub values: BTreeMap<String, String>,
}

pub(super) fn read(yaml: &str) -> Vec<Record> {
    let documents =
        Deserializer::from_str(yaml).map_while(|document| Value::deserialize(document).ok());
    documents.filter_map(record).collect()
}

fn record(document: Value) -> Option<Record> {
    let Value::Tagged(tagged) = document else { return None };
    let kind = match tagged.tag.to_string().as_str() {
        "!Passed" => RemarkKind::Passed,
        "!Missed" | "!Failure" => RemarkKind::Missed,
        _ => RemarkKind::Analysis,
    };
    let fields = tagged.value;
    let arguments = fields["Args"].as_sequence().into_iter().flatten();
    let pairs = arguments.filter_map(|argument| argument.as_mapping()?.iter().next());
    let pairs = Vec::from_iter(pairs.map(|(key, value)| (scalar(key), scalar(value))));
    let remark = Remark {
        line: fields["DebugLoc"]["Line"]
            .as_u64()
            .and_then(|line| line.try_into().ok())
            .unwrap_or(0),
        function: scalar(&fields["Function"]),
        kind,
        pass: scalar(&fields["Pass"]),
        text: pairs.iter().map(|(_, value)| value.as_str()).collect(),
    };
    Some(Record { name: scalar(&fields["Name"]), remark, values: pairs.into_iter().collect() })
}

fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Bool(truth) => truth.to_string(),
        _ => String::new(),
    }
}
