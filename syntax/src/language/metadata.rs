//! Kinds of attachment, debug records, and the specialized nodes with their fields.

use super::{Term, glossary};

/// `!DILocation(…)` or one of its kin.
pub struct NodeClass {
    pub term: Term,
    required: &'static str,
    optional: &'static str,
}

impl NodeClass {
    /// The class called `name`, which has its `!`.
    pub fn named(name: &str) -> Option<&'static Self> {
        CLASSES.iter().find(|class| class.term.word == name)
    }

    pub fn required_fields(&self) -> impl Iterator<Item = &'static str> {
        self.required.split_whitespace()
    }

    /// The names of the fields, the required ones first.
    pub fn fields(&self) -> impl Iterator<Item = &'static str> {
        self.required_fields().chain(self.optional.split_whitespace())
    }
}

macro_rules! classes {
    ($($name:literal $anchor:literal $text:literal $required:literal $optional:literal;)*) => {
        pub static CLASSES: &[NodeClass] = &[$(NodeClass {
            term: Term { word: $name, anchor: $anchor, text: $text },
            required: $required,
            optional: $optional,
        },)*];
    };
}

classes! {
    "!DILocation" "dilocation" "A line and a column in the source, within a scope."
        "scope" "line column inlinedAt isImplicitCode atomGroup atomRank irlayers";
    "!DIFile" "difile" "A source file."
        "filename directory" "checksumkind checksum source";
    "!DICompileUnit" "dicompileunit" "One translation unit, and the root of its debug info."
        "file" "language producer isOptimized flags runtimeVersion splitDebugFilename emissionKind
        enums retainedTypes globals imports macros dwoId splitDebugInlining debugInfoForProfiling
        nameTableKind rangesBaseAddress sysroot sdk sourceLanguageName sourceLanguageVersion
        dialect";
    "!DISubprogram" "disubprogram" "A function of the source."
        "" "name linkageName scope file line type scopeLine flags spFlags unit retainedNodes
        templateParams declaration containingType virtuality virtualIndex thisAdjustment isLocal
        isDefinition isOptimized thrownTypes annotations targetFuncName keyInstructions";
    "!DILexicalBlock" "dilexicalblock" "A nested scope within a function."
        "scope" "file line column";
    "!DILexicalBlockFile" "dilexicalblockfile" "A part of a scope that has its own file or discriminator."
        "scope discriminator" "file";
    "!DILocalVariable" "dilocalvariable" "A local variable of the source, or a parameter if it has `arg`."
        "scope" "name arg file line type flags align annotations";
    "!DILabel" "dilabel" "A label of the source."
        "scope name file line" "column isArtificial coroSuspendIdx";
    "!DIGlobalVariable" "diglobalvariable" "A global or static variable of the source."
        "" "name linkageName scope file line type isLocal isDefinition templateParams declaration
        align annotations";
    "!DIGlobalVariableExpression" "diglobalvariableexpression" "Pairs a global variable of the source with the way to find it."
        "var expr" "";
    "!DIExpression" "diexpression" "Operations on a stack that lead from an IR value to a source variable." "" "";
    "!DIArgList" "diarglist" "Several values, for an expression that combines them." "" "";
    "!DIAssignID" "diassignid" "Ties a store to the `#dbg_assign` that describes it." "" "";
    "!DIBasicType" "dibasictype" "A type with no parts, such as `int`."
        "" "name size encoding tag align flags dataSize num_extra_inhabitants";
    "!DIFixedPointType" "difixedpointtype" "A number that is stored as an integer and scaled by a constant."
        "" "name size encoding tag align flags kind factor numerator denominator";
    "!DIStringType" "distringtype" "A string with a length, as in Fortran."
        "" "name size encoding tag align stringLength stringLengthExpression stringLocationExpression";
    "!DIDerivedType" "diderivedtype" "A type made from another, such as a pointer or a typedef, or a member of a struct."
        "tag baseType" "name scope file line size align offset flags extraData dwarfAddressSpace
        annotations ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator
        ptrAuthIsaPointer ptrAuthAuthenticatesNullValues";
    "!DICompositeType" "dicompositetype" "A struct, class, union, enumeration or array."
        "tag" "name scope file line baseType size align offset flags elements identifier
        templateParams vtableHolder runtimeLang enumKind discriminator dataLocation associated
        allocated rank annotations num_extra_inhabitants specification bitStride";
    "!DISubroutineType" "disubroutinetype" "The type of a function: its result first, with `null` for `void`, and then its parameters."
        "types" "flags cc";
    "!DISubrange" "disubrange" "The bounds of one dimension of an array."
        "" "count lowerBound upperBound stride";
    "!DIGenericSubrange" "disubrange" "The bounds of every dimension of an array whose rank is known only at run time."
        "" "count lowerBound upperBound stride";
    "!DISubrangeType" "disubrangetype" "A type that holds a range of another's values, as in Ada."
        "" "name scope file line baseType size align flags lowerBound upperBound stride bias";
    "!DIEnumerator" "dienumerator" "One named value of an enumeration."
        "name value" "isUnsigned";
    "!DITemplateTypeParameter" "ditemplatetypeparameter" "A type that a template or a generic was given."
        "type" "name defaulted";
    "!DITemplateValueParameter" "ditemplatevalueparameter" "A value that a template or a generic was given."
        "value" "tag name type defaulted";
    "!DINamespace" "dinamespace" "A namespace of the source."
        "scope" "name exportSymbols";
    "!DIModule" "dimodule" "A module of the source, as in Clang, Swift or Fortran."
        "scope name" "configMacros includePath apinotes file line isDecl";
    "!DICommonBlock" "dicommonblock" "A Fortran common block."
        "scope" "declaration name file line";
    "!DIImportedEntity" "diimportedentity" "A name brought into a scope, as by `using`."
        "tag scope" "entity file line name elements";
    "!DIObjCProperty" "diobjcproperty" "A property of an Objective-C class."
        "" "name file line setter getter attributes type";
    "!DIMacro" "dimacro" "A `#define` or an `#undef`."
        "type name" "line value";
    "!DIMacroFile" "dimacrofile" "An included file, with the macros that it defines."
        "file" "type line nodes";
    "!GenericDINode" "specialized-metadata-nodes" "A DWARF entry that has no class of its own."
        "tag" "header operands";
}

