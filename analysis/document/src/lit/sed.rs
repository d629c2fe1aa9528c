//! The plain substitutions with which `sed` makes several modules of one test.

use std::ops::Range;

use syntax::lines;
use syntax::lit::Word;

/// `s/TEXT/TEXT/`, with no regular expression in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Substitution {
    pattern: String,
    replacement: String,
    is_global: bool,
}

/// A replacement may hold its own pattern, so each of these can multiply a text.
const MAX_GROWTH: usize = 64;

/// What `sed` does with these arguments, if that is nothing but plain substitutions.
pub(super) fn read(arguments: &[&Word]) -> Option<Vec<Substitution>> {
    let scripts = arguments.iter().map(|word| word.text()).filter(|&word| word != "-e");
    let mut all = Vec::new();
    for script in scripts {
        let mut rest = script.trim();
        while !rest.is_empty() {
            let substitution;
            (substitution, rest) = Substitution::read(rest)?;
            all.push(substitution);
        }
    }
    Some(all)
}

/// The text up to `delimiter` without its escapes, and what follows. None has one of `special`.
fn literal<'a>(text: &'a str, delimiter: char, special: &str) -> Option<(String, &'a str)> {
    let (mut literal, mut characters) = (String::new(), text.chars());
    loop {
        literal.push(match characters.next()? {
            end if end == delimiter => return Some((literal, characters.as_str())),
            '\\' => characters
                .next()
                .filter(|&it| it.is_ascii_punctuation() && !"(){}+?|<>".contains(it))?,
            character => Some(character).filter(|&it| it.is_ascii() && !special.contains(it))?,
        });
    }
}

impl Substitution {
    fn read(script: &str) -> Option<(Self, &str)> {
        let mut characters = script.strip_prefix('s')?.chars();
        let delimiter = characters.next()?;
        let (pattern, rest) = literal(characters.as_str(), delimiter, ".*[^$")?;
        let (replacement, rest) = literal(rest, delimiter, "&")?;
        let (flags, rest) = rest.split_once(';').unwrap_or((rest, ""));
        let is_plain = matches!(flags.trim(), "" | "g") && !pattern.is_empty();
        let is_global = flags.trim() == "g";
        is_plain.then_some((Self { pattern, replacement, is_global }, rest.trim_start()))
    }

    /// The text that `sed` makes, unless it grows beyond reason.
    pub fn apply(all: &[Self], text: &str) -> Option<String> {
        all.iter().try_fold(text.to_owned(), |now, substitution| {
            let growth =
                substitution.replacement.len() * now.matches(&substitution.pattern).count();
            (now.len() + growth <= MAX_GROWTH * text.len())
                .then(|| lines::with_ends(&now).map(|line| substitution.in_line(line)).collect())
        })
    }

    /// [`Self::apply`] to the code alone, with spaces after each word that got shorter, so that every
    /// offset stays. There is none where a word grows, or where the spaces would land in a string.
    pub(super) fn apply_in_place(all: &[Self], text: &str) -> Option<String> {
        let mut text = text.to_owned();
        for substitution in all {
            let mut new = String::with_capacity(text.len());
            for line in lines::with_ends(&text) {
                substitution.write_padded(line, &mut new)?;
            }
            text = new;
        }
        Some(text)
    }

    fn in_line(&self, line: &str) -> String {
        line.replacen(&self.pattern, &self.replacement, if self.is_global { usize::MAX } else { 1 })
    }

    fn write_padded(&self, mut line: &str, out: &mut String) -> Option<()> {
        while let Some(word) = self.first_word(line) {
            let (before, old) = (&line[..word.start], &line[word.clone()]);
            if before.contains(';') {
                break;
            }
            let new = self.in_line(old);
            let padding = old.len().checked_sub(new.len())?;
            if padding > 0 && before.matches('"').count() % 2 == 1 {
                return None;
            }
            out.extend([before, &new, &" ".repeat(padding)]);
            line = &line[word.end..];
            if !self.is_global {
                break;
            }
        }
        out.push_str(line);
        Some(())
    }

    /// From the first match to the end of the name that it is a part of.
    fn first_word(&self, line: &str) -> Option<Range<usize>> {
        let start = line.find(&self.pattern)?;
        let rest = &line[start + self.pattern.len()..];
        let rest =
            rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "_.$-".contains(it));
        Some(start..line.len() - rest.len())
    }
}
