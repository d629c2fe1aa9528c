//! Finds the forms in an item that some release lacks.

use super::table;
use super::{Release, split_amdgpu_triple};
use crate::SyntaxKind::{self, *};
use crate::flat::{self, Node, Tree};
use crate::language::metadata::NodeClass;
use crate::{TextRange, language, literal};

/// A kind of syntax that some release added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An attribute, or an argument of one.
    Attribute,
    /// A flag of an instruction or an expression.
    Flag,
    /// A single word, such as an opcode, an atomic operation or a calling convention.
    Word,
    /// `code_model` or `prefalign`
    Property,
    OpaquePointer,
    ByteType,
    TargetType,
    /// `addrspace("A")`
    NamedAddressSpace,
    /// A float in one of the spellings of LLVM 23. A decimal that needs rounding is not found here.
    FloatLiteral,
    Splat,
    /// `inrange(N, N)`
    InRange,
    /// An atomic access to a vector.
    VectorAtomic,
    DebugRecord,
    /// A class of metadata node.
    NodeClass,
    /// A field of a metadata node or of a summary.
    Field,
    /// A field or a string attribute, for its value.
    Value,
    /// A loop hint that lacks its `i1`.
    LoopHint,
    /// Module assembly with properties, or with several strings.
    ModuleAsm,
    Triple,
    DataLayout,
    /// The name of an intrinsic.
    Intrinsic,
    /// A call or a declaration of an intrinsic whose parameters have changed.
    IntrinsicSignature,
    /// A word or a field that no known release has.
    Unknown,
}

/// One use of a form.
#[derive(Clone, Copy)]
pub struct FormUse<'a> {
    pub form: Form,
    /// The first release with the form.
    pub release: Release,
    /// The node or the token that has the form.
    pub node: Node<'a>,
    /// The node's parent.
    pub owner: Node<'a>,
}

/// The hints that lost their `i1`, each with the release. They stand between `llvm.loop.` and
/// `.enable` or `.disable`.
const LOOP_HINTS: [(&str, u8); 4] = [
    ("distribute", 23),
    ("vectorize", 24),
    ("vectorize.predicate", 24),
    ("vectorize.scalable", 24),
];

impl FormUse<'_> {
    /// Whether an earlier release rejects the form. It reads the others, but as something else.
    pub fn is_rejected(&self) -> bool {
        match self.form {
            Form::Triple | Form::Intrinsic | Form::LoopHint => false,
            Form::TargetType => self.release < Release::LINKED,
            _ => true,
        }
    }

    /// For a [`Form::Value`], where the value is, and what earlier releases write there.
    pub fn earlier_value(&self) -> Option<(TextRange, &'static str)> {
        later_value(self.node, self.owner).map(|(value, _, earlier)| (value.range(), earlier))
    }

    /// The form in words. It is the same for all uses that one message can stand for.
    pub fn describe(&self) -> String {
        let first = self.node.descendants().find(|it| it.kind().is_token()).unwrap_or(self.node);
        let word = first.text().trim_end_matches(':');
        let opcode = self.owner.child(Opcode).map_or("", Node::text);
        match self.form {
            Form::Attribute
                if word == "memory" && table::first_with_word(word) != Some(self.release) =>
            {
                let kinds =
                    self.node.children_of(Enumerator).map(|it| it.text().trim_end_matches(':'));
                let kind = kinds
                    .max_by_key(|kind| table::first_with_memory_kind(kind))
                    .unwrap_or_default();
                format!("`{}` in `memory(…)`", kind.trim_end_matches(['0', '1']))
            }
            Form::Attribute if table::first_with_word(word) != Some(self.release) => {
                format!("`{}`", self.node.text())
            }
            Form::Word if self.node.kind() == MetadataString => {
                format!("`{}` in branch weights", self.node.text())
            }
            Form::Flag => format!("`{opcode} {word}`"),
            Form::ByteType => "byte types".into(),
            Form::TargetType if self.release > Release::LINKED => format!("`{}`", self.node.text()),
            Form::TargetType => "target types".into(),
            Form::NamedAddressSpace => "named address spaces".into(),
            Form::FloatLiteral => "floats such as `f0x3F800000` and `+inf`".into(),
            Form::InRange => "`inrange` with bounds".into(),
            Form::VectorAtomic => format!("this atomic `{opcode}` of a vector"),
            Form::DebugRecord => "debug records".into(),
            Form::Field => format!("the field `{word}`"),
            Form::Value => format!("`{}`", self.node.text()),
            Form::LoopHint => "loop hints without an `i1`".into(),
            Form::ModuleAsm => "`module asm` with properties or several strings".into(),
            Form::Triple => "`amdgpu` triples".into(),
            Form::DataLayout => "these flags in a data layout".into(),
            Form::IntrinsicSignature => format!("`{word}` with this type"),
            _ => format!("`{word}`"),
        }
    }
}

