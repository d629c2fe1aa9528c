use document::{Context, Edit, Report};
use ir::{Entity, Operand, Term};
use syntax::{TextRange, TextSize, literal};

use crate::rules::{Check, rule};

rule! {
    /// Finds an escape of C, such as `\n`, in a string constant.
    ///
    /// LLVM knows only `\\` and a backslash with two hexadecimal digits. `c"\n"` is a backslash and an `n`.
    ///
    /// ```llvm,bad
    /// @line = constant [5 x i8] c"hi\n\00"
    /// ```
    ///
    /// ```llvm,good
    /// @line = constant [4 x i8] c"hi\0A\00"
    /// ```
    "c-escape", Suspicious, Warning, Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    let Entity::Variable(variable) = &context.item.entity else { return };
    context.item.entity.walk(&mut |operand| {
        if !matches!(operand.term, Term::Bytes(_)) {
            return;
        }
        let escapes = escapes(context.text(operand.range), operand.range.start());
        let Some(&(first, byte)) = escapes.first() else { return };
        let written = context.text(first);
        let diagnostic = report.at(
            first,
            format!("`{written}` is not an escape in IR, so the string holds it as it stands"),
        );
        diagnostic.help(format!("write `\\{byte:02X}`"));
        // Inside an aggregate, the length is part of other types too.
        if variable.initializer.as_ref().is_some_and(|whole| whole.range == operand.range)
            && let Some(edits) = repair(context, operand, &escapes)
        {
            diagnostic.unsafe_fix(
                "Write the bytes that C would, assuming that nothing relies on the length",
                edits,
            );
        }
    });
}

/// The C escapes in a string, each with the byte that it stands for in C.
fn escapes(text: &str, start: TextSize) -> Vec<(TextRange, u8)> {
    let (bytes, mut index, mut found) = (text.as_bytes(), 0, Vec::new());
    while let Some(skipped) = bytes.get(index..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        index += skipped;
        let is_hex = |byte: &u8| byte.is_ascii_hexdigit();
        let (length, byte) = match &bytes[index + 1..] {
            [high, low, ..] if is_hex(high) && is_hex(low) => (3, None),
            [b'x', high, low, ..] if is_hex(high) && is_hex(low) => {
                (4, u8::from_str_radix(&text[index + 2..index + 4], 16).ok())
            }
            [letter, ..] => (
                2,
                b"nrtabfve0"
                    .iter()
                    .position(|known| known == letter)
                    .map(|at| b"\n\r\t\x07\x08\x0c\x0b\x1b\0"[at]),
            ),
            [] => break,
        };
        let range = TextRange::at(start + TextSize::new(index as u32), TextSize::new(length));
        found.extend(byte.map(|byte| (range, byte)));
        index += length as usize;
    }
    found
}

fn repair(context: &Context, string: &Operand, escapes: &[(TextRange, u8)]) -> Option<Vec<Edit>> {
    let (Term::Bytes(bytes), Some(ty)) = (&string.term, string.type_range()) else { return None };
    let saved: usize = escapes.iter().map(|(range, _)| usize::from(range.len()) - 1).sum();
    let length = Edit::replace(ty, format!("[{} x i8]", bytes.len() - saved));
    let edits = escapes.iter().map(|&(range, byte)| Edit::replace(range, literal::escape(&[byte])));
    // An alias for the type may be shared with other strings.
    context.text(ty).starts_with('[').then(|| std::iter::once(length).chain(edits).collect())
}
