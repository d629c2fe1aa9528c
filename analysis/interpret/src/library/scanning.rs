//! `scanf` and its kin.

use ir::FloatKind;

use super::builtin::{Table, plain_name};
use super::characters::is_space;
use super::numbers::parse_integer;
use super::printing::{Arguments, Conversion, take, take_number};
use super::{Effect, Library, float_text};
use crate::fault::{Fallible, not_modelled};
use crate::memory::check_apart;
use crate::value::Pointer;

pub(super) const FUNCTIONS: Table = &[
    ("scanf", "i:p.", |it| it.scan_stream(None, 0)),
    ("vscanf", "i:pp", |it| it.scan_stream(None, 0)),
    ("fscanf", "i:pp.", |it| it.scan_stream(Some(0), 1)),
    ("vfscanf", "i:ppp", |it| it.scan_stream(Some(0), 1)),
    ("sscanf", "i:pp.", |it| it.scan_string()),
    ("vsscanf", "i:ppp", |it| it.scan_string()),
];

/// The text that is being read.
struct Input {
    /// The stream that has more of it.
    stream: Option<u64>,
    /// The bytes that have been looked at and not taken, last first.
    ahead: Vec<u8>,
    taken: u64,
    /// The string that `sscanf` reads, with its size.
    source: Option<(Pointer, u64)>,
}

impl Input {
    fn give_back(&mut self, bytes: &[u8]) {
        self.ahead.extend(bytes.iter().rev());
        self.taken -= bytes.len() as u64;
    }
}

