//! The debug info of a function's static variables and local types.
//!
//! Up to LLVM 22 a compile unit lists the static variables, and nothing need list the types. From 23
//! on the function's subprogram lists both. Each release drops all debug info for the other's way.

use document::{Edit, Module, PlacedItem};
use ir::{Key, Namespace};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, Release, SyntaxKind, SyntaxNode, TextSize};

use crate::step::Step;

const STATIC_VARIABLE: &str = "!DIGlobalVariableExpression";
const TYPES: [&str; 3] = ["!DICompositeType", "!DIDerivedType", "!DIBasicType"];

/// The most scopes that lie between a variable and its function.
const MAX_SCOPE_DEPTH: usize = 1000;

/// A numbered node, with the item that defines it.
#[derive(Clone)]
struct DebugNode<'a> {
    module: &'a Module,
    item: PlacedItem<'a>,
    syntax: ast::SpecializedNode,
}

/// The new elements of the lists that change, by their node's offset and their field.
#[derive(Default)]
struct Lists<'a>(FxHashMap<(TextSize, &'static str), (DebugNode<'a>, Vec<String>)>);

pub(super) fn relocate(module: &Module, to: Release) -> Step {
    let mut lists = Lists::default();
    let units = module.lookup(Key::named(Namespace::Metadata, b"llvm.dbg.cu"));
    if let Some(units) = units.filter(|_| to > Release::LINKED) {
        let units = units.item().references.iter().filter_map(|it| module.lookup(it.key));
        units
            .filter_map(|it| DebugNode::of(module, it))
            .for_each(|it| lists.move_to_subprograms(&it));
    } else if units.is_some() {
        // Few nodes have the field, and only those are worth a tree.
        let candidates = module.items().filter(|item| item.text().contains("retainedNodes:"));
        candidates
            .filter_map(|it| DebugNode::of(module, it))
            .for_each(|it| lists.move_to_unit(&it));
    }
    let edits =
        lists.0.into_iter().filter_map(|((_, field), (node, elements))| node.set(field, &elements));
    Step { edits: edits.collect(), ..Step::default() }
}

impl<'a> Lists<'a> {
    fn of(&mut self, node: &DebugNode<'a>, field: &'static str) -> &mut Vec<String> {
        let entry = self.0.entry((node.item.start, field));
        &mut entry.or_insert_with(|| (node.clone(), node.elements(field))).1
    }

    fn move_to_unit(&mut self, subprogram: &DebugNode<'a>) {
        for element in subprogram.elements("retainedNodes") {
            let Some(class) = subprogram.named(&element).map(|node| node.class()) else { continue };
            if class == STATIC_VARIABLE || TYPES.contains(&&*class) {
                self.of(subprogram, "retainedNodes").retain(|other| *other != element);
            }
            if let Some(unit) = subprogram.follow("unit").filter(|_| class == STATIC_VARIABLE) {
                self.of(&unit, "globals").push(element);
            }
        }
    }

    fn move_to_subprograms(&mut self, unit: &DebugNode<'a>) {
        for element in unit.elements("globals") {
            let variable = unit.named(&element).and_then(|it| it.follow("var"));
            let scopes = std::iter::successors(variable, |node| node.follow("scope"));
            let mut local = scopes
                .skip(1)
                .take(MAX_SCOPE_DEPTH)
                .skip_while(|it| it.class().starts_with("!DILexical"));
            if let Some(subprogram) = local.next().filter(|it| it.class() == "!DISubprogram") {
                self.of(unit, "globals").retain(|other| *other != element);
                self.of(&subprogram, "retainedNodes").push(element);
            }
        }
    }
}

impl<'a> DebugNode<'a> {
    fn of(module: &'a Module, item: PlacedItem<'a>) -> Option<Self> {
        let syntax = item.syntax().child(SyntaxKind::MetadataDefinition)?.first()?;
        Some(Self { module, item, syntax })
    }

    fn class(&self) -> String {
        self.syntax.class().map(|it| it.text().into()).unwrap_or_default()
    }

    fn item_named(&self, name: &str) -> Option<PlacedItem<'a>> {
        self.module.lookup(Key::of_token(Namespace::Metadata, name))
    }

    fn named(&self, name: &str) -> Option<Self> {
        Self::of(self.module, self.item_named(name)?)
    }

    fn value(&self, field: &str) -> Option<SyntaxNode> {
        self.syntax.field(field)?.value()?.into_node()
    }

    fn follow(&self, field: &str) -> Option<Self> {
        self.named(&self.value(field)?.to_string())
    }

    /// The elements of the tuple that a field holds or names.
    fn elements(&self, field: &str) -> Vec<String> {
        let tuple = self.value(field).and_then(|value| match value.kind() {
            SyntaxKind::MetadataTuple => Some(value),
            _ => {
                let root = self.item_named(&value.to_string())?.syntax();
                root.child(SyntaxKind::MetadataDefinition)?.child(SyntaxKind::MetadataTuple)
            }
        });
        tuple.into_iter().flat_map(|it| it.children()).map(|it| it.to_string()).collect()
    }

    /// Writes the list in the field itself, since other nodes may share the tuple that it names.
    fn set(&self, field: &str, elements: &[String]) -> Option<Edit> {
        let text = format!("{field}: !{{{}}}", elements.iter().unique().format(", "));
        let edit = match self.syntax.field(field) {
            Some(old) => Edit::replace(old.syntax().text_range(), text),
            None => {
                let end = self.syntax.syntax().token(SyntaxKind::RightParen)?.text_range().start();
                Edit::insert(end, format!(", {text}"))
            }
        };
        Some(edit.moved(self.item.start))
    }
}
