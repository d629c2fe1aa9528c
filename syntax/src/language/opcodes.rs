//! Instructions, and the flags that each takes.

use super::{Class, Term, class};

/// Opcodes that are written and typed alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Terminator,
    IntegerBinary,
    FloatBinary,
    Cast,
    Other,
}

macro_rules! flags {
    ($($flag:ident $name:literal $text:literal)*) => {
        #[derive(Debug, Hash, enumset::EnumSetType)]
        #[enumset(no_ops)]
        pub enum Flag { $($flag,)* }

        impl Flag {
            pub const ALL: &[Self] = &[$(Self::$flag,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$flag => $name,)* }
            }

            pub fn named(word: &str) -> Option<Self> {
                match word { $($name => Some(Self::$flag),)* _ => None }
            }

            /// The flag's explanation. The Language Reference has most under their `opcode`.
            pub fn term(self, opcode: Opcode) -> Term {
                let text = match self { $(Self::$flag => $text,)* };
                let anchor = if MATH.contains(&self) { "fast-math-flags" } else { opcode.term().anchor };
                Term { word: self.name(), text, anchor }
            }
        }
    };
}

flags! {
    Nuw "nuw" "No unsigned wrap: the result is poison if, read as unsigned, the true one does not fit."
    Nsw "nsw" "No signed wrap: the result is poison if, read as signed, the true one does not fit."
    Nusw "nusw" "The result is poison if the signed offset overflows, or if adding it to the unsigned address wraps."
    Exact "exact" "The result is poison if there is a remainder, or if a set bit is shifted out."
    Disjoint "disjoint" "The result is poison if a bit is set in both operands. So the `or` is also an `add`."
    Nneg "nneg" "The result is poison if the operand is negative. So the signed conversion would do as well."
    SameSign "samesign" "The result is poison if the signs differ. So signed and unsigned comparison agree."
    InBounds "inbounds" "The result is poison if a step leaves the object that the pointer is based on. Its end counts as inside."
    Fast "fast" "Every fast-math flag at once: `nnan ninf nsz arcp contract afn reassoc`."
    Nnan "nnan" "No NaNs: the result is poison if it or an operand is NaN."
    Ninf "ninf" "No infinities: the result is poison if it or an operand is infinite."
    Nsz "nsz" "No signed zeros: the sign of a zero may be flipped."
    Arcp "arcp" "A division may become a multiplication by the reciprocal."
    Contract "contract" "It may be fused with a neighbour, as a multiplication and an addition are into one rounding."
    Afn "afn" "A function such as `sin` or `sqrt` may be approximated."
    Reassoc "reassoc" "It may be regrouped as if floats were real numbers, which can change the result greatly."
    Atomic "atomic" "The access is indivisible, and is ordered as its memory ordering says."
    Elementwise "elementwise" "Each lane of the vector is atomic by itself, and the whole need not be."
    Volatile "volatile" "The access is never added, removed or moved past another volatile one. It does not synchronize threads."
    Weak "weak" "The exchange may fail even though the values are equal."
    InAlloca "inalloca" "The memory holds the arguments of a call, for an `inalloca` parameter."
    SwiftError "swifterror" "The slot holds Swift's error value. It can only be loaded, stored or passed as `swifterror`."
    Tail "tail" "The callee touches none of the caller's allocas, so the call may become a jump."
    MustTail "musttail" "The call must become a jump. A `ret` follows it, and the two prototypes agree."
    NoTail "notail" "The call never becomes a jump."
    Cleanup "cleanup" "Every exception lands here, whether or not a clause matches it."
}

use Flag::*;

const NONE: &[Flag] = &[];
const WRAP: &[Flag] = &[Nuw, Nsw];
const MATH: &[Flag] = &[Fast, Nnan, Ninf, Nsz, Arcp, Contract, Afn, Reassoc];

const INTEGERS: &str = "${1:i32} $2, $3";
const FLOATS: &str = "${1:double} $2, $3";

