//! Small questions about an instruction or its function, which several analyses ask.

use document::{Context, Item};
use ir::{Instruction, Key, Namespace, Opcode, Operation, Term, Type};
use syntax::TextRange;

/// The name of the intrinsic that `operation` calls, after its `llvm.`.
pub fn intrinsic<'a>(context: &Context<'a>, operation: &Operation) -> Option<&'a str> {
    let callee = operation.callee().filter(|callee| matches!(callee.term, Term::Global(_)))?;
    syntax::literal::intrinsic(context.text(callee.range))?.strip_prefix("llvm.")
}

/// The value of a string attribute of the context's function.
pub(crate) fn function_attribute<'a>(context: &Context<'a>, key: &str) -> Option<&'a str> {
    let function = context.item.item().function()?;
    context.attributes(&function.attributes).filter_map(|attribute| attribute.text(key)).last()
}

/// What a load or a store moves.
pub fn accessed_type(access: &Operation) -> &Type {
    if access.opcode == Opcode::Load { &access.ty } else { &access.operands[0].ty }
}

/// Whether an instruction calls something other than an intrinsic.
pub(crate) fn is_real_call(context: &Context, instruction: &Instruction) -> bool {
    instruction.opcode.is_call() && intrinsic(context, instruction).is_none()
}

/// An instruction's name and opcode.
pub fn headline(instruction: &Instruction) -> TextRange {
    TextRange::new(instruction.range.start(), instruction.opcode_range.end())
}

/// Whether the context's function is the entry of a GPU's program.
pub fn is_kernel(context: &Context) -> bool {
    let annotations = context.lookup(Key::named(Namespace::Metadata, b"nvvm.annotations"));
    let annotations = annotations.into_iter().flat_map(|list| &list.references);
    let marks = |node: &Item| {
        node.references.first().map(|it| it.key) == context.item.key()
            && node.first_string().is_some_and(|word| word == "kernel")
    };
    context.item.function().is_some_and(|function| function.convention.is_kernel())
        || annotations.filter_map(|node| context.lookup(node.key)).any(marks)
}

/// Clang gives each OpenCL kernel a callable copy. Unless it is called, it would only repeat the
/// kernel's warnings.
pub(crate) fn is_twin_of_kernel(context: &Context) -> bool {
    context.item.name().is_some_and(|name| name.starts_with("@__clang_ocl_kern_imp_"))
        && context.is_unused()
}
