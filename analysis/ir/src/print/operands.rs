//! Operands, constants and metadata.

use super::{MISSING, Printer, list, quoted, spaced};
use crate::{
    AggregateKind, Attachment, BlockAddress, InlineAsm, Local, Metadata, Operand, PointerWrapper,
    Term, Type,
};

impl Printer<'_> {
    /// An operand after its type. A value or an expression gets the type that lowering worked out.
    pub(super) fn typed(self, operand: &Operand) -> String {
        format!("{} {}", self.type_of(operand), self.value(operand))
    }

    pub(super) fn type_of(self, operand: &Operand) -> Type {
        match (&operand.term, self.body) {
            (Term::Value(value), Some(body)) => body[*value].ty.clone(),
            (Term::Expression(operation), _) => operation.ty.clone(),
            _ => operand.ty.clone(),
        }
    }

    pub(super) fn typed_list(self, operands: &[Operand]) -> String {
        list(operands.iter().map(|operand| self.typed(operand)))
    }

    pub(super) fn value(self, operand: &Operand) -> String {
        self.known_value(operand).unwrap_or_else(|| MISSING.into())
    }

    fn known_value(self, operand: &Operand) -> Option<String> {
        let local = |local| Some(self.body?.name(local).spelling(self.text).into_owned());
        Some(match &operand.term {
            Term::Value(value) => local(Local::Value(*value))?,
            Term::Block(block) => local(Local::Block(*block))?,
            Term::Global(key) => self.name(*key).into(),
            Term::Integer(_) | Term::WideInteger(_) | Term::Boolean(_) => {
                operand.wide_integer()?.to_string()
            }
            Term::Float(_) | Term::FloatBits(..) | Term::FloatText(_) => float(operand)?,
            Term::Null => "null".into(),
            Term::None => "none".into(),
            Term::Undef => "undef".into(),
            Term::Poison => "poison".into(),
            Term::Zero => "zeroinitializer".into(),
            Term::Bytes(bytes) => format!("c{}", quoted(bytes)),
            Term::Aggregate(kind, elements) => {
                let (open, close) = brackets(*kind);
                format!("{open}{}{close}", self.typed_list(elements))
            }
            Term::Expression(operation) => self.expression(operation),
            Term::BlockAddress(address) => {
                let BlockAddress { function, block } = **address;
                format!("blockaddress({}, {})", self.name(function), &self.text[block.range])
            }
            Term::WrappedPointer(PointerWrapper::PtrAuth, operands) => {
                format!("ptrauth ({})", self.typed_list(operands))
            }
            Term::WrappedPointer(wrapper, operands) => {
                format!("{wrapper} {}", self.value(operands.first()?))
            }
            Term::InlineAsm(assembly) => {
                let InlineAsm { flags, template, constraints } = &**assembly;
                format!("asm{} {}, {}", spaced(*flags), quoted(template), quoted(constraints))
            }
            Term::Metadata(metadata) => self.metadata(metadata)?,
            Term::Undefined | Term::UnsupportedInteger | Term::Missing => return None,
        })
    }

    fn metadata(self, metadata: &Metadata) -> Option<String> {
        Some(match metadata {
            Metadata::Node(key) => self.name(*key).into(),
            Metadata::String(bytes) => format!("!{}", quoted(bytes)),
            Metadata::Null => "null".into(),
            Metadata::Value(operand) => self.typed(operand),
            Metadata::Tuple(elements) => {
                let elements = elements.iter().map(|element| match &element.term {
                    Term::Metadata(inner) => self.metadata(inner),
                    _ => Some(self.typed(element)),
                });
                format!("!{{{}}}", list(elements.collect::<Option<Vec<_>>>()?))
            }
            Metadata::DebugInfo(_) => return None,
        })
    }

    pub(super) fn attachments(self, attachments: &[Attachment]) -> impl Iterator<Item = String> {
        attachments.iter().filter_map(move |attachment| {
            let node = match attachment.node() {
                Some(key) => self.name(key).into(),
                None => self.metadata(attachment.inline_node()?)?,
            };
            Some(match attachment.kind {
                Some(kind) => format!("!{kind} {node}"),
                None => format!("{} {node}", &self.text[attachment.name_range()]),
            })
        })
    }
}

fn brackets(kind: AggregateKind) -> (&'static str, &'static str) {
    match kind {
        AggregateKind::Array => ("[", "]"),
        AggregateKind::Vector => ("< ", " >"),
        AggregateKind::Struct => ("{ ", " }"),
        AggregateKind::PackedStruct => ("<{ ", " }>"),
        AggregateKind::Splat => ("splat (", ")"),
    }
}

fn float(operand: &Operand) -> Option<String> {
    let (&Type::Float(kind), bits) = (&operand.ty, operand.float_bits()?) else { return None };
    Some(kind.hexadecimal(bits))
}
