//! Finds the names that a fragment lacks, and guesses a declaration for each.

use std::fmt::Display;

use document::edit::{deletion, keep_comments};
use document::{Applicability, Context, Edit, Fix, Module, PlacedItem};
use ir::{Key, Namespace, Opcode, Reference};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, SyntaxKind, SyntaxNode, literal};

use super::callee::callee_declaration;
use super::metadata;
use super::structs::StructGuesses;
use crate::change::is_personality;

/// One fix for everything that `items` name and `module` does not define.
pub fn declare_missing<'a>(
    module: &'a Module,
    items: impl Iterator<Item = PlacedItem<'a>>,
) -> Option<Fix> {
    let mut missing = MissingNames {
        module,
        names: Vec::new(),
        seen: FxHashSet::default(),
        declarations: FxHashMap::default(),
        structs: Default::default(),
        edits: Vec::new(),
    };
    let lacks = |item: &PlacedItem| {
        item.references.iter().any(|reference| module.definer(reference.key).is_none())
    };
    let items = items.filter(lacks).collect_vec();
    items.iter().for_each(|&item| missing.read(item));
    let MissingNames { mut names, mut declarations, structs, mut edits, .. } = missing;
    // LLVM wants numbered globals in their order.
    names.sort_by_key(|(key, _)| key.number().filter(|_| key.namespace() == Namespace::Global));
    let mut declare = |(key, name): &(Key, String)| {
        Some((
            key.namespace(),
            declarations.remove(key).or_else(|| fallback(*key, name, &structs))?,
        ))
    };
    let (types, others): (Vec<_>, Vec<_>) = names
        .iter()
        .filter_map(&mut declare)
        .partition(|(namespace, _)| *namespace == Namespace::Type);
    let lines = |lines: Vec<(Namespace, String)>| {
        lines.into_iter().sorted_by_key(|line| line.0 as u8).map(|(_, line)| line + "\n").join("")
    };
    let count = types.len() + others.len();
    if !types.is_empty() {
        // LLVM needs a struct's size as it reads each use.
        edits.push(Edit::insert(items.first()?.start, lines(types) + "\n"));
    }
    if !others.is_empty() {
        let is_ended = module.item_at(module.range().end()).text().ends_with(syntax::lines::BREAKS);
        edits.push(Edit::insert(
            module.range().end(),
            if is_ended { "\n" } else { "\n\n" }.to_owned() + &lines(others),
        ));
    }
    let what = match &names[..] {
        [(_, name)] => document::wording::quote(name),
        _ => format!("the {count} missing names"),
    };
    (!edits.is_empty()).then(|| {
        Fix::new(
            Applicability::Unsafe,
            format!("Declare {what}, guessing from the uses"),
            keep_comments(module, edits),
        )
    })
}

/// Whether nothing defines the name. LLVM declares intrinsics by itself.
pub fn is_missing(context: &Context, reference: &Reference) -> bool {
    context.module.definer(reference.key).is_none()
        && literal::intrinsic(context.text(reference.range)).is_none()
}

struct MissingNames<'a> {
    module: &'a Module,
    /// The missing names, in the order of their first uses.
    names: Vec<(Key, String)>,
    seen: FxHashSet<Key>,
    declarations: FxHashMap<Key, String>,
    structs: StructGuesses,
    /// The deletions of attachments for which no node can be made up.
    edits: Vec<Edit>,
}

