//! The attributes that have a keyword, and the common ones that are strings.

use super::{Class, Term, class, glossary};

#[derive(Debug, PartialEq, Eq)]
pub struct AttributeInfo {
    pub name: &'static str,
    pub places: Places,
    pub argument: Argument,
    text: &'static str,
}

impl AttributeInfo {
    pub fn term(&self) -> Term {
        let anchor =
            if self.places.parameter { "parameter-attributes" } else { "function-attributes" };
        Term { word: self.name, text: self.text, anchor }
    }

    /// Whether LLVM reads the attribute and writes another in its place.
    pub fn is_superseded(&self) -> bool {
        self.text.starts_with("The old spelling")
    }

    /// Whether a parameter or a result with the attribute must be a pointer.
    pub fn needs_pointer(&self) -> bool {
        let others = [
            "alignstack",
            "allocalign",
            "immarg",
            "inreg",
            "noext",
            "nofpclass",
            "noundef",
            "range",
            "returned",
            "signext",
            "swiftasync",
            "swiftself",
            "zeroext",
        ];
        !others.contains(&self.name)
    }

    /// The words that the attribute's parentheses may hold.
    pub fn argument_words(&self) -> &'static [&'static str] {
        match self.name {
            "memory" => &[
                "none",
                "read",
                "write",
                "readwrite",
                "argmem:",
                "inaccessiblemem:",
                "errnomem:",
                "target_mem:",
                "target_mem0:",
                "target_mem1:",
            ],
            "captures" => {
                &["none", "address", "address_is_null", "provenance", "read_provenance", "ret:"]
            }
            "denormal_fpenv" => &["ieee", "preservesign", "positivezero", "dynamic", "float:"],
            "uwtable" => &["sync", "async"],
            "nofpclass" => &[
                "nan", "inf", "zero", "sub", "norm", "all", "snan", "qnan", "ninf", "pinf",
                "nzero", "pzero", "nsub", "psub", "nnorm", "pnorm",
            ],
            _ => &[],
        }
    }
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

/// The attributes that change how an argument or a result is passed.
pub const ABI_ATTRIBUTES: [&str; 12] = [
    "zeroext",
    "signext",
    "inreg",
    "byval",
    "byref",
    "inalloca",
    "preallocated",
    "sret",
    "nest",
    "swiftself",
    "swiftasync",
    "swifterror",
];

const FUNCTION: Places = Places { function: true, parameter: false, result: false };
const PARAMETER: Places = Places { function: false, parameter: true, result: false };
const VALUE: Places = Places { result: true, ..PARAMETER };
const FUNCTION_OR_PARAMETER: Places = Places { function: true, ..PARAMETER };
const ANYWHERE: Places = Places { function: true, ..VALUE };

macro_rules! attributes {
    ($($name:ident $places:ident $argument:ident $text:literal;)*) => {
        pub static ATTRIBUTES: &[AttributeInfo] = &[$(
            AttributeInfo { name: stringify!($name), places: $places, argument: Argument::$argument, text: $text },
        )*];
    };
}

