//! `printf` and its kin, which hold each argument to its conversion.

use ir::FloatKind;

use super::builtin::{Table, width};
use super::{Effect, Library, float_text};
use crate::fault::{Fallible, FaultKind, not_modelled, require_defined};
use crate::memory::check_apart;
use crate::semantics::float;
use crate::shape::{Kind, Shape};
use crate::value::{Pointer, Value, mask, sign_extend};
use crate::variadic::ListFormat;

pub(super) const FUNCTIONS: Table = &[
    ("printf", "i:p.", |it| it.print(None, 0)),
    ("vprintf", "i:pp", |it| it.print(None, 0)),
    ("fprintf", "i:pp.", |it| it.print(Some(0), 1)),
    ("vfprintf", "i:ppp", |it| it.print(Some(0), 1)),
    ("__printf_chk", "i:ip.", |it| it.print(None, 1)),
    ("__fprintf_chk", "i:pip.", |it| it.print(Some(0), 2)),
    ("__vprintf_chk", "i:ipp", |it| it.print(None, 1)),
    ("__vfprintf_chk", "i:pipp", |it| it.print(Some(0), 2)),
    ("sprintf", "i:pp.", |it| it.print_to_buffer(u64::MAX, 1)),
    ("vsprintf", "i:ppp", |it| it.print_to_buffer(u64::MAX, 1)),
    ("snprintf", "i:pzp.", |it| it.print_to_buffer(it.unsigned(1), 2)),
    ("vsnprintf", "i:pzpp", |it| it.print_to_buffer(it.unsigned(1), 2)),
    ("asprintf", "i:pp.", |it| it.print_to_heap()),
    ("vasprintf", "i:ppp", |it| it.print_to_heap()),
    ("dprintf", "i:ip.", |it| {
        let text = it.format(1)?;
        it.forward(crate::SystemCall::Write(it.signed(0) as i32, &text))
    }),
];

/// The largest width or precision, which keeps one conversion quick.
const MAX_FIELD: usize = 1 << 16;

/// What follows a `%`, in `printf` and in `scanf`.
#[derive(Default)]
pub(super) struct Conversion {
    /// The whole of it, for reports.
    pub text: String,
    pub flags: Vec<u8>,
    pub width: Option<usize>,
    precision: Option<usize>,
    pub length: Vec<u8>,
    pub letter: u8,
}

/// The arguments after a format.
pub(super) struct Arguments {
    rest: std::vec::IntoIter<(Shape, Value)>,
    /// The strings that have been printed, each with the number of bytes that were read.
    strings: Vec<(Pointer, u64)>,
}

/// Takes the bytes at the start of `text` that are wanted.
pub(super) fn take<'a>(text: &mut &'a [u8], is_wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| is_wanted(byte)).count());
    taken
}

pub(super) fn take_number(text: &mut &[u8]) -> Option<usize> {
    let digits = str::from_utf8(take(text, u8::is_ascii_digit)).ok().filter(|it| !it.is_empty())?;
    Some(digits.parse().unwrap_or(usize::MAX))
}

impl Conversion {
    pub fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    /// Reads the length and the letter, and remembers all that has been read since `start`.
    pub fn finish(&mut self, start: &[u8], text: &mut &[u8]) {
        self.length = take(text, |byte| b"hlLqjzt".contains(byte)).into();
        self.letter = text.split_off_first().copied().unwrap_or(0);
        self.text = format!("%{}", start[..start.len() - text.len()].escape_ascii());
    }

    /// The bits of the integer that the length names.
    pub fn integer_width(&self, library: &Library) -> u32 {
        match &self.length[..] {
            b"hh" => 8,
            b"h" => 16,
            b"" => library.int_width(),
            b"l" => width(b'l', library.program),
            b"z" | b"t" => width(b'z', library.program),
            _ => 64,
        }
    }

