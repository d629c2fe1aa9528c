//! One mismatch, planted at random between two modules that clang made, is found.

use document::Item;
use fastrand::Rng;
use ir::Entity;
use itertools::Itertools;
use rayon::prelude::*;
use testing::{Project, repository_path};

/// What a line may have, and what is put in its place.
const MUTATIONS: &[(&str, &str)] = &[
    ("i32", "i64"),
    ("i64", "i32"),
    ("i8", "i16"),
    ("double", "float"),
    ("float", "double"),
    ("ptr", "i32"),
    ("declare ", "declare fastcc "),
    ("declare void", "declare i32"),
    (" zeroext", ""),
    (" signext", " zeroext"),
    ("(", "(i32, "),
    ("(", "(i32 inreg, "),
    (", ...", ""),
    (" byval(", " byref("),
    (" sret(", " byref("),
    ("external global", "external constant"),
    ("external ", "external thread_local "),
    (", align 4", ", align 64"),
];

/// `IRLENS_PLANTED` may name a folder of modules that link, for a longer run.
#[test]
fn planted_mismatches_are_found() {
    let project = Project::new();
    let (folder, count) = match std::env::var_os("IRLENS_PLANTED") {
        Some(folder) => (folder.into(), 400),
        None => {
            for name in ["shapes", "shapes_user"] {
                let source = repository_path(format!("tests/programs/inputs/{name}.c"));
                project.execute(&format!("clang-22 -S -emit-llvm {}", source.display())).exits(0);
            }
            (project.path(""), 60)
        }
    };
    let paths =
        std::fs::read_dir::<std::path::PathBuf>(folder).unwrap().map(|it| it.unwrap().path());
    let texts = paths
        .filter(|it| it.extension().is_some_and(|it| it == "ll"))
        .sorted()
        .map(|it| std::fs::read_to_string(it).unwrap());
    let modules = texts.map(|text| document::parse(&text)).collect_vec();
    let mut sites = Vec::new();
    for (user, owner) in modules.iter().cartesian_product(&modules) {
        let defines = |item: &Item| {
            let other = item.key().and_then(|key| owner.first_part().lookup(key));
            other.is_some_and(|it| {
                !document::names::is_declaration(&it)
                    && it.entity.symbol().is_some_and(|it| !it.linkage.is_local())
            })
        };
        let declared = user
            .first_part()
            .items()
            .filter(|it| document::names::is_declaration(it) && defines(it));
        for item in
            declared.filter(|it| matches!(it.entity, Entity::Function(_) | Entity::Variable(_)))
        {
            let line = item.text()[item.entity_range].to_owned();
            let fitting = MUTATIONS.iter().filter(|(old, _)| line.contains(old));
            sites.extend(
                fitting.map(|(old, new)| (user, owner, line.clone(), line.replacen(old, new, 1))),
            );
        }
    }
    Rng::with_seed(1).shuffle(&mut sites);
    let outcome = |(user, owner, line, planted): &(
        &document::Document,
        &document::Document,
        String,
        String,
    )| {
        let project = Project::new()
            .with("a.ll", owner.text())
            .with("b.ll", user.text().replacen(line, planted, 1));
        let run = project.check(&["--link", "--no-llvm", "--select=verify,link"]);
        // Some changes leave no valid module.
        (run.status == Some(0)).then(|| (!run.places().is_empty(), planted.clone()))
    };
    let outcomes: Vec<_> = sites[..count.min(sites.len())].par_iter().filter_map(outcome).collect();
    let missed = outcomes.iter().filter(|it| !it.0).map(|it| &it.1).collect_vec();
    println!("{} of {} found", outcomes.len() - missed.len(), outcomes.len());
    assert!(
        outcomes.len() >= 40 && missed.len() * 20 <= outcomes.len(),
        "{} planted, missed {missed:#?}",
        outcomes.len()
    );
}
