//! The prototypes of the C library's common functions.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A type of C, as far as a call can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CType {
    Void,
    Int,
    Long,
    LongLong,
    Size,
    Float,
    Double,
    Pointer,
}

pub struct LibraryFunction {
    pub result: CType,
    pub parameters: Vec<CType>,
    pub is_variadic: bool,
}

/// Each row is a result and parameters, a letter for each, with the functions of that type.
const PROTOTYPES: &[(&str, &str)] = &[
    ("v:", "abort"),
    ("v:i", "exit _exit _Exit srand"),
    ("v:p", "free perror rewind clearerr"),
    ("v:pi", "longjmp _longjmp"),
    ("v:pzzp", "qsort"),
    ("i:", "getchar rand getpid fork"),
    (
        "i:i",
        "putchar abs toupper tolower isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit iscntrl isgraph close isatty raise sleep usleep",
    ),
    ("i:ip", "fputc putc ungetc"),
    (
        "i:p",
        "puts atoi fclose fflush fgetc getc feof ferror fileno remove unlink system atexit chdir",
    ),
    ("i:pp", "strcmp strcoll strcasecmp fputs rename"),
    ("i:pi", "access"),
    ("i:ppz", "strncmp strncasecmp memcmp bcmp"),
    ("i:pli", "fseek"),
    ("i:pzz", "posix_memalign"),
    ("i:p.", "printf scanf"),
    ("i:pp.", "fprintf sprintf fscanf sscanf"),
    ("i:pzp.", "snprintf"),
    ("i:ip.", "dprintf"),
    ("i:pi.", "open"),
    ("l:l", "labs"),
    ("l:p", "atol ftell"),
    ("l:ppi", "strtol strtoul"),
    ("l:d", "lround lrint"),
    ("q:q", "llabs"),
    ("q:p", "atoll"),
    ("q:ppi", "strtoll strtoull"),
    ("q:d", "llround llrint"),
    ("z:p", "strlen"),
    ("z:pz", "strnlen"),
    ("z:pp", "strspn strcspn"),
    ("z:pzzp", "fread fwrite"),
    ("z:ppp", "getline"),
    ("p:z", "malloc"),
    ("p:zz", "calloc aligned_alloc"),
    ("p:pz", "realloc strndup"),
    ("p:p", "strdup getenv"),
    ("p:i", "strerror"),
    ("p:pi", "strchr strrchr"),
    ("p:pp", "strcpy strcat strstr strpbrk strtok stpcpy fopen"),
    ("p:ppz", "memcpy memmove strncpy strncat"),
    ("p:piz", "memset memchr"),
    ("p:pip", "fgets"),
    ("p:ppzzp", "bsearch"),
    ("d:p", "atof"),
    ("d:pp", "strtod"),
    ("f:pp", "strtof"),
    ("d:dp", "frexp modf"),
    ("d:di", "ldexp scalbn"),
];

/// These take and give `double`, and `float` under a name that ends in `f`.
const MATH: &[(&str, &str)] = &[
    (
        "d:d",
        "sqrt cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p fabs floor ceil round trunc rint nearbyint erf erfc tgamma lgamma",
    ),
    ("d:dd", "pow atan2 fmod hypot fmin fmax fdim copysign remainder nextafter"),
    ("d:ddd", "fma"),
];

/// Other names that a system's libraries define, and that programs also like for their own statics.
const OTHER_NAMES: &str = "accept alarm basename bind brk clock connect dirname div dup err errno \
    error gamma getopt gets index j0 j1 kill link listen lseek mkdir mmap nice optarg optind pause pipe \
    poll random read recv rindex select send shutdown signal socket stat step sync syscall time times \
    timezone truncate wait warn write y0 y1";

static FUNCTIONS: LazyLock<FxHashMap<String, LibraryFunction>> = LazyLock::new(|| {
    let rows = |table: &'static [(&str, &str)]| {
        table.iter().flat_map(|&(code, names)| names.split(' ').map(move |name| (name, code)))
    };
    let written = rows(PROTOTYPES).chain(rows(MATH)).map(|(name, code)| (name.into(), read(code)));
    let single = rows(MATH).map(|(name, code)| (format!("{name}f"), read(&code.replace('d', "f"))));
    written.chain(single).collect()
});

pub fn function(name: &str) -> Option<&'static LibraryFunction> {
    FUNCTIONS.get(name)
}

/// Whether the system's libraries are known to define a name.
pub fn supplies(name: &str) -> bool {
    function(name).is_some() || OTHER_NAMES.split(' ').any(|other| other == name)
}

/// The names of the functions whose prototypes are known.
pub fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.keys().map(String::as_str)
}

fn read(code: &str) -> LibraryFunction {
    let mut types = code.chars().filter_map(|letter| {
        Some(match letter {
            'v' => CType::Void,
            'i' => CType::Int,
            'l' => CType::Long,
            'q' => CType::LongLong,
            'z' => CType::Size,
            'f' => CType::Float,
            'd' => CType::Double,
            'p' => CType::Pointer,
            _ => return None,
        })
    });
    let result = types.next().unwrap_or(CType::Void);
    LibraryFunction { result, parameters: types.collect(), is_variadic: code.ends_with('.') }
}
