//! Uses of code that no reference to a name shows.

use syntax::flat::{Node, Tree};
use syntax::{SyntaxKind, literal};

use crate::{HiddenUses, Key, Namespace};

pub fn hidden_uses(tree: &Tree) -> HiddenUses {
    let (mut uses, mut globals) = (HiddenUses::default(), Vec::new());
    for node in tree.root().descendants() {
        match node.kind() {
            SyntaxKind::BlockAddress | SyntaxKind::SummaryEntry => uses.refers_to_blocks = true,
            SyntaxKind::UseListOrder => uses.orders_uses = true,
            SyntaxKind::ModuleAsm | SyntaxKind::InlineAsm => uses.has_assembly = true,
            // The parser leaves a word without a kind where it skipped broken text.
            SyntaxKind::Word => match node.text() {
                "blockaddress" => uses.refers_to_blocks = true,
                "uselistorder" | "uselistorder_bb" => uses.orders_uses = true,
                "asm" => uses.has_assembly = true,
                _ => {}
            },
            SyntaxKind::Attribute => {
                globals.extend(node.children_of(SyntaxKind::Quoted).nth(1).map(named_global));
            }
            // A module flag can name a symbol too, such as the stack protector's guard.
            SyntaxKind::MetadataTuple => {
                let strings = node.children_of(SyntaxKind::MetadataString).skip(1);
                globals.extend(
                    strings.filter_map(|it| it.child(SyntaxKind::Quoted)).map(named_global),
                );
            }
            _ => {}
        }
    }
    HiddenUses { globals: globals.into(), ..uses }
}

fn named_global(string: Node) -> Key {
    Key::named(Namespace::Global, literal::string(string.text()).as_bytes())
}
