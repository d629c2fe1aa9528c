//! The attributes that have a keyword.

use super::{Class, class};

#[derive(Debug, PartialEq, Eq)]
pub struct AttributeInfo {
    pub name: &'static str,
    pub places: Places,
    pub argument: Argument,
}

/// Where an attribute may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Places {
    pub function: bool,
    pub parameter: bool,
    pub result: bool,
}

/// What follows an attribute's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    None,
    /// `N`, `(N)` or `=N`
    Alignment,
    /// `(TYPE)`
    Type,
    /// `(TYPE LOW, HIGH)`
    Range,
    /// Words, numbers and strings in parentheses.
    List,
    OptionalList,
}

pub fn attribute(name: &str) -> Option<&'static AttributeInfo> {
    match class(name)? {
        Class::Attribute(info) => Some(info),
        _ => None,
    }
}

const FUNCTION: Places = Places { function: true, parameter: false, result: false };
const PARAMETER: Places = Places { function: false, parameter: true, result: false };
const VALUE: Places = Places { result: true, ..PARAMETER };
const FUNCTION_OR_PARAMETER: Places = Places { function: true, ..PARAMETER };
const ANYWHERE: Places = Places { function: true, ..VALUE };

macro_rules! attributes {
    ($($name:ident $places:ident $argument:ident;)*) => {
        pub static ATTRIBUTES: &[AttributeInfo] = &[$(
            AttributeInfo { name: stringify!($name), places: $places, argument: Argument::$argument },
        )*];
    };
}

attributes! {
    align ANYWHERE Alignment;
    alignstack ANYWHERE Alignment;
    allocalign PARAMETER None;
    allockind FUNCTION List;
    allocptr PARAMETER None;
    allocsize FUNCTION List;
    alwaysinline FUNCTION None;
    argmemonly FUNCTION None;
    builtin FUNCTION None;
    byref PARAMETER Type;
    byval PARAMETER Type;
    captures PARAMETER List;
    cold FUNCTION None;
    convergent FUNCTION None;
    coro_elide_safe FUNCTION None;
    coro_only_destroy_when_complete FUNCTION None;
    dead_on_return PARAMETER None;
    dead_on_unwind PARAMETER None;
    dereferenceable VALUE List;
    dereferenceable_or_null VALUE List;
    disable_sanitizer_instrumentation FUNCTION None;
    elementtype PARAMETER Type;
    fn_ret_thunk_extern FUNCTION None;
    hot FUNCTION None;
    hybrid_patchable FUNCTION None;
    immarg PARAMETER None;
    inaccessiblemem_or_argmemonly FUNCTION None;
    inaccessiblememonly FUNCTION None;
    inalloca PARAMETER Type;
    initializes PARAMETER List;
    inlinehint FUNCTION None;
    inreg VALUE None;
    jumptable FUNCTION None;
    memory FUNCTION List;
    minsize FUNCTION None;
    mustprogress FUNCTION None;
    naked FUNCTION None;
    nest PARAMETER None;
    noalias VALUE None;
    nobuiltin FUNCTION None;
    nocallback FUNCTION None;
    nocapture PARAMETER None;
    nocf_check FUNCTION None;
    nocreateundeforpoison FUNCTION None;
    nodivergencesource FUNCTION None;
    noduplicate FUNCTION None;
    noext VALUE None;
    nofpclass VALUE List;
    nofree FUNCTION_OR_PARAMETER None;
    noimplicitfloat FUNCTION None;
    noinline FUNCTION None;
    nomerge FUNCTION None;
    nonlazybind FUNCTION None;
    nonnull VALUE None;
    noprofile FUNCTION None;
    norecurse FUNCTION None;
    noredzone FUNCTION None;
    noreturn FUNCTION None;
    nosanitize_bounds FUNCTION None;
    nosanitize_coverage FUNCTION None;
    nosync FUNCTION None;
    noundef VALUE None;
    nounwind FUNCTION None;
    null_pointer_is_valid FUNCTION None;
    optdebug FUNCTION None;
    optforfuzzing FUNCTION None;
    optnone FUNCTION None;
    optsize FUNCTION None;
    preallocated FUNCTION_OR_PARAMETER Type;
    presplitcoroutine FUNCTION None;
    range VALUE Range;
    readnone FUNCTION_OR_PARAMETER None;
    readonly FUNCTION_OR_PARAMETER None;
    returned PARAMETER None;
    returns_twice FUNCTION None;
    safestack FUNCTION None;
    sanitize_address FUNCTION None;
    sanitize_alloc_token FUNCTION None;
    sanitize_hwaddress FUNCTION None;
    sanitize_memory FUNCTION None;
    sanitize_memtag FUNCTION None;
    sanitize_numerical_stability FUNCTION None;
    sanitize_realtime FUNCTION None;
    sanitize_realtime_blocking FUNCTION None;
    sanitize_thread FUNCTION None;
    sanitize_type FUNCTION None;
    shadowcallstack FUNCTION None;
    signext VALUE None;
    skipprofile FUNCTION None;
    speculatable FUNCTION None;
    speculative_load_hardening FUNCTION None;
    sret PARAMETER Type;
    ssp FUNCTION None;
    sspreq FUNCTION None;
    sspstrong FUNCTION None;
    strictfp FUNCTION None;
    swiftasync PARAMETER None;
    swifterror PARAMETER None;
    swiftself PARAMETER None;
    uwtable FUNCTION OptionalList;
    vscale_range FUNCTION List;
    willreturn FUNCTION None;
    writable PARAMETER None;
    writeonly FUNCTION_OR_PARAMETER None;
    zeroext VALUE None;
}
