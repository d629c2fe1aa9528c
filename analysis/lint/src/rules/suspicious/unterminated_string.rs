use analyses::constants::{CallSite, ConstantAnalysis};
use document::Report;

use super::format_string;
use super::format_string::Wanted;
use crate::rules::{Check, rule};

rule! {
    /// Finds a constant with no NUL that is passed to a C function as a string.
    ///
    /// `c"…"` adds no terminator, so the function reads on into whatever follows.
    ///
    /// ```llvm,bad
    /// @greeting = constant [2 x i8] c"hi"
    ///
    /// declare i32 @puts(ptr)
    ///
    /// define void @greet() {
    ///   call i32 @puts(ptr @greeting)
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// @greeting = constant [3 x i8] c"hi\00"
    ///
    /// declare i32 @puts(ptr)
    ///
    /// define void @greet() {
    ///   call i32 @puts(ptr @greeting)
    ///   ret void
    /// }
    /// ```
    "unterminated-string", Suspicious, Warning, Check::Constants(check)
}

fn check(analysis: &ConstantAnalysis, report: &mut Report) {
    for site in &analysis.calls {
        let arguments = site.instruction.arguments();
        for argument in strings(analysis, site).into_iter().filter_map(|index| arguments.get(index))
        {
            if analysis.constant_bytes(argument).is_some_and(|bytes| !bytes.contains(&0))
                && let Some(base) = analysis.known(argument).base()
            {
                let (name, callee) = (analysis.object_name(base), analysis.quote(site.target));
                report
                    .at(
                        argument.range,
                        format!("{name} has no NUL, so {callee} may read past its end"),
                    )
                    .help("end the string with `\\00`, and add 1 to its length");
                analysis.relate(base, "the string", report);
            }
        }
    }
}

/// The arguments that are read up to a NUL.
fn strings<'a>(analysis: &ConstantAnalysis<'a>, site: &CallSite<'a>) -> Vec<usize> {
    if let Some(position) = format_string::position(site) {
        let format =
            site.instruction.arguments().get(position).and_then(|f| analysis.constant_bytes(f));
        let conversions = format.and_then(format_string::conversions).unwrap_or_default();
        let formatted =
            (position + 1..).zip(conversions).filter(|(_, c)| c.wanted == Wanted::String);
        return formatted.map(|(index, _)| index).chain([position]).collect();
    }
    match site.library_name().unwrap_or_default() {
        "puts" | "fputs" | "perror" | "strlen" | "strdup" | "strchr" | "strrchr" | "getenv" => {
            vec![0]
        }
        "atoi" | "atol" | "atoll" | "atof" | "strtol" | "strtoul" | "strtod" | "system" => vec![0],
        "printf" | "vprintf" | "scanf" | "__isoc99_scanf" | "open" | "remove" => vec![0],
        "strcpy" | "stpcpy" | "strcat" | "fscanf" | "vfprintf" | "vsprintf" => vec![1],
        "strcmp" | "strcasecmp" | "strstr" | "fopen" | "sscanf" | "rename" => vec![0, 1],
        _ => Vec::new(),
    }
}
