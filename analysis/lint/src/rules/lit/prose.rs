//! Tells a sentence that starts with a prefix from a check that went wrong.

use syntax::lit::Comment;

/// Words that prose is full of, and that IR and assembly lack.
const PROSE: &[&str] = &[
    "a", "an", "are", "be", "because", "but", "can", "cannot", "does", "doesn't", "don't", "has",
    "have", "here", "is", "it", "lines", "must", "of", "only", "should", "since", "than", "that",
    "the", "there", "these", "this", "uses", "we", "when", "whether", "which", "will", "with",
    "would",
];

pub(super) fn reads_as_prose(comment: &Comment) -> bool {
    let mut words = comment.rest.split_whitespace().take(12);
    words.any(|word| PROSE.iter().any(|prose| prose.eq_ignore_ascii_case(word)))
}

pub(super) fn reads_as_code(comment: &Comment) -> bool {
    !reads_as_prose(comment)
        && ["%", "@", "[[", "{{", "$", "!"].iter().any(|mark| comment.rest.contains(mark))
}
