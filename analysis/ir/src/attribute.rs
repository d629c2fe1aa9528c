//! Attributes, as written.

use syntax::TextRange;

use crate::{Key, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub range: TextRange,
    pub kind: AttributeKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeKind {
    Keyword(&'static str, Argument),
    /// `"key"="value"`
    Text(Box<str>, Box<str>),
    /// [`document::Context::attributes`] expands it.
    Group(Key),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    None,
    Integer(u64),
    Type(Type),
    /// The tokens between the parentheses, spaced as LLVM prints them, with no comments.
    Other(Box<str>),
}

impl Attribute {
    /// Its argument, if it is the attribute with this keyword.
    pub fn keyword(&self, wanted: &str) -> Option<&Argument> {
        match &self.kind {
            AttributeKind::Keyword(name, argument) if *name == wanted => Some(argument),
            _ => None,
        }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.keyword(keyword).is_some()
    }

    /// Its value, if it is the string attribute with this key.
    pub fn text(&self, wanted: &str) -> Option<&str> {
        match &self.kind {
            AttributeKind::Text(key, value) if **key == *wanted => Some(value),
            _ => None,
        }
    }
}
