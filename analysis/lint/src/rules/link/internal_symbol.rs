use analyses::libc;
use analyses::summary::{Binding, Content};
use document::wording::quote;
use itertools::Itertools;

use crate::program::{LinkReport, Linked, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a declaration whose only definition is `internal` to another module.
    ///
    /// A library may supply the name instead. So the rule is silent about the C library's names, about a
    /// definition of another type, and about a name that several modules define for themselves.
    ///
    /// ```llvm,bad
    /// ;--- main.ll
    /// declare void @reset()
    ///
    /// define void @run() {
    ///   call void @reset()
    ///   ret void
    /// }
    ///
    /// ;--- state.ll
    /// define internal void @reset() {
    ///   ret void
    /// }
    /// ```
    ///
    /// ```llvm,good
    /// ;--- main.ll
    /// declare void @reset()
    ///
    /// define void @run() {
    ///   call void @reset()
    ///   ret void
    /// }
    ///
    /// ;--- state.ll
    /// define void @reset() {
    ///   ret void
    /// }
    /// ```
    "internal-symbol", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    let needed =
        program.symbols().filter(|it| it.symbol.binding == Binding::Declared && it.symbol.is_used);
    for declared in needed {
        let symbol = declared.symbol;
        if let Ok(defined) = program.definitions(symbol, Binding::Internal).exactly_one()
            && [Binding::Strong, Binding::Weak]
                .iter()
                .all(|&it| program.definitions(symbol, it).next().is_none())
            && !libc::supplies(&symbol.name[1..])
            && leaves(declared) == leaves(defined)
        {
            let (name, file) = (quote(&symbol.name), defined.member.name());
            let message =
                format!("{name} is `internal` in {file}, so this declaration cannot reach it");
            report
                .at(declared.index, &symbol.place, message)
                .help("drop `internal` there")
                .elsewhere = defined.elsewhere("the definition");
        }
    }
}

fn leaves<'a>(linked: Linked<'a>) -> Vec<Option<&'a str>> {
    let shapes = match &linked.symbol.content {
        Content::Function(it) => it
            .prototype
            .parameters
            .iter()
            .chain([&it.prototype.result])
            .map(|it| it.shape)
            .collect(),
        Content::Variable(variable) => vec![variable.shape],
        Content::Unknown => Vec::new(),
    };
    shapes.into_iter().map(|shape| linked.member.summary.shape(shape).leaves.as_deref()).collect()
}
