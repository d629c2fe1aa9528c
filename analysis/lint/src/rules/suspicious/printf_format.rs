use analyses::constants::{CallSite, ConstantAnalysis};
use document::Report;
use document::wording::{counted, quote};
use ir::{Architecture, FloatKind, System, Triple, TripleEnvironment, Type};

use super::format_string;
use super::format_string::{Conversion, Wanted};
use crate::rules::{Check, rule};

rule! {
    /// Finds arguments of `printf` and its kin that do not fit a constant format.
    ///
    /// C widens a variadic `float` to `double` and a small integer to `int`. In IR the caller must do that.
    ///
    /// ```llvm,bad
    /// @format = constant [3 x i8] c"%f\00"
    ///
    /// declare i32 @printf(ptr, ...)
    ///
    /// define void @show(float %value) {
    ///   call i32 (ptr, ...) @printf(ptr @format, float %value)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// @format = constant [3 x i8] c"%f\00"
    ///
    /// declare i32 @printf(ptr, ...)
    ///
    /// define void @show(float %value) {
    ///   %wide = fpext float %value to double
    ///   call i32 (ptr, ...) @printf(ptr @format, double %wide)
    ///   ret void
    /// }
    /// ```
    "printf-format", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in &analysis.calls {
        if let Some(position) = format_string::position(site)
            && !has_other_printf(analysis.context.module.architecture())
            && let Some(format) = site.instruction.arguments().get(position)
            && format.ty == Type::Pointer(0)
            && let Some(conversions) =
                analysis.constant_bytes(format).and_then(format_string::conversions)
        {
            compare(analysis, site, position + 1, &conversions, report);
        }
    }
}

/// Whether its `printf` is OpenCL's or CUDA's, or its `int` has 16 bits.
fn has_other_printf(architecture: Architecture) -> bool {
    use Architecture::*;
    matches!(
        architecture,
        Spir | SpirV | SpirV32 | SpirV64 | Dxil | AmdGcn | R600 | Nvptx | Nvptx64 | Avr | Msp430
    )
}

/// Whether `long` has 32 bits, whatever the width of a pointer.
fn has_narrow_long(triple: Triple) -> bool {
    matches!(triple.system, System::Windows | System::Uefi)
        && triple.environment != TripleEnvironment::Cygwin
}

fn compare(
    analysis: &ConstantAnalysis,
    site: &CallSite,
    first: usize,
    conversions: &[Conversion],
    report: &mut Report,
) {
    let given = &site.instruction.arguments()[first..];
    if given.len() != conversions.len() {
        let wanted = counted(conversions.len(), "argument");
        let message = format!("the format takes {wanted}, but gets {}", given.len());
        report.at(site.call.arguments_range, message);
        return;
    }
    for (index, (argument, conversion)) in (first..).zip(given.iter().zip(conversions)) {
        let is_extended = site.has(index, "zeroext") || site.has(index, "signext");
        let Some(wanted) = misfit(analysis, conversion, &argument.ty, is_extended) else {
            continue;
        };
        let text = quote(String::from_utf8_lossy(conversion.text));
        let message = format!("{text} reads {wanted}, but gets {}", quote(&argument.ty));
        let diagnostic = report.at(argument.full_range(), message);
        match (conversion.wanted, &argument.ty) {
            (Wanted::Double, Type::Float(_)) => diagnostic.help("widen it with `fpext`"),
            (Wanted::Int, Type::Integer(..32)) => diagnostic.help("widen it with `zext` or `sext`"),
            _ => diagnostic.help("convert it, or change the format"),
        };
    }
}

/// What the conversion reads, if `ty` will not do.
fn misfit(
    analysis: &ConstantAnalysis,
    conversion: &Conversion,
    ty: &Type,
    is_extended: bool,
) -> Option<&'static str> {
    let (data, triple) = (&analysis.layout.data, analysis.context.module.target_triple());
    let word = (!data.is_guessed()).then(|| data.pointer_bits(0));
    let is_word = ty.is_pointer()
        || ty.is_integer() && word.map_or(ty.bits() >= Some(32), |bits| ty.bits() == Some(bits));
    // These look at the low bits alone.
    let reads_byte = conversion.text.ends_with(b"c") || conversion.text.contains(&b'h');
    let (fits, name) = match conversion.wanted {
        Wanted::Int => {
            let is_narrow = matches!(ty, Type::Integer(..32))
                && (is_extended || reads_byte && *ty != Type::BOOLEAN);
            (
                *ty == Type::Integer(32) || is_narrow || ty.is_pointer() && word == Some(32),
                "an `i32`",
            )
        }
        Wanted::Long if triple.is_some_and(has_narrow_long) => {
            (*ty == Type::Integer(32) || is_word && word == Some(32), "an `i32`")
        }
        Wanted::Long => (is_word || triple.is_none() && *ty == Type::Integer(32), "a `long`"),
        Wanted::Size => (is_word, "a `size_t`"),
        Wanted::LongLong => {
            (*ty == Type::Integer(64) || ty.is_pointer() && word != Some(32), "an `i64`")
        }
        Wanted::Double => (*ty == Type::Float(FloatKind::Double), "a `double`"),
        // Some ABIs pass it by reference.
        Wanted::LongDouble => {
            (ty.is_pointer() || ty.is_float() && ty.bits() >= Some(64), "a `long double`")
        }
        Wanted::String => (ty.is_pointer(), "a pointer to a string"),
        Wanted::Pointer => (is_word, "a pointer"),
    };
    (!fits).then_some(name)
}
