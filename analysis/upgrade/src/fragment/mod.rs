//! Completes a pasted fragment: declares what it lacks, judging by how each name is used.

mod metadata;
mod structs;

use document::edit::keep_comments;
use document::{Applicability, Context, Edit, Fix, Module, PlacedItem};
use ir::{Key, Namespace, Opcode, Reference};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::SyntaxKind;
use syntax::flat::{self, Node, View};

/// One fix for everything that `items` name and `module` does not define.
pub fn declare_missing<'a>(
    module: &'a Module,
    items: impl Iterator<Item = PlacedItem<'a>>,
) -> Option<Fix> {
    let mut missing = Missing {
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
    let Missing { mut names, mut declarations, structs, mut edits, .. } = missing;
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
        && syntax::literal::intrinsic(context.text(reference.range)).is_none()
}

struct Missing<'a> {
    module: &'a Module,
    /// In the order of their first uses.
    names: Vec<(Key, String)>,
    seen: FxHashSet<Key>,
    declarations: FxHashMap<Key, String>,
    structs: structs::Shapes,
    edits: Vec<Edit>,
}

impl Missing<'_> {
    fn read(&mut self, item: PlacedItem) {
        let lacking =
            item.references.iter().filter(|reference| self.module.definer(reference.key).is_none());
        for reference in lacking {
            let name = match &item.text()[reference.range] {
                "comdat" => item.name().unwrap_or_default().replacen('@', "$", 1),
                name => name.into(),
            };
            // LLVM declares the intrinsics that it knows, but a dump may have a pass's own.
            let is_needed = self.module.is_partial() || syntax::literal::intrinsic(&name).is_none();
            if is_needed && self.seen.insert(reference.key) {
                self.names.push((reference.key, name));
            }
        }
        let tree = item.parse();
        self.structs.read(&tree);
        for node in tree.root().descendants() {
            match node.kind() {
                SyntaxKind::Instruction | SyntaxKind::ConstantExpression => {
                    _ = self.operation(flat::Operation(node))
                }
                SyntaxKind::Property if node.has_word("personality") => {
                    let routine =
                        node.descendants().find(|inner| inner.kind() == SyntaxKind::Global);
                    routine.into_iter().for_each(|name| {
                        self.offer(
                            Namespace::Global,
                            name,
                            format!("declare i32 {}(...)", name.text()),
                        )
                    });
                }
                SyntaxKind::Attachment => _ = self.attachment(item, flat::Attachment(node)),
                _ => {}
            }
        }
        // A use as a plain pointer says only where the global lives.
        for operand in tree.root().descendants().filter_map(flat::Operand::cast) {
            self.variable(operand, "i8");
        }
    }

    /// The first offer for a name stands.
    fn offer(&mut self, namespace: Namespace, name: Node, declaration: String) {
        self.declarations.entry(Key::of_token(namespace, name.text())).or_insert(declaration);
    }

    fn operation(&mut self, node: flat::Operation) -> Option<()> {
        let (first, ty) = (node.operands().next()?, node.first::<flat::Type>());
        match node.opcode()? {
            Opcode::Load | Opcode::GetElementPtr => {
                self.variable(first, ty.or_else(|| first.ty()?.pointee())?.text())
            }
            Opcode::Store => self.variable(node.operands().nth(1)?, first.ty()?.text()),
            opcode if opcode.is_call() => self.call(node, first.value()?),
            _ => None,
        }
    }

    fn variable(&mut self, address: flat::Operand, ty: &str) -> Option<()> {
        self.global(address, "", ty)
    }

    fn global(&mut self, address: flat::Operand, storage: &str, ty: &str) -> Option<()> {
        let name = address.child(SyntaxKind::GlobalReference)?;
        let space = address
            .ty()?
            .child(SyntaxKind::AddressSpace)
            .map_or_else(String::new, |space| format!("{} ", space.text()));
        self.offer(
            Namespace::Global,
            name,
            format!("{} = external {storage}{space}global {ty}", name.text()),
        );
        Some(())
    }

    fn call(&mut self, node: flat::Operation, callee: flat::Value) -> Option<()> {
        let mut arguments = node.child(SyntaxKind::ArgumentList)?.all::<flat::Operand>();
        if syntax::literal::is_intrinsic(callee.text(), "llvm.experimental.noalias.scope.decl") {
            let list = arguments.next()?.child(SyntaxKind::MetadataReference)?;
            self.offer(Namespace::Metadata, list, metadata::scope_list(list.text()));
        }
        if syntax::literal::is_intrinsic(callee.text(), "llvm.threadlocal.address") {
            _ = arguments.next().and_then(|address| self.global(address, "thread_local ", "i8"));
        }
        let declaration = callee_declaration(node)?;
        (callee.kind() == SyntaxKind::GlobalReference)
            .then(|| self.offer(Namespace::Global, *callee, declaration))
    }

    fn attachment(&mut self, item: PlacedItem, node: flat::Attachment) -> Option<()> {
        let name = node.child(SyntaxKind::MetadataReference)?;
        self.module
            .definer(Key::of_token(Namespace::Metadata, name.text()))
            .is_none()
            .then_some(())?;
        match metadata::stand_in(node.key(), name.text()) {
            Some(declaration) => self.offer(Namespace::Metadata, name, declaration),
            None => self
                .edits
                .push(document::edit::deletion::element(&item, node.range()).moved(item.start)),
        }
        Some(())
    }
}

/// The `declare` that a call implies.
pub fn callee_declaration(node: flat::Operation) -> Option<String> {
    let (callee, ty) = (node.operands().next()?, node.first::<flat::Type>()?);
    let arguments = node.child(SyntaxKind::ArgumentList)?.all::<flat::Operand>();
    let (result, parameters) = match ty.kind() {
        SyntaxKind::FunctionType => {
            let mut parts = ty
                .children()
                .filter(|child| child.kind().is_type() || child.kind() == SyntaxKind::Ellipsis);
            (parts.next()?.text(), parts.map(Node::text).join(", "))
        }
        _ => (ty.text(), arguments.map(parameter).join(", ")),
    };
    let convention = node
        .child(SyntaxKind::CallingConvention)
        .map_or_else(String::new, |it| format!("{} ", it.text()));
    Some(format!("declare {convention}{result} {}({parameters})", callee.text()))
}

/// An argument's type, with the attributes that a call must share with its callee.
fn parameter(argument: flat::Operand) -> String {
    const SHARED: [&str; 10] = [
        "byval",
        "sret",
        "inalloca",
        "inreg",
        "zeroext",
        "signext",
        "nest",
        "swiftself",
        "swifterror",
        "immarg",
    ];
    let shared = argument
        .all::<flat::Attribute>()
        .filter(|attribute| SHARED.iter().any(|word| attribute.has_word(word)));
    argument
        .ty()
        .map(|ty| ty.text())
        .into_iter()
        .chain(shared.map(|attribute| attribute.text()))
        .join(" ")
}

/// For a name whose uses say nothing more about it.
fn fallback(key: Key, name: &str, structs: &structs::Shapes) -> Option<String> {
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
