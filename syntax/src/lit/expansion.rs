//! What lit does to a RUN line before its shell reads it: `DEFINE:` and `%if`.

use crate::{TextRange, TextSize, range_in};

/// A command's characters, each with its offset in the test.
pub(super) type Characters = Vec<(TextSize, char)>;

/// Definitions can double one another, so a command stops growing at this many characters.
const MAX_LENGTH: usize = 1 << 14;
const MAX_DEFINITIONS: usize = 64;

/// The substitutions that `DEFINE:` has made so far, in the order in which lit applies them.
#[derive(Default)]
pub(super) struct Definitions<'a>(Vec<(&'a str, Characters)>);

pub(super) fn characters(text: &str, pieces: &[TextRange]) -> Characters {
    let of_piece = |&piece: &TextRange| {
        let offset = move |index| piece.start() + TextSize::new(index as u32);
        text[piece].char_indices().map(move |(index, character)| (offset(index), character))
    };
    pieces.iter().flat_map(of_piece).collect()
}

impl<'a> Definitions<'a> {
    /// Takes in `%{NAME} = VALUE`, whose lines are `pieces`.
    pub fn define(&mut self, text: &'a str, pieces: &[TextRange]) {
        let Some((name, value)) = text[pieces[0]].split_once('=') else { return };
        let pieces = [&[range_in(text, value.trim_start())], &pieces[1..]].concat();
        let (name, value) = (name.trim(), characters(text, &pieces));
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, old)) => *old = value,
            None => self.0.insert(0, (name, value)),
        }
        self.0.truncate(MAX_DEFINITIONS);
    }

    pub fn expand(&self, command: Characters) -> Characters {
        self.0.iter().fold(command, |command, (name, value)| {
            let (mut expanded, mut rest) = (Characters::new(), &command[..]);
            while let [first, others @ ..] = rest {
                let fits = expanded.len() + value.len() < MAX_LENGTH;
                let (taken, after) = match strip(rest, name).filter(|_| fits) {
                    Some(after) => (&value[..], after),
                    None => (std::slice::from_ref(first), others),
                };
                expanded.extend(taken);
                rest = after;
            }
            expanded
        })
    }
}

/// The command as it is where every `%if CONDITION %{ … %} %else %{ … %}` holds, or where none does.
pub(super) fn with_conditions(mut rest: &[(TextSize, char)], hold: bool) -> Characters {
    // The open branches, and how many of them are not taken.
    let (mut kept, mut open, mut skipped) = (Characters::new(), Vec::new(), 0);
    let mut pending = None;
    while let [first, others @ ..] = rest {
        rest = if let Some(after) = strip(rest, "%if ") {
            pending = Some(hold);
            after
        } else if let Some(after) = strip(rest, "%else ") {
            pending = Some(!hold);
            after
        } else if let Some((is_taken, after)) = pending.zip(strip(rest, "%{")) {
            open.push(is_taken);
            (pending, skipped) = (None, skipped + usize::from(!is_taken));
            after
        } else if let Some(after) = strip(rest, "%}")
            && let Some(was_taken) = open.pop()
        {
            skipped -= usize::from(!was_taken);
            after
        } else {
            kept.extend((pending.is_none() && skipped == 0).then_some(first));
            others
        };
    }
    kept
}

fn strip<'a>(characters: &'a [(TextSize, char)], word: &str) -> Option<&'a [(TextSize, char)]> {
    word.chars().try_fold(characters, |rest, wanted| {
        rest.split_first().filter(|((_, next), _)| *next == wanted).map(|(_, rest)| rest)
    })
}
