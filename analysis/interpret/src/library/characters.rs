//! `<ctype.h>` and `<locale.h>`, in the "C" locale.

use super::builtin::Table;
use super::{Effect, Library};
use crate::fault::{Fallible, not_modelled};
use crate::memory::ObjectKind;
use crate::value::Pointer;

pub(super) const FUNCTIONS: Table = &[
    (
        "isupper islower isalpha isdigit isxdigit isspace isprint isgraph isblank iscntrl ispunct isalnum",
        "i:i",
        |it| {
            let class = CLASSES.iter().find(|(name, _)| it.name.ends_with(&format!("is{name}")));
            let byte = u8::try_from(it.character()?).ok();
            it.number(class.zip(byte).is_some_and(|((_, holds), byte)| holds(&byte)))
        },
    ),
    ("tolower", "i:i", |it| it.number(convert(it.character()?, u8::to_ascii_lowercase))),
    ("toupper", "i:i", |it| it.number(convert(it.character()?, u8::to_ascii_uppercase))),
    ("__ctype_tolower_loc", "p:", |it| {
        it.table(4, |letter| convert(letter, u8::to_ascii_lowercase) as u64)
    }),
    ("__ctype_toupper_loc", "p:", |it| {
        it.table(4, |letter| convert(letter, u8::to_ascii_uppercase) as u64)
    }),
    ("__ctype_b_loc", "p:", |it| {
        let is_big_endian = it.memory.is_big_endian;
        it.table(2, |letter| {
            let holds = |&bit: &usize| u8::try_from(letter).is_ok_and(|byte| CLASSES[bit].1(&byte));
            let bits: u16 = (0..CLASSES.len()).filter(holds).map(|bit| 1 << bit).sum();
            if is_big_endian { bits } else { bits.swap_bytes() }.into()
        })
    }),
    ("setlocale", "p:ip", |it| {
        if !it.pointer(1).is_null() && !matches!(&it.string(1)?[..], b"" | b"C" | b"POSIX") {
            return Err(not_modelled("a locale other than \"C\""));
        }
        it.constant_string(b"C").map(Effect::from)
    }),
    ("localeconv", "p:", |it| {
        const STRINGS: u64 = 10;
        const NUMBERS: usize = 14;
        let word = it.memory.word_size();
        let object =
            it.own_object(b"lconv", (ObjectKind::Given, STRINGS * word + 16), |it, object| {
                for index in 0..STRINGS {
                    let text = it.constant_string(if index == 0 { b"." } else { b"" })?;
                    it.memory.set_pointer(object.offset(index * word), text);
                }
                it.memory.write(object.offset(STRINGS * word), &[i8::MAX as u8; NUMBERS])
            });
        object.map(Effect::from)
    }),
];

type Class = (&'static str, fn(&u8) -> bool);

/// The classes, in the order of their bits in glibc's table.
const CLASSES: [Class; 12] = [
    ("upper", u8::is_ascii_uppercase),
    ("lower", u8::is_ascii_lowercase),
    ("alpha", u8::is_ascii_alphabetic),
    ("digit", u8::is_ascii_digit),
    ("xdigit", u8::is_ascii_hexdigit),
    ("space", |&byte| is_space(byte)),
    ("print", |byte| (b' '..=b'~').contains(byte)),
    ("graph", u8::is_ascii_graphic),
    ("blank", |byte| b" \t".contains(byte)),
    ("cntrl", u8::is_ascii_control),
    ("punct", u8::is_ascii_punctuation),
    ("alnum", u8::is_ascii_alphanumeric),
];

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn convert(letter: i64, change: fn(&u8) -> u8) -> i64 {
    u8::try_from(letter).map_or(letter, |byte| change(&byte).into())
}

impl Library<'_> {
    /// The argument, which glibc allows to be any `char`, signed or not, or `EOF`.
    fn character(&self) -> Fallible<i64> {
        let letter = self.signed(0);
        let problem = || self.invalid(format!("gets {letter}, which is no character"));
        Some(letter).filter(|letter| (-128..256).contains(letter)).ok_or_else(problem)
    }

    /// A pointer to a pointer to entry 0 of a table that starts at -128.
    fn table(&mut self, size: u64, entry: impl Fn(i64) -> u64) -> Fallible<Effect> {
        let (name, word) = (self.name.as_bytes(), self.memory.word_size());
        let fill = |it: &mut Self, holder: Pointer| {
            let table =
                it.own_object(&[name, b"[]"].concat(), (ObjectKind::Given, 384 * size), |_, _| {
                    Ok(())
                })?;
            for (index, letter) in (0..).zip(-128..256) {
                it.memory.set_integer(table.offset(index * size), size, entry(letter));
            }
            it.memory.set_pointer(holder, table.offset(128 * size));
            [table, holder].into_iter().for_each(|object| it.memory.set_constant(object, true));
            Ok(())
        };
        self.own_object(name, (ObjectKind::Given, word), fill).map(Effect::from)
    }
}
