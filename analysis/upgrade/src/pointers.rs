//! Typed pointers become `ptr`, and AMDGPU's address spaces get today's numbers.

use document::{Context, Edit, Module};
use ir::{Entity, Opcode};
use syntax::flat::{self, Node, View};
use syntax::{OldForm, SyntaxKind, TextSize};

use crate::{Step, calls};

const VECTORS: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64";
const GCN_POINTERS: &str = "p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32";
const PRIVATE: u64 = 5;

/// How a module's address spaces move.
#[derive(Clone, Copy, PartialEq)]
enum Spaces {
    Stay,
    /// Before LLVM 7, private memory was 0 and flat addresses were 4.
    PrivateWasZero,
    /// For a while after that changed, constant memory was still 2.
    ConstantWasTwo,
}

impl Spaces {
    fn of(module: &Module) -> Self {
        let layout = module
            .data_layout()
            .filter(|layout| layout.contains("-v2048:2048") && layout.contains("-n32:64"));
        let has = |part| {
            layout.is_some_and(|layout| layout.split('-').any(|written| written.starts_with(part)))
        };
        let spaces = match (has("A5"), has("p:32:32"), has("p2:64:64")) {
            (false, true, _) => Self::PrivateWasZero,
            (true, _, true) => Self::ConstantWasTwo,
            _ => return Self::Stay,
        };
        // A test that was ported to `ptr` has today's numbers, whatever its layout says.
        let is_ported = |text: &str| syntax::tokens(text).any(|token| &text[token.range] == "ptr");
        if module.items().any(|item| {
            item.entity.symbol().is_some()
                && item.name().and_then(syntax::literal::intrinsic) != Some("llvm.global_ctors")
                && is_ported(item.text())
        }) {
            Self::Stay
        } else {
            spaces
        }
    }

    fn map(self, space: u64) -> u64 {
        match (self, space) {
            (Self::PrivateWasZero, 0) => PRIVATE,
            (Self::PrivateWasZero, 4) => 0,
            (Self::PrivateWasZero, 5) | (Self::ConstantWasTwo, 4) => 2,
            (Self::PrivateWasZero | Self::ConstantWasTwo, 2) => 4,
            _ => space,
        }
    }
}

pub(super) fn make_opaque(module: &Module) -> Step {
    let spaces = Spaces::of(module);
    let step = Step::of(module, |context| {
        if context.item.is_old || spaces != Spaces::Stay {
            edits(context, spaces)
        } else {
            Vec::new()
        }
    });
    let notice = "AMDGPU's address spaces were renumbered (private is now 5, constant 4 and flat 0), and the data layout replaced";
    Step { notice: (spaces != Spaces::Stay).then_some(notice), ..step }
}

fn edits(context: &Context, spaces: Spaces) -> Vec<Edit> {
    let tree = context.item.item().parse();
    // An old form that is still there may need the pointers' types, to be read or mended by hand.
    if tree
        .old_forms
        .iter()
        .any(|(form, _)| form.predates_explicit_types() || *form == OldForm::AliasWithoutType)
    {
        return Vec::new();
    }
    // LLVM accepts the file with these read the new way. That is likely wrong, so their types stay.
    let doubtful = calls::pointer_types(context, &tree, false);
    let mut kept = doubtful.iter().map(|call| call.range).peekable();
    let (mut edits, mut reached) = (Vec::new(), TextSize::default());
    for node in tree.root().descendants() {
        if node.range().start() < reached || node.is_broken() && node.kind().is_type() {
            continue;
        }
        match node.kind() {
            SyntaxKind::TypedPointerType => {
                reached = node.range().end();
                edits.extend(
                    kept.next_if_eq(&node.range())
                        .is_none()
                        .then(|| pointer(context, flat::Type(node), spaces)),
                );
            }
            _ if spaces == Spaces::Stay => {}
            SyntaxKind::Variable => edits.extend(variable(node, spaces)),
            SyntaxKind::Instruction => edits.extend(alloca(node, spaces)),
            SyntaxKind::Quoted if matches!(context.item.entity, Entity::DataLayout) => {
                let (pointers, rest) = if node.text().contains("p1:64:64") {
                    (GCN_POINTERS, "-ni:7:8:9")
                } else {
                    ("p:32:32", "")
                };
                edits.push(Edit::replace(
                    node.range(),
                    format!("\"e-m:e-{pointers}-{VECTORS}-S32-A5-G1{rest}\""),
                ));
            }
            _ => {}
        }
    }
    edits
}

fn pointer(context: &Context, ty: flat::Type, spaces: Spaces) -> Edit {
    let written = ty.child(SyntaxKind::AddressSpace);
    let is_code = ty.pointee().is_some_and(|pointee| pointee.kind() == SyntaxKind::FunctionType);
    let space = match (written.map_or(Some(0), Node::number), written) {
        (None, Some(named)) => format!(" {}", named.text()),
        (number, _) => match number.map(|number| if is_code { number } else { spaces.map(number) })
        {
            Some(number @ 1..) => format!(" addrspace({number})"),
            _ => String::new(),
        },
    };
    let (text, range) = (context.source(), ty.range());
    let gap = |neighbour: Option<char>| {
        if neighbour.is_some_and(|it| it.is_ascii_alphanumeric() || "_.$-".contains(it)) {
            " "
        } else {
            ""
        }
    };
    let (before, after) = (
        text[..range.start().into()].chars().next_back(),
        text[range.end().into()..].chars().next(),
    );
    Edit::replace(range, format!("{}ptr{space}{}", gap(before), gap(after)))
}

fn variable(node: Node, spaces: Spaces) -> Option<Edit> {
    let keyword = node.children().find(|child| matches!(child.text(), "global" | "constant"))?;
    let written = node.child(SyntaxKind::AddressSpace);
    let space = spaces.map(written.map_or(Some(0), Node::number)?);
    match written {
        Some(written) => Some(Edit::replace(written.range(), format!("addrspace({space})"))),
        None if space == 0 || syntax::literal::intrinsic(node.name()?.text()).is_some() => None,
        None => Some(Edit::insert(keyword.range().start(), format!("addrspace({space}) "))),
    }
}

fn alloca(node: Node, spaces: Spaces) -> Option<Edit> {
    let is_alloca = flat::Operation::cast(node)?.opcode()? == Opcode::Alloca;
    let last = node
        .children()
        .filter(|child| !matches!(child.kind(), SyntaxKind::Attachment | SyntaxKind::Comma))
        .last()?;
    (is_alloca && spaces == Spaces::PrivateWasZero && last.kind() != SyntaxKind::AddressSpace)
        .then(|| Edit::insert(last.range().end(), format!(", addrspace({PRIVATE})")))
}