attributes! {
    align ANYWHERE Alignment "The pointer is a multiple of this many bytes, or else it is poison. On a function, the alignment of its code.";
    alignstack ANYWHERE Alignment "The stack, or this argument's slot on it, is aligned to this many bytes.";
    allocalign PARAMETER None "This argument is the alignment of the memory that the allocator returns.";
    allockind FUNCTION List "The function allocates, reallocates or frees memory, and this says whether new memory is zeroed.";
    allocptr PARAMETER None "This argument is the memory that the allocator frees or resizes.";
    allocsize FUNCTION List "The result points to as many bytes as this argument says, or the product of these two. They count from 0.";
    alwaysinline FUNCTION None "The function is inlined wherever that is possible, whatever it costs.";
    argmemonly FUNCTION None "The old spelling of `memory(argmem: readwrite)`.";
    builtin FUNCTION None "This call may be treated as the library function of its name, though the callee is `nobuiltin`.";
    byref PARAMETER Type "The pointer refers to an argument of this type in memory. No copy is made.";
    byval PARAMETER Type "The callee gets its own copy of the value of this type that the pointer refers to.";
    captures PARAMETER List "What of the pointer may outlast the call: its address, the right to access through it, or `none`.";
    cold FUNCTION None "It is seldom called, so paths that lead to it count as unlikely.";
    convergent FUNCTION None "Threads that run it together communicate, as at a GPU barrier, so control flow around it must not change who takes part.";
    coro_elide_safe FUNCTION None "The coroutine that this call starts ends within its caller's life, so its frame need not be on the heap.";
    coro_only_destroy_when_complete FUNCTION None "The coroutine is destroyed only after it has reached its final suspension.";
    dead_on_return PARAMETER OptionalList "The caller does not read this memory, or this many bytes of it, after the call returns, so last stores to it can go.";
    dead_on_unwind PARAMETER None "The caller does not read this memory if the call throws.";
    denormal_fpenv FUNCTION List "What becomes of subnormal results and, after `|`, of subnormal inputs. After `float:` it is said for `float` alone.";
    dereferenceable VALUE List "This many bytes at the pointer can be read without a trap, so loads may be hoisted.";
    dereferenceable_or_null VALUE List "The pointer is null, or this many bytes at it can be read without a trap.";
    disable_sanitizer_instrumentation FUNCTION None "No sanitizer adds any code to the function.";
    elementtype PARAMETER Type "The type that the pointer refers to, for an intrinsic or for inline assembly that needs one.";
    flatten FUNCTION None "Every call in the function is inlined, if it can be.";
    fn_ret_thunk_extern FUNCTION None "The function returns by jumping to an external thunk, against speculation attacks on x86.";
    hot FUNCTION None "It is called often, so it is optimized harder and placed with other hot code.";
    hybrid_patchable FUNCTION None "On ARM64EC, the function gets an x86-64 entry that can be patched at run time.";
    immarg PARAMETER None "The argument of this intrinsic must be a literal constant.";
    inaccessiblemem_or_argmemonly FUNCTION None "The old spelling of `memory(argmem: readwrite, inaccessiblemem: readwrite)`.";
    inaccessiblememonly FUNCTION None "The old spelling of `memory(inaccessiblemem: readwrite)`.";
    inalloca PARAMETER Type "The pointer is to arguments that the caller built in place on the stack, as 32-bit Windows needs.";
    initializes PARAMETER List "The function writes these byte ranges at the pointer before anything reads them.";
    inlinehint FUNCTION None "The source asked for inlining, so the inliner accepts a higher cost.";
    inreg VALUE None "The value is passed in a register, or in whatever special way the target defines.";
    jumptable FUNCTION None "Where the function's address is taken, an entry of a jump table stands in for it.";
    memory FUNCTION List "Which memory the function may read or write: any, that of its arguments, or what the module cannot reach.";
    minsize FUNCTION None "The code is made as small as it can be, even if it gets slower.";
    mustprogress FUNCTION None "The function must return, throw or have a visible effect, so an idle endless loop is undefined behaviour.";
    naked FUNCTION None "The function gets no prologue and no epilogue.";
    nest PARAMETER None "The parameter is the static chain of a nested function, which a trampoline supplies.";
    noalias VALUE None "While the call runs, memory that is written and is reached through this pointer is reached through no unrelated one, as with `restrict`. On a result, the memory is new.";
    nobuiltin FUNCTION None "It is not treated as the library function of the same name.";
    nocallback FUNCTION None "The function does not call back into this module.";
    nocapture PARAMETER None "The old spelling of `captures(none)`.";
    nocf_check FUNCTION None "Hardware checks of indirect branches are left out for it.";
    nocreateundeforpoison FUNCTION None "The result is neither `undef` nor poison unless an argument is.";
    nodivergencesource FUNCTION None "The result is the same in all threads of a GPU wave if the arguments are.";
    noduplicate FUNCTION None "A call to it is never copied, as unrolling or jump threading would do.";
    noext VALUE None "The integer is passed without being extended, as a small struct in a register is.";
    nofpclass VALUE List "The float is poison if it is in one of these classes, such as `nan` or `inf`.";
    nofree FUNCTION_OR_PARAMETER None "The function frees no memory that was allocated before the call. On a parameter, none through this pointer.";
    nofreeobj VALUE None "The object that the pointer refers to is not freed while the function runs.";
    noimplicitfloat FUNCTION None "The compiler uses no float or vector registers where the code does not ask for them.";
    noinline FUNCTION None "The function is never inlined.";
    noipa FUNCTION None "No pass draws conclusions about the function's callers from its body.";
    nomerge FUNCTION None "Calls to it are never merged into one, so each keeps its own source location.";
    nonlazybind FUNCTION None "The symbol is bound when the program is loaded, which makes calls to it quicker.";
    nonnull VALUE None "The pointer is poison if it is null.";
    nooutline FUNCTION None "No part of the function is moved out into a shared one.";
    noprofile FUNCTION None "The function is not instrumented for profiles, nor inlined into one that is.";
    norecurse FUNCTION None "The function never calls itself, directly or through others.";
    noredzone FUNCTION None "The function uses no memory below the stack pointer.";
    noreturn FUNCTION None "The function never returns, though it may throw.";
    nosanitize_bounds FUNCTION None "The function gets no bounds checks.";
    nosanitize_coverage FUNCTION None "The function gets no coverage instrumentation.";
    nosync FUNCTION None "The function does not communicate with other threads.";
    noundef VALUE None "The behaviour is undefined if any bit of the value is `undef` or poison.";
    nounwind FUNCTION None "The function never throws.";
    null_pointer_is_valid FUNCTION None "In this function, address 0 may be accessed like any other.";
    optdebug FUNCTION None "Optimizations keep the function easy to debug, even if it gets slower.";
    optforfuzzing FUNCTION None "Optimizations keep the branches that guide a fuzzer.";
    optnone FUNCTION None "Nearly every pass skips the function. It needs `noinline`.";
    optsize FUNCTION None "The code is kept small where that costs little speed.";
    preallocated FUNCTION_OR_PARAMETER Type "The argument was built in memory from `llvm.call.preallocated.arg`.";
    presplitcoroutine FUNCTION None "The function is a coroutine that has not yet been split at its suspensions.";
    range VALUE Range "The value is poison unless it is at least the first bound and less than the second. The range may wrap.";
    readnone FUNCTION_OR_PARAMETER None "Nothing is read or written through the pointer. On a function, the old spelling of `memory(none)`.";
    readonly FUNCTION_OR_PARAMETER None "Nothing is written through the pointer. On a function, the old spelling of `memory(read)`.";
    returned PARAMETER None "The function always returns this argument.";
    returns_twice FUNCTION None "The function may return more than once, as `setjmp` does.";
    safestack FUNCTION None "Variables that could overflow go on a second stack, away from return addresses.";
    sanitize_address FUNCTION None "AddressSanitizer checks the function.";
    sanitize_alloc_token FUNCTION None "The function's allocations are given tokens that tell the allocator what they hold.";
    sanitize_hwaddress FUNCTION None "HWAddressSanitizer checks the function.";
    sanitize_memory FUNCTION None "MemorySanitizer checks the function for reads of uninitialized memory.";
    sanitize_memtag FUNCTION None "The function's stack is protected by AArch64's memory tags.";
    sanitize_numerical_stability FUNCTION None "NumericalStabilitySanitizer checks the function's floating-point precision.";
    sanitize_realtime FUNCTION None "RealtimeSanitizer checks that nothing blocks while the function runs.";
    sanitize_realtime_blocking FUNCTION None "RealtimeSanitizer reports a call to this function from real-time code.";
    sanitize_thread FUNCTION None "ThreadSanitizer checks the function for data races.";
    sanitize_type FUNCTION None "TypeSanitizer checks the function for breaches of strict aliasing.";
    shadowcallstack FUNCTION None "The return address is also kept on a separate stack, where an overflow cannot reach it.";
    signext VALUE None "The integer is sign-extended to the width that the ABI passes.";
    skipprofile FUNCTION None "The function is not instrumented for profiles, but may be inlined into one that is.";
    speculatable FUNCTION None "The function has no effect and no undefined behaviour, so a call may be hoisted out of its condition.";
    speculative_load_hardening FUNCTION None "Loads are hardened against leaks through mispredicted branches.";
    sret PARAMETER Type "The pointer is where the function writes its result, which has this type.";
    ssp FUNCTION None "The function gets a stack canary if it has a large character array or an `alloca` of variable size.";
    sspreq FUNCTION None "The function always gets a stack canary.";
    sspstrong FUNCTION None "The function gets a stack canary if it has any array, or takes the address of a local.";
    strictfp FUNCTION None "The rounding mode and floating-point exceptions matter here, so optimizations assume nothing of them.";
    swiftasync PARAMETER None "The parameter is Swift's asynchronous context.";
    swifterror PARAMETER None "The parameter points to Swift's error value, which is kept in a register.";
    swiftself PARAMETER None "The parameter is Swift's `self` or context.";
    uwtable FUNCTION OptionalList "The function gets an unwind table even if nothing throws through it.";
    vscale_range FUNCTION List "The least and greatest `vscale` that the function runs with. A greatest of 0 means no bound.";
    willreturn FUNCTION None "The function comes back to a caller in the end, by returning or by throwing.";
    writable PARAMETER None "The dereferenceable bytes at the pointer can also be written, so stores to them may be added.";
    writeonly FUNCTION_OR_PARAMETER None "Nothing is read through the pointer. On a function, the old spelling of `memory(write)`.";
    zeroext VALUE None "The integer is zero-extended to the width that the ABI passes.";
}