/// The usual words for a field's value. An expression's operations have the empty field.
pub fn enumerators(field: &str) -> impl Iterator<Item = String> {
    let (prefix, words) = match field {
        "" => (
            "DW_OP_",
            "deref deref_size plus_uconst constu consts plus minus mul div mod and or xor not shl
            shr shra dup swap stack_value LLVM_fragment LLVM_convert LLVM_arg LLVM_entry_value",
        ),
        "tag" => (
            "DW_TAG_",
            "pointer_type reference_type rvalue_reference_type const_type volatile_type
            restrict_type atomic_type typedef member inheritance friend ptr_to_member_type
            structure_type class_type union_type enumeration_type array_type variant_part base_type
            unspecified_type imported_module imported_declaration template_value_parameter",
        ),
        "encoding" => (
            "DW_ATE_",
            "signed unsigned signed_char unsigned_char boolean float complex_float address UTF",
        ),
        "language" | "runtimeLang" => (
            "DW_LANG_",
            "C C89 C99 C11 C_plus_plus C_plus_plus_11 C_plus_plus_14 ObjC Rust Swift Go D Zig Julia
            Haskell OCaml Fortran90 Fortran08 Ada95 OpenCL Python",
        ),
        "flags" => (
            "DIFlag",
            "Zero Public Protected Private FwdDecl Virtual Artificial Explicit Prototyped
            ObjectPointer Vector StaticMember BitField NoReturn TypePassByValue TypePassByReference
            EnumClass Thunk NonTrivial AllCallsDescribed",
        ),
        "spFlags" => (
            "DISPFlag",
            "Zero Definition Optimized LocalToUnit Virtual PureVirtual Deleted MainSubprogram",
        ),
        "virtuality" => ("DW_VIRTUALITY_", "none virtual pure_virtual"),
        "emissionKind" => ("", "FullDebug LineTablesOnly DebugDirectivesOnly NoDebug"),
        "nameTableKind" => ("", "Default GNU Apple None"),
        "checksumkind" => ("CSK_", "MD5 SHA1 SHA256"),
        "defaulted" | "exportSymbols" | "splitDebugInlining" => ("", "true false"),
        _ if field.starts_with("is") => ("", "true false"),
        _ => ("", ""),
    };
    words.split_whitespace().map(move |word| format!("{prefix}{word}"))
}

