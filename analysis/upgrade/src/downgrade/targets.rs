//! Triples, data layouts, address spaces, target types and module assembly.

use document::{Context, Edit};
use itertools::Itertools;
use syntax::flat::Node;
use syntax::release::split_amdgpu_triple;
use syntax::{Release, SyntaxKind, TextRange, literal};

use super::respelling::{Respeller, Spelling};
use crate::Loss;

impl Respeller<'_> {
    /// The CPU that the triple named goes to each function: see [`cpu_attribute`].
    pub(super) fn triple(&self, definition: Node) -> Option<Spelling> {
        let (triple, _) = split_amdgpu_triple(&definition.string()?)?;
        Spelling::exact([replace_string(definition, &triple)?])
    }

    pub(super) fn data_layout(&self, definition: Node) -> Option<Spelling> {
        let keeps_flags_of_22 = self.to >= Release(22);
        let mut loss = None;
        let plain = |part: &str| {
            let Some(rest) = part.strip_prefix('p') else { return part.to_owned() };
            let space = rest.trim_start_matches(|it: char| it.is_ascii_alphabetic());
            let flags = rest[..rest.len() - space.len()].replace('z', "");
            let kept = if keeps_flags_of_22 { flags.replace('o', "") } else { String::new() };
            loss = loss.or((kept != flags).then_some(Loss::Approximated));
            match space.split(['(', ')']).collect_tuple().filter(|_| !keeps_flags_of_22) {
                Some((number, _name, sizes)) => format!("p{kept}{number}{sizes}"),
                None => format!("p{kept}{space}"),
            }
        };
        let layout = definition.string()?.split('-').map(plain).join("-");
        Some(Spelling(vec![replace_string(definition, &layout)?], loss))
    }

    pub(super) fn named_address_space(&self, node: Node) -> Option<Spelling> {
        let space = self.context.module.environment().parsed_layout.named_space(&node.string()?)?;
        Spelling::exact([Edit::replace(node.child(SyntaxKind::Quoted)?.range(), space.to_string())])
    }

    pub(super) fn target_type(&self, ty: Node) -> Option<Spelling> {
        let space = match &*ty.string()? {
            "wasm.externref" => 10,
            "wasm.funcref" => 20,
            _ => return None,
        };
        Spelling::exact([Edit::replace(ty.range(), format!("ptr addrspace({space})"))])
    }

    /// Puts `module asm` before each string, and drops the assembler's features.
    pub(super) fn module_assembly(&self, node: Node) -> Option<Spelling> {
        let mut parts = node
            .children()
            .filter(|it| it.kind() == SyntaxKind::Quoted)
            .map(Node::range)
            .peekable();
        let first = TextRange::new(node.range().start(), parts.peek()?.start());
        let between = parts.tuple_windows().map(|(one, next)| {
            Edit::replace(TextRange::new(one.end(), next.start()), "\nmodule asm ")
        });
        let edits = between.chain([Edit::replace(first, "module asm ")]).collect();
        Some(Spelling(edits, node.child(SyntaxKind::Property).map(|_| Loss::Dropped)))
    }
}

fn replace_string(owner: Node, content: &str) -> Option<Edit> {
    let string = format!("\"{}\"", literal::escape(content.as_bytes()));
    Some(Edit::replace(owner.child(SyntaxKind::Quoted)?.range(), string))
}

/// Gives a function that names no CPU the one in its module's triple.
pub(super) fn cpu_attribute(context: &Context) -> Option<Edit> {
    let function = context.item.function().filter(|it| it.body.is_some() && !it.is_broken)?;
    let cpu = split_amdgpu_triple(context.module.triple()?)?.1?;
    if context.attributes(&function.attributes).any(|it| it.text("target-cpu").is_some()) {
        return None;
    }
    let tree = syntax::parse(context.text(TextRange::up_to(function.header_range.end())));
    let header = tree.entity()?.children().skip_while(|it| it.kind() != SyntaxKind::ParameterList);
    let precedes_attributes = |part: &Node| {
        matches!(
            part.kind(),
            SyntaxKind::ParameterList | SyntaxKind::Linkage | SyntaxKind::AddressSpace
        )
    };
    let end = header.take_while(precedes_attributes).last()?.range().end();
    Some(Edit::insert(end, format!(" \"target-cpu\"=\"{cpu}\"")))
}