impl Library<'_> {
    fn scan_string(&mut self) -> Fallible<Effect> {
        let ahead = Vec::from_iter(self.string(0)?.into_iter().rev());
        let source = Some((self.pointer(0), ahead.len() as u64 + 1));
        self.scan(&mut Input { stream: None, ahead, taken: 0, source }, 1)
    }

    fn scan_stream(&mut self, stream: Option<usize>, format: usize) -> Fallible<Effect> {
        let stream = self.stream_or_standard(stream, 0)?;
        let mut input = Input { stream: Some(stream), ahead: Vec::new(), taken: 0, source: None };
        let result = self.scan(&mut input, format);
        input.ahead.into_iter().for_each(|byte| self.push_back(stream, byte));
        result
    }

    fn peek(&mut self, input: &mut Input) -> Fallible<Option<u8>> {
        if let (Some(stream), []) = (input.stream, &input.ahead[..]) {
            input.ahead.extend(self.get(stream)?);
        }
        Ok(input.ahead.last().copied())
    }

    fn take_input(
        &mut self,
        input: &mut Input,
        limit: usize,
        is_wanted: impl Fn(u8) -> bool,
    ) -> Fallible<Vec<u8>> {
        let mut taken = Vec::new();
        while taken.len() < limit && self.peek(input)?.is_some_and(&is_wanted) {
            taken.extend(input.ahead.pop());
            input.taken += 1;
        }
        Ok(taken)
    }

    fn scan(&mut self, input: &mut Input, format: usize) -> Fallible<Effect> {
        let (mut arguments, format) = (self.variadic_arguments(format)?, self.string(format)?);
        let (mut rest, mut assigned) = (&format[..], 0);
        while let Some(&byte) = rest.split_off_first() {
            let has_matched = if is_space(byte) {
                self.take_input(input, usize::MAX, is_space).map(|_| true)?
            } else if byte != b'%' {
                !self.take_input(input, 1, |own| own == byte)?.is_empty()
            } else {
                let (start, flags) = (rest, take(&mut rest, |&byte| byte == b'*').into());
                let mut conversion = Conversion::default();
                (conversion.flags, conversion.width) = (flags, take_number(&mut rest));
                conversion.finish(start, &mut rest);
                let has_matched = self.scan_one(&conversion, &mut rest, input, &mut arguments)?;
                assigned += i32::from(
                    has_matched && !conversion.has(b'*') && !b"n%".contains(&conversion.letter),
                );
                has_matched
            };
            if !has_matched {
                let is_exhausted = assigned == 0 && self.peek(input)?.is_none();
                return self.number(if is_exhausted { -1 } else { assigned });
            }
        }
        self.number(assigned)
    }

    /// Reads one field and stores it. It fails to match if the input is not what it takes.
    fn scan_one(
        &mut self,
        it: &Conversion,
        format: &mut &[u8],
        input: &mut Input,
        arguments: &mut Arguments,
    ) -> Fallible<bool> {
        if !b"c[n".contains(&it.letter) {
            self.take_input(input, usize::MAX, is_space)?;
        }
        let (limit, size) = (it.width.unwrap_or(usize::MAX), u64::from(it.integer_width(self) / 8));
        let is_numeral = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
        let field = match (it.letter, &it.length[..]) {
            (b'%', _) => return Ok(!self.take_input(input, 1, |byte| byte == b'%')?.is_empty()),
            (b'n', _) => Some(Field::Number(input.taken, size)),
            (b'c', b"") => {
                Field::text(self.take_input(input, it.width.unwrap_or(1), |_| true)?, &[])
            }
            (b's', b"") => {
                Field::text(self.take_input(input, limit, |byte| !is_space(byte))?, &[0])
            }
            (b'[', b"") => Field::text(self.take_input(input, limit, scan_set(format))?, &[0]),
            (b'd' | b'u' | b'i' | b'o' | b'x' | b'X', _) => {
                let base = [(b'i', 0), (b'o', 8), (b'x', 16), (b'X', 16)]
                    .into_iter()
                    .find(|base| base.0 == it.letter);
                let text = self.take_input(input, limit, is_numeral)?;
                let parsed = parse_integer(&text, base.map_or(10, |(_, base)| base));
                input.give_back(&text[parsed.map_or(0, |(_, length)| length)..]);
                parsed.map(|(number, _)| Field::Number(number as u64, size))
            }
            (b'f' | b'e' | b'g' | b'a' | b'F' | b'E' | b'G' | b'A', length @ (b"" | b"l")) => {
                let kind = if length.is_empty() { FloatKind::Float } else { FloatKind::Double };
                let text = self.take_input(input, limit, is_numeral)?;
                let parsed = float_text::parse(kind, &text);
                input.give_back(&text[parsed.as_ref().map_or(0, |parsed| parsed.length)..]);
                parsed.map(|parsed| Field::Number(parsed.bits as u64, (kind.bits() / 8).into()))
            }
            _ => return Err(not_modelled(format!("the conversion `{}`", it.text))),
        };
        match &field {
            Some(_) if it.has(b'*') => {}
            Some(Field::Text(text)) => {
                let to = arguments.pointer(&it.text)?;
                self.memory.write(to, text)?;
                if let Some(source) = input.source {
                    check_apart((to, text.len() as u64), source, plain_name(self.name))?;
                }
            }
            Some(Field::Number(bits, size)) => {
                self.memory.write_integer(arguments.pointer(&it.text)?, *size, *bits)?
            }
            None => {}
        }
        Ok(field.is_some())
    }
}

enum Field {
    Text(Vec<u8>),
    /// Bits, and how many bytes they take.
    Number(u64, u64),
}

impl Field {
    fn text(text: Vec<u8>, end: &[u8]) -> Option<Self> {
        (!text.is_empty()).then(|| Self::Text([&text, end].concat()))
    }
}

/// Reads what follows `%[`, and tells whether a byte is in that set.
fn scan_set(format: &mut &[u8]) -> impl Fn(u8) -> bool + use<> {
    let is_negated = format.first() == Some(&b'^');
    let members = &format[usize::from(is_negated)..];
    // The first member may be a `]`.
    let end =
        members.iter().skip(1).position(|&byte| byte == b']').map_or(members.len(), |it| it + 1);
    let (mut set, mut rest) = ([false; 256], &members[..end]);
    *format = members.get(end + 1..).unwrap_or_default();
    while let [first, b'-', last, after @ ..] | [first @ last, after @ ..] = rest {
        (*first..=*last).for_each(|byte| set[usize::from(byte)] = true);
        rest = after;
    }
    move |byte| set[usize::from(byte)] != is_negated
}
