//! What C++ programs need of the Itanium ABI's runtime, and of libstdc++ beyond its headers.

use super::builtin::Table;
use crate::fault::FaultKind;

pub(super) const FUNCTIONS: Table = &[
    ("__cxa_guard_acquire", "i:p", |it| {
        it.memory.read_integer(it.pointer(0), 1).and_then(|done| it.number(done == 0))
    }),
    ("__cxa_guard_release", "v:p", |it| it.memory.write(it.pointer(0), &[1]).map(Into::into)),
    ("__cxa_guard_abort", "v:p", |_| Ok(().into())),
    // `std::allocator<char>` has no state.
    ("_ZNSaIcEC1Ev _ZNSaIcEC2Ev _ZNSaIcED1Ev _ZNSaIcED2Ev", "v:p", |_| Ok(().into())),
    ("_ZNSaIcEC1ERKS_ _ZNSaIcEC2ERKS_", "v:pp", |_| Ok(().into())),
    // Including `<iostream>` calls these. The run stops only where a stream is used.
    ("_ZNSt8ios_base4InitC1Ev _ZNSt8ios_base4InitD1Ev", "v:p", |_| Ok(().into())),
    ("_ZSt21__glibcxx_assert_failPKciS0_S0_", "v:pipp", |it| {
        let condition = it.string(3)?.escape_ascii().to_string();
        Err(FaultKind::Abort.fault(format!("libstdc++'s assertion `{condition}` fails")))
    }),
];

/// Whether a mangled name is that of a member of `std::string`.
pub(crate) fn is_string_member(name: &str) -> bool {
    let class = name.strip_prefix("_ZNK").or(name.strip_prefix("_ZN"));
    class.is_some_and(|class| class.starts_with("St7__cxx1112basic_stringIc"))
}
