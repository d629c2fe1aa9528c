//! Enums whose variants are words of the language.

/// Defines enums with `ALL`, `name`, `named` and `Display`. An `EnumSet` can hold their variants.
macro_rules! keywords {
    ($($(#[$comment:meta])* pub enum $name:ident {
        $($(#[$own:meta])* $variant:ident = $word:literal,)*
    })*) => {$(
        $(#[$comment])*
        #[derive(Debug, Hash, enumset::EnumSetType)]
        #[enumset(no_ops)]
        pub enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn named(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    )*};
}

pub(crate) use keywords;

#[cfg(test)]
mod tests {
    use syntax::language;

    use crate::*;

    /// A word that the parser takes and no enum has would be lost in lowering.
    #[test]
    fn every_word_of_the_grammar_has_a_variant() {
        fn covers<T>(words: &[&str], named: impl Fn(&str) -> Option<T>) {
            words.iter().for_each(|word| assert!(named(word).is_some(), "{word}"));
        }
        covers(language::INTEGER_PREDICATES, IntegerPredicate::named);
        covers(language::FLOAT_PREDICATES, FloatPredicate::named);
        covers(language::ATOMIC_OPERATIONS, AtomicOperation::named);
        covers(language::ORDERINGS, AtomicOrdering::named);
        covers(language::LINKAGES, Linkage::named);
        covers(language::COMDAT_KINDS, ComdatKind::named);
        covers(language::THREAD_MODELS, ThreadMode::named);
        covers(language::ASM_FLAGS, AsmFlag::named);
        covers(language::SANITIZER_FLAGS, SanitizerFlag::named);
        covers(language::CONVENTIONS, |word| {
            CallingConvention::named(word, (word == "cc").then_some(0))
        });
    }
}