macro_rules! opcodes {
    ($($opcode:ident $name:literal $family:ident $flags:expr, $operands:expr, $text:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $($opcode,)* }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$opcode,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$opcode => $name,)* }
            }

            pub fn family(self) -> Family {
                match self { $(Self::$opcode => Family::$family,)* }
            }

            /// The flags that may directly follow the opcode.
            pub fn flags(self) -> &'static [Flag] {
                match self { $(Self::$opcode => $flags,)* }
            }

            /// Typical operands, as a snippet with numbered places to fill in.
            pub fn operands(self) -> &'static str {
                match self { $(Self::$opcode => $operands,)* }
            }

            pub fn term(self) -> Term {
                let (text, plain, cast) = match self {$(
                    Self::$opcode => ($text, concat!($name, "-instruction"), concat!($name, "-to-instruction")),
                )*};
                let anchor = match self {
                    Self::VaArg => "va-arg-instruction",
                    _ if self.family() == Family::Cast => cast,
                    _ => plain,
                };
                Term { word: self.name(), text, anchor }
            }
        }
    };
}

opcodes! {
    Ret "ret" Terminator NONE, "${1:i32} $2",
        "Returns to the caller, with a value unless the function is `void`.";
    Br "br" Terminator NONE, "i1 $1, label $2, label $3",
        "Jumps to a block, or picks one of two by an `i1`. To branch on poison or `undef` is undefined behaviour.";
    Switch "switch" Terminator NONE, "${1:i32} $2, label $3 [\n  ${1:i32} ${4:0}, label $5\n]",
        "Jumps to the block of the case that equals the value, or else to the default.";
    IndirectBr "indirectbr" Terminator NONE, "ptr $1, [label $2]",
        "Jumps to a `blockaddress`, which must be that of a listed block.";
    Invoke "invoke" Terminator NONE, "${1:void} $2($3) to label $4 unwind label $5",
        "Calls a function, and goes on at one block if it returns and at another if it throws.";
    CallBr "callbr" Terminator NONE, "${1:void} asm \"$2\", \"${3:!i}\"() to label $4 [label $5]",
        "Runs inline assembly that may jump to one of the listed blocks, as `asm goto` does.";
    Resume "resume" Terminator NONE, "${1:{ ptr, i32 \\}} $2",
        "Goes on unwinding with an exception that a `landingpad` caught.";
    CatchSwitch "catchswitch" Terminator NONE, "within ${1:none} [label $2] unwind ${3:to caller}",
        "Lists the handlers that may catch an exception, and says where it goes if none does.";
    CatchRet "catchret" Terminator NONE, "from $1 to label $2",
        "Ends the handler that a `catchpad` began, and returns to normal control flow.";
    CleanupRet "cleanupret" Terminator NONE, "from $1 unwind ${2:to caller}",
        "Ends the cleanup that a `cleanuppad` began, and goes on unwinding.";
    Unreachable "unreachable" Terminator NONE, "",
        "Promises that control never gets here. If it does, the behaviour is undefined.";
    Add "add" IntegerBinary WRAP, INTEGERS,
        "Adds two integers. It wraps around, unless `nuw` or `nsw` makes that poison.";
    Sub "sub" IntegerBinary WRAP, INTEGERS,
        "Subtracts the second integer from the first. It wraps around, unless `nuw` or `nsw` makes that poison.";
    Mul "mul" IntegerBinary WRAP, INTEGERS,
        "Multiplies two integers and keeps the low bits, which are the same for signed and unsigned numbers.";
    UDiv "udiv" IntegerBinary &[Exact], INTEGERS,
        "Divides unsigned integers, rounding down. To divide by zero is undefined behaviour.";
    SDiv "sdiv" IntegerBinary &[Exact], INTEGERS,
        "Divides signed integers, rounding towards zero. To divide by zero, or the least integer by -1, is undefined behaviour.";
    URem "urem" IntegerBinary NONE, INTEGERS,
        "The remainder of an unsigned division. A divisor of zero is undefined behaviour.";
    SRem "srem" IntegerBinary NONE, INTEGERS,
        "The remainder of a signed division, with the sign of the dividend. It is undefined wherever `sdiv` is.";
    Shl "shl" IntegerBinary WRAP, INTEGERS,
        "Shifts left, filling with zeros. A shift by the width or more gives poison.";
    LShr "lshr" IntegerBinary &[Exact], INTEGERS,
        "Shifts right, filling with zeros. A shift by the width or more gives poison.";
    AShr "ashr" IntegerBinary &[Exact], INTEGERS,
        "Shifts right, filling with the sign bit. A shift by the width or more gives poison.";
    And "and" IntegerBinary NONE, INTEGERS,
        "Sets each bit that is set in both operands.";
    Or "or" IntegerBinary &[Disjoint], INTEGERS,
        "Sets each bit that is set in either operand.";
    Xor "xor" IntegerBinary NONE, INTEGERS,
        "Sets each bit in which the operands differ. With -1, it flips every bit.";
    FAdd "fadd" FloatBinary MATH, FLOATS,
        "Adds two floats, rounding to nearest.";
    FSub "fsub" FloatBinary MATH, FLOATS,
        "Subtracts the second float from the first, rounding to nearest.";
    FMul "fmul" FloatBinary MATH, FLOATS,
        "Multiplies two floats, rounding to nearest.";
    FDiv "fdiv" FloatBinary MATH, FLOATS,
        "Divides two floats. Division by zero gives an infinity or NaN.";
    FRem "frem" FloatBinary MATH, FLOATS,
        "The remainder of a division of floats, with the sign of the dividend, as C's `fmod` gives it.";
    Trunc "trunc" Cast WRAP, "${1:i64} $2 to ${3:i32}",
        "Narrows an integer by dropping its high bits.";
    ZExt "zext" Cast &[Nneg], "${1:i32} $2 to ${3:i64}",
        "Widens an integer, filling with zeros.";
    SExt "sext" Cast NONE, "${1:i32} $2 to ${3:i64}",
        "Widens an integer, filling with its sign bit.";
    FPTrunc "fptrunc" Cast MATH, "${1:double} $2 to ${3:float}",
        "Rounds a float to a narrower type.";
    FPExt "fpext" Cast MATH, "${1:float} $2 to ${3:double}",
        "Converts a float to a wider type, exactly.";
    FPToUI "fptoui" Cast NONE, "${1:double} $2 to ${3:i32}",
        "Converts a float to an unsigned integer, rounding towards zero. It gives poison if that does not fit.";
    FPToSI "fptosi" Cast NONE, "${1:double} $2 to ${3:i32}",
        "Converts a float to a signed integer, rounding towards zero. It gives poison if that does not fit.";
    UIToFP "uitofp" Cast &[Nneg, Fast, Nnan, Ninf, Nsz, Arcp, Contract, Afn, Reassoc], "${1:i32} $2 to ${3:double}",
        "Converts an unsigned integer to the nearest float.";
    SIToFP "sitofp" Cast MATH, "${1:i32} $2 to ${3:double}",
        "Converts a signed integer to the nearest float.";
    PtrToInt "ptrtoint" Cast NONE, "${1:ptr} $2 to ${3:i64}",
        "Gives a pointer's bits as an integer, and exposes its provenance.";
    PtrToAddr "ptrtoaddr" Cast NONE, "${1:ptr} $2 to ${3:i64}",
        "Gives a pointer's address as an integer, without exposing its provenance.";
    IntToPtr "inttoptr" Cast NONE, "${1:i64} $2 to ${3:ptr}",
        "Makes a pointer from an integer, which is first cut or zero-extended to fit.";
    BitCast "bitcast" Cast NONE, "${1:float} $2 to ${3:i32}",
        "Reads the same bits as another type of the same size.";
    AddrSpaceCast "addrspacecast" Cast NONE, "${1:ptr} $2 to ${3:ptr addrspace(1)}",
        "Converts a pointer to another address space. Its bits may change.";
    FNeg "fneg" Other MATH, "${1:double} $2",
        "Flips the sign bit of a float, and nothing else.";
    Freeze "freeze" Other NONE, "${1:i32} $2",
        "Turns poison or `undef` into some fixed value. Any other value passes through.";
    ICmp "icmp" Other &[SameSign], "${1:eq} ${2:i32} $3, $4",
        "Compares two integers or pointers, and gives an `i1` for each lane.";
    FCmp "fcmp" Other MATH, "${1:olt} ${2:double} $3, $4",
        "Compares two floats. Predicates that start with `o` are false for NaN, and those with `u` are true.";
    Select "select" Other MATH, "i1 $1, ${2:i32} $3, ${2:i32} $4",
        "Gives the first value if the condition is true, and else the second. Poison in the other one does no harm.";
    Phi "phi" Other MATH, "${1:i32} [ $2, $3 ], [ $4, $5 ]",
        "Gives the value that is listed for the block that control came from. It stands at the top of its block.";
    Call "call" Other MATH, "${1:void} $2($3)",
        "Calls a function. Its calling convention and types must be the callee's, or the behaviour is undefined.";
    VaArg "va_arg" Other NONE, "ptr $1, ${2:i32}",
        "Takes the next variable argument from a `va_list`.";
    Alloca "alloca" Other &[InAlloca, SwiftError], "${1:i32}",
        "Reserves uninitialized memory in the function's stack frame, and gives a pointer to it.";
    Load "load" Other &[Atomic, Volatile, Elementwise], "${1:i32}, ptr $2",
        "Reads a value of the given type from memory.";
    Store "store" Other &[Atomic, Volatile, Elementwise], "${1:i32} $2, ptr $3",
        "Writes a value to memory. The value comes first, and then the address.";
    Fence "fence" Other NONE, "${1:seq_cst}",
        "Orders the memory accesses around it, as other threads see them.";
    CmpXchg "cmpxchg" Other &[Weak, Volatile], "ptr $1, ${2:i32} $3, ${2:i32} $4 ${5:seq_cst} ${6:seq_cst}",
        "Atomically stores the new value if memory holds the expected one. It gives the old value and whether it stored.";
    AtomicRmw "atomicrmw" Other &[Volatile, Elementwise], "${1:add} ptr $2, ${3:i32} $4 ${5:seq_cst}",
        "Atomically reads memory, combines it with the operand and writes it back. It gives the old value.";
    GetElementPtr "getelementptr" Other &[InBounds, Nusw, Nuw], "${1:i8}, ptr $2, ${3:i64} $4",
        "Computes an address, and reads no memory. The first index steps over whole values of the type, and each later one goes into a field or an element.";
    ExtractElement "extractelement" Other NONE, "${1:<4 x i32>} $2, i64 ${3:0}",
        "Gives one lane of a vector. An index out of range gives poison.";
    InsertElement "insertelement" Other NONE, "<${1:4} x ${2:i32}> $3, ${2:i32} $4, i64 ${5:0}",
        "Gives a vector with one lane replaced. An index out of range gives poison.";
    ShuffleVector "shufflevector" Other NONE, "${1:<4 x i32>} $2, ${1:<4 x i32>} ${3:poison}, <${4:4} x i32> ${5:zeroinitializer}",
        "Builds a vector from the lanes of two. The constant mask counts through the first and on into the second.";
    ExtractValue "extractvalue" Other NONE, "${1:{ i32, i1 \\}} $2, ${3:0}",
        "Gives a field of a struct value, or an element of an array value.";
    InsertValue "insertvalue" Other NONE, "${1:{ i32, i1 \\}} ${2:poison}, ${3:i32} $4, ${5:0}",
        "Gives a struct or an array with one member replaced.";
    BitExtract "bitextract" Other NONE, "${1:i8}, ${2:b32} $3, i32 ${4:0}",
        "Reads a value out of a byte type, from the given bit on.";
    BitInsert "bitinsert" Other NONE, "${1:b32} $2, ${3:i8} $4, i32 ${5:0}",
        "Gives a value of a byte type with another written into it, from the given bit on.";
    LandingPad "landingpad" Other NONE, "${1:{ ptr, i32 \\}} ${2:cleanup}",
        "Receives the exception where an `invoke` unwinds to. Its clauses say which ones stop here.";
    CatchPad "catchpad" Other NONE, "within $1 [$2]",
        "Begins a handler of a `catchswitch`. The personality routine reads its arguments.";
    CleanupPad "cleanuppad" Other NONE, "within ${1:none} [$2]",
        "Begins code that runs while an exception unwinds, such as a destructor.";
}

impl Opcode {
    pub fn named(word: &str) -> Option<Self> {
        match class(word)? {
            Class::Opcode(opcode) => Some(opcode),
            _ => None,
        }
    }

    pub fn is_terminator(self) -> bool {
        self.family() == Family::Terminator
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether LLVM 22 still has it as a constant expression.
    pub fn is_constant(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Xor | Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast)
            || matches!(self, AddrSpaceCast | GetElementPtr)
            || matches!(self, ExtractElement | InsertElement | ShuffleVector)
    }
}