/// Common string attributes of functions. Any string is one, so there can be no whole list.
pub const STRING_ATTRIBUTES: &[Term] = glossary! {
    "\"alloc-family\"" "function-attributes" "Names the allocator that the function belongs to. Memory must be freed by the family that gave it."
    "\"alloc-variant-zeroed\"" "function-attributes" "Names the function that allocates as this one does, and zeroes the memory too."
    "\"denormal-fp-math\"" "function-attributes" "Whether subnormal floats are kept or flushed to zero: first in results, then in operands."
    "\"denormal-fp-math-f32\"" "function-attributes" "Takes the place of `\"denormal-fp-math\"` for `float` alone."
    "\"disable-tail-calls\"" "function-attributes" "Calls in the function do not become jumps, unless they are `musttail`."
    "\"dontcall-error\"" "function-attributes" "A call that is left after optimization is an error, with this message."
    "\"dontcall-warn\"" "function-attributes" "A call that is left after optimization gets a warning, with this message."
    "\"frame-pointer\"" "function-attributes" "When the function keeps a frame pointer: `\"all\"`, `\"non-leaf\"` or `\"none\"`. `\"reserved\"` only keeps the register from other use."
    "\"less-precise-fpmad\"" "function-attributes" "A multiplication and an addition may become one instruction that is less exact than the two."
    "\"min-legal-vector-width\"" "function-attributes" "The source uses vectors of this many bits, so x86 must not split them."
    "\"no-builtins\"" "function-attributes" "No call in the function is treated as the library function of its name."
    "\"no-infs-fp-math\"" "function-attributes" "Code generation assumes that no float in the function is infinite."
    "\"no-inline-line-tables\"" "function-attributes" "Once inlined, the function's code has the source location of the call."
    "\"no-jump-tables\"" "function-attributes" "No `switch` in the function becomes a table of jumps or of values."
    "\"no-nans-fp-math\"" "function-attributes" "Code generation assumes that no float in the function is NaN."
    "\"no-signed-zeros-fp-math\"" "function-attributes" "Code generation may flip the sign of a zero in the function."
    "\"no-stack-arg-probe\"" "function-attributes" "The function does not probe the stack, though its ABI asks for that."
    "\"no-trapping-math\"" "function-attributes" "Floating-point operations in the function are assumed never to trap."
    "\"nooutline\"" "function-attributes" "No part of the function is moved into a function of its own."
    "\"patchable-function\"" "function-attributes" "The function starts with code that can be overwritten while the program runs."
    "\"patchable-function-entry\"" "function-attributes" "The function starts with this many `nop`s, for a tracer to overwrite."
    "\"prefer-vector-width\"" "function-attributes" "The vectorizers use vectors of at most this many bits."
    "\"probe-stack\"" "function-attributes" "A large frame is touched page by page, so that it cannot leap the guard page. This names the routine, or is `\"inline-asm\"`."
    "\"stack-probe-size\"" "function-attributes" "How many bytes lie between two probes of the stack."
    "\"stack-protector-buffer-size\"" "function-attributes" "Under `ssp`, an array of at least this many bytes earns a canary."
    "\"target-cpu\"" "function-attributes" "The CPU that the function is compiled for, in place of the module's."
    "\"target-features\"" "function-attributes" "Features of the CPU that are turned on (`+`) or off (`-`) for the function."
    "\"thunk\"" "function-attributes" "The function only hands its arguments on to another, by a tail call."
    "\"tune-cpu\"" "function-attributes" "The CPU whose timings the code is tuned for. It adds no instructions to choose from."
    "\"warn-stack-size\"" "function-attributes" "Code generation warns if the frame has more bytes than this."
};