impl MissingNames<'_> {
    fn read(&mut self, item: PlacedItem) {
        let lacking =
            item.references.iter().filter(|reference| self.module.definer(reference.key).is_none());
        for reference in lacking {
            let name = match &item.text()[reference.range] {
                "comdat" => item.name().unwrap_or_default().replacen('@', "$", 1),
                name => name.into(),
            };
            // LLVM declares the intrinsics that it knows, but a dump may have a pass's own.
            let is_needed = self.module.is_partial() || literal::intrinsic(&name).is_none();
            if is_needed && self.seen.insert(reference.key) {
                self.names.push((reference.key, name));
            }
        }
        let root = item.syntax();
        self.structs.read(&root);
        for node in root.descendants() {
            if is_personality(&node) {
                self.personality(&node);
            } else if let Some(operation) = ast::Operation::cast(node.clone()) {
                self.operation(&operation);
            } else if let Some(attachment) = ast::Attachment::cast(node) {
                self.attachment(item, &attachment);
            }
        }
        // A use as a plain pointer says only where the global lives.
        for operand in root.descendants().filter_map(ast::Operand::cast) {
            self.variable(&operand, "", "i8");
        }
    }

    /// Proposes a declaration for `name`. The first proposal stands.
    fn propose(&mut self, namespace: Namespace, name: &str, declaration: String) {
        self.declarations.entry(Key::of_token(namespace, name)).or_insert(declaration);
    }

    fn personality(&mut self, property: &SyntaxNode) {
        if let Some(name) = property.descendant_tokens().find(|it| it.kind() == SyntaxKind::Global)
        {
            self.propose(Namespace::Global, name.text(), format!("declare i32 {name}(...)"));
        }
    }

    fn operation(&mut self, node: &ast::Operation) -> Option<()> {
        let first = node.operands().next()?;
        match node.opcode()? {
            Opcode::Load | Opcode::GetElementPtr => {
                self.variable(&first, "", node.written_type().or_else(|| first.ty()?.pointee())?)
            }
            Opcode::Store => self.variable(&node.operands().nth(1)?, "", first.ty()?),
            opcode if opcode.is_call() => self.call(node, &first.value()?),
            _ => None,
        }
    }

    /// Proposes a variable of type `ty`, if `address` is a global. `storage` precedes its keyword.
    fn variable(&mut self, address: &ast::Operand, storage: &str, ty: impl Display) -> Option<()> {
        let name = address.syntax().child(SyntaxKind::GlobalReference)?.to_string();
        let space = address.ty()?.syntax().child(SyntaxKind::AddressSpace);
        let space = space.map(|space| format!("{space} ")).unwrap_or_default();
        self.propose(
            Namespace::Global,
            &name,
            format!("{name} = external {storage}{space}global {ty}"),
        );
        Some(())
    }

    fn call(&mut self, node: &ast::Operation, callee: &ast::Value) -> Option<()> {
        let (name, first) = (callee.to_string(), node.argument_list()?.arguments().next());
        if literal::is_intrinsic(&name, "llvm.experimental.noalias.scope.decl") {
            let list = first?.syntax().child(SyntaxKind::MetadataReference)?.to_string();
            self.propose(Namespace::Metadata, &list, metadata::scope_list(&list));
        } else if literal::is_intrinsic(&name, "llvm.threadlocal.address") {
            first.and_then(|address| self.variable(&address, "thread_local ", "i8"));
        }
        let declaration = callee_declaration(node)?;
        (callee.syntax().kind() == SyntaxKind::GlobalReference)
            .then(|| self.propose(Namespace::Global, &name, declaration))
    }

    fn attachment(&mut self, item: PlacedItem, node: &ast::Attachment) -> Option<()> {
        let name = node.syntax().child(SyntaxKind::MetadataReference)?.to_string();
        if self.module.definer(Key::of_token(Namespace::Metadata, &name)).is_some() {
            return None;
        }
        match metadata::placeholder(&node.key()?.text()[1..], &name) {
            Some(declaration) => self.propose(Namespace::Metadata, &name, declaration),
            None => self
                .edits
                .push(deletion::element(&item, node.syntax().text_range()).moved(item.start)),
        }
        Some(())
    }
}

/// The declaration of a name whose uses say nothing more about it.
fn fallback(key: Key, name: &str, structs: &StructGuesses) -> Option<String> {
    Some(match key.namespace() {
        Namespace::Type => format!("{name} = type {}", structs.body(key)),
        Namespace::Global => format!("{name} = external global i8"),
        Namespace::Comdat => format!("{name} = comdat any"),
        // LLVM refuses an empty group, and ignores a string attribute that it does not know.
        Namespace::AttributeGroup => format!("attributes {name} = {{ \"unknown\" }}"),
        Namespace::Metadata => format!("{name} = !{{}}"),
        Namespace::Local | Namespace::Summary => return None,
    })
}
