//! Small modules, each with one known finding.

pub const VALID: &str = "\
define i32 @next(i32 %count) {
  %next = add i32 %count, 1
  ret i32 %next
}
";

/// `dominance` at 8:11, with a related place in row 5.
pub const LATE: &str = "\
define i32 @late(i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %x = add i32 1, 2
  br label %done
done:
  ret i32 %x
}
";

/// `llvm-verifier`, which our own engine leaves to LLVM.
pub const CLASH: &str = "define void @f() noinline alwaysinline {\n  ret void\n}\n";

/// The warning `unused-suppression`, in row 1.
pub const WARNED: &str = "; irlens: ignore[dominance]\n@zero = global i32 0\n";

/// An error in row 2, whose safe fix gives [`FIXED`].
pub const FIXABLE: &str = "define double @zero() {\n  ret double 0\n}\n";
pub const FIXED: &str = "define double @zero() {\n  ret double 0.0\n}\n";

/// `undefined-name`, whose unsafe fix gives [`VALID`].
pub const MISSPELT: &str = "\
define i32 @next(i32 %count) {
  %next = add i32 %cuont, 1
  ret i32 %next
}
";

pub const FLEX: &str =
    "%{\n#include <stdio.h>\n%}\n%option noyywrap\n%%\n[0-9]+ { return 1; }\n%%\n";
