//! The first release with each word. It is whole from LLVM 15 on. Of earlier words it has only those
//! that irlens itself writes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::Release;
use crate::language::metadata::CLASSES;
use crate::language::{Family, Flag, Opcode};

/// Attributes, calling conventions, opcodes, atomic operations, constants, properties and classes of
/// metadata.
const WORDS: &[(u8, &str)] = &[
    (10, "freeze"),
    (11, "noundef"),
    (12, "poison mustprogress"),
    (
        15,
        "allocalign allockind allocptr fn_ret_thunk_extern nosanitize_bounds presplitcoroutine
        fmax fmin no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit",
    ),
    (
        16,
        "memory skipprofile uinc_wrap udec_wrap !DIAssignID aarch64_sme_preservemost_from_x0
        aarch64_sme_preservemost_from_x2",
    ),
    (17, "nofpclass amdgpu_cs_chain amdgpu_cs_chain_preserve"),
    (
        18,
        "coro_only_destroy_when_complete dead_on_unwind optdebug writable graalcc m68k_rtdcc
        code_model",
    ),
    (
        19,
        "hybrid_patchable initializes range sanitize_numerical_stability preserve_nonecc
        aarch64_sme_preservemost_from_x1 riscv_vector_cc ptrauth
        DW_OP_LLVM_extract_bits_sext DW_OP_LLVM_extract_bits_zext",
    ),
    (
        20,
        "captures coro_elide_safe nodivergencesource noext sanitize_realtime
        sanitize_realtime_blocking sanitize_type usub_cond usub_sat",
    ),
    (21, "dead_on_return riscv_vls_cc fmaximum fminimum !DIFixedPointType !DISubrangeType"),
    (
        22,
        "nocreateundeforpoison sanitize_alloc_token amdgpu_gfx_whole_wave ptrtoaddr
        cheriot_compartmentcallcc cheriot_compartmentcalleecc cheriot_librarycallcc",
    ),
    (23, "denormal_fpenv flatten noipa nooutline prefalign fmaximumnum fminimumnum"),
    (24, "nofreeobj bitextract bitinsert !DILayerLoc !DILayerLocList !DIProperty"),
];

/// Fields of metadata nodes, each with the class that gained it.
const FIELDS: &[(u8, &str, &str)] = &[
    (15, "!DISubprogram", "targetFuncName"),
    (
        19,
        "!DIDerivedType",
        "ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer
        ptrAuthAuthenticatesNullValues",
    ),
    (20, "!DIBasicType", "num_extra_inhabitants"),
    (20, "!DICompositeType", "num_extra_inhabitants specification"),
    (21, "!DICompositeType", "enumKind bitStride"),
    (21, "!DILabel", "column isArtificial coroSuspendIdx"),
    (21, "!DILocation", "atomGroup atomRank"),
    (21, "!DISubprogram", "keyInstructions"),
    (22, "!DIBasicType", "dataSize"),
    (22, "!DICompileUnit", "sourceLanguageName sourceLanguageVersion"),
    (23, "!DICompileUnit", "dialect"),
    (24, "!DILocation", "irlayers"),
];

/// Values, each with its class of node or its string attribute, and with what stood for it before.
const VALUES: &[(u8, &str, &str, &str)] = &[
    (17, "!DICompileUnit", "Apple", "Default"),
    (18, "!DIDerivedType", "DW_TAG_variable", "DW_TAG_member"),
    (19, "!DIDerivedType", "DW_TAG_template_alias", "DW_TAG_typedef"),
    (19, "\"frame-pointer\"", "\"reserved\"", "\"non-leaf\""),
    (22, "\"frame-pointer\"", "\"non-leaf-no-reserve\"", "\"non-leaf\""),
];

