//! The lowered IR: dense ids, resolved local names, structural types, and an enum or a value for
//! everything that has meaning.
//!
//! Every range counts from the start of its item. Any text is lowered, so in an item with errors
//! an operand may be missing and a type may be [`Type::Unknown`]. Whatever the lowered form of an
//! item leaves out, [`lower::entity`] reports as [`Unsupported`].

pub mod arithmetic;
mod atomic;
mod attribute;
mod body;
mod call;
mod conduct;
mod convention;
mod effects;
mod entity;
mod float;
mod float_literal;
mod flow;
mod id;
mod instruction;
mod key;
mod keywords;
mod layout;
pub mod lower;
mod metadata;
mod operand;
mod predicate;
pub mod print;
mod symbol;
mod triple;
mod types;
mod unsupported;

pub use atomic::{Atomic, AtomicOperation, AtomicOrdering, SyncScope};
pub use attribute::{
    AllocKind, Argument, Attribute, AttributeKind, DenormalMode, Denormals, IntegerRange,
    TextAttribute, UnwindTable,
};
pub use body::{Block, Body, DebugRecord, Definition, Local, Name, Value};
pub use call::{AsmFlag, Bundle, Call, CallArgument, InlineAsm};
pub use conduct::Conduct;
pub use convention::CallingConvention;
pub use effects::{CaptureComponent, Captures, MemoryEffects, MemoryKind, ModRef};
pub use entity::{Alias, Entity, Function, FunctionConstant, HiddenUses, Parameter, Variable};
pub use float::{FloatClass, FloatKind};
pub use float_literal::FloatError;
pub use flow::{Dominators, Graph, Loop, Loops};
pub use id::{BlockId, Id, InstructionId, LoopId, Table, ValueId};
pub use instruction::{Clause, Detail, Flags, Instruction, Operation, WrittenType};
pub use key::{Key, Namespace, Reference};
pub use layout::{DataLayout, LayoutSource, Mangling, StructLayout, TypeSizes};
pub use metadata::{Attachment, AttachmentKind, Metadata};
pub use operand::{AggregateKind, BlockAddress, Operand, PointerWrapper, Term};
pub use predicate::{FloatPredicate, IntegerPredicate};
pub use symbol::{
    CodeModel, ComdatKind, DllStorage, Linkage, SanitizerFlag, Symbol, ThreadMode, UnnamedAddr,
    Visibility,
};
pub use syntax::language::{Family, Flag, Opcode};
pub use triple::{Architecture, ArmProfile, ObjectFormat, System, Triple, TripleEnvironment};
pub use types::{Fields, NamedStruct, Sequence, Signature, StructBodies, TargetType, Type};
pub use unsupported::Unsupported;
