//! Top-level entities.

use itertools::{Itertools, chain};

use super::{Printer, address_space, list, quoted, spaced, trailing};
use crate::{
    Alias, Argument, Attribute, AttributeKind, Body, Entity, Function, Id, Key, Linkage,
    StructBodies, Symbol, ThreadMode, Type, ValueId, Variable,
};

impl Printer<'_> {
    pub(super) fn entity(self, entity: &Entity, key: Option<Key>) -> Option<String> {
        let name = key.map_or(super::MISSING, |key| self.name(key));
        Some(match entity {
            Entity::Function(function) => self.function(function, name),
            Entity::Variable(variable) => format!("{name} = {}", self.variable(variable)),
            Entity::Alias(alias) => format!("{name} = {}", self.alias(alias)),
            Entity::Type => format!("{name} = type {}", self.type_definition(key?)),
            Entity::Comdat(kind) => format!("{name} = comdat {kind}"),
            Entity::AttributeGroup(members) => {
                format!("attributes {name} = {{{} }}", spaced(members.iter().map(group_member)))
            }
            Entity::SourceFilename(name) => format!("source_filename = {}", quoted(name)),
            Entity::ModuleAsm(line) => format!("module asm {}", quoted(line)),
            Entity::Triple
            | Entity::DataLayout
            | Entity::Metadata(_)
            | Entity::NamedMetadata
            | Entity::Summary
            | Entity::Other => return None,
        })
    }

    fn type_definition(self, key: Key) -> String {
        let ty = self.environment.named(key);
        match &ty {
            Type::Named(named) if named.key == key => {
                self.environment.fields(&ty).map_or("opaque".into(), ToString::to_string)
            }
            aliased => aliased.to_string(),
        }
    }

    fn variable(self, variable: &Variable) -> String {
        let Variable { symbol, ty, initializer, .. } = variable;
        let is_declaration = initializer.is_none() && symbol.linkage == Linkage::External;
        let keywords = chain!(
            variable.is_externally_initialized.then_some("externally_initialized"),
            [if variable.is_constant { "constant" } else { "global" }],
        );
        let properties = chain!(
            self.placement(symbol),
            variable.alignment.map(|bytes| format!("align {bytes}")),
            variable.code_model.map(|model| format!("code_model \"{model}\"")),
            variable.sanitizer_flags.iter().map(|flag| flag.to_string()),
            self.attachments(&symbol.attachments),
        );
        format!(
            "{}{}{} {}{} {ty}{}{}{}",
            if is_declaration { "external" } else { "" },
            linkage(symbol),
            storage(symbol),
            address_space(&symbol.ty),
            spaced(keywords),
            spaced(initializer.iter().map(|value| self.value(value))),
            trailing(properties),
            spaced(&variable.attributes),
        )
    }

    fn alias(self, Alias { symbol, is_ifunc, ty, target }: &Alias) -> String {
        let keyword = if *is_ifunc { "ifunc" } else { "alias" };
        let target = target.iter().map(|target| format!("{} {}", symbol.ty, self.value(target)));
        let rest = chain!(target, self.placement(symbol), self.attachments(&symbol.attachments));
        format!("{}{} {keyword} {ty}{}", linkage(symbol), storage(symbol), trailing(rest))
    }

    fn function(self, function: &Function, name: &str) -> String {
        let Function { symbol, signature, convention, body, .. } = function;
        let types = signature.parameters.iter().zip(&function.parameters);
        let parameters = types.enumerate().map(|(index, (ty, parameter))| {
            let name = body.iter().map(|body| body[ValueId::new(index)].name.spelling(self.text));
            format!("{ty}{}{}", spaced(&parameter.attributes), spaced(name))
        });
        let constants = function.constants.iter().sorted_by_key(|(role, _)| *role as u8);
        let properties = chain!(
            symbol.unnamed_addr.map(|word| word.to_string()),
            [address_space(&symbol.ty)],
            function.attributes.iter().map(ToString::to_string),
            self.placement(symbol),
            function.gc.iter().map(|name| format!("gc {}", quoted(name))),
            constants.map(|(role, constant)| format!("{role} {}", self.typed(constant))),
        );
        let header = format!(
            "{} {convention}{} {} {name}({}){}",
            linkage(symbol),
            spaced(&function.result_attributes),
            signature.result,
            list(parameters.chain(signature.is_variadic.then(|| "...".into()))),
            spaced(properties),
        );
        let attachments = spaced(self.attachments(&symbol.attachments));
        match body {
            Some(body) => format!("define{header}{attachments} {{\n{}}}", self.blocks(body)),
            None => format!("declare{attachments}{header}"),
        }
    }

    fn blocks(self, body: &Body) -> String {
        let printer = Printer { body: Some(body), ..self };
        let lines = body.blocks.iter().flat_map(|block| {
            let label = format!("{}:", &block.name.spelling(self.text)[1..]);
            chain!([label], block.instructions().filter_map(|id| printer.instruction(&body[id])))
        });
        lines.map(|line| line + "\n").collect()
    }

    fn placement(self, symbol: &Symbol) -> impl Iterator<Item = String> {
        chain!(
            symbol.section.as_deref().map(|name| format!("section {}", quoted(name))),
            symbol.partition.as_deref().map(|name| format!("partition {}", quoted(name))),
            symbol.comdat.map(|key| format!("comdat({})", self.name(key))),
        )
    }
}

/// The words that start every kind of global.
fn linkage(symbol: &Symbol) -> String {
    spaced(chain!(
        (symbol.linkage != Linkage::External).then_some(symbol.linkage.name()),
        symbol.is_dso_local.then_some("dso_local"),
        [symbol.visibility.name()],
        symbol.dll_storage.map(|storage| storage.name()),
    ))
}

/// The words that follow the linkage of a variable or an alias.
fn storage(symbol: &Symbol) -> String {
    let thread_mode = symbol.thread_mode.map(|mode| match mode {
        ThreadMode::GeneralDynamic => "thread_local".into(),
        _ => format!("thread_local({mode})"),
    });
    spaced(thread_mode) + &spaced(symbol.unnamed_addr)
}

/// In a group, alignments have a spelling of their own.
fn group_member(attribute: &Attribute) -> String {
    match &attribute.kind {
        AttributeKind::Keyword(name @ ("align" | "alignstack"), Argument::Integer(bytes)) => {
            format!("{name}={bytes}")
        }
        _ => attribute.to_string(),
    }
}
