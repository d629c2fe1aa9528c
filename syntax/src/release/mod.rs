//! LLVM's releases, and the forms of the language that each added.

mod forms;
mod table;
mod targets;

use std::fmt;
use std::str::FromStr;

pub use forms::{Form, FormUse, is_new_float, loop_hint, visit_forms};
pub use table::{
    earlier_intrinsic_name, first_with_field, first_with_flag, first_with_intrinsic,
    first_with_memory_kind, first_without_expression,
};
pub use targets::{Gpu, split_amdgpu_triple};

/// A major release of LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u8);

impl Release {
    /// The release that irlens is built with.
    pub const LINKED: Self = Self(22);
    /// The latest release whose forms are known.
    pub const LATEST: Self = Self(24);
    /// The first release that could have a form which is not known.
    pub const UNKNOWN: Self = Self(Self::LATEST.0 + 1);
    /// The first release whose pointers are opaque by default.
    pub const OPAQUE_POINTERS: Self = Self(15);
    /// The first release that allows gaps between the numbers of values.
    pub const NUMBERING_GAPS: Self = Self(18);
    /// The first release that declares an intrinsic which a module calls without declaring it.
    pub const IMPLICIT_INTRINSICS: Self = Self(18);
    /// The first release in which `llvm.coro.end` takes a token for the coroutine's results.
    pub const COROUTINE_RESULTS: Self = Self(18);
    /// The first release in which `llvm.coro.end` returns nothing.
    pub const VOID_COROUTINE_END: Self = Self(22);
    /// The first release that rounds a decimal to its type.
    pub const ROUNDED_DECIMALS: Self = Self(23);

    /// The release of the compiler that wrote this string in `!llvm.ident`.
    pub fn of_ident(ident: &str) -> Option<Self> {
        let (compiler, rest) = ident.split_once(" version ")?;
        let mut numbers = rest.split(|it: char| !it.is_ascii_digit()).map(str::parse::<u8>);
        let major = numbers.next()?.ok()?;
        match compiler.rsplit(' ').next()? {
            "rustc" => table::of_rustc(numbers.next()?.ok()?),
            // Apple numbers its compilers in its own way.
            _ if compiler.starts_with("Apple") => None,
            "clang" | "flang" | "flang-new" => Some(Self(major)),
            _ => None,
        }
    }

    pub fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}

/// Reads `19`, or a whole version such as `19.1.7`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split('.').next().unwrap_or(text).parse() {
            Ok(major @ 4..=99) => Ok(Self(major)),
            _ => Err(format!("`{text}` is not a release of LLVM from 4 on, such as `19`")),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LLVM {}", self.0)
    }
}
