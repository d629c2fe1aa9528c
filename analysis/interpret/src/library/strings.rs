//! `<string.h>`

use std::cmp::Ordering;

use super::builtin::Table;
use super::{Effect, Library};
use crate::fault::{Fallible, undefined_use};
use crate::memory::{check_apart, check_disjoint};
use crate::value::{Pointer, Value};

const UNLIMITED: u64 = u64::MAX;

pub(super) const FUNCTIONS: Table = &[
    ("memcpy", "p:ppz", |it| it.copy().map(Effect::from)),
    ("mempcpy", "p:ppz", |it| Ok(it.copy()?.offset(it.unsigned(2)).into())),
    ("memmove", "p:ppz", |it| {
        it.memory.copy(it.pointer(0), it.pointer(1), it.unsigned(2)).map(|()| it.pointer(0).into())
    }),
    ("memset", "p:piz", |it| {
        let byte = Value::Bits(it.unsigned(1) & 0xff);
        it.memory.fill(it.pointer(0), it.unsigned(2), &byte).map(|()| it.pointer(0).into())
    }),
    ("bzero explicit_bzero", "v:pz", |it| {
        it.memory.fill(it.pointer(0), it.unsigned(1), &Value::Bits(0)).map(Effect::from)
    }),
    ("memcmp bcmp", "i:ppz", |it| it.compare_memory()),
    ("memchr", "p:piz", |it| {
        let (start, wanted, size) = (it.pointer(0), it.unsigned(1) as u8, it.unsigned(2));
        let length = it.memory.read_until(start, size, |byte| byte == wanted)?.len();
        Ok(found(start, Some(length).filter(|&length| (length as u64) < size)))
    }),
    ("memrchr", "p:piz", |it| {
        let (start, wanted) = (it.pointer(0), it.unsigned(1) as u8);
        Ok(found(
            start,
            it.memory.read(start, it.unsigned(2))?.iter().rposition(|&byte| byte == wanted),
        ))
    }),
    ("strlen", "z:p", |it| it.length(0, UNLIMITED).and_then(|length| it.number(length))),
    ("strnlen", "z:pz", |it| it.length(0, it.unsigned(1)).and_then(|length| it.number(length))),
    ("strcmp strcoll", "i:pp", |it| it.compare_strings(UNLIMITED, |byte| byte)),
    ("strncmp", "i:ppz", |it| it.compare_strings(it.unsigned(2), |byte| byte)),
    ("strcasecmp", "i:pp", |it| it.compare_strings(UNLIMITED, |byte| byte.to_ascii_lowercase())),
    ("strncasecmp", "i:ppz", |it| {
        it.compare_strings(it.unsigned(2), |byte| byte.to_ascii_lowercase())
    }),
    ("strcpy", "p:pp", |it| it.append(0, UNLIMITED).map(|_| it.pointer(0).into())),
    ("stpcpy", "p:pp", |it| it.append(0, UNLIMITED).map(Effect::from)),
    ("strcat", "p:pp", |it| {
        it.length(0, UNLIMITED)
            .and_then(|end| it.append(end, UNLIMITED))
            .map(|_| it.pointer(0).into())
    }),
    ("strncat", "p:ppz", |it| {
        it.length(0, UNLIMITED)
            .and_then(|end| it.append(end, it.unsigned(2)))
            .map(|_| it.pointer(0).into())
    }),
    ("strncpy", "p:ppz", |it| {
        let (to, size) = (it.pointer(0), it.unsigned(2));
        let length = it.length(1, size)?;
        check_apart((to, size), (it.pointer(1), size.min(length + 1)), it.name)?;
        it.memory.copy(to, it.pointer(1), length)?;
        it.memory.fill(to.offset(length), size - length, &Value::Bits(0)).map(|()| to.into())
    }),
    ("strdup", "p:p", |it| it.duplicate(UNLIMITED)),
    ("strndup", "p:pz", |it| it.duplicate(it.unsigned(1))),
    ("strchr index", "p:pi", |it| {
        let (start, wanted) = (it.pointer(0), it.unsigned(1) as u8);
        let length = it.span(start, |byte| byte != wanted)?;
        let is_found = it.memory.read(start.offset(length as u64), 1)? == [wanted];
        Ok(found(start, is_found.then_some(length)))
    }),
    ("strrchr rindex", "p:pi", |it| {
        let text = [it.string(0)?, vec![0]].concat();
        Ok(found(it.pointer(0), text.iter().rposition(|&byte| byte == it.unsigned(1) as u8)))
    }),
    ("strspn", "z:pp", |it| {
        it.span_of_set(it.pointer(0), true).and_then(|length| it.number(length))
    }),
    ("strcspn", "z:pp", |it| {
        it.span_of_set(it.pointer(0), false).and_then(|length| it.number(length))
    }),
    ("strpbrk", "p:pp", |it| {
        let end = it.pointer(0).offset(it.span_of_set(it.pointer(0), false)?);
        Ok(if it.memory.read(end, 1)? == [0] { Pointer::NULL } else { end }.into())
    }),
    ("strstr", "p:pp", |it| {
        let (needle, start) = (it.string(1)?, it.pointer(0));
        Ok(found(start, memchr::memmem::find(it.memory.string(start)?, &needle)))
    }),
    ("memmem", "p:pzpz", |it| {
        let (needle, start) =
            (it.memory.read(it.pointer(2), it.unsigned(3))?.to_vec(), it.pointer(0));
        Ok(found(start, memchr::memmem::find(it.memory.read(start, it.unsigned(1))?, &needle)))
    }),
    ("strsep", "p:pp", |it| {
        let token = it.memory.read_pointer(it.pointer(0))?;
        if !token.is_null() {
            let end = token.offset(it.span_of_set(token, false)?);
            let rest = if it.memory.read(end, 1)? == [0] {
                Pointer::NULL
            } else {
                it.memory.write(end, &[0]).map(|()| end.offset(1))?
            };
            it.memory.write_pointer(it.pointer(0), rest)?;
        }
        Ok(token.into())
    }),
    ("ffs", "i:i", |it| it.number((it.unsigned(0).trailing_zeros() + 1) % 65)),
    ("strtok", "p:pp", |it| {
        let start = Some(it.pointer(0)).filter(|start| !start.is_null()).or(it.state.token);
        let (token, rest) = it.next_token(start.unwrap_or(Pointer::NULL))?;
        it.state.token = Some(rest);
        Ok(token.into())
    }),
    ("strtok_r", "p:ppp", |it| {
        let start = if it.pointer(0).is_null() {
            it.memory.read_pointer(it.pointer(2))?
        } else {
            it.pointer(0)
        };
        let (token, rest) = it.next_token(start)?;
        it.memory.write_pointer(it.pointer(2), rest).map(|()| token.into())
    }),
    ("strerror", "p:i", |it| {
        it.constant_string(error_text(it.signed(0)).as_bytes()).map(Effect::from)
    }),
    ("__xpg_strerror_r", "i:ipz", |it| {
        it.write_truncated(it.pointer(1), it.unsigned(2), error_text(it.signed(0)).as_bytes())?;
        it.number(0)
    }),
];