/// The intrinsics for all targets, after `llvm.` and without the types that overload them. After a
/// `=` stands the name that one had before.
const INTRINSICS: &[(u8, &str)] = &[
    (
        15,
        "fptrunc.round is.fpclass memset.inline public.type.test
        vector.extract=experimental.vector.extract vector.insert=experimental.vector.insert",
    ),
    (16, "dbg.assign threadlocal.address get.rounding=flt.rounds"),
    (
        17,
        "callbr.landingpad experimental.convergence experimental.get.vector.length frexp ldexp
        get.fpenv set.fpenv reset.fpenv type.checked.load.relative vector.reduce.fmaximum
        vector.reduce.fminimum",
    ),
    (
        18,
        "exp10 experimental.cttz.elts get.fpmode set.fpmode reset.fpmode preserve.static.offset
        stacksave.p0=stacksave stackrestore.p0=stackrestore",
    ),
    (
        19,
        "acos asin atan cosh sinh tan tanh scmp ucmp allow.runtime.check allow.ubsan.check
        coro.await.suspend experimental.vector.compress experimental.vector.histogram
        readsteadycounter va_start.p0=va_start va_end.p0=va_end va_copy.p0=va_copy
        vector.reverse=experimental.vector.reverse
        vector.interleave2=experimental.vector.interleave2
        vector.deinterleave2=experimental.vector.deinterleave2",
    ),
    (
        20,
        "atan2 sincos fake.use maximumnum minimumnum experimental.memset.pattern
        experimental.vector.extract.last.active experimental.vector.match
        stepvector=experimental.stepvector",
    ),
    (
        21,
        "modf sincospi thread.pointer.p0=thread.pointer vector.interleave3 vector.interleave4
        vector.interleave5 vector.interleave6 vector.interleave7 vector.interleave8
        vector.deinterleave3 vector.deinterleave4 vector.deinterleave5 vector.deinterleave6
        vector.deinterleave7 vector.deinterleave8",
    ),
    (
        22,
        "alloc.token.id allow.sanitize clmul coro.is_in_ramp protected.field.ptr reloc.none
        stackaddress vector.partial.reduce.fadd vector.splice.left vector.splice.right
        vector.partial.reduce.add=experimental.vector.partial.reduce.add",
    ),
    (
        23,
        "pdep pext masked.sdiv masked.udiv masked.srem masked.urem convert.to.arbitrary.fp
        convert.from.arbitrary.fp structured.gep structured.alloca cond.loop looptrap coro.dead
        write_volatile_register ptrauth.auth.with.pc.and.resign ptrauth.resign.load.relative",
    ),
    (24, "vector.reduce.fmaximumnum vector.reduce.fminimumnum speculative.load"),
];

/// For each release from 15 on, the first minor version of Rust 1 that is built on it.
const RUSTC: [u8; 8] = [65, 70, 73, 78, 82, 87, 91, 95];

