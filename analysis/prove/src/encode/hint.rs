//! The attributes and the metadata that have no bearing on what a function may do.
//!
//! All others count as promises, so one that is neither here nor modelled makes a verdict `unknown`.

use ir::{Attachment, AttachmentKind, Attribute, AttributeKind};
use itertools::Itertools;

/// These steer optimization, instrumentation or the form of the machine code.
const KEYWORDS: &str = "alignstack alwaysinline cold disable_sanitizer_instrumentation flatten \
    fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize nocf_check noduplicate \
    noimplicitfloat noinline noipa nomerge nonlazybind nooutline noprofile noredzone \
    nosanitize_bounds nosanitize_coverage optdebug optforfuzzing optnone optsize safestack \
    sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag \
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread \
    sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong uwtable";
const STRINGS: &str = "disable-tail-calls frame-pointer instcombine-no-verify-fixpoint \
    min-legal-vector-width no-inline-line-tables no-jump-tables no-trapping-math nooutline \
    patchable-function patchable-function-entry prefer-vector-width probe-stack stack-probe-size \
    stack-protector-buffer-size target-cpu target-features tune-cpu warn-stack-size";

pub(super) fn is_attribute(attribute: &Attribute) -> bool {
    match &attribute.kind {
        AttributeKind::Keyword(name, _) => KEYWORDS.split(' ').contains(name),
        AttributeKind::Text(text) => STRINGS.split(' ').contains(&*text.key),
        AttributeKind::Group(_) => false,
    }
}

pub(super) fn is_attachment(attachment: &Attachment) -> bool {
    use AttachmentKind::*;
    match attachment.kind {
        Some(Debug | AssignId | HeapAllocSite | Annotation | PcSections) => true,
        Some(Profile | Unpredictable | IrrLoop | Memprof | Callsite) => true,
        Some(NonTemporal | MakeImplicit | NoSanitize | AllocToken) => true,
        // These promise something only with `!noalias` or `!llvm.access.group`, or of an endless loop.
        Some(AliasScope | Loop) => true,
        _ => false,
    }
}
