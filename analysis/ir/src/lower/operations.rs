//! Instructions and constant expressions, and the types of their results.

use std::sync::Arc;

use syntax::SyntaxKind;
use syntax::flat;

use super::{Scope, alignment, exactly};
use crate::{Detail, Family, Fields, Opcode, Operand, Operation, StructBodies, Type, WrittenType};

impl Scope<'_> {
    pub(super) fn operation(self, node: flat::Operation) -> Option<Operation> {
        let opcode_token = node.opcode_token()?;
        let opcode = Opcode::named(opcode_token.text())?;
        let mut operation = Operation {
            opcode,
            opcode_range: opcode_token.range(),
            flags: node.flags().collect(),
            ty: Type::Unknown,
            written: self.written(node, opcode),
            operands: exactly(node.operands().map(|operand| self.operand(operand))),
            alignment: alignment(*node),
            detail: Detail::None,
        };
        operation.detail = self.detail(node, &operation).unwrap_or(Detail::None);
        self.imply_types(node, &mut operation);
        if !node.is_broken() {
            operation.ty = self.result(node, &operation).unwrap_or(Type::Unknown);
        }
        Some(operation)
    }

    /// Whether an instruction takes a number when it has no name.
    pub(super) fn has_result(self, node: flat::Operation, opcode: Opcode) -> bool {
        match opcode {
            _ if opcode.is_call() => match self.ty(self.called_type(node)) {
                Type::Function(signature) => signature.result != Type::Void,
                Type::Unknown => {
                    // A type that is built on `void` is a function that returns it, or a pointer to one.
                    let innermost = std::iter::successors(node.first::<flat::Type>(), |ty| {
                        use SyntaxKind::{FunctionType, TypedPointerType};
                        ty.first().filter(|_| matches!(ty.kind(), FunctionType | TypedPointerType))
                    });
                    innermost.last().is_some_and(|ty| self.ty(Some(ty)) != Type::Void)
                }
                ty => ty != Type::Void,
            },
            Opcode::Store | Opcode::Fence => false,
            _ => opcode == Opcode::CatchSwitch || !opcode.is_terminator(),
        }
    }

    fn written(self, node: flat::Operation, opcode: Opcode) -> Option<WrittenType> {
        let ty = match opcode {
            Opcode::Load | Opcode::GetElementPtr => {
                node.first().or_else(|| node.operands().next()?.ty()?.pointee())
            }
            _ if opcode.is_call() => self.called_type(node),
            _ => node.first(),
        }?;
        Some(WrittenType { ty: self.ty(Some(ty)), range: ty.range() })
    }

    /// The type that a call names. Before LLVM 3.7, that was its callee's pointer type, which today
    /// would be its result.
    fn called_type<'a>(self, node: flat::Operation<'a>) -> Option<flat::Type<'a>> {
        let ty = node.first::<flat::Type>()?;
        ty.pointee()
            .filter(|&pointee| self.is_old && matches!(self.ty(Some(pointee)), Type::Function(_)))
            .or(Some(ty))
    }

    fn imply_types(self, node: flat::Operation, operation: &mut Operation) {
        for index in 0..operation.operands.len() {
            if operation.operands[index].type_range().is_some() {
                continue;
            }
            operation.operands[index].ty = match operation.opcode {
                Opcode::Phi if index % 2 == 0 => operation.written_type().clone(),
                Opcode::Phi => Type::Label,
                opcode if opcode.is_call() => self.pointer(*node, self.environment.program_space()),
                Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch => Type::Token,
                Opcode::CatchRet | Opcode::CleanupRet => Type::Token,
                _ => operation.operands[0].ty.clone(),
            };
        }
    }

    fn result(self, node: flat::Operation, operation: &Operation) -> Option<Type> {
        let ty = |index: usize| operation.operands.get(index).map(|operand: &Operand| &operand.ty);
        Some(match operation.opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => {
                operation.call()?.signature.result.clone()
            }
            Opcode::Load
            | Opcode::Phi
            | Opcode::VaArg
            | Opcode::LandingPad
            | Opcode::BitExtract => operation.written_type().clone(),
            Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad => Type::Token,
            Opcode::Store | Opcode::Fence => Type::Void,
            Opcode::Alloca => self.pointer(*node, 0),
            Opcode::ICmp | Opcode::FCmp => ty(0)?.with_scalar(Type::BOOLEAN),
            Opcode::Select | Opcode::AtomicRmw => ty(1)?.clone(),
            // Before LLVM 3.5 it had one ordering, and gave the old value alone.
            Opcode::CmpXchg if node.children_of(SyntaxKind::Ordering).count() < 2 => ty(1)?.clone(),
            Opcode::CmpXchg => {
                let types = vec![ty(1).filter(|ty| ty.is_known())?.clone(), Type::BOOLEAN];
                Type::Struct(Arc::new(Fields { is_packed: false, types }))
            }
            Opcode::GetElementPtr => {
                let mut types = operation.operands.iter().map(|operand| &operand.ty);
                let pointer = ty(0).map(Type::scalar).filter(|ty| ty.is_pointer())?;
                types
                    .find(|ty| ty.vector().is_some() || !ty.is_known())
                    .unwrap_or(pointer)
                    .with_scalar(pointer.clone())
            }
            Opcode::ExtractElement => ty(0)?.vector()?.element.clone(),
            Opcode::ShuffleVector => ty(2)
                .filter(|mask| mask.vector().is_some())?
                .with_scalar(ty(0)?.vector()?.element.clone()),
            Opcode::ExtractValue => self.member(ty(0)?, &operation.detail)?.clone(),
            opcode => match opcode.family() {
                Family::Terminator => Type::Void,
                Family::Cast => operation.written_type().clone(),
                _ => ty(0)?.clone(),
            },
        })
    }
}

impl<'a> Scope<'a> {
    fn member(self, aggregate: &'a Type, detail: &Detail) -> Option<&'a Type> {
        let Detail::Indices(indices) = detail else { return None };
        indices.iter().try_fold(aggregate, |ty, &(index, _)| match ty {
            Type::Array(array) => Some(&array.element),
            _ => self.environment.fields(ty)?.types.get(usize::try_from(index).ok()?),
        })
    }
}
