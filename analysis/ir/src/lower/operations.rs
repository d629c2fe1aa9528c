//! Instructions and constant expressions, and the types of their results.

use std::sync::Arc;

use syntax::flat;
use syntax::{SyntaxKind, language, literal};

use super::{Scope, attributes, exactly};
use crate::{
    Call, CallArgument, Detail, Family, Fields, Opcode, Operand, Operation, Signature, Type,
    Written,
};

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
            alignment: node.child(SyntaxKind::Alignment).and_then(|alignment| alignment.number()),
            detail: Detail::None,
        };
        operation.detail = self.detail(node, &operation);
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
                    node.first::<flat::Type>().is_some_and(|ty| !ty.text().starts_with("void"))
                }
                ty => ty != Type::Void,
            },
            Opcode::Store | Opcode::Fence => false,
            _ => opcode == Opcode::CatchSwitch || !opcode.is_terminator(),
        }
    }

    fn written(self, node: flat::Operation, opcode: Opcode) -> Option<Written> {
        let ty = match opcode {
            Opcode::Load | Opcode::GetElementPtr => {
                node.first().or_else(|| node.operands().next()?.ty()?.pointee())
            }
            _ if opcode.is_call() => self.called_type(node),
            _ => node.first(),
        }?;
        Some(Written { ty: self.ty(Some(ty)), range: ty.range() })
    }

    /// Before LLVM 3.7, a call named its callee's pointer type. Today that type would be its result.
    fn called_type<'a>(self, node: flat::Operation<'a>) -> Option<flat::Type<'a>> {
        let ty = node.first::<flat::Type>()?;
        ty.pointee()
            .filter(|&pointee| self.is_old && matches!(self.ty(Some(pointee)), Type::Function(_)))
            .or(Some(ty))
    }

    fn detail(self, node: flat::Operation, operation: &Operation) -> Detail {
        match operation.opcode {
            Opcode::ICmp | Opcode::FCmp | Opcode::AtomicRmw => {
                let written = node.child(SyntaxKind::Predicate).map_or("", |token| token.text());
                let known = [
                    language::INTEGER_PREDICATES,
                    language::FLOAT_PREDICATES,
                    language::ATOMIC_OPERATIONS,
                ];
                known
                    .into_iter()
                    .flatten()
                    .find(|&&word| word == written)
                    .map_or(Detail::None, |word| Detail::Predicate(word))
            }
            Opcode::ExtractValue | Opcode::InsertValue => {
                let number = |text| {
                    literal::integer(text)
                        .and_then(|index| index.try_into().ok())
                        .unwrap_or(u64::MAX)
                };
                Detail::Indices(
                    node.children_of(SyntaxKind::Integer)
                        .map(|index| (number(index.text()), index.range()))
                        .collect(),
                )
            }
            opcode if opcode.is_call() => {
                self.call(node, operation).map_or(Detail::None, |call| Detail::Call(call.into()))
            }
            _ => Detail::None,
        }
    }

    fn call(self, node: flat::Operation, operation: &Operation) -> Option<Call> {
        let list = node.child(SyntaxKind::ArgumentList)?;
        let argument = |node: flat::Operand| CallArgument { attributes: self.attributes(*node) };
        let arguments = exactly(list.all().map(argument));
        let (signature, has_written_signature) = match operation.written_type() {
            Type::Function(signature) => (signature.clone(), true),
            result => {
                let passed = operation.operands.iter().skip(1).take(arguments.len());
                let parameters = passed.map(|argument| argument.ty.clone()).collect();
                (
                    Arc::new(Signature { result: result.clone(), parameters, is_variadic: false }),
                    false,
                )
            }
        };
        let (result_attributes, attributes) = self.attributes_around_type(*node);
        let (convention, arguments_range) = (attributes::convention(*node), list.range());
        Some(Call {
            signature,
            has_written_signature,
            convention,
            result_attributes,
            attributes,
            arguments,
            arguments_range,
        })
    }

    fn imply_types(self, node: flat::Operation, operation: &mut Operation) {
        for index in 0..operation.operands.len() {
            if operation.operands[index].type_range.is_some() {
                continue;
            }
            operation.operands[index].ty = match operation.opcode {
                Opcode::Phi if index % 2 == 0 => operation.written_type().clone(),
                Opcode::Phi => Type::Label,
                opcode if opcode.is_call() => {
                    self.pointer(*node, self.environment.address_space('P'))
                }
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
            Opcode::Load | Opcode::Phi | Opcode::VaArg | Opcode::LandingPad => {
                operation.written_type().clone()
            }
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
