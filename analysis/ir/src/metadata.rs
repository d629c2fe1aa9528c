//! Metadata as an operand or an attachment.

use syntax::{TextRange, TextSize, literal};
use thin_vec::ThinVec;

use crate::keywords::keywords;
use crate::{Key, Operand};

#[derive(Clone, Debug)]
pub enum Metadata {
    /// `!7`
    Node(Key),
    /// `!"text"`
    String(ThinVec<u8>),
    /// `null`, in a tuple.
    Null,
    /// `metadata i32 %x`
    Value(Box<Operand>),
    /// `!{…}`, written in place.
    Tuple(ThinVec<Operand>),
    /// A node such as `!DIArgList(…)`, written in place. Only the values that it wraps are kept.
    DebugInfo(ThinVec<Operand>),
}

/// `!dbg !7`
#[derive(Clone, Debug)]
pub struct Attachment {
    /// The kind, if it is one that LLVM defines. Any other has only its name.
    pub kind: Option<AttachmentKind>,
    pub range: TextRange,
    pub(crate) name_length: TextSize,
    pub(crate) value: AttachedValue,
}

/// A [`Metadata`] in less room, since almost every attachment names a node.
#[derive(Clone, Debug)]
pub(crate) enum AttachedValue {
    Node(Key),
    Inline(Box<Metadata>),
}

/// Whether a global's name is that of an intrinsic whose calls LLVM turns into debug records.
pub(crate) fn is_debug_intrinsic(token: &str) -> bool {
    let kind = literal::intrinsic(token).and_then(|name| name.strip_prefix("llvm.dbg."));
    matches!(kind, Some("addr" | "assign" | "declare" | "label" | "value"))
}

impl Metadata {
    /// The operands directly inside the metadata.
    pub fn operands(&self) -> &[Operand] {
        match self {
            Self::Value(operand) => std::slice::from_ref(operand),
            Self::Tuple(operands) | Self::DebugInfo(operands) => operands,
            Self::Node(_) | Self::String(_) | Self::Null => &[],
        }
    }
}

impl Attachment {
    pub fn is(&self, kind: AttachmentKind) -> bool {
        self.kind == Some(kind)
    }

    /// The range of the kind's name, such as `!dbg`.
    pub fn name_range(&self) -> TextRange {
        TextRange::at(self.range.start(), self.name_length)
    }

    /// The attached node, unless it is written in place.
    pub fn node(&self) -> Option<Key> {
        match self.value {
            AttachedValue::Node(key) => Some(key),
            AttachedValue::Inline(_) => None,
        }
    }

    /// The attached node, if it is written in place.
    pub fn inline_node(&self) -> Option<&Metadata> {
        match &self.value {
            AttachedValue::Node(_) => None,
            AttachedValue::Inline(node) => Some(node),
        }
    }
}

keywords! {
    /// The kinds of attachment that LLVM defines.
    pub enum AttachmentKind {
        Debug = "dbg",
        Tbaa = "tbaa",
        Profile = "prof",
        FpMath = "fpmath",
        Range = "range",
        TbaaStruct = "tbaa.struct",
        InvariantLoad = "invariant.load",
        AliasScope = "alias.scope",
        NoAlias = "noalias",
        NonTemporal = "nontemporal",
        MemParallelLoopAccess = "llvm.mem.parallel_loop_access",
        NonNull = "nonnull",
        Dereferenceable = "dereferenceable",
        DereferenceableOrNull = "dereferenceable_or_null",
        MakeImplicit = "make.implicit",
        Unpredictable = "unpredictable",
        InvariantGroup = "invariant.group",
        Align = "align",
        Loop = "llvm.loop",
        Type = "type",
        SectionPrefix = "section_prefix",
        AbsoluteSymbol = "absolute_symbol",
        Associated = "associated",
        Callees = "callees",
        IrrLoop = "irr_loop",
        AccessGroup = "llvm.access.group",
        Callback = "callback",
        PreserveAccessIndex = "llvm.preserve.access.index",
        VcallVisibility = "vcall_visibility",
        NoUndef = "noundef",
        Annotation = "annotation",
        NoSanitize = "nosanitize",
        FuncSanitize = "func_sanitize",
        Exclude = "exclude",
        Memprof = "memprof",
        Callsite = "callsite",
        KcfiType = "kcfi_type",
        PcSections = "pcsections",
        AssignId = "DIAssignID",
        CoroOutsideFrame = "coro.outside.frame",
        Mmra = "mmra",
        NoAliasAddrSpace = "noalias.addrspace",
        CalleeType = "callee_type",
        NoFree = "nofree",
        Captures = "captures",
        AllocToken = "alloc_token",
        ImplicitRef = "implicit.ref",
        HeapAllocSite = "heapallocsite",
    }
}
