//! Which module or function of a document a tool is asked to work on.

use document::{Context, Document, Module, wording};
use ir::{Key, Namespace};
use syntax::TextSize;

use crate::error::Error;

#[derive(Clone, Debug)]
pub enum Scope {
    /// The module at this offset, or else the first.
    Module(TextSize),
    /// The function of this name, with or without `@`.
    Function(String),
    /// The function around this offset.
    FunctionAt(TextSize),
}

/// The definition that `scope` names. The first module that has it counts.
pub fn find_function<'a>(document: &'a Document, scope: &Scope) -> Result<Context<'a>, Error> {
    let name = match scope {
        Scope::Function(name) => name.strip_prefix('@').unwrap_or(name),
        Scope::Module(offset) | Scope::FunctionAt(offset) => {
            let found = document.context_at(*offset).filter(|found| found.item.body().is_some());
            return found.ok_or_else(|| Error::Refused("no function is defined here".into()));
        }
    };
    let key = Key::of_token(Namespace::Global, &format!("@{name}"));
    let found = || document.modules().filter_map(|m| Some(Context::new(m, m.lookup(key)?)));
    if let Some(definition) = found().find(|found| found.item.body().is_some()) {
        return Ok(definition);
    }
    let items = document.modules().flat_map(Module::items).filter(|item| item.body().is_some());
    let names: Vec<&str> = items.filter_map(|item| item.item().name()?.get(1..)).collect();
    Err(Error::Refused(match (found().next(), wording::nearest(name, names.iter().copied())) {
        (Some(_), _) => format!("`@{name}` is not a function with a body"),
        (_, Some(nearest)) => format!("there is no function `@{name}`; did you mean `@{nearest}`?"),
        _ => match names[..] {
            [] => format!("there is no function `@{name}`; the file defines none"),
            [first, ..] => format!("there is no function `@{name}`; name one, such as `@{first}`"),
        },
    }))
}

/// The module at `offset`, or else the first.
pub(crate) fn module_at(document: &Document, offset: TextSize) -> Result<&Module, Error> {
    let module = document.module_at(offset).or_else(|| document.modules().next());
    module.ok_or_else(|| Error::Refused("the file holds no IR".into()))
}