/// Visits each use of a form that a release from 15 on added, and of the few earlier ones that
/// irlens writes.
pub fn visit_forms<'a>(tree: &'a Tree, visit: &mut impl FnMut(FormUse<'a>)) {
    for owner in tree.nodes().filter(|node| !node.kind().is_token()) {
        for node in owner.children() {
            if !may_be_form(node.kind()) {
                debug_assert!(form_of(node, owner).is_none());
            } else if let Some((form, release)) = form_of(node, owner) {
                visit(FormUse { form, release, node, owner });
            }
        }
    }
}

/// Whether [`form_of`] has a case for this kind. Most nodes are ruled out so.
#[inline]
fn may_be_form(kind: SyntaxKind) -> bool {
    matches!(kind, Global | Float | Keyword | Opcode | Flag | Predicate | Convention)
        || matches!(kind, ConstantName | Enumerator | UnknownWord | Name | TargetDefinition)
        || matches!(kind, ModuleAsm | DebugRecord | AddressSpace | InRange | Property | Attribute)
        || matches!(kind, PrimitiveType | PointerType | VectorType | TargetType | Operand)
        || matches!(kind, SplatConstant | MetadataString | SpecializedNode | Field)
}

fn form_of(node: Node, owner: Node) -> Option<(Form, Release)> {
    let word = |form, token: Node| Some((form, table::first_with_word(token.text())?));
    let since = |form, release| Some((form, Release(release)));
    let first = || node.children().next();
    let value = || Some((Form::Value, later_value(node, owner)?.1));
    match node.kind() {
        Field if owner.kind() == SpecializedNode => field(node, owner).or_else(value),
        Field => Some((Form::Field, table::first_with_summary_field(first()?.text())?)),
        SpecializedNode => match word(Form::NodeClass, first()?) {
            None if NodeClass::named(first()?.text()).is_none() => unknown(),
            found => found,
        },
        PointerType => Some((Form::OpaquePointer, Release::OPAQUE_POINTERS)),
        PrimitiveType if is_byte_type(node.text()) => since(Form::ByteType, 23),
        Attribute if first()?.kind() == Quoted => value(),
        Attribute => Some((Form::Attribute, attribute(node)?)),
        SyntaxKind::Flag => {
            let (opcode, flag) =
                (flat::Operation(owner).opcode()?, language::Flag::named(node.text())?);
            Some((Form::Flag, table::first_with_flag(opcode, flag)?))
        }
        Opcode | Predicate | Convention | ConstantName => word(Form::Word, node),
        Keyword if matches!(owner.kind(), Variable | WrappedPointer) => word(Form::Word, node),
        Property => word(Form::Property, first()?),
        Operand if owner.kind() == Instruction => {
            call(node, owner).or_else(|| Some((Form::VectorAtomic, vector_atomic(node, owner)?)))
        }
        VectorType if owner.kind() == Instruction && owner.has_word("atomic") => {
            since(Form::VectorAtomic, 22)
        }
        Float if is_new_float(node.text()) => since(Form::FloatLiteral, 23),
        Global => {
            Some((Form::Intrinsic, table::first_with_intrinsic(literal::intrinsic(node.text())?)?))
        }
        Name if owner.kind() == Function => {
            let parameters = flat::Function(owner).parameters().map(|it| it.0);
            Some((Form::IntrinsicSignature, signature(node.text(), owner, parameters)?))
        }
        SplatConstant => since(Form::Splat, 18),
        InRange if node.child(Integer).is_some() => since(Form::InRange, 19),
        DebugRecord => since(Form::DebugRecord, 19),
        TargetType if node.string()?.starts_with("wasm.") => since(Form::TargetType, 23),
        TargetType => since(Form::TargetType, 16),
        AddressSpace if matches!(&*node.string()?, "A" | "G" | "P") => {
            since(Form::NamedAddressSpace, 16)
        }
        AddressSpace => since(Form::NamedAddressSpace, 22),
        Enumerator if owner.kind() == SpecializedNode => word(Form::Word, node),
        MetadataString
            if node.text() == "!\"expected\"" && owner.text().contains("branch_weights") =>
        {
            since(Form::Word, 19)
        }
        MetadataString if owner.children().nth(4).is_none() && owner.kind() == MetadataTuple => {
            Some((Form::LoopHint, loop_hint(&node.string()?)?.1))
        }
        ModuleAsm if node.children().count() > 3 && !node.is_broken() => since(Form::ModuleAsm, 23),
        TargetDefinition if node.has_word("triple") => {
            split_amdgpu_triple(&node.string()?).and(since(Form::Triple, 23))
        }
        TargetDefinition => Some((Form::DataLayout, data_layout(&node.string()?)?)),
        UnknownWord => unknown(),
        _ => None,
    }
}

fn unknown() -> Option<(Form, Release)> {
    Some((Form::Unknown, Release::UNKNOWN))
}

