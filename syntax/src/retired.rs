//! Words that earlier releases of LLVM read.

use crate::language::Class;

#[derive(Debug, PartialEq, Eq)]
pub struct RetiredWord {
    pub word: &'static str,
    pub class: Option<Class>,
    /// The first release without the word.
    pub release: &'static str,
    /// What stands in the word's place today.
    pub replacement: Option<&'static str>,
}

const fn retired(
    word: &'static str,
    class: Option<Class>,
    release: &'static str,
    replacement: Option<&'static str>,
) -> RetiredWord {
    RetiredWord { word, class, release, replacement }
}

static RETIRED_WORDS: &[RetiredWord] = &[
    retired("linkonce_odr_auto_hide", Some(Class::Linkage), "3.4", Some("linkonce_odr")),
    retired("linker_private", Some(Class::Linkage), "3.5", Some("private")),
    retired("linker_private_weak", Some(Class::Linkage), "3.5", Some("private")),
    retired("linker_private_weak_def_auto", Some(Class::Linkage), "3.2", Some("private")),
    retired("singlethread", None, "5", Some("syncscope(\"singlethread\")")),
    retired("x86_64_win64cc", Some(Class::Convention), "5", Some("win64cc")),
    retired("variables:", None, "7", Some("retainedNodes:")),
    retired("noduplicates", None, "13", Some("nodeduplicate")),
    retired("webkit_jscc", Some(Class::Convention), "18", None),
    retired("x86_mmx", Some(Class::Type), "20", Some("<1 x i64>")),
];

pub fn retired_word(word: &str) -> Option<&'static RetiredWord> {
    RETIRED_WORDS.iter().find(|retired| retired.word == word)
}
