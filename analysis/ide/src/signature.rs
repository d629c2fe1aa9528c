//! The callee's parameters, while a call's arguments are being written.

use std::ops::Range;

use document::Context;
use ir::{Key, Namespace};
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, TextSize};

use crate::intrinsics::IntrinsicTable;
use crate::prefix::StatementPrefix;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// The range of each parameter, in bytes of the label.
    pub parameters: Vec<Range<usize>>,
    /// The parameter that the cursor is at, unless there are too many arguments.
    pub active: Option<usize>,
    /// What a common intrinsic does.
    pub explanation: Option<&'static str>,
}

/// What is known of a call's callee.
pub(super) struct Callee {
    /// The result type and the name.
    head: String,
    /// Each parameter as it is declared, and its type alone.
    parameters: Vec<(String, String)>,
    /// The types that an overloaded intrinsic allows.
    remark: String,
}

pub fn at(context: &Context, offset: TextSize, intrinsics: IntrinsicTable) -> Option<Signature> {
    let prefixes = StatementPrefix::before(context, offset - context.item.start);
    prefixes.iter().find_map(|prefix| {
        let nodes = prefix.syntax().descendants();
        let call = nodes.filter(|node| node.kind() == SyntaxKind::Instruction).last()?;
        let call = &ast::Operation::cast(call)?;
        let arguments = call.argument_list().filter(|list| list.syntax().is_broken())?;
        let index = arguments.syntax().tokens(SyntaxKind::Comma).count();
        let name = &call.operands().next()?.to_string();
        let explanation =
            syntax::literal::intrinsic(name).and_then(syntax::language::intrinsics::explain);
        Some(
            Callee::of(context, call, intrinsics)?
                .signature(index, explanation.map(|term| term.text)),
        )
    })
}

impl Callee {
    /// Finds the callee's signature: from its declaration, from LLVM's table, or from the type that the call writes.
    pub fn of(
        context: &Context,
        call: &ast::Operation,
        intrinsics: IntrinsicTable,
    ) -> Option<Self> {
        let name = &call.operands().next()?.to_string();
        let intrinsic = || {
            syntax::literal::intrinsic(name)
                .and_then(|name| crate::intrinsics::find(intrinsics(), name))
        };
        let written = call.syntax().child(SyntaxKind::FunctionType);
        Self::declared(context, name)
            .or_else(|| {
                let intrinsic = intrinsic()?;
                let parameters =
                    intrinsic.parameters.iter().map(|ty| (ty.clone(), ty.clone())).collect();
                Some(Self {
                    head: format!("{} {name}", intrinsic.result),
                    parameters,
                    remark: intrinsic.bounds.clone(),
                })
            })
            .or_else(|| {
                let mut types = written?
                    .children_with_tokens()
                    .filter(|part| part.kind().is_type() || part.kind() == SyntaxKind::Ellipsis);
                let head = format!("{} {name}", types.next()?);
                let parameters = types.map(|ty| (ty.to_string(), ty.to_string())).collect();
                Some(Self { head, parameters, remark: String::new() })
            })
    }

    fn declared(context: &Context, name: &str) -> Option<Self> {
        let item = context
            .lookup(Key::of_token(Namespace::Global, name))
            .filter(|_| name.starts_with('@'))?;
        let function = item.function()?;
        let written =
            function.parameters.iter().map(|parameter| item.text()[parameter.range].to_owned());
        let types = function.signature.parameters.iter().map(ToString::to_string);
        let rest = function.signature.is_variadic.then(|| ("...".into(), "...".into()));
        let name = analyses::demangle::demangle(name)
            .map_or(name.into(), |_| document::wording::shortened(name, 40));
        let head = format!("{} {name}", function.signature.result);
        Some(Self {
            head,
            parameters: written.zip(types).chain(rest).collect(),
            remark: String::new(),
        })
    }

    pub fn parameter_type(&self, index: usize) -> Option<&str> {
        self.parameters.get(index).map(|(_, ty)| ty.as_str())
    }

    fn signature(self, index: usize, explanation: Option<&'static str>) -> Signature {
        let (mut label, mut parameters) = (format!("{}(", self.head), Vec::new());
        for (parameter, _) in &self.parameters {
            label += if parameters.is_empty() { "" } else { ", " };
            parameters.push(label.len()..label.len() + parameter.len());
            label += parameter;
        }
        label += if self.remark.is_empty() { ")" } else { ") ; " };
        label += &self.remark;
        let is_variadic = self.parameters.last().is_some_and(|(last, _)| last == "...");
        let active = if is_variadic { index.min(parameters.len() - 1) } else { index };
        Signature {
            label,
            active: (active < parameters.len()).then_some(active),
            parameters,
            explanation,
        }
    }
}