fn rows(table: &[(u8, &'static str)]) -> impl Iterator<Item = (&'static str, Release)> {
    table.iter().flat_map(|&(release, words)| {
        words.split_whitespace().map(move |word| (word, Release(release)))
    })
}

pub(super) fn first_with_word(word: &str) -> Option<Release> {
    static TABLE: LazyLock<FxHashMap<&str, Release>> = LazyLock::new(|| rows(WORDS).collect());
    TABLE.get(word).copied()
}

pub fn first_with_flag(opcode: Opcode, flag: Flag) -> Option<Release> {
    Some(Release(match (opcode, flag) {
        (Opcode::Or | Opcode::ZExt, _) => 18,
        (Opcode::Trunc, _) | (Opcode::UIToFP, Flag::Nneg) => 19,
        (Opcode::GetElementPtr, Flag::Nusw | Flag::Nuw) => 19,
        (Opcode::ICmp | Opcode::FPExt | Opcode::FPTrunc, _) => 20,
        (Opcode::UIToFP | Opcode::SIToFP, _) => 23,
        (Opcode::Store, Flag::Elementwise) => 24,
        (_, Flag::Elementwise) => 23,
        _ => return None,
    }))
}

/// The first release without a constant expression that LLVM 22 lacks.
pub fn first_without_expression(opcode: Opcode) -> Release {
    use Opcode::*;
    Release(match opcode {
        ExtractValue | InsertValue | UDiv | SDiv | URem | SRem => 15,
        _ if opcode.family() == Family::FloatBinary => 15,
        FNeg => 16,
        Select => 17,
        ICmp | FCmp | Shl => 19,
        Mul => 21,
        _ => 18,
    })
}

/// The first release with a kind of memory in `memory(…)`, if that came after the attribute.
pub fn first_with_memory_kind(kind: &str) -> Option<Release> {
    Some(Release(match kind {
        "errnomem" => 21,
        "target_mem0" | "target_mem1" => 22,
        "target_mem" => 23,
        _ => return None,
    }))
}

/// The first release with a field of a class of node, if that is 15 or later. For a field that no
/// known release has, it is the one after the latest.
pub fn first_with_field(class: &str, field: &str) -> Option<Release> {
    /// Each known field, with the classes that gained it late.
    static TABLE: LazyLock<FxHashMap<&str, Vec<(&str, Release)>>> = LazyLock::new(|| {
        let known = CLASSES.iter().flat_map(|class| class.fields());
        let mut table: FxHashMap<_, Vec<_>> = known.map(|field| (field, Vec::new())).collect();
        for &(release, class, fields) in FIELDS {
            for field in fields.split_whitespace() {
                table.entry(field).or_default().push((class, Release(release)));
            }
        }
        table
    });
    let Some(late) = TABLE.get(field) else { return Some(Release::UNKNOWN) };
    late.iter().find(|(owner, _)| *owner == class).map(|&(_, release)| release)
}

/// The first release with a value in a class of node or a string attribute, and the value to write before it.
pub(super) fn first_with_value(holder: &str, value: &str) -> Option<(Release, &'static str)> {
    let &(release, .., earlier) = VALUES.iter().find(|row| row.2 == value && row.1 == holder)?;
    Some((Release(release), earlier))
}

/// The first release with a field of a module summary, if that is 15 or later.
pub(super) fn first_with_summary_field(label: &str) -> Option<Release> {
    Some(Release(match label {
        "tail:" => 18,
        "importType:" => 19,
        _ => return None,
    }))
}

/// An intrinsic's row: the start of its name that the row is for, its release and its earlier name.
fn intrinsic(name: &str) -> Option<(&str, Release, Option<&'static str>)> {
    static TABLE: LazyLock<FxHashMap<&str, (Release, Option<&str>)>> = LazyLock::new(|| {
        let row = |(entry, release): (&'static str, Release)| match entry.split_once('=') {
            Some((stem, earlier)) => (stem, (release, Some(earlier))),
            None => (entry, (release, None)),
        };
        rows(INTRINSICS).map(row).collect()
    });
    let name = name.strip_prefix("llvm.")?;
    let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
    ends.map(|end| &name[..end])
        .find_map(|stem| TABLE.get(stem).map(|&(release, earlier)| (stem, release, earlier)))
}

/// The first release with an intrinsic, whose name starts with `llvm.`, if that is 15 or later.
pub fn first_with_intrinsic(name: &str) -> Option<Release> {
    intrinsic(name).map(|(_, release, _)| release)
}

/// What an intrinsic was called before [`first_with_intrinsic`], if it was only renamed.
pub fn earlier_intrinsic_name(name: &str) -> Option<String> {
    let (stem, _, earlier) = intrinsic(name)?;
    Some(name.replacen(stem, earlier?, 1))
}

/// The release of Rust 1.`minor`. A later Rust than the table has may be built on a later one.
pub(super) fn of_rustc(minor: u8) -> Option<Release> {
    let index = RUSTC.iter().rposition(|&first| first <= minor)?;
    Some(Release(15 + index as u8))
}
