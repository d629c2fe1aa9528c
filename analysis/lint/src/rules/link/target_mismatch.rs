use std::cmp::Reverse;

use analyses::summary::{Summary, TargetLine};
use document::wording::quote;
use ir::{
    DataLayout, Fields, FloatKind, LayoutSource, StructBodies, System, Triple, TripleEnvironment,
    Type, TypeSizes,
};
use itertools::Itertools;

use crate::program::{LinkReport, Program};
use crate::rules::{Check, rule};

rule! {
    /// Finds a module whose target is not that of the rest of its program.
    ///
    /// Triples clash in their architecture, system or ABI; the vendor and versions do not count. Data layouts
    /// clash in their byte order, or in the size or alignment of a pointer, an integer or a float. The target that
    /// most modules have is taken for the right one.
    ///
    /// ```llvm,bad
    /// ;--- a.ll
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// ;--- b.ll
    /// target triple = "aarch64-unknown-linux-gnu"
    /// ```
    ///
    /// ```llvm,good
    /// ;--- a.ll
    /// target triple = "x86_64-unknown-linux-gnu"
    ///
    /// ;--- b.ll
    /// target triple = "x86_64-pc-linux-gnu"
    /// ```
    "target-mismatch", Link, Warning, Check::Link(check)
}

fn check(program: &Program, report: &mut LinkReport) {
    let clashing = compare(program, report, "triple", |it| it.triple.as_ref(), triples_clash, &[]);
    let layouts_clash = |one: &str, other: &str| placement(one) != placement(other);
    compare(program, report, "data layout", |it| it.data_layout.as_ref(), layouts_clash, &clashing);
}

/// Reports each line that clashes with the commonest, but not in `reported`. Gives their modules.
fn compare(
    program: &Program,
    report: &mut LinkReport,
    noun: &str,
    line: fn(&Summary) -> Option<&TargetLine>,
    clash: fn(&str, &str) -> bool,
    reported: &[usize],
) -> Vec<usize> {
    let lines = program
        .members
        .iter()
        .enumerate()
        .filter(|(index, _)| reported.binary_search(index).is_err());
    let lines = lines
        .filter_map(|(index, member)| Some((index, member, line(member.summary)?)))
        .collect_vec();
    let counts = lines.iter().counts_by(|(.., line)| &line.value);
    let Some(&(_, member, usual)) =
        lines.iter().min_by_key(|(.., line)| Reverse(counts[&line.value]))
    else {
        return Vec::new();
    };
    let clashing = lines
        .iter()
        .filter(|(.., line)| line.value != usual.value && clash(&line.value, &usual.value));
    let add = |&(index, _, line): &(usize, _, &TargetLine)| {
        let message =
            format!("this {noun} clashes with {} in {}", quote(&usual.value), member.name());
        report.at(index, &line.place, message).elsewhere =
            Some(member.elsewhere(&usual.excerpt, format!("the other {noun}")));
        index
    };
    clashing.map(add).collect()
}

fn triples_clash(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(Triple::normalized);
    let has_systems = ![one.system, other.system].contains(&System::Unknown);
    let has_environments =
        ![one.environment, other.environment].contains(&TripleEnvironment::Unknown);
    (one.architecture, one.is_big_endian) != (other.architecture, other.is_big_endian)
        || has_systems && one.system != other.system
        || has_environments && one.environment != other.environment
}

/// What a layout says of the everyday types. Releases of LLVM differ on the others for one target.
fn placement(layout: &str) -> (bool, Vec<[Option<u64>; 2]>) {
    struct NoStructs;
    impl StructBodies for NoStructs {
        fn fields<'a>(&'a self, _: &'a Type) -> Option<&'a Fields> {
            None
        }
    }
    let sizes = TypeSizes::new(DataLayout::parse(layout, LayoutSource::Written), &NoStructs);
    let floats = [FloatKind::Float, FloatKind::Double].map(Type::Float);
    let types =
        [8, 16, 32, 64].map(Type::Integer).into_iter().chain(floats).chain([Type::Pointer(0)]);
    (sizes.data.is_big_endian, types.map(|ty| [sizes.size(&ty), sizes.alignment(&ty)]).collect())
}