    /// Pads `prefix` and `body` to the width. Zeros go between them.
    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let missing = self.width.unwrap_or(0).saturating_sub(prefix.len() + body.len());
        let (prefix, spaces) = (prefix.as_bytes(), &vec![b' '; missing][..]);
        match () {
            () if self.has(b'-') => [prefix, body, spaces].concat(),
            () if self.has(b'0') && may_use_zeros => [prefix, &vec![b'0'; missing], body].concat(),
            () => [spaces, prefix, body].concat(),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        let signs = [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")];
        signs.into_iter().find(|&(applies, _)| applies).map_or("", |(_, sign)| sign)
    }

    fn integer(&self, bits: u64, width: u32) -> Vec<u8> {
        let (signed, unsigned) = (sign_extend(bits, width), bits & mask(width));
        let is_marked = self.has(b'#') && unsigned != 0;
        let (prefix, digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{}{unsigned:o}", if is_marked { "0" } else { "" })),
            b'x' => (if is_marked { "0x" } else { "" }, format!("{unsigned:x}")),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{unsigned:X}")),
            _ => (if is_marked { "0b" } else { "" }, format!("{unsigned:b}")),
        };
        let digits = match self.precision {
            Some(0) if unsigned == 0 && !(self.letter == b'o' && self.has(b'#')) => String::new(),
            precision => "0".repeat(precision.unwrap_or(0).saturating_sub(digits.len())) + &digits,
        };
        self.pad(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, kind: FloatKind, bits: u128) -> Vec<u8> {
        let letter = self.letter.to_ascii_lowercase();
        let body = float_text::format(kind, bits, letter, self.precision, self.has(b'#'));
        let is_finite = !matches!(&*body, "inf" | "nan");
        let base = if letter == b'a' && is_finite { "0x" } else { "" };
        let prefix = format!("{}{base}", self.sign(float::is_negative(kind, bits)));
        let text = self.pad(&prefix, body.as_bytes(), is_finite);
        if letter == self.letter { text } else { text.to_ascii_uppercase() }
    }
}

impl Arguments {
    /// The next argument, which `fits` the conversion. `wanted` says what would.
    pub fn next(
        &mut self,
        conversion: &str,
        wanted: &str,
        fits: impl Fn(&Kind) -> bool,
    ) -> Fallible<(Shape, Value)> {
        let mismatch = |found: &str| {
            FaultKind::CallMismatch
                .fault(format!("`{conversion}` takes {wanted}, and this passes {found}"))
        };
        let (shape, value) = self.rest.next().ok_or_else(|| mismatch("nothing more"))?;
        if !fits(&shape.kind) {
            let fault = mismatch(&format!("`{shape}`"));
            return Err(match shape.kind {
                Kind::Float(FloatKind::Float) => {
                    fault.help("C passes a variadic `float` as a `double`: add an `fpext`")
                }
                Kind::Integer(..32) => {
                    fault.help("C passes a narrow variadic integer as an `int`: extend it")
                }
                _ => fault,
            });
        }
        require_defined(&value, format_args!("the argument for `{conversion}`"))?;
        Ok((shape, value))
    }

    pub fn pointer(&mut self, conversion: &str) -> Fallible<Pointer> {
        Ok(self.next(conversion, "`ptr`", |kind| matches!(kind, Kind::Pointer { .. }))?.1.pointer())
    }

    fn integer(&mut self, conversion: &str, width: u32) -> Fallible<u64> {
        Ok(self
            .next(conversion, &format!("`i{width}`"), |kind| *kind == Kind::Integer(width))?
            .1
            .low_bits())
    }
}

impl Library<'_> {
    /// The arguments after the format, or those in the `va_list` there if the name starts with `v`.
    pub(super) fn variadic_arguments(&mut self, format: usize) -> Fallible<Arguments> {
        let rest: Vec<_> =
            if super::builtin::plain_name(self.name).trim_start_matches('_').starts_with('v') {
                let list = ListFormat::of(self.program.triple, self.memory.word_size())?;
                let rest = list.remaining(self.pointer(format + 1), self.areas, self.memory)?;
                rest.map(|argument| (argument.shape.clone(), argument.value.clone())).collect()
            } else {
                let shapes = self.call.iter().flat_map(|call| call.shapes.iter().cloned());
                shapes.zip(self.arguments.iter().cloned()).skip(format + 1).collect()
            };
        Ok(Arguments { rest: rest.into_iter(), strings: Vec::new() })
    }

    fn print(&mut self, stream: Option<usize>, format: usize) -> Fallible<Effect> {
        let (text, stream) = (self.format(format)?, self.stream_or_standard(stream, 1)?);
        let is_written = self.put(stream, &text)?;
        self.number(if is_written { text.len() as i64 } else { -1 })
    }

    pub(super) fn print_to_buffer(&mut self, size: u64, format: usize) -> Fallible<Effect> {
        self.print_into(size, format).and_then(|length| self.number(length))
    }

    /// Writes at most `size` bytes to the first argument, and gives the length of the whole text.
    pub(super) fn print_into(&mut self, size: u64, format: usize) -> Fallible<u64> {
        let (to, mut arguments) = (self.pointer(0), self.variadic_arguments(format)?);
        let text = self.format_with(format, &mut arguments)?;
        self.write_truncated(to, size, &text)?;
        for string in arguments.strings {
            check_apart((to, size.min(text.len() as u64 + 1)), string, self.name)?;
        }
        Ok(text.len() as u64)
    }

    fn print_to_heap(&mut self) -> Fallible<Effect> {
        let text = self.format(1)?;
        let string = self.allocate(text.len() as u64 + 1, 1, true)?;
        self.memory.write(string, &text)?;
        self.memory.write_pointer(self.pointer(0), string)?;
        self.number(text.len() as u64)
    }

    fn format(&mut self, format: usize) -> Fallible<Vec<u8>> {
        self.variadic_arguments(format).and_then(|mut rest| self.format_with(format, &mut rest))
    }

    fn format_with(&mut self, format: usize, arguments: &mut Arguments) -> Fallible<Vec<u8>> {
        let (start, format) = (self.pointer(format), self.string(format)?);
        arguments.strings.push((start, format.len() as u64 + 1));
        let (mut rest, mut output) = (&format[..], Vec::new());
        loop {
            output.extend(take(&mut rest, |&byte| byte != b'%'));
            if rest.split_off_first().is_none() {
                return Ok(output);
            }
            let conversion = self.conversion(&mut rest, arguments)?;
            output.extend(self.convert(&conversion, arguments, output.len())?);
        }
    }

    fn conversion(&self, text: &mut &[u8], arguments: &mut Arguments) -> Fallible<Conversion> {
        let start = *text;
        let mut it = Conversion {
            flags: take(text, |byte| b"-+ #0'".contains(byte)).into(),
            ..Default::default()
        };
        let mut number = |text: &mut &[u8]| match text.strip_prefix(b"*") {
            Some(rest) => {
                *text = rest;
                arguments
                    .integer("*", self.int_width())
                    .map(|bits| Some(sign_extend(bits, self.int_width())))
            }
            None => Ok(take_number(text).map(|number| number.min(i32::MAX as usize) as i64)),
        };
        let width = number(text)?;
        it.flags.extend(width.filter(|&width| width < 0).map(|_| b'-'));
        it.width = width.map(|width| width.unsigned_abs() as usize);
        if let Some(rest) = text.strip_prefix(b".") {
            *text = rest;
            it.precision = number(text)?.unwrap_or(0).try_into().ok();
        }
        it.finish(start, text);
        if it.width.max(it.precision.filter(|_| it.letter != b's')).is_some_and(|it| it > MAX_FIELD)
        {
            return Err(not_modelled(format!("a width or a precision above {MAX_FIELD}")));
        }
        Ok(it)
    }

    fn convert(
        &mut self,
        it: &Conversion,
        arguments: &mut Arguments,
        written: usize,
    ) -> Fallible<Vec<u8>> {
        let (text, width) = (&it.text, it.integer_width(self));
        Ok(match (it.letter, &it.length[..]) {
            (b'%', _) => b"%".into(),
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b', _) => {
                it.integer(arguments.integer(text, width.max(self.int_width()))?, width)
            }
            (b'c', b"") => it.pad("", &[arguments.integer(text, width)? as u8], false),
            (b's', b"") => {
                let limit = it.precision.map_or(u64::MAX, |precision| precision as u64);
                let start = arguments.pointer(text)?;
                let string = self.memory.read_until(start, limit, |byte| byte == 0)?;
                arguments.strings.push((start, limit.min(string.len() as u64 + 1)));
                it.pad("", string, false)
            }
            (b'p', _) => match arguments.pointer(text)?.address {
                0 => it.pad("", b"(nil)", false),
                address => it.pad("0x", format!("{address:x}").as_bytes(), true),
            },
            (b'n', _) => {
                self.memory.write_integer(
                    arguments.pointer(text)?,
                    (width / 8).into(),
                    written as u64,
                )?;
                Vec::new()
            }
            (b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A', length) => {
                let (wanted, most) =
                    if length == b"L" { ("a `long double`", 128) } else { ("`double`", 64) };
                let fits = |kind: &Kind| matches!(kind, Kind::Float(it) if (64..=most).contains(&it.bits()));
                let (shape, value) = arguments.next(text, wanted, fits)?;
                it.float(shape.float().unwrap_or(FloatKind::Double), value.float_bits())
            }
            (b'c' | b's' | b'C' | b'S' | b'$' | b'm', _) => {
                return Err(not_modelled(format!("the conversion `{text}`")));
            }
            _ => {
                return Err(
                    self.invalid(format!("has `{text}` in its format, which is no conversion"))
                );
            }
        })
    }
}
