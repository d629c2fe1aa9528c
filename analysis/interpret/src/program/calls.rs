//! Decodes calls, those of intrinsics among them.

use std::cell::Cell;

use ir::{AttachmentKind, Attribute, Function, Instruction, Term};
use syntax::language::intrinsics::stems;

use super::code::{Action, Assumption, Call, Callee, Interface, Intrinsic, LaneAddresses};
use super::decode::Decoder;
use super::promises::{Contract, Promises};
use crate::fault::{Fallible, not_modelled};
use crate::memory::Terms;
use crate::semantics::{Computation, Operator, intrinsics};
use crate::shape::Shape;

/// The bundles of `llvm.assume` that are checked.
const ASSUMPTIONS: [&str; 5] =
    ["align", "nonnull", "dereferenceable", "noundef", "separate_storage"];

impl<'a> Decoder<'a> {
    pub fn call(&mut self, instruction: &'a Instruction) -> Fallible<Action> {
        let (Some(call), Some(callee)) = (instruction.call(), instruction.callee()) else {
            return Err(not_modelled("a call with errors"));
        };
        let (scope, operands) = (self.scope, instruction.arguments());
        let item = callee.global().and_then(|key| scope.item(key));
        let intrinsic =
            callee.global().and_then(|_| syntax::literal::intrinsic(&self.text[callee.range]));
        let shapes = operands.iter().map(|operand| scope.value_shape(&operand.ty));
        let shapes: Box<[Shape]> = shapes.collect::<Fallible<_>>()?;
        let declared = item.and_then(|item| item.function()).filter(|_| intrinsic.is_none());
        let interface = self.interface(instruction, call, declared)?;
        let callee = match (&callee.term, intrinsic) {
            (_, Some(name)) => self.intrinsic(name, instruction, &shapes)?,
            // This is how a program hides a value from the optimizer.
            (Term::InlineAsm(it), _) if it.template.is_empty() && instruction.result.is_none() => {
                Callee::Intrinsic(Intrinsic::Nothing)
            }
            (Term::InlineAsm(_), _) => return Err(not_modelled("inline assembly")),
            (&Term::Global(key), _) if declared.is_some() && self.is_function(key)? => {
                Callee::Direct(scope.symbol(key)?)
            }
            _ => Callee::Indirect(self.slot(callee)?),
        };
        let labels: Vec<_> = instruction.targets().collect();
        let edges =
            labels.as_array().map(|labels| labels.map(|it| self.edge(instruction.block, it)));
        let is_bare = edges.is_none()
            && !interface.has_promises
            && interface.result.is_empty()
            && !interface.contract.is_noreturn;
        let candidates = instruction.attachment(AttachmentKind::Callees).map(|list| {
            scope.attached(list).iter().map(|function| scope.constant(function, self.at)).collect()
        });
        Ok(match callee {
            Callee::Computation(it) if is_bare => Action::Compute(it, self.slots(operands)?),
            _ if is_bare
                && self.has_scopes
                && intrinsic == Some("llvm.experimental.noalias.scope.decl") =>
            {
                Action::NewScope
            }
            Callee::Intrinsic(Intrinsic::Nothing) if is_bare => Action::Nothing,
            callee => Action::Call(Call {
                callee,
                arguments: self.slots(operands)?,
                shapes,
                interface,
                flags: instruction.flags,
                edges,
                forwards_variadic_arguments: call.forwards_variadic_arguments,
                candidates: candidates.transpose()?,
                lent: self.lent(call)?,
                matched: Cell::new(None),
            }),
        })
    }

