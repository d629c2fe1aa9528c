//! Gives one version of some IR the other's numbers, so that a diff shows only real changes.

use std::ops::Range;

use document::diff;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag};
use syntax::SyntaxKind;

struct Line<'a> {
    text: &'a str,
    /// The ranges of the local names in it, without their `%` or `:`.
    names: Vec<Range<usize>>,
    /// How many of those it defines.
    definitions: usize,
    starts_function: bool,
    /// The code with single spaces, and without the digits that end a local name.
    key: String,
}

/// `old` with the values and blocks that `new` also has renamed as they are there. That covers
/// numbers, and the digits that make a name unique.
pub fn renumber_like(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').map(Line::new).collect_vec());
    let partners = partners(&old, &new);
    let lines = old.iter().zip(partners).collect_vec();
    let functions = lines.chunk_by(|_, (next, _)| !next.starts_function);
    functions
        .flat_map(|function| {
            let names = new_names(function);
            function.iter().map(move |(line, partner)| {
                let renamed = line.renamed(&names);
                // The space before a label's comment depends on the label's length.
                let same =
                    partner.filter(|it| it.text.split_whitespace().eq(renamed.split_whitespace()));
                same.map_or(renamed, |partner| partner.text.into())
            })
        })
        .collect()
}

/// For each old line, the new one that it has become.
fn partners<'l, 'a>(old: &[Line], new: &'l [Line<'a>]) -> Vec<Option<&'l Line<'a>>> {
    let (old_keys, new_keys) =
        (old.iter().map(|it| &*it.key).collect_vec(), new.iter().map(|it| &*it.key).collect_vec());
    let mut partners = vec![None; old.len()];
    for change in diff::changes(Algorithm::Myers, &old_keys, &new_keys) {
        let (tag, olds, news) = change.as_tag_tuple();
        if tag == DiffTag::Equal {
            olds.zip(&new[news]).for_each(|(index, line)| partners[index] = Some(line));
            continue;
        }
        // A line that was edited keeps its result's name and its opcode.
        let mut edited = new[news].iter().rev().into_group_map_by(|line| line.head());
        olds.for_each(|index| {
            partners[index] = edited.get_mut(old[index].head()).and_then(Vec::pop)
        });
    }
    partners
}

fn new_names<'a>(function: &[(&Line<'a>, Option<&Line<'a>>)]) -> FxHashMap<&'a str, String> {
    let pairs =
        function.iter().filter_map(|&(line, partner)| Some(line.defined().zip(partner?.defined())));
    let pairs = pairs.flatten().filter(|(old, new)| stem(old) == stem(new));
    let mut names: FxHashMap<&str, String> = pairs.map(|(old, new)| (old, new.into())).collect();
    let taken: FxHashSet<String> = names.values().cloned().collect();
    for name in
        function.iter().flat_map(|(line, _)| line.defined()).filter(|&it| taken.contains(it))
    {
        names.entry(name).or_insert_with(|| format!("old.{name}"));
    }
    names
}

impl<'a> Line<'a> {
    #[expect(
        clippy::disallowed_methods,
        reason = "the texts are what LLVM printed, and no documents"
    )]
    fn new(text: &'a str) -> Self {
        let (mut names, mut words, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        for token in syntax::tokens(text) {
            let range = Range::<usize>::from(token.range);
            let name = match token.kind {
                SyntaxKind::Local => range.start + 1..range.end,
                SyntaxKind::Label if words.is_empty() => range.start..range.end - 1,
                SyntaxKind::Comment if text[range.clone()].starts_with("; preds") => {
                    let blocks = syntax::tokens(&text[range.start + 1..range.end])
                        .filter(|it| it.kind == SyntaxKind::Local);
                    let blocks = blocks.map(|it| Range::<usize>::from(it.range));
                    names.extend(
                        blocks.map(|it| range.start + it.start + 2..range.start + it.end + 1),
                    );
                    continue;
                }
                kind if kind.is_trivia() => continue,
                kind => {
                    words.push(if kind == SyntaxKind::MetadataId { "!" } else { &text[range] });
                    kinds.push(kind);
                    continue;
                }
            };
            words.extend(["%", stem(&text[name.clone()])]);
            kinds.push(token.kind);
            names.push(name);
        }
        let starts_function = words.first() == Some(&"define");
        let definitions = match kinds[..] {
            _ if starts_function => names.len(),
            [SyntaxKind::Label, ..] | [SyntaxKind::Local, SyntaxKind::Equals, ..] => 1,
            _ => 0,
        };
        Self { text, names, definitions, starts_function, key: words.join(" ") }
    }

    /// The start of the key, which for an instruction with a result reaches to its opcode.
    fn head(&self) -> &str {
        let words = if self.starts_function { 0 } else { 3 };
        self.key.match_indices(' ').nth(words).map_or(&self.key, |(end, _)| &self.key[..end])
    }

    fn defined(&self) -> impl Iterator<Item = &'a str> {
        self.names[..self.definitions].iter().map(|range| &self.text[range.clone()])
    }

    fn renamed(&self, names: &FxHashMap<&str, String>) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for range in &self.names {
            if let Some(name) = names.get(&self.text[range.clone()]) {
                text.extend([&self.text[copied..range.start], name]);
                copied = range.end;
            }
        }
        text + &self.text[copied..]
    }
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|it: char| it.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::renumber_like;

    #[test]
    fn only_real_changes_remain() {
        let old = "define i8 @f(i8 %0) {\n  %2 = mul i8 %0, 3\n  %3 = add i8 %2, 1\n  br label %4\n4:  ; preds = %1\n  ret i8 %3\n}\n";
        let new = "define i8 @f(i8 %0) {\n  %2 = add nuw i8 %0, 1\n  br label %3\n3:   ; preds = %1\n  ret i8 %2\n}\n";
        let expected = "define i8 @f(i8 %0) {\n  %old.2 = mul i8 %0, 3\n  %2 = add i8 %old.2, 1\n  br label %3\n3:   ; preds = %1\n  ret i8 %2\n}\n";
        assert_eq!(renumber_like(old, new), expected);
    }

    #[test]
    fn swapped_operands_are_a_change() {
        let old = "define i8 @f(i8 %0, i8 %1) {\n  %3 = sub i8 %0, %1\n  ret i8 %3\n}\n";
        assert_eq!(renumber_like(old, &old.replace("i8 %0, %1", "i8 %1, %0")), old);
    }
}
