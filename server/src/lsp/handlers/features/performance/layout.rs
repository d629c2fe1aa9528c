//! Hover on a struct type or a `getelementptr`.

use std::fmt::Write;

use analyses::layout::{LayoutDescription, StructDescription};
use document::wording::counted;
use ir::{LayoutSource, Type};
use syntax::TextSize;

use crate::lsp::convert::markdown::{cell, code};
use crate::lsp::handlers::feature::Section;
use crate::lsp::state::Snapshot;

/// The most fields to show. A larger struct shows those around the addressed one.
const MAX_ROWS: usize = 32;
const MAX_TYPE_LENGTH: usize = 60;

pub(super) fn hover(snapshot: &Snapshot, offset: TextSize) -> Option<Section> {
    let context = snapshot.document.context_at(offset)?;
    let description = LayoutDescription::at(&context, offset - context.item.start)?;
    let mut parts =
        Vec::from_iter(description.sum.map(|sum| format!("Address, in bytes: {}", code(&sum))));
    if let Some(structure) = &description.structure {
        parts.extend([heading(structure), table(structure)]);
        match (description.source, &context.module.target().triple) {
            (LayoutSource::Written, _) => {}
            (LayoutSource::Target, Some(triple)) => {
                parts.push(format!("In the layout of {}.", code(triple)))
            }
            _ => parts.push("In LLVM's default layout, which your target may not share.".into()),
        }
    }
    Some(Section { range: description.range + context.item.start, markdown: parts.join("\n\n") })
}

fn heading(structure: &StructDescription) -> String {
    let (name, size) = (code(&short(&structure.ty)), counted(structure.size, "byte"));
    let padding = match structure.fields.iter().map(|field| field.padding).sum::<u64>() {
        0 => "no padding".into(),
        bytes => format!("{} of padding", counted(bytes, "byte")),
    };
    format!("**Layout** of {name}: size {size}, alignment {}, {padding}", structure.alignment)
}

fn table(structure: &StructDescription) -> String {
    let count = structure.fields.len();
    if count == 0 {
        return String::new();
    }
    let centred = structure.addressed.unwrap_or(0).saturating_sub(MAX_ROWS / 2);
    let first = centred.min(count.saturating_sub(MAX_ROWS));
    let mut table =
        "| Field | Type | Offset | Size | Padding |\n|--:|---|--:|--:|--:|\n".to_owned();
    for (index, field) in structure.fields.iter().enumerate().skip(first).take(MAX_ROWS) {
        let mark = if structure.addressed == Some(index) { "→ " } else { "" };
        let padding = if field.padding > 0 { field.padding.to_string() } else { String::new() };
        let (ty, offset, size) = (cell(&short(&field.ty)), field.offset, field.size);
        let _ = writeln!(table, "| {mark}{index} | {ty} | {offset} | {size} | {padding} |");
    }
    if count > MAX_ROWS {
        let _ = write!(table, "\n{MAX_ROWS} of its {count} fields are shown.");
    }
    table.trim_end().into()
}

fn short(ty: &Type) -> String {
    document::wording::shortened(&ty.to_string(), MAX_TYPE_LENGTH)
}
