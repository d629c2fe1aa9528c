use document::wording::quote;
use document::{Context, Report};
use ir::{Architecture, DataLayout, Entity, Mangling, ObjectFormat, System, Triple};

use crate::rules::{Check, rule};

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
    let layout = &context.module.environment().parsed_layout;
    if matches!(context.item.entity, Entity::DataLayout)
        && context.module.data_layout().is_some_and(|text| !text.is_empty())
        && let Some(triple) = context.module.triple()
        && let Some(fault) = difference(layout, Triple::new(triple))
        // A triple with no vendor means one thing to `llc`, and another to `clang`.
        && difference(layout, Triple::normalized(triple)).is_some()
    {
        report
            .at(context.item.entity_range, format!("this layout {fault} {}", quote(triple)))
            .help("remove the line, and LLVM's tools take the triple's own layout");
    }
}

fn difference(layout: &DataLayout, triple: Triple) -> Option<String> {
    let own = DataLayout::of_triple(triple)?;
    if layout.is_big_endian != own.is_big_endian {
        let order = if layout.is_big_endian { "big" } else { "little" };
        return Some(format!("is {order}-endian, unlike"));
    }
    let (bits, own_bits) = (layout.pointer_bits(0), own.pointer_bits(0));
    // `-target-abi` decides the width on MIPS, and AMDGPU's address space 0 was once the private one.
    let has_fixed_width = !matches!(
        triple.architecture,
        Architecture::Mips | Architecture::Mips64 | Architecture::AmdGcn
    );
    if has_fixed_width && bits != own_bits {
        return Some(format!("has {bits}-bit pointers, but they have {own_bits} bits on"));
    }
    let written = format_name(match layout.mangling? {
        Mangling::Elf => ObjectFormat::Elf,
        Mangling::MachO => ObjectFormat::MachO,
        Mangling::Windows | Mangling::WindowsX86 => ObjectFormat::Coff,
        _ => return None,
    })?;
    // On most architectures the mangling is ELF's, whatever the format.
    let follows_format = matches!(
        triple.architecture,
        Architecture::X86
            | Architecture::X86_64
            | Architecture::Arm(_)
            | Architecture::AArch64
            | Architecture::AArch64_32
    );
    let is_settled = match triple.object_format {
        ObjectFormat::Coff => {
            follows_format && matches!(triple.system, System::Windows | System::Uefi)
        }
        ObjectFormat::MachO => follows_format,
        _ => triple.system != System::Unknown,
    };
    let format =
        format_name(triple.object_format).filter(|&format| is_settled && format != written)?;
    Some(format!("names symbols for {written}, but {format} is the format of"))
}

fn format_name(format: ObjectFormat) -> Option<&'static str> {
    match format {
        ObjectFormat::Elf => Some("ELF"),
        ObjectFormat::MachO => Some("Mach-O"),
        ObjectFormat::Coff => Some("COFF"),
        _ => None,
    }
}
