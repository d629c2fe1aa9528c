use analyses::summary::Binding;
use document::wording::quote;

use crate::program::{LinkReport, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a name that two modules define, so that the program does not link.
    ///
    /// Copies that are weak, `linkonce` or `common` are fine, as are two in comdats: the linker keeps one.
    ///
    /// ```llvm,bad
    /// ;--- a.ll
    /// @count = global i32 0
    ///
    /// ;--- b.ll
    /// @count = global i32 0
    /// ```
    ///
    /// ```llvm,good
    /// ;--- a.ll
    /// @count = global i32 0
    ///
    /// ;--- b.ll
    /// @count = external global i32
    /// ```
    "duplicate-definition", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    for later in program.symbols().filter(|it| it.symbol.binding == Binding::Strong) {
        let first = program.definitions(later.symbol, Binding::Strong).next();
        if let Some(first) = first.filter(|first| first.index != later.index)
            && !(first.symbol.is_in_comdat && later.symbol.is_in_comdat)
        {
            let message =
                format!("{} is also defined in {}", quote(&later.symbol.name), first.member.name());
            let help = "declare it in one of the two, or make it `internal` or `linkonce_odr`";
            report.at(later.index, &later.symbol.place, message).help(help).elsewhere =
                first.elsewhere("the other definition");
        }
    }
}
