//! LLVM's own table of intrinsics.

use protocol::intrinsics::Intrinsic;
use syntax::language::intrinsics::stems;

/// Gets the table, which may mean starting LLVM. It is empty where there is no LLVM.
pub type IntrinsicTable<'a> = &'a dyn Fn() -> &'static [Intrinsic];

/// The entry for `name`, which has no `@` and may end in types.
pub fn find<'a>(table: &'a [Intrinsic], name: &str) -> Option<&'a Intrinsic> {
    stems(name).find_map(|stem| table.iter().find(|intrinsic| intrinsic.name == stem))
}