/// What this machine's C library says for a value of `errno`.
pub(super) fn error_text(code: i64) -> String {
    let text = std::io::Error::from_raw_os_error(code as i32).to_string();
    text.trim_end_matches(&format!(" (os error {code})")).into()
}

fn found(start: Pointer, offset: Option<usize>) -> Effect {
    offset.map_or(Pointer::NULL, |offset| start.offset(offset as u64)).into()
}

impl Library<'_> {
    fn copy(&mut self) -> Fallible<Pointer> {
        let (to, from, size) = (self.pointer(0), self.pointer(1), self.unsigned(2));
        check_disjoint(to, from, size, "`memcpy`")?;
        self.memory.copy(to, from, size).map(|()| to)
    }

    pub(super) fn length(&mut self, argument: usize, limit: u64) -> Fallible<u64> {
        Ok(self.memory.read_until(self.pointer(argument), limit, |byte| byte == 0)?.len() as u64)
    }

    /// The length of the string's start in which every byte is wanted.
    pub(super) fn span(
        &mut self,
        start: Pointer,
        is_wanted: impl Fn(u8) -> bool,
    ) -> Fallible<usize> {
        Ok(self.memory.read_until(start, UNLIMITED, |byte| byte == 0 || !is_wanted(byte))?.len())
    }

    /// The span of the bytes that are in the second argument, or of those that are not.
    fn span_of_set(&mut self, start: Pointer, is_inside: bool) -> Fallible<u64> {
        let set = self.string(1)?;
        self.span(start, |byte| set.contains(&byte) == is_inside).map(|length| length as u64)
    }

    /// All of both ranges must be readable, but only the bytes that decide need be defined.
    fn compare_memory(&mut self) -> Fallible<Effect> {
        let (size, [first, second]) = (self.unsigned(2), [0, 1].map(|index| self.pointer(index)));
        let (left, undefined) = self.memory.read_any(first, size)?;
        let left = left.to_vec();
        let (right, other) = self.memory.read_any(second, size)?;
        let undefined = undefined.into_iter().chain(other).min_by_key(|&(index, _)| index);
        let known = undefined.as_ref().map_or(left.len(), |&(index, _)| index);
        let difference = left[..known].iter().zip(right).find(|(left, right)| left != right);
        match (difference.map(|(&left, &right)| i32::from(left) - i32::from(right)), undefined) {
            (None, Some((index, byte))) => {
                Err(undefined_use(&byte, &format_args!("byte {index} of what this compares")))
            }
            (difference, _) => self.number(difference.unwrap_or(0)),
        }
    }

    fn compare_strings(&mut self, limit: u64, fold: fn(u8) -> u8) -> Fallible<Effect> {
        for index in 0..limit {
            let left = fold(self.memory.read(self.pointer(0).offset(index), 1)?[0]);
            let right = fold(self.memory.read(self.pointer(1).offset(index), 1)?[0]);
            if left.cmp(&right) != Ordering::Equal || left == 0 {
                return self.number(i32::from(left) - i32::from(right));
            }
        }
        self.number(0)
    }

    /// Copies the second argument to `offset` in the first, and gives the address of the new NUL.
    fn append(&mut self, offset: u64, limit: u64) -> Fallible<Pointer> {
        let (to, from, length) =
            (self.pointer(0).offset(offset), self.pointer(1), self.length(1, limit)?);
        check_apart((to, length + 1), (from, limit.min(length + 1)), self.name)?;
        self.memory.check_writable(to, length + 1)?;
        self.memory.copy(to, from, length)?;
        self.memory.write(to.offset(length), &[0]).map(|()| to.offset(length))
    }

    fn duplicate(&mut self, limit: u64) -> Fallible<Effect> {
        let length = self.length(0, limit)?;
        let copy = self.allocate(length + 1, 1, true)?;
        self.memory.copy(copy, self.pointer(0), length).map(|()| copy.into())
    }

    /// The next token or null, and where the one after it starts.
    fn next_token(&mut self, start: Pointer) -> Fallible<(Pointer, Pointer)> {
        let token = start.offset(self.span_of_set(start, true)?);
        let end = token.offset(self.span_of_set(token, false)?);
        if self.memory.read(end, 1)? == [0] {
            return Ok((if end == token { Pointer::NULL } else { token }, end));
        }
        self.memory.write(end, &[0]).map(|()| (token, end.offset(1)))
    }

    /// Writes as much of a string as fits in `size` bytes with its NUL.
    pub(super) fn write_truncated(&mut self, to: Pointer, size: u64, text: &[u8]) -> Fallible<()> {
        let Some(room) = size.checked_sub(1) else { return Ok(()) };
        self.memory.write(to, &[&text[..room.min(text.len() as u64) as usize], &[0]].concat())
    }
}