fn field(node: Node, owner: Node) -> Option<(Form, Release)> {
    let (class, label) = (owner.children().next()?.text(), node.children().next()?.text());
    match table::first_with_field(class, label.strip_suffix(':').unwrap_or(label))? {
        Release::UNKNOWN => NodeClass::named(class).and(unknown()),
        release => Some((Form::Field, release)),
    }
}

/// The value of a field or of a string attribute, with its row of the table.
fn later_value<'a>(node: Node<'a>, owner: Node<'a>) -> Option<(Node<'a>, Release, &'static str)> {
    let value =
        node.descendants().next_back().filter(|it| matches!(it.kind(), Enumerator | Quoted))?;
    let holder = if node.kind() == Field { owner } else { node };
    let (release, earlier) =
        table::first_with_value(holder.children().next()?.text(), value.text())?;
    Some((value, release, earlier))
}

fn is_byte_type(name: &str) -> bool {
    name.starts_with('b') && name != "bfloat"
}

/// Whether a float token is in one of the spellings that LLVM 23 added.
pub fn is_new_float(token: &str) -> bool {
    token.starts_with('f') || token.contains(['n', 'p', 'P'])
}

fn attribute(node: Node) -> Option<Release> {
    let name = node.child(AttributeName)?.text();
    let has_arguments = node.child(LeftParen).is_some();
    let of_arguments = match name {
        "memory" => {
            let kinds = node.children_of(Enumerator).map(|it| it.text().trim_end_matches(':'));
            kinds.filter_map(table::first_with_memory_kind).max()
        }
        "uwtable" if has_arguments => Some(Release(15)),
        "dead_on_return" if has_arguments => Some(Release(23)),
        _ => None,
    };
    of_arguments.or_else(|| table::first_with_word(name))
}

/// The release for the vector that is the value of an atomic `store` or an `atomicrmw`.
fn vector_atomic(operand: Node, owner: Node) -> Option<Release> {
    let element = operand.child(VectorType)?.first::<flat::Type>()?;
    let is_float = element.kind() == PrimitiveType && !element.text().starts_with('i');
    match flat::Operation(owner).opcode()? {
        language::Opcode::Store if owner.has_word("atomic") => Some(Release(22)),
        language::Opcode::AtomicRmw if is_float && !owner.has_word("xchg") => Some(Release(19)),
        language::Opcode::AtomicRmw => Some(Release(23)),
        _ => None,
    }
}

/// The callee of a call whose arguments are those of a later signature.
fn call(callee: Node, owner: Node) -> Option<(Form, Release)> {
    if !callee.text().starts_with("@llvm.") {
        return None;
    }
    let arguments = owner.child(ArgumentList)?.children_of(Operand);
    Some((Form::IntrinsicSignature, signature(callee.text(), owner, arguments)?))
}

/// The release in which an intrinsic got the type that `owner` declares or calls it with, if that has changed.
fn signature<'a>(
    token: &str,
    owner: Node,
    mut parameters: impl Iterator<Item = Node<'a>>,
) -> Option<Release> {
    let name = literal::intrinsic(token)?;
    let is = |stems: &[&str]| stems.iter().any(|stem| name["llvm.".len()..].starts_with(stem));
    if is(&["lifetime."]) {
        (parameters.count() == 1).then_some(Release(22))
    } else if is(&["masked.load", "masked.store", "masked.gather", "masked.scatter"]) {
        (parameters.count() == 3).then_some(Release(22))
    } else if is(&["coro.end"]) && owner.first::<flat::Type>()?.text() == "void" {
        Some(Release::VOID_COROUTINE_END)
    } else if name == "llvm.coro.end" {
        (parameters.count() == 3).then_some(Release::COROUTINE_RESULTS)
    } else if is(&["amdgcn.make.buffer.rsrc"]) {
        let size = parameters.nth(2)?.first::<flat::Type>()?.text();
        name.strip_suffix(size)?.ends_with('.').then_some(Release(24))
    } else {
        None
    }
}

/// The stem of a hint such as `llvm.loop.vectorize.enable`, and the release in which it lost its
/// `i1`.
pub fn loop_hint(name: &str) -> Option<(&str, Release)> {
    let stem = name.strip_suffix(".enable").or_else(|| name.strip_suffix(".disable"))?;
    let hint = stem.strip_prefix("llvm.loop.")?;
    LOOP_HINTS
        .iter()
        .find(|(known, _)| *known == hint)
        .map(|&(_, release)| (stem, Release(release)))
}

/// The release of the latest flag that a data layout gives its pointers.
fn data_layout(layout: &str) -> Option<Release> {
    let flags = layout.split('-').filter_map(|part| part.strip_prefix('p')).map(|rest| {
        let letters = &rest[..rest.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(0)];
        match letters {
            _ if letters.contains(['z', 'o']) => Some(Release(23)),
            _ if letters.contains(['u', 'e']) || rest.contains('(') => Some(Release(22)),
            _ => None,
        }
    });
    flags.max().flatten()
}
