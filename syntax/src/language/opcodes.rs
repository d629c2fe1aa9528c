//! Instructions, and the flags that each takes.

use super::{Class, class};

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
    ($($flag:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Flag { $($flag,)* }

        impl Flag {
            pub const ALL: &[Self] = &[$(Self::$flag,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$flag => $name,)* }
            }

            pub fn named(word: &str) -> Option<Self> {
                match word { $($name => Some(Self::$flag),)* _ => None }
            }
        }
    };
}

flags! {
    Nuw "nuw" Nsw "nsw" Nusw "nusw" Exact "exact" Disjoint "disjoint" Nneg "nneg"
    SameSign "samesign" InBounds "inbounds"
    Fast "fast" Nnan "nnan" Ninf "ninf" Nsz "nsz" Arcp "arcp" Contract "contract" Afn "afn"
    Reassoc "reassoc"
    Atomic "atomic" Volatile "volatile" Weak "weak" InAlloca "inalloca" SwiftError "swifterror"
    Tail "tail" MustTail "musttail" NoTail "notail" Cleanup "cleanup"
}

use Flag::*;

const NONE: &[Flag] = &[];
const WRAP: &[Flag] = &[Nuw, Nsw];
const MATH: &[Flag] = &[Fast, Nnan, Ninf, Nsz, Arcp, Contract, Afn, Reassoc];

macro_rules! opcodes {
    ($($opcode:ident $name:literal $family:ident $flags:expr;)*) => {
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
        }
    };
}

opcodes! {
    Ret "ret" Terminator NONE;
    Br "br" Terminator NONE;
    Switch "switch" Terminator NONE;
    IndirectBr "indirectbr" Terminator NONE;
    Invoke "invoke" Terminator NONE;
    CallBr "callbr" Terminator NONE;
    Resume "resume" Terminator NONE;
    CatchSwitch "catchswitch" Terminator NONE;
    CatchRet "catchret" Terminator NONE;
    CleanupRet "cleanupret" Terminator NONE;
    Unreachable "unreachable" Terminator NONE;
    Add "add" IntegerBinary WRAP;
    Sub "sub" IntegerBinary WRAP;
    Mul "mul" IntegerBinary WRAP;
    UDiv "udiv" IntegerBinary &[Exact];
    SDiv "sdiv" IntegerBinary &[Exact];
    URem "urem" IntegerBinary NONE;
    SRem "srem" IntegerBinary NONE;
    Shl "shl" IntegerBinary WRAP;
    LShr "lshr" IntegerBinary &[Exact];
    AShr "ashr" IntegerBinary &[Exact];
    And "and" IntegerBinary NONE;
    Or "or" IntegerBinary &[Disjoint];
    Xor "xor" IntegerBinary NONE;
    FAdd "fadd" FloatBinary MATH;
    FSub "fsub" FloatBinary MATH;
    FMul "fmul" FloatBinary MATH;
    FDiv "fdiv" FloatBinary MATH;
    FRem "frem" FloatBinary MATH;
    Trunc "trunc" Cast WRAP;
    ZExt "zext" Cast &[Nneg];
    SExt "sext" Cast NONE;
    FPTrunc "fptrunc" Cast MATH;
    FPExt "fpext" Cast MATH;
    FPToUI "fptoui" Cast NONE;
    FPToSI "fptosi" Cast NONE;
    UIToFP "uitofp" Cast &[Nneg];
    SIToFP "sitofp" Cast NONE;
    PtrToInt "ptrtoint" Cast NONE;
    PtrToAddr "ptrtoaddr" Cast NONE;
    IntToPtr "inttoptr" Cast NONE;
    BitCast "bitcast" Cast NONE;
    AddrSpaceCast "addrspacecast" Cast NONE;
    FNeg "fneg" Other MATH;
    Freeze "freeze" Other NONE;
    ICmp "icmp" Other &[SameSign];
    FCmp "fcmp" Other MATH;
    Select "select" Other MATH;
    Phi "phi" Other MATH;
    Call "call" Other MATH;
    VaArg "va_arg" Other NONE;
    Alloca "alloca" Other &[InAlloca, SwiftError];
    Load "load" Other &[Atomic, Volatile];
    Store "store" Other &[Atomic, Volatile];
    Fence "fence" Other NONE;
    CmpXchg "cmpxchg" Other &[Weak, Volatile];
    AtomicRmw "atomicrmw" Other &[Volatile];
    GetElementPtr "getelementptr" Other &[InBounds, Nusw, Nuw];
    ExtractElement "extractelement" Other NONE;
    InsertElement "insertelement" Other NONE;
    ShuffleVector "shufflevector" Other NONE;
    ExtractValue "extractvalue" Other NONE;
    InsertValue "insertvalue" Other NONE;
    LandingPad "landingpad" Other NONE;
    CatchPad "catchpad" Other NONE;
    CleanupPad "cleanuppad" Other NONE;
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
