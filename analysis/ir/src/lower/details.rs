//! The parts that only some opcodes have: predicates, orderings, indices, clauses and calls.

use std::sync::Arc;

use itertools::Itertools;
use syntax::flat::{self, Node};
use syntax::{SyntaxKind, literal};

use super::{Scope, exactly, strings, words};
use crate::metadata::is_debug_intrinsic;
use crate::{
    Atomic, AtomicOperation, AtomicOrdering, Bundle, Call, CallArgument, Clause, Detail,
    FloatPredicate, IntegerPredicate, Metadata, Opcode, Operand, Operation, Signature, SyncScope,
    Term, Type, Unsupported,
};

impl Scope<'_> {
    pub(super) fn detail(self, node: flat::Operation, operation: &Operation) -> Option<Detail> {
        use Opcode::*;
        let predicate = || words(*node, SyntaxKind::Predicate).next();
        Some(match operation.opcode {
            ICmp => Detail::IntegerPredicate(IntegerPredicate::named(predicate()?)?),
            FCmp => Detail::FloatPredicate(FloatPredicate::named(predicate()?)?),
            Load | Store | Fence | CmpXchg | AtomicRmw => Detail::Atomic(atomic(*node)?.into()),
            ExtractValue | InsertValue => {
                let index = |token: Node| {
                    let number = literal::integer(token.text()).and_then(|it| it.try_into().ok());
                    (number.unwrap_or(u64::MAX), token.range())
                };
                Detail::Indices(node.children_of(SyntaxKind::Integer).map(index).collect())
            }
            GetElementPtr => {
                let bounds = words(node.child(SyntaxKind::InRange)?, SyntaxKind::Integer);
                let bounds = bounds.filter_map(literal::integer).collect_tuple();
                let (start, end) = self.require(bounds, Unsupported::Literal)?;
                Detail::InRange((start..end).into())
            }
            LandingPad => Detail::Clauses(
                words(*node, SyntaxKind::Keyword).filter_map(Clause::named).collect(),
            ),
            CatchSwitch => Detail::CatchSwitch { unwinds_to_caller: node.has_word("caller") },
            Call | Invoke | CallBr => Detail::Call(self.call(node, operation)?.into()),
            _ => return None,
        })
    }

    fn call(self, node: flat::Operation, operation: &Operation) -> Option<Call> {
        let list = node.child(SyntaxKind::ArgumentList)?;
        let argument = |node: flat::Operand| CallArgument { attributes: self.attributes(*node) };
        let arguments = exactly(list.all().map(argument));
        let passed = || operation.operands.iter().skip(1).take(arguments.len());
        let (signature, has_written_signature) = match operation.written_type() {
            Type::Function(signature) => (signature.clone(), true),
            result => {
                let (result, parameters) =
                    (result.clone(), passed().map(|it| it.ty.clone()).collect());
                (Arc::new(Signature { result, parameters, is_variadic: false }), false)
            }
        };
        if passed().any(is_debug_info) && !calls_debug_intrinsic(node) {
            self.mark_unsupported(Unsupported::DebugInfoArgument);
        }
        let (result_attributes, attributes) = self.attributes_around_type(*node);
        Some(Call {
            signature,
            has_written_signature,
            forwards_variadic_arguments: list.child(SyntaxKind::Ellipsis).is_some(),
            convention: self.convention(*node),
            result_attributes,
            attributes,
            bundles: bundles(*node, 1 + arguments.len()),
            arguments,
            arguments_range: list.range(),
        })
    }
}

fn is_debug_info(operand: &Operand) -> bool {
    matches!(operand.term, Term::Metadata(Metadata::DebugInfo(_)))
}

fn calls_debug_intrinsic(call: flat::Operation) -> bool {
    call.operands().next().is_some_and(|callee| is_debug_intrinsic(callee.text()))
}

/// A call's bundles, whose operands follow its first `taken` ones.
fn bundles(call: Node, mut taken: usize) -> Box<[Bundle]> {
    let bundle = |node: Node| {
        let start = taken;
        taken += node.all::<flat::Operand>().count();
        Bundle { tag: strings(node).next().unwrap_or_default(), operands: start..taken }
    };
    call.children_of(SyntaxKind::Bundle).map(bundle).collect()
}

fn atomic(node: Node) -> Option<Atomic> {
    let mut orderings = words(node, SyntaxKind::Ordering).filter_map(AtomicOrdering::named);
    Some(Atomic {
        ordering: orderings.next()?,
        failure_ordering: orderings.next(),
        operation: words(node, SyntaxKind::Predicate).find_map(AtomicOperation::named),
        scope: node.child(SyntaxKind::SyncScope).map_or(SyncScope::System, sync_scope),
    })
}

/// `syncscope("NAME")`, or the bare `singlethread` of earlier releases.
fn sync_scope(node: Node) -> SyncScope {
    match strings(node).next() {
        Some(name) if name.is_empty() => SyncScope::System,
        Some(name) if *name != *b"singlethread" => SyncScope::Target(name),
        _ => SyncScope::SingleThread,
    }
}
