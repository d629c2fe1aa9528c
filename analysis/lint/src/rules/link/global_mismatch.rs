use analyses::summary::{Content, Form, Shape, Variable};
use document::wording::{counted, quote};

use crate::program::{LinkReport, Linked, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a variable that is declared otherwise than another module defines it.
    ///
    /// The two must agree in type, size and `thread_local`. The declaration may not claim more alignment, or be
    /// `constant` where the definition is not, and nothing may store to a definition that is. An opaque type, an
    /// array of no length and a lone `i8` stand for any object.
    ///
    /// ```llvm,bad
    /// ;--- main.ll
    /// @count = external global i64
    ///
    /// ;--- count.ll
    /// @count = global i32 0
    /// ```
    ///
    /// ```llvm,good
    /// ;--- main.ll
    /// @count = external global i32
    ///
    /// ;--- count.ll
    /// @count = global i32 0
    /// ```
    "global-mismatch", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    for (declared, defined) in program.resolved() {
        let Content::Variable(ours) = &declared.symbol.content else { continue };
        let mut place = &declared.symbol.place;
        let clauses = match &defined.symbol.content {
            Content::Variable(theirs)
                if theirs.is_constant
                    && let Some(store) = &ours.store =>
            {
                place = store;
                Some(["is written".into(), "is `constant`".into()])
            }
            Content::Variable(theirs) => difference((declared, ours), (defined, theirs)),
            Content::Function(_) if !is_placeholder(declared, ours) => {
                Some(["is a variable".into(), "is a function".into()])
            }
            _ => None,
        };
        if let Some([ours, theirs]) = clauses {
            let (name, file) = (quote(&declared.symbol.name), defined.member.name());
            let message = format!("{name} {ours} here, but in {file} it {theirs}");
            report.at(declared.index, place, message).elsewhere =
                defined.elsewhere("the definition");
        }
    }
}

fn difference(
    (declared, ours): (Linked, &Variable),
    (defined, theirs): (Linked, &Variable),
) -> Option<[String; 2]> {
    let [one, other] =
        [(declared, ours), (defined, theirs)].map(|(it, own)| it.member.summary.shape(own.shape));
    let alignments = ours.alignment.zip(theirs.alignment.or(other.alignment));
    Some(match () {
        () if ours.is_thread_local != theirs.is_thread_local => [ours, theirs]
            .map(|it| format!("is {}`thread_local`", if it.is_thread_local { "" } else { "not " })),
        () if !is_placeholder(declared, ours) && differs(one, other) => [one, other].map(|it| {
            format!("is {} of {}", quote(&it.text), counted(it.size.unwrap_or(0), "byte"))
        }),
        // C++ declares a constant so even if a constructor fills it.
        () if ours.is_constant
            && !theirs.is_constant
            && !defined.member.summary.has_constructors =>
        {
            ["is `constant`".into(), "can change".into()]
        }
        () if let Some((claimed, real)) = alignments.filter(|(claimed, real)| claimed > real) => {
            [claimed, real].map(|bytes| format!("is aligned to {bytes}"))
        }
        () => return None,
    })
}

/// Whether the declaration stands for an address alone. C++ declares its tables and type infos so.
fn is_placeholder(declared: Linked, variable: &Variable) -> bool {
    let shape = declared.member.summary.shape(variable.shape);
    shape.size.is_none_or(|size| size == 0)
        || &*shape.text == "i8" && !variable.is_stored_whole
        || ["@_ZT", "@\"??_"].iter().any(|start| declared.symbol.name.starts_with(start))
}

fn differs(declared: &Shape, defined: &Shape) -> bool {
    let Some((claimed, real)) = declared.size.zip(defined.size) else { return false };
    if declared.is_open {
        return claimed > real;
    }
    let is_comparable = declared.form == defined.form
        && declared.form != Form::Raw
        && declared.is_aggregate == defined.is_aggregate;
    let leaves = declared.leaves.as_ref().zip(defined.leaves.as_ref());
    claimed != real || is_comparable && leaves.is_some_and(|(one, other)| one != other)
}
