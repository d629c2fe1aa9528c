//! Typed pointers become `ptr`, and AMDGPU's address spaces get today's numbers.

use document::{Context, Edit, Module, PlacedItem};
use ir::{Entity, Opcode};
use syntax::ast::{self, AstNode};
use syntax::{NodeExt, OldForm, SyntaxKind, SyntaxNode, TextSize, literal};

use crate::calls;
use crate::step::Step;

/// The part of today's data layout that GCN and R600 share.
const SHARED_LAYOUT: &str = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64";
/// The pointers in today's data layout for GCN.
const GCN_POINTERS: &str = "p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32";
/// Today's address space of private memory.
const PRIVATE: u64 = 5;

/// How a module's address spaces move.
#[derive(Clone, Copy, PartialEq)]
enum AddressSpaceMap {
    Identity,
    /// Before LLVM 7, private memory was 0 and flat addresses were 4.
    PrivateWasZero,
    /// For a while after that changed, constant memory was still 2.
    ConstantWasTwo,
}

impl AddressSpaceMap {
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
            _ => return Self::Identity,
        };
        // A test that was ported to `ptr` has today's numbers, whatever its layout says.
        let is_ported = |item: PlacedItem| {
            item.entity.symbol().is_some()
                && item.name().and_then(literal::intrinsic) != Some("llvm.global_ctors")
                && item.parse().root().descendants().any(|it| it.kind() == SyntaxKind::PointerType)
        };
        if module.items().any(is_ported) { Self::Identity } else { spaces }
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
    let spaces = AddressSpaceMap::of(module);
    let step = Step::of(module, |context| {
        if context.item.is_old() || spaces != AddressSpaceMap::Identity {
            edits(context, spaces)
        } else {
            Vec::new()
        }
    });
    let notice = "AMDGPU's address spaces were renumbered (private is now 5, constant 4 and flat 0), and the data layout replaced";
    Step { notice: (spaces != AddressSpaceMap::Identity).then_some(notice), ..step }
}

/// Whether the upgrade gives a module's address spaces other numbers.
pub(super) fn renumbers_address_spaces(module: &Module) -> bool {
    AddressSpaceMap::of(module) != AddressSpaceMap::Identity
}

fn edits(context: &Context, spaces: AddressSpaceMap) -> Vec<Edit> {
    // An old form that is still there may need the pointers' types, to be read or fixed by hand.
    let needs_types =
        |form: OldForm| form.predates_explicit_types() || form == OldForm::AliasWithoutType;
    if context.item.parse().old_forms.iter().any(|&(form, _)| needs_types(form)) {
        return Vec::new();
    }
    // LLVM accepts the file with these read the new way. That is likely wrong, so their types stay.
    let old_calls = calls::pointer_types(context, false);
    let mut kept = old_calls.iter().map(|call| call.range).peekable();
    let (mut edits, mut reached) = (Vec::new(), TextSize::default());
    for node in context.item.syntax().descendants() {
        let range = node.text_range();
        if range.start() < reached || node.is_broken() && node.kind().is_type() {
            continue;
        }
        match node.kind() {
            SyntaxKind::TypedPointerType => {
                reached = range.end();
                if kept.next_if_eq(&range).is_none() {
                    edits.push(pointer(context, &node, spaces));
                }
            }
            _ if spaces == AddressSpaceMap::Identity => {}
            SyntaxKind::Variable => edits.extend(variable(&node, spaces)),
            SyntaxKind::Instruction => edits.extend(alloca(&node, spaces)),
            SyntaxKind::TargetDefinition if matches!(context.item.entity, Entity::DataLayout) => {
                edits.extend(data_layout(&node));
            }
            _ => {}
        }
    }
    edits
}

fn data_layout(node: &SyntaxNode) -> Option<Edit> {
    let layout = node.token(SyntaxKind::Quoted)?;
    let is_gcn = layout.text().contains("p1:64:64");
    let (pointers, rest) = if is_gcn { (GCN_POINTERS, "-ni:7:8:9") } else { ("p:32:32", "") };
    let current = format!("\"e-m:e-{pointers}-{SHARED_LAYOUT}-S32-A5-G1{rest}\"");
    Some(Edit::replace(layout.text_range(), current))
}

/// The number in an `addrspace`, or 0 if none is `written`. A space that has a name has no number.
fn space_number(written: Option<&SyntaxNode>) -> Option<u64> {
    let Some(written) = written else { return Some(0) };
    literal::integer(written.token(SyntaxKind::Integer)?.text())?.try_into().ok()
}

fn pointer(context: &Context, ty: &SyntaxNode, spaces: AddressSpaceMap) -> Edit {
    let written = ty.child(SyntaxKind::AddressSpace);
    let is_code = ty.child(SyntaxKind::FunctionType).is_some();
    let number = space_number(written.as_ref()).map(|it| if is_code { it } else { spaces.map(it) });
    let space = match (number, written) {
        (Some(number @ 1..), _) => format!(" addrspace({number})"),
        (None, Some(named)) => format!(" {named}"),
        _ => String::new(),
    };
    // A `*` or a bracket needs no space beside it, but `ptr` would join a neighbouring word.
    let gap = |neighbour: Option<char>| {
        let joins = neighbour.is_some_and(|it| it.is_ascii_alphanumeric() || "_.$-".contains(it));
        if joins { " " } else { "" }
    };
    let (text, range) = (context.source(), ty.text_range());
    let before = gap(text[..range.start().into()].chars().next_back());
    let after = gap(text[range.end().into()..].chars().next());
    Edit::replace(range, format!("{before}ptr{space}{after}"))
}

fn variable(node: &SyntaxNode, spaces: AddressSpaceMap) -> Option<Edit> {
    let keyword = node
        .tokens(SyntaxKind::Keyword)
        .find(|word| matches!(word.text(), "global" | "constant"))?;
    let written = node.child(SyntaxKind::AddressSpace);
    let space = spaces.map(space_number(written.as_ref())?);
    match written {
        Some(written) => Some(Edit::replace(written.text_range(), format!("addrspace({space})"))),
        None if space == 0 || literal::intrinsic(node.name()?.text()).is_some() => None,
        None => Some(Edit::insert(keyword.text_range().start(), format!("addrspace({space}) "))),
    }
}

fn alloca(node: &SyntaxNode, spaces: AddressSpaceMap) -> Option<Edit> {
    let is_alloca = ast::Operation::cast(node.clone())?.opcode()? == Opcode::Alloca;
    let last = node.children().filter(|child| child.kind() != SyntaxKind::Attachment).last()?;
    (is_alloca
        && spaces == AddressSpaceMap::PrivateWasZero
        && last.kind() != SyntaxKind::AddressSpace)
        .then(|| Edit::insert(last.text_range().end(), format!(", addrspace({PRIVATE})")))
}
