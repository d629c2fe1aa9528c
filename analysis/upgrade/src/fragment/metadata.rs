//! Placeholders for missing metadata nodes, which verify and promise the optimizer nothing new.

/// A definition of `name` that suits an attachment of this kind. Where any content would be an
/// invention, as for `!range`, there is none, and the attachment has to go.
pub(super) fn placeholder(kind: &str, name: &str) -> Option<String> {
    const INVENTED: [&str; 17] = [
        "range",
        "prof",
        "align",
        "dereferenceable",
        "dereferenceable_or_null",
        "fpmath",
        "callees",
        "annotation",
        "noalias.addrspace",
        "absolute_symbol",
        "associated",
        "kcfi_type",
        "memprof",
        "callsite",
        "nofpclass",
        "captures",
        "alloc_token",
    ];
    let node = match kind {
        "tbaa" => {
            "!{!{!\"any\", !{!\"root\"}, i64 0}, !{!\"any\", !{!\"root\"}, i64 0}, i64 0}".into()
        }
        "llvm.loop" => format!("distinct !{{{name}}}"),
        "llvm.access.group" | "DIAssignID" => "distinct !{}".into(),
        "nontemporal" => "!{i32 1}".into(),
        "noalias" | "alias.scope" => return Some(scope_list(name)),
        _ if INVENTED.contains(&kind) => return None,
        _ => "!{}".into(),
    };
    Some(format!("{name} = {node}"))
}

/// A definition of `name` as a list of one scope, in a domain of its own.
pub(super) fn scope_list(name: &str) -> String {
    format!("{name} = !{{!{{!\"scope {0}\", !{{!\"domain {0}\"}}}}}}", name[1..].trim())
}
