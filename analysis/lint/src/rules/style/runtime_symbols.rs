//! The symbols that a back end may use though the IR does not name them.

use syntax::literal::{self, Spelling};

const PREFIXES: &[&str] =
    &["__", "_Unwind_", "_tls_", "_Q_", "_Qp_", "objc_", "llvm_gc_", "_GLOBAL_OFFSET_TABLE_"];

const FUNCTIONS: &[&str] = &[
    "abort",
    "atexit",
    "bcmp",
    "bzero",
    "free",
    "malloc",
    "mcount",
    "memcmp",
    "memcpy",
    "memmove",
    "memset",
    "memset_pattern16",
    "strlen",
    "fegetenv",
    "fegetmode",
    "fesetenv",
    "fesetmode",
    "_alloca",
    "_chkstk",
    "_fltused",
    "_mcount",
];

/// The math functions for `double`. Each also comes with the suffix of another float type.
const MATH_FUNCTIONS: &[&str] = &[
    "acos",
    "asin",
    "atan",
    "atan2",
    "cbrt",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "exp",
    "exp10",
    "exp2",
    "floor",
    "fma",
    "fmax",
    "fmaximum",
    "fmaximum_num",
    "fmin",
    "fminimum",
    "fminimum_num",
    "fmod",
    "frexp",
    "ldexp",
    "llrint",
    "llround",
    "log",
    "log10",
    "log2",
    "lrint",
    "lround",
    "modf",
    "nearbyint",
    "pow",
    "rint",
    "round",
    "roundeven",
    "sin",
    "sincos",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "trunc",
];

/// Whether a global's name, as written with its `@`, is one of them.
pub fn contains(name: &str) -> bool {
    let Spelling::Text(name) = literal::name(name) else { return false };
    let name = String::from_utf8_lossy(&name);
    let mut stems = ["", "f", "l", "f128"].iter().filter_map(|suffix| name.strip_suffix(suffix));
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || FUNCTIONS.contains(&&*name)
        || stems.any(|stem| MATH_FUNCTIONS.contains(&stem))
}
