//! Items in lowered form: dense ids, resolved local names and structural types.
//!
//! Every range counts from the start of its item. Any text is lowered, so in an item with errors
//! an operand may be missing and a type may be [`Type::Unknown`].

pub mod arithmetic;
mod attribute;
mod body;
mod entity;
mod flow;
mod id;
mod instruction;
mod key;
pub mod lower;
mod operand;
mod triple;
mod types;

pub use attribute::{Argument, Attribute, AttributeKind};
pub use body::{Block, Body, DebugRecord, Definition, Local, Name, Value};
pub use entity::{Alias, Entity, Function, HiddenUses, Parameter, Symbol, Variable};
pub use flow::{Dominators, Graph, Loop, Loops};
pub use id::{BlockId, Id, InstructionId, LoopId, Table, ValueId};
pub use instruction::{
    Attachment, Call, CallArgument, Detail, Flags, Instruction, Operation, Written,
};
pub use key::{Key, Namespace, Reference};
pub use operand::{Operand, Shape, Term};
pub use syntax::language::{Family, Flag, Opcode};
pub use triple::{Architecture, ArmProfile, Environment, ObjectFormat, System, Triple};
pub use types::{Fields, FloatKind, NamedStruct, Sequence, Signature, Type};
