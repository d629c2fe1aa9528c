use crate::architecture::Architecture;
use crate::ir::Entity;
use crate::layout::{DataLayout, Origin};
use crate::rules::{Check, rule};
use crate::spelling::quote;
use crate::{Context, Report};

rule! {
    /// Finds a data layout whose byte order, pointer width or symbol mangling is not that of the triple.
    ///
    /// The optimizer follows the layout and the back end follows the triple, so one of them is wrong.
    ///
    /// ```llvm,bad
    /// target datalayout = "e-p:32:32"
    /// target triple = "x86_64-unknown-linux-gnu"
    /// ```
    ///
    /// ```llvm,good
    /// target datalayout = "e-p:64:64"
    /// target triple = "x86_64-unknown-linux-gnu"
    /// ```
    "layout-mismatch", Suspicious, Warning, Check::Item(check)
}

fn check(context: &Context, report: &mut Report) {
    if matches!(context.item.entity, Entity::DataLayout)
        && let Some((layout, triple)) = context.module.data_layout().zip(context.module.triple())
        && !layout.is_empty()
        && let Some(difference) = difference(layout, triple)
    {
        report
            .at(context.item.entity_range, format!("this layout {difference} {}", quote(triple)))
            .help("remove the line, and LLVM's tools take the triple's own layout");
    }
}

fn difference(text: &str, triple: &str) -> Option<String> {
    let (layout, architecture) =
        (DataLayout::parse(text, Origin::Written), Architecture::of(triple)?);
    if architecture.is_big_endian == Some(!layout.is_big_endian) {
        return Some(format!(
            "is {}-endian, unlike",
            if layout.is_big_endian { "big" } else { "little" }
        ));
    }
    if let Some(bits) = architecture.pointer_bits.filter(|&bits| bits != layout.pointer_bits(0)) {
        return Some(format!(
            "has {}-bit pointers, but they have {bits} bits on",
            layout.pointer_bits(0)
        ));
    }
    let written = match text.split('-').find_map(|part| part.strip_prefix("m:"))? {
        "e" => "ELF",
        "o" => "Mach-O",
        "w" | "x" => "COFF",
        _ => return None,
    };
    let format = object_format(triple).filter(|&format| format != written)?;
    Some(format!("names symbols for {written}, but {format} is the format of"))
}

/// LLVM reads a module's triple by position, so the `windows` of `x86_64-windows-msvc` is a vendor.
fn object_format(triple: &str) -> Option<&'static str> {
    let system = triple.splitn(3, '-').nth(2)?;
    let has = |words: &[&str]| words.iter().any(|word| system.contains(word));
    match () {
        () if has(&["elf", "macho", "coff"]) => None,
        () if has(&["darwin", "macos", "ios"]) => Some("Mach-O"),
        () if has(&["windows"]) => Some("COFF"),
        () => has(&["linux", "bsd"]).then_some("ELF"),
    }
}
