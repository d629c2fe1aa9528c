//! The source names behind C++ and Rust symbols.

use std::fmt::{self, Write};

use syntax::literal::{self, Spelling};

/// Back-references let a short symbol stand for a name of exponential length.
const LONGEST: usize = 4096;

/// `token` is a global's or a comdat's name, with its sigil.
pub fn demangle(token: &str) -> Option<String> {
    let Spelling::Text(name) = literal::name(token) else { return None };
    // A leading 1 only tells LLVM to add no prefix of its own.
    let symbol = str::from_utf8(&name).ok()?.trim_start_matches('\u{1}');
    if !["_Z", "__Z", "_R"].iter().any(|prefix| symbol.starts_with(prefix))
        || symbol.len() > LONGEST
    {
        return None;
    }
    let mut name = Bounded(String::new());
    let written = match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => write!(name, "{rust:#}"),
        Err(_) => cpp_demangle::Symbol::new(symbol)
            .ok()?
            .structured_demangle(&mut name, &Default::default()),
    };
    written.ok().map(|()| name.0).filter(|name| !name.trim().is_empty())
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}
