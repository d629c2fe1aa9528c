//! Finds the forms in an item that a release lacks, each with what can take its place.

use std::cell::OnceCell;

use document::{Context, Edit};
use ir::{Operand, Type};
use rustc_hash::FxHashMap;
use syntax::flat::Node;
use syntax::release::{Form, FormUse, visit_forms};
use syntax::{Release, SyntaxKind, TextRange, TextSize};

use crate::Loss;

/// One use of a form that a release lacks. Ranges count from the start of the item.
pub struct Respelling {
    pub form: Form,
    pub range: TextRange,
    /// The first release with the form.
    pub release: Release,
    /// The form, in words.
    pub what: String,
    /// Whether earlier releases reject the form. They read the others, but as something else.
    pub is_rejected: bool,
    pub edits: Vec<Edit>,
    pub loss: Option<Loss>,
}

/// The edits for one form, and what they lose.
pub(super) struct Spelling(pub Vec<Edit>, pub Option<Loss>);

/// Respells the forms of one item.
pub(super) struct Respeller<'a> {
    pub context: &'a Context<'a>,
    pub to: Release,
    /// The item's constants, by their ranges.
    constants: OnceCell<FxHashMap<TextRange, &'a Operand>>,
}

/// The forms in an item that the release `to` lacks, in the order of the text.
pub fn respellings(context: &Context, to: Release) -> Vec<Respelling> {
    let respeller = Respeller { context, to, constants: OnceCell::new() };
    let mut all = respeller.rounded_decimals();
    if context.item.evidence.has_forms_after(to) {
        visit_forms(&context.item.parse(), &mut |found| all.extend(respeller.respelling(found)));
    }
    all.sort_by_key(|it| (it.range.start(), std::cmp::Reverse(it.range.end())));
    for respelling in all.iter_mut().filter(|it| it.edits.iter().any(Edit::copies_undecoded)) {
        (respelling.edits, respelling.loss) = (Vec::new(), Some(Loss::Unspellable));
    }
    all
}

impl Spelling {
    pub fn exact(edits: impl IntoIterator<Item = Edit>) -> Option<Self> {
        Some(Self(edits.into_iter().collect(), None))
    }

    pub fn lossy(loss: Loss, edits: impl IntoIterator<Item = Edit>) -> Option<Self> {
        Some(Self(edits.into_iter().collect(), Some(loss)))
    }
}

impl<'a> Respeller<'a> {
    fn respelling(&self, found: FormUse) -> Option<Respelling> {
        let FormUse { form, release, node, owner } = found;
        // LLVM 22 itself reports a field that it does not know. An older one may well have it.
        let is_left = form == Form::Unknown
            && node.kind() != SyntaxKind::UnknownWord
            && self.context.module.release().number <= Release::LINKED;
        if release <= self.to || is_left {
            return None;
        }
        let spelling = match form {
            Form::Attribute => self.attribute(node),
            Form::Property => self.property(node),
            Form::Flag => self.flag(node, owner),
            Form::Word => self.word(node, owner),
            Form::VectorAtomic => self.lane_by_lane(owner),
            Form::ByteType => self.byte_type(node, owner),
            Form::FloatLiteral => self.float(node, owner),
            Form::Splat => self.splat(node),
            Form::InRange => Spelling::lossy(Loss::Dropped, [self.delete(node)]),
            Form::DebugRecord => self.debug_record(node),
            Form::NodeClass => self.node_class(node),
            Form::Field => self.field(node),
            Form::Value => found
                .earlier_value()
                .and_then(|(range, text)| Spelling::exact([Edit::replace(range, text)])),
            Form::LoopHint => self.loop_hint(node),
            Form::Intrinsic => self.intrinsic_name(node),
            Form::IntrinsicSignature => self.intrinsic_signature(node, owner),
            Form::TargetType => self.target_type(node),
            Form::NamedAddressSpace => self.named_address_space(node),
            Form::ModuleAsm => self.module_assembly(node),
            Form::Triple => self.triple(node),
            Form::DataLayout => self.data_layout(node),
            Form::OpaquePointer => None,
            Form::Unknown => self.unknown(node),
        };
        let Spelling(edits, loss) =
            spelling.unwrap_or(Spelling(Vec::new(), Some(Loss::Unspellable)));
        let (range, what, is_rejected) = (node.range(), found.describe(), found.is_rejected());
        Some(Respelling { form, range, release, what, is_rejected, edits, loss })
    }

    fn unknown(&self, node: Node) -> Option<Spelling> {
        match node.kind() {
            SyntaxKind::UnknownWord => Spelling::lossy(Loss::Approximated, [self.delete(node)]),
            SyntaxKind::Field => self.field(node),
            _ => self.node_class(node),
        }
    }

    /// Deletes a word of a line, with the spaces before it.
    pub fn delete(&self, node: Node) -> Edit {
        let before = self.context.text(TextRange::up_to(node.range().start()));
        let start = TextSize::of(before.trim_end_matches([' ', '\t']));
        Edit::delete(TextRange::new(start, node.range().end()))
    }

    /// The type of the constant at `range`.
    pub fn type_at(&self, range: TextRange) -> Option<&'a Type> {
        let constants = self.constants.get_or_init(|| {
            let mut constants = FxHashMap::default();
            self.context
                .item
                .item()
                .entity
                .walk(&mut |operand| _ = constants.insert(operand.range, operand));
            constants
        });
        constants.get(&range).map(|operand| &operand.ty)
    }
}