    /// The declaration's attributes are left out: every `strlen` has them, and would pay for them.
    fn lent(&self, call: &'a ir::Call) -> Fallible<Box<[(usize, Terms)]>> {
        let mut lent = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let terms = self.scope.promises(argument.attributes.iter())?.terms.on_accesses();
            lent.extend((!terms.is_empty()).then_some((index, terms)));
        }
        Ok(lent.into())
    }

    /// Whether linking has left the name a function, and not an alias, a variable or null.
    fn is_function(&self, key: ir::Key) -> Fallible<bool> {
        let (program, id) = (self.scope.program, self.scope.symbol(key)?);
        let has_address = program.address(id).is_some_and(|address| !address.is_null());
        Ok(has_address && program.item(program.symbol(id)).function().is_some())
    }

    /// A direct call has the attributes of this module's declaration too. A definition checks its
    /// own promises, and lends the call only the way in which values are passed.
    fn interface(
        &self,
        instruction: &'a Instruction,
        call: &'a ir::Call,
        callee: Option<&'a Function>,
    ) -> Fallible<Interface> {
        let scope = self.scope;
        let callee = callee.filter(|callee| callee.signature == call.signature);
        let declaration = callee.filter(|callee| callee.body.is_none());
        let merged =
            |own: &'a [Attribute], theirs: Option<&'a [Attribute]>| -> Fallible<Promises> {
                let (theirs, is_shared) = (theirs.unwrap_or_default(), declaration.is_some());
                let mut promises =
                    scope.promises(own.iter().chain(theirs.iter().filter(|_| is_shared)))?;
                promises.passing |= scope.promises(theirs.iter())?.passing;
                Ok(promises)
            };
        let arguments = call.arguments.iter().enumerate().map(|(index, argument)| {
            let parameter = callee.and_then(|callee| callee.parameters.get(index));
            merged(&argument.attributes, parameter.map(|parameter| &*parameter.attributes))
        });
        let arguments: Box<[Promises]> = arguments.collect::<Fallible<_>>()?;
        let result = merged(&call.result_attributes, callee.map(|it| &*it.result_attributes))?;
        let declared = declaration.into_iter().flat_map(|it| scope.attributes(&it.attributes));
        Ok(Interface {
            signature: scope.signature(&call.signature)?,
            convention: call.convention,
            has_promises: !arguments.iter().all(Promises::is_empty),
            returned: arguments.iter().position(|it| it.is_returned).map(|it| it as u32),
            arguments,
            result: scope.attached_promises(result, instruction, self.at)?,
            contract: Contract::of(scope.attributes(&call.attributes).chain(declared)),
        })
    }

    fn intrinsic(&mut self, name: &str, call: &Instruction, shapes: &[Shape]) -> Fallible<Callee> {
        let (at, flags, flushes_subnormals) = (self.at, call.flags, self.flushes_subnormals);
        let result = self.scope.value_shape(&call.ty)?;
        let computation = |operator, operands| Computation {
            at,
            operator,
            flags,
            operands,
            result: result.clone(),
            flushes_subnormals,
        };
        for stem in stems(name).filter_map(|stem| stem.strip_prefix("llvm.")) {
            let reduction = stem.strip_prefix("vector.reduce.").and_then(intrinsics::reduction);
            let reduction =
                reduction.map(|step| computation(step, [result.clone(), result.clone()].into()));
            let operator = reduction.map(|step| (Operator::Reduce(Box::new(step)), 1));
            let found = match operator.or_else(|| intrinsics::operator(stem)) {
                Some((operator, count)) => {
                    Some((Callee::Computation(computation(operator, shapes.into())), count))
                }
                None if stem == "assume" => Some((Callee::Intrinsic(self.assume(call)?), 1)),
                None => {
                    effectful(stem).map(|(intrinsic, count)| (Callee::Intrinsic(intrinsic), count))
                }
            };
            if let Some((callee, _)) = found.filter(|&(_, count)| shapes.len() >= count) {
                return Ok(callee);
            }
        }
        // The host may know it.
        let declared = call.callee().and_then(|callee| self.scope.symbol(callee.global()?).ok());
        declared.map(Callee::Direct).ok_or_else(|| not_modelled(format!("the intrinsic `@{name}`")))
    }

    fn assume(&mut self, instruction: &Instruction) -> Fallible<Intrinsic> {
        let mut assumptions = Vec::new();
        for bundle in instruction.call().iter().flat_map(|call| &call.bundles) {
            if let Some(tag) = ASSUMPTIONS.into_iter().find(|tag| tag.as_bytes() == &*bundle.tag) {
                let operands = self.slots(&instruction.operands[bundle.operands.clone()])?;
                assumptions.push(Assumption { tag, operands });
            }
        }
        Ok(Intrinsic::Assume(assumptions.into()))
    }
}

/// The intrinsic `llvm.STEM`, with the number of arguments that it needs.
fn effectful(stem: &str) -> Option<(Intrinsic, usize)> {
    use Intrinsic::*;
    use LaneAddresses::*;
    Some(match stem {
        "memcpy" | "memcpy.inline" | "memcpy.element.unordered.atomic" => {
            (Copy { may_overlap: false }, 3)
        }
        "memmove" | "memmove.element.unordered.atomic" => (Copy { may_overlap: true }, 3),
        "memset" | "memset.inline" | "memset.element.unordered.atomic" => (Set, 3),
        "experimental.memset.pattern" => (SetPattern, 3),
        "lifetime.start" => (Lifetime { starts: true }, 1),
        "lifetime.end" => (Lifetime { starts: false }, 1),
        "invariant.start" => (Invariant { starts: true }, 2),
        "invariant.end" => (Invariant { starts: false }, 3),
        "trap" | "debugtrap" | "ubsantrap" => (Trap, 0),
        "stacksave" => (StackSave, 0),
        "stackrestore" => (StackRestore, 1),
        "va_start" => (StartArguments, 1),
        "va_copy" => (CopyArguments, 2),
        "objectsize" => (ObjectSize, 2),
        "load.relative" => (LoadRelative, 2),
        "eh.typeid.for" => (TypeNumber, 1),
        "masked.load" => (Masked { is_store: false, lanes: Consecutive }, 3),
        "masked.store" => (Masked { is_store: true, lanes: Consecutive }, 3),
        "masked.expandload" => (Masked { is_store: false, lanes: Compressed }, 3),
        "masked.compressstore" => (Masked { is_store: true, lanes: Compressed }, 3),
        "masked.gather" => (Masked { is_store: false, lanes: Scattered }, 3),
        "masked.scatter" => (Masked { is_store: true, lanes: Scattered }, 3),
        "va_end" | "donothing" | "sideeffect" | "prefetch" | "fake.use" | "pseudoprobe" => {
            (Nothing, 0)
        }
        "var.annotation" | "codeview.annotation" | "experimental.noalias.scope.decl" => {
            (Nothing, 0)
        }
        _ if stem.starts_with("dbg.") => (Nothing, 0),
        _ => return None,
    })
}
