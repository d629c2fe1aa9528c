//! FileCheck's variables: `[[NAME:regex]]`, `[[NAME]]` and `[[#expression]]`.

use super::Directive;

/// A definition or a use of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub defines: bool,
}

impl<'a> Directive<'a> {
    /// The variables of the pattern, in the order in which they take effect.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        let mut rest = if self.is_literal { "" } else { self.pattern };
        while let Some(open) = rest.find(['{', '[']) {
            rest = &rest[open..];
            rest = if let Some(regex) = rest.strip_prefix("{{") {
                regex.split_once("}}").map_or("", |(_, after)| after)
            } else if let Some(inside) =
                rest.strip_prefix("[[").filter(|inside| !inside.starts_with('['))
            {
                let Some(end) = closing(inside) else { break };
                read_block(&inside[..end], &mut mentions);
                &inside[end + 2..]
            } else {
                &rest[1..]
            };
        }
        mentions
    }
}

/// Where the `]]` stands. A regex may have brackets of its own.
fn closing(inside: &str) -> Option<usize> {
    let (bytes, mut depth, mut index) = (inside.as_bytes(), 0_usize, 0);
    while depth > 0 || !bytes.get(index..)?.starts_with(b"]]") {
        match bytes.get(index)? {
            b'\\' => index += 1,
            b'[' => depth += 1,
            b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        index += 1;
    }
    Some(index)
}

fn read_block<'a>(block: &'a str, mentions: &mut Vec<Mention<'a>>) {
    let Some(numeric) = block.strip_prefix('#') else {
        let name = block.split(':').next().unwrap_or_default();
        let mention = Mention { name, defines: name.len() < block.len() };
        return mentions.extend(is_name(name).then_some(mention));
    };
    let numeric = if numeric.trim_start().starts_with('%') {
        numeric.split_once(',').map_or("", |(_, after_format)| after_format)
    } else {
        numeric
    };
    let (defined, expression) = numeric.split_once(':').unwrap_or(("", numeric));
    let terms = expression.split_inclusive(['+', '-', ',', '(', ')', '=']);
    let operands = terms.filter(|term| !term.ends_with('('));
    let names = operands.map(|term| term.trim_end_matches(['+', '-', ',', ')', '=']).trim());
    mentions
        .extend(names.filter(|name| is_name(name)).map(|name| Mention { name, defines: false }));
    let name = defined.trim();
    mentions.extend(is_name(name).then_some(Mention { name, defines: true }));
}

fn is_name(word: &str) -> bool {
    let bare = word.strip_prefix('$').unwrap_or(word);
    bare.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
