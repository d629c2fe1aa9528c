//! Top-level entities.

use std::sync::Arc;

use syntax::flat::{self, Node, Tree};
use syntax::{SyntaxKind, TextRange, language};

use super::{Environment, Scope, attributes, body, exactly};
use crate::{Alias, Entity, Function, Parameter, Signature, Symbol, Term, Type, Variable};

pub fn entity(tree: &Tree, environment: &Environment) -> Entity {
    let Some(node) = tree.entity() else { return Entity::Other };
    let scope = Scope {
        is_old: tree.old_forms.iter().any(|(form, _)| form.predates_explicit_types()),
        ..Scope::new(environment)
    };
    match node.kind() {
        SyntaxKind::MetadataDefinition => Entity::Metadata(scope.wrapped(node)),
        SyntaxKind::Function => Entity::Function(scope.function(flat::Function(node)).into()),
        SyntaxKind::Variable => Entity::Variable(scope.variable(node).into()),
        SyntaxKind::Alias => Entity::Alias(scope.alias(node).into()),
        SyntaxKind::TypeDefinition => Entity::Type,
        SyntaxKind::ComdatDefinition => Entity::Comdat,
        SyntaxKind::AttributeGroup => Entity::AttributeGroup(scope.attributes(node)),
        SyntaxKind::NamedMetadata => Entity::NamedMetadata,
        SyntaxKind::TargetDefinition if node.has_word("triple") => Entity::Triple,
        SyntaxKind::TargetDefinition => Entity::DataLayout,
        SyntaxKind::SourceFilename => Entity::SourceFilename,
        SyntaxKind::ModuleAsm => Entity::ModuleAsm,
        SyntaxKind::SummaryEntry => Entity::Summary,
        _ => Entity::Other,
    }
}

impl Scope<'_> {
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
            symbol: symbol(*node, self.pointer(*node, self.environment.address_space('P'))),
            header_range: header.map(Node::range).reduce(TextRange::cover).unwrap_or_default(),
            is_broken: node.is_broken(),
            result_range: result.map(|ty| ty.range()),
            convention: attributes::convention(*node),
            parameters: exactly(node.parameters().map(parameter)),
            result_attributes,
            attributes,
            operands: node
                .children_of(SyntaxKind::Property)
                .flat_map(|property| self.operands(property))
                .collect(),
            body: body::lower(self, node, &signature.parameters),
            signature: Arc::new(signature),
        }
    }

    fn variable(self, node: Node) -> Variable {
        let initializer = node.first().map(|operand| self.operand(operand));
        Variable {
            symbol: symbol(node, self.pointer(node, 0)),
            is_constant: node.has_word("constant"),
            is_externally_initialized: node.has_word("externally_initialized"),
            ty: initializer
                .as_ref()
                .map_or_else(|| self.ty(node.first()), |initializer| initializer.ty.clone()),
            initializer,
            alignment: node.child(SyntaxKind::Alignment).and_then(Node::number),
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
        Alias { symbol: symbol(node, pointer), ty, target }
    }
}

fn symbol(node: Node, pointer: Type) -> Symbol {
    let mut words = node.children_of(SyntaxKind::Linkage);
    Symbol {
        ty: if node.is_broken() { Type::Unknown } else { pointer },
        linkage: words.find_map(|word| {
            language::LINKAGES.iter().copied().find(|&known| known == word.text())
        }),
        attachments: attributes::attachments(node),
    }
}