pub const ATTACHMENTS: &[Term] = glossary! {
    "!dbg" "dilocation" "Where in the source this comes from."
    "!tbaa" "tbaa-metadata" "The source type of the access. Accesses of unrelated types do not alias."
    "!tbaa.struct" "tbaa-struct-metadata" "The offset, size and source type of each field that is copied."
    "!prof" "prof-metadata" "Counts from a profile, or estimates of them, such as the weights of a branch."
    "!range" "range-metadata" "The result is poison unless it lies in one of these half-open ranges."
    "!nonnull" "load-instruction" "The loaded pointer is poison if it is null."
    "!noundef" "load-instruction" "The behaviour is undefined if the loaded value is `undef` or poison."
    "!align" "load-instruction" "The loaded pointer is poison unless it is a multiple of this."
    "!dereferenceable" "dereferenceable-metadata" "This many bytes at the resulting pointer can be read."
    "!dereferenceable_or_null" "dereferenceable-or-null-metadata" "The resulting pointer is null, or this many bytes at it can be read."
    "!invariant.load" "load-instruction" "The memory holds the same value whenever it can be read."
    "!invariant.group" "invariant-group-metadata" "All accesses with this mark through the same pointer see the same value."
    "!nontemporal" "load-instruction" "The data will not be used again soon, so it need not be cached."
    "!alias.scope" "noalias-and-alias-scope-metadata" "The scopes that this access belongs to."
    "!noalias" "noalias-and-alias-scope-metadata" "The scopes whose accesses this one does not alias."
    "!noalias.addrspace" "noalias-addrspace-metadata" "The address spaces that this access does not touch."
    "!llvm.loop" "llvm-loop" "Identifies the loop that this branch closes, and holds hints for optimizing it."
    "!llvm.access.group" "llvm-access-group-metadata" "The groups that this access is in. A loop may declare a group free of dependences."
    "!fpmath" "fpmath-metadata" "The error that the result may have, in units in the last place."
    "!unpredictable" "unpredictable-metadata" "The hardware is unlikely to predict this condition."
    "!callees" "callees-metadata" "The functions that this indirect call may reach."
    "!callback" "callback-metadata" "The function calls one of its arguments, and passes these others to it."
    "!captures" "captures-metadata" "How much of the stored pointer may escape through this store."
    "!type" "type-metadata" "A type that an offset in this global belongs to, for devirtualization and control-flow integrity."
    "!associated" "associated-metadata" "The linker keeps this global only as long as it keeps that one."
    "!absolute_symbol" "absolute-symbol-metadata" "The symbol's address is a number in this range."
    "!annotation" "annotation-metadata" "Labels for optimization remarks to count."
    "!srcloc" "inline-asm-metadata" "The front end's position of the assembly, for its error messages."
    "!DIAssignID" "diassignid" "Ties this store to the `#dbg_assign` that describes it."
};

pub const RECORDS: &[Term] = glossary! {
    "#dbg_value" "debug-records" "A source variable has this value from here on."
    "#dbg_declare" "debug-records" "A source variable lives at this address for all of its scope."
    "#dbg_declare_value" "debug-records" "A source variable has this value for all of its scope."
    "#dbg_assign" "debug-records" "A source variable is assigned here, by the store that has the same `!DIAssignID`."
    "#dbg_label" "debug-records" "A label of the source stands here."
};
