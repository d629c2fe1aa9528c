//! Our reading of triples, and our table of data layouts, against LLVM's library.

use ir::{DataLayout, LayoutSource, Triple};
use itertools::Itertools;
use rayon::prelude::*;
use testing::{Project, Run};

use crate::engine::{analyse, findings};

/// LLVM gives these a layout, though it has no back end that would use one.
const WITHOUT_BACK_END: [&str; 4] = ["tce", "tcele", "spir", "spir64"];

struct Row<'a> {
    triple: &'a str,
    object_format: &'a str,
    layout: &'a str,
}

fn rows(listing: &str) -> impl Iterator<Item = Row<'_>> {
    let rows = listing.lines().map(|line| line.split('\t').collect_tuple().unwrap());
    let rows = rows.map(|(triple, object_format, layout)| Row { triple, object_format, layout });
    rows.filter(|row| !WITHOUT_BACK_END.contains(&row.triple.split('-').next().unwrap()))
}

/// The first triples to which we give another layout than LLVM does.
fn disagreements(listing: &str, read: fn(&str) -> Triple) -> Vec<String> {
    let rows = rows(listing).collect_vec();
    assert!(rows.len() > 300_000);
    let triples: Vec<Triple> = rows.par_iter().map(|row| read(row.triple)).collect();
    let distinct = rows.iter().zip(triples).unique_by(|(row, ours)| (*ours, row.layout));
    let wrong = distinct.filter(|&(row, ours)| {
        let theirs = Some(row.layout).filter(|layout| !layout.is_empty());
        match (DataLayout::of_triple(ours), theirs) {
            (Some(ours), Some(theirs)) => {
                !ours.places_types_like(&DataLayout::parse(theirs, LayoutSource::Target))
            }
            (ours, theirs) => ours.is_some() != theirs.is_some(),
        }
    });
    let described = wrong.map(|(row, ours)| format!("{}: {ours:?}, {}", row.triple, row.layout));
    described.take(20).collect()
}

#[test]
fn every_triple_has_llvms_layout() {
    let project = Project::new().with("triples.cpp", include_str!("triples.cpp"));
    project
        .shell("c++ triples.cpp $(llvm-config-22 --cxxflags --ldflags --libs) -o triples")
        .exits(0);
    let list = |arguments: &[&str]| {
        Run::of(project.program(project.path("triples")).args(arguments)).exits(0).stdout
    };
    let (written, normalized) = (list(&[]), list(&["normalized"]));
    let wrong =
        [disagreements(&written, Triple::new), disagreements(&normalized, Triple::normalized)];
    assert!(wrong.iter().all(Vec::is_empty), "{wrong:#?}");

    let distinct = rows(&written).unique_by(|row| {
        let triple = Triple::new(row.triple);
        (triple.architecture, triple.system, triple.object_format, row.object_format, row.layout)
    });
    distinct.collect_vec().par_iter().for_each(|Row { triple, object_format, layout }| {
        let ours = format!("{:?}", Triple::new(triple).object_format).to_lowercase();
        assert!(layout.is_empty() || ours == *object_format, "{triple}: {ours}");
        let text = format!("target datalayout = \"{layout}\"\ntarget triple = \"{triple}\"\n");
        assert_eq!(findings(&analyse(&text)), [], "{text}");
    });
}
