//! Finds a function of the library by its name, and holds a call to its type.

use ir::{FloatKind, System};
use itertools::Itertools;

use super::{
    Effect, Library, buffering, characters, cxx, descriptors, fortified, heap, math, numbers,
};
use super::{classes, exceptions, hashing, lists, trees};
use super::{options, printing, process, scanning, sorting, streams, strings, system};
use crate::fault::{Fallible, FaultKind, not_modelled};
use crate::program::Program;
use crate::program::code::Call;
use crate::shape::{Kind, Shape};

pub(super) type Run = fn(&mut Library) -> Fallible<Effect>;

/// Names that are parted by spaces, their signature, and what they do.
pub(super) type Table = &'static [(&'static str, &'static str, Run)];

/// The signature of a function that stands in for one of any type.
pub(super) const ANY_CALL: &str = "*:";

const TABLES: &[Table] = &[
    heap::FUNCTIONS,
    strings::FUNCTIONS,
    printing::FUNCTIONS,
    streams::FUNCTIONS,
    buffering::FUNCTIONS,
    scanning::FUNCTIONS,
    numbers::FUNCTIONS,
    characters::FUNCTIONS,
    sorting::FUNCTIONS,
    process::FUNCTIONS,
    descriptors::FUNCTIONS,
    system::FUNCTIONS,
    options::FUNCTIONS,
    fortified::FUNCTIONS,
    cxx::FUNCTIONS,
    exceptions::FUNCTIONS,
    classes::FUNCTIONS,
    lists::FUNCTIONS,
    trees::FUNCTIONS,
    hashing::FUNCTIONS,
];

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    /// A letter for the result, a colon, a letter for each parameter, and a dot if more may follow.
    /// The letters are `v`oid, `p`ointer, `i`nt, `l`ong, si`z`e_t, `q` for 64 bits, `f`loat, `d`ouble,
    /// `L`ong double, `b`ool, `s`hort, `r` for a struct of two integers in registers, and `x` for
    /// the float that the function's name asks for.
    signature: &'static str,
    float: u8,
    pub run: Run,
}

/// The bits of an integer type, by its letter.
pub(super) fn width(letter: u8, program: &Program) -> u32 {
    let word = program.memory.word_size() as u32 * 8;
    match letter {
        b'b' => 1,
        b's' => 16,
        b'i' => word.clamp(16, 32),
        b'l' if program.triple.system == System::Windows => 32,
        b'l' => word.max(32),
        b'z' => word,
        _ => 64,
    }
}

/// The name without what glibc adds to tell its versions apart.
pub(super) fn plain_name(name: &str) -> &str {
    let versioned = ["__isoc99_", "__isoc23_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    versioned.or(name.strip_suffix("_unlocked")).unwrap_or(name)
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let name = plain_name(name);
        let mut rows = TABLES.iter().copied().flatten();
        match rows.find(|(names, ..)| names.split(' ').contains(&name)) {
            Some(&(_, signature, run)) => Some(Self { signature, float: b'd', run }),
            None => math::find(name).map(|it| Self {
                signature: it.signature,
                float: it.float,
                run: math::run,
            }),
        }
    }

    fn letters(&self) -> impl Iterator<Item = u8> {
        let letters = self.signature.bytes().filter(|letter| !b":.".contains(letter));
        letters.map(|letter| if letter == b'x' { self.float } else { letter })
    }

    /// The number of parameters before any variadic ones.
    pub fn parameters(&self) -> usize {
        self.signature.trim_end_matches('.').len() - 2
    }

    pub fn check(&self, name: &str, call: &Call, program: &Program) -> Fallible<()> {
        if self.signature == ANY_CALL {
            return Ok(());
        }
        let result = &call.interface.signature.result;
        if self.signature.starts_with('r')
            && result.members().count() != 2
            && result.kind != Kind::Integer(64)
        {
            return Err(not_modelled(format!(
                "the way in which this target returns from `@{name}`"
            )));
        }
        let fits = |(letter, shape): (u8, &Shape)| match (letter, &shape.kind) {
            (b'p', Kind::Pointer { .. }) | (b'v', Kind::Void) => true,
            // Every target passes a pointer as it does an integer of its size, and Rust relies on that.
            (b'p', Kind::Integer(bits)) => *bits == width(b'z', program),
            // Arm passes a `va_list` so.
            (b'p', Kind::Array(word, 1)) => word.width() == width(b'z', program),
            (b'f', Kind::Float(kind)) => *kind == FloatKind::Float,
            (b'd', Kind::Float(kind)) => *kind == FloatKind::Double,
            (b'L', Kind::Float(kind)) => kind.bits() >= 64,
            (b'r', _) => true,
            (b'b' | b's' | b'i' | b'l' | b'z' | b'q', Kind::Integer(bits)) => {
                *bits == width(letter, program)
            }
            _ => false,
        };
        let (called, count) = (&call.interface.signature, self.parameters());
        let has_count = if self.signature.ends_with('.') {
            // With nothing more to pass, the two ways to call are the same.
            call.shapes.len() == count || called.is_variadic && call.shapes.len() > count
        } else {
            call.shapes.len() == count
        };
        let shapes = std::iter::once(&called.result).chain(&call.shapes);
        let is_ignored = usize::from(called.result.kind == Kind::Void);
        if has_count && self.letters().zip(shapes).skip(is_ignored).all(fits) {
            return Ok(());
        }
        let spell = |letter| match letter {
            b'v' => "void".into(),
            b'p' => "ptr".into(),
            b'r' => result.to_string(),
            b'f' => "float".into(),
            b'd' => "double".into(),
            b'L' => "long double".into(),
            _ => format!("i{}", width(letter, program)),
        };
        let mut types =
            self.letters().map(spell).chain(self.signature.ends_with('.').then(|| "...".into()));
        let own = format!("{} ({})", types.next().unwrap_or_default(), types.join(", "));
        let message = format!("this calls `@{name}` as `{called}`, and the C library's is `{own}`");
        Err(FaultKind::CallMismatch.fault(message))
    }
}
