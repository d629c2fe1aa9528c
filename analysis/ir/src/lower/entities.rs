//! Top-level entities.

use std::cell::Cell;
use std::sync::Arc;

use syntax::flat::{self, Node, Tree};
use syntax::{OldForm, SyntaxKind, TextRange};

use super::{Environment, Scope, alignment, body, exactly, strings, symbols, words};
use crate::{
    Alias, CodeModel, ComdatKind, Entity, Function, FunctionConstant, Operand, Parameter,
    SanitizerFlag, Signature, Term, Type, Unsupported, Variable,
};

/// The character that decoding a file puts in the place of a byte that is not UTF-8.
const UNDECODED: char = '\x1a';

/// Lowers an item, and says what the result leaves out. With nothing [`Unsupported`], the entity
/// of a valid item means all that its text does, but for the fields of metadata nodes.
pub fn entity(tree: &Tree, environment: &Environment) -> (Entity, Option<Unsupported>) {
    let unsupported = Cell::new(unsupported_text(tree));
    let scope = Scope {
        is_old: tree.old_forms.iter().any(|(form, _)| form.predates_explicit_types()),
        ..Scope::new(environment, &unsupported)
    };
    let entity = tree.entity().map_or(Entity::Other, |node| scope.entity(node));
    (entity, unsupported.get())
}

fn unsupported_text(tree: &Tree) -> Option<Unsupported> {
    let is_undecoded = |node: Node| node.text().contains(UNDECODED);
    let mut tokens = tree.root().descendants().filter(|node| node.kind().is_token());
    if !tree.problems.is_empty() {
        Some(Unsupported::SyntaxError)
    } else if tree.old_forms.iter().any(|(form, _)| *form != OldForm::TypedPointer) {
        Some(Unsupported::OldSyntax)
    } else {
        (is_undecoded(tree.root()) && tokens.any(is_undecoded)).then_some(Unsupported::Encoding)
    }
}

impl Scope<'_> {
    fn entity(self, node: Node) -> Entity {
        let string = || strings(node).next().unwrap_or_default();
        match node.kind() {
            SyntaxKind::MetadataDefinition => Entity::Metadata(self.wrapped(node).into()),
            SyntaxKind::Function => Entity::Function(self.function(flat::Function(node)).into()),
            SyntaxKind::Variable => Entity::Variable(self.variable(node).into()),
            SyntaxKind::Alias => Entity::Alias(self.alias(node).into()),
            SyntaxKind::TypeDefinition => {
                // The environment has the type already. This marks the item if a part is unknown.
                self.ty(node.first());
                Entity::Type
            }
            SyntaxKind::ComdatDefinition => {
                let kind = words(node, SyntaxKind::Keyword).find_map(ComdatKind::named);
                Entity::Comdat(kind.unwrap_or(ComdatKind::Any))
            }
            SyntaxKind::AttributeGroup => Entity::AttributeGroup(self.attributes(node).into()),
            SyntaxKind::NamedMetadata => Entity::NamedMetadata,
            SyntaxKind::TargetDefinition => {
                self.require(str::from_utf8(&string()).ok(), Unsupported::Encoding);
                if node.has_word("triple") { Entity::Triple } else { Entity::DataLayout }
            }
            SyntaxKind::SourceFilename => Entity::SourceFilename(string().into()),
            SyntaxKind::ModuleAsm => {
                Entity::ModuleAsm(Vec::from_iter(strings(node)).join(&b'\n').into())
            }
            SyntaxKind::SummaryEntry => {
                self.mark_unsupported(Unsupported::Summary);
                Entity::Summary
            }
            SyntaxKind::UseListOrder => {
                self.mark_unsupported(Unsupported::UseListOrder);
                Entity::Other
            }
            _ => Entity::Other,
        }
    }

    fn function(self, node: flat::Function) -> Function {
        let result = node.first::<flat::Type>();
        let signature = Signature {
            result: self.ty(result),
            parameters: node.parameters().map(|parameter| self.ty(parameter.first())).collect(),
            is_variadic: node
                .parameter_list()
                .is_some_and(|list| list.child(SyntaxKind::Ellipsis).is_some()),
        };
        let header = node.children().take_while(|child| child.kind() != SyntaxKind::Body);
        let parameter = |node: flat::Parameter| Parameter {
            range: node.range(),
            attributes: self.attributes(*node),
        };
        let (result_attributes, attributes) = self.attributes_around_type(*node);
        Function {
            symbol: self.symbol(*node, self.pointer(*node, self.environment.program_space())),
            header_range: header.map(Node::range).reduce(TextRange::cover).unwrap_or_default(),
            is_broken: node.is_broken(),
            result_range: result.map(|ty| ty.range()),
            convention: self.convention(*node),
            parameters: exactly(node.parameters().map(parameter)),
            result_attributes,
            attributes,
            gc: symbols::property(*node, "gc"),
            constants: exactly(
                node.children_of(SyntaxKind::Property).filter_map(|it| self.function_constant(it)),
            ),
            body: body::lower(self, node, &signature.parameters),
            signature: Arc::new(signature),
        }
    }

    fn function_constant(self, property: Node) -> Option<(FunctionConstant, Operand)> {
        let role = words(property, SyntaxKind::Keyword).find_map(FunctionConstant::named)?;
        Some((role, self.operand(property.first()?)))
    }

    fn variable(self, node: Node) -> Variable {
        let code_model = symbols::property(node, "code_model").and_then(|name| {
            self.require(CodeModel::named(&self.utf8(name)), Unsupported::CodeModel)
        });
        let initializer = node.first().map(|operand| self.operand(operand));
        Variable {
            symbol: self.symbol(node, self.pointer(node, 0)),
            is_constant: node.has_word("constant"),
            is_externally_initialized: node.has_word("externally_initialized"),
            ty: initializer
                .as_ref()
                .map_or_else(|| self.ty(node.first()), |initializer| initializer.ty.clone()),
            initializer,
            alignment: alignment(node),
            code_model,
            sanitizer_flags: words(node, SyntaxKind::Keyword)
                .filter_map(SanitizerFlag::named)
                .collect(),
            attributes: self.attributes(node),
        }
    }

    fn alias(self, node: Node) -> Alias {
        let target = node.first().map(|operand| self.operand(operand));
        let pointer = target.as_ref().map_or(&Type::Unknown, |target| match &target.term {
            Term::Expression(operation) => &operation.ty,
            _ => &target.ty,
        });
        let ty = self.ty(node.first().or_else(|| node.first::<flat::Operand>()?.ty()?.pointee()));
        let pointer = if pointer.is_pointer() { pointer.clone() } else { Type::Unknown };
        Alias { symbol: self.symbol(node, pointer), is_ifunc: node.has_word("ifunc"), ty, target }
    }
}
