//! Checks the files of each program against each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use document::Diagnostic;
use itertools::Itertools;
use lint::link::{self, Member};
use rayon::prelude::*;

use super::file::{Checker, FileResult, Summarized, digest};
use crate::cli::batch;
use crate::cli::input::{Input, Source};
use crate::files;
use crate::report::{self, LocatedDiagnostic};

/// The programs that the files of a run belong to.
#[derive(Default)]
pub(super) struct Programs {
    /// Each program's modules, by their positions among the run's files and then `others`.
    members: BTreeSet<Vec<usize>>,
    /// The modules that the run does not check.
    others: Vec<Input>,
    linked: BTreeSet<PathBuf>,
}

impl Programs {
    /// One program of all the files.
    pub fn of_all(files: &[Input]) -> Self {
        let linked = files.iter().map(|input| input.file.path.clone()).collect();
        Self { members: [(0..files.len()).collect()].into(), others: Vec::new(), linked }
    }

    /// The programs that the files' configurations name.
    pub fn configured(files: &[Input]) -> Self {
        let mut programs = Self::default();
        let candidates =
            files.iter().enumerate().filter(|(_, it)| !it.config().programs().is_empty());
        let mut positions: BTreeMap<PathBuf, usize> =
            candidates.map(|(index, it)| (files::absolute(&it.file.path), index)).collect();
        let memberships = positions.iter().flat_map(|(path, &index)| {
            files[index]
                .config()
                .programs_of(path)
                .map(move |it| (std::ptr::from_ref(it), (it, path.clone(), index)))
        });
        let groups = memberships.into_group_map().into_values().sorted_by_key(|all| all[0].2);
        for checked in groups {
            let (program, _, first) = checked[0];
            programs.linked.extend(checked.iter().map(|it| files[it.2].file.path.clone()));
            // Standard input may stand for a file that does not exist yet.
            let paths =
                program.members().into_iter().merge(checked.into_iter().map(|it| it.1)).dedup();
            let position = |path: PathBuf| {
                *positions.entry(path).or_insert_with_key(|path| {
                    programs.others.push(files[first].sibling(path));
                    files.len() + programs.others.len() - 1
                })
            };
            let members = paths.map(position).collect();
            programs.members.insert(members);
        }
        programs
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn holds(&self, input: &Input) -> bool {
        self.linked.contains(&input.file.path)
    }

    /// Adds the findings to the `results` of `files`. Gives why some other modules could not be read.
    pub fn check(
        &self,
        checker: &Checker,
        files: &[Input],
        results: &mut [Option<FileResult>],
    ) -> Vec<String> {
        let others: Vec<_> =
            self.others.par_iter().map(|it| batch::catch_panic(|| checker.summarize(it))).collect();
        let module = |index: usize| match index.checked_sub(files.len()) {
            None => Some((&files[index], results[index].as_ref()?.module.as_ref()?)),
            Some(other) => Some((&self.others[other], others[other].as_ref().ok()?.as_ref()?)),
        };
        let mut found = vec![Vec::new(); files.len()];
        for positions in &self.members {
            let (positions, members): (Vec<usize>, Vec<Member>) = (positions.iter())
                .filter_map(|&index| Some((index, module(index)?)))
                .map(|(index, (input, it))| {
                    (index, Member { path: &input.file.path, summary: &it.summary })
                })
                .unzip();
            for (index, findings) in positions.into_iter().zip(link::check(&members)) {
                let Some(all) = found.get_mut(index) else { continue };
                // Two programs that share two modules find the same in them.
                let known: Vec<Diagnostic> = all.clone();
                all.extend(findings.into_iter().filter(|finding| !known.contains(finding)));
            }
        }
        results.par_iter_mut().zip(files).zip(found).for_each(|((result, input), findings)| {
            result
                .iter_mut()
                .filter(|_| self.holds(input))
                .for_each(|it| add(checker, input, it, &findings));
        });
        let failed = self
            .others
            .iter()
            .zip(&others)
            .filter_map(|(input, it)| Some((input, it.as_ref().err()?)));
        failed
            .map(|(input, error)| {
                format!("{}: not linked: {error:#}", report::name(&input.file.path))
            })
            .collect()
    }
}

fn add(checker: &Checker, input: &Input, file: &mut FileResult, findings: &[Diagnostic]) {
    let report = &mut file.report;
    match file.module.take() {
        None if report.failures.is_empty() => {
            file.warnings.push("not linked: it is not one module".into())
        }
        Some(module) if !findings.is_empty() => {
            match batch::catch_panic(|| locate(checker, input, module, findings)) {
                Ok(located) => {
                    report.diagnostics.extend(located);
                    report.diagnostics.sort_by_key(|it| (it.span.start.row, it.span.start.column));
                }
                Err(error) => report.failures.push(format!("not linked: {error:#}")),
            }
        }
        _ => {}
    }
}

/// Reads the file again, which few need, so that no document is kept while the others are checked.
fn locate(
    checker: &Checker,
    input: &Input,
    module: Summarized,
    findings: &[Diagnostic],
) -> Result<Vec<LocatedDiagnostic>> {
    let bytes = module.text.map_or_else(|| input.read(), Ok)?;
    let source = Source::if_ir(input, bytes, input.options(&checker.overrides), checker.llvm)?;
    let source = source.context("it is no longer IR")?;
    ensure!(digest(&source.bytes.text) == module.digest, "it changed while irlens worked on it");
    let document = source.document();
    Ok(checker.locate(&source, &document, &link::select(&document, findings.to_vec())))
}
