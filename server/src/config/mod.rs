//! `irlens.toml`. It comes with a repository, so nothing in it names a program to run.

mod error;
mod lookup;
mod programs;
mod release;
mod selection;
mod suite;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use document::{Group, Options, RuleSet, Severity, Thresholds, UserLlvm};
pub(crate) use error::ConfigError;
use ignore::gitignore::Gitignore;
use itertools::Itertools;
pub(crate) use lookup::Configs;
pub(crate) use programs::Program;
use protocol::target::TargetChoice;
pub(crate) use release::ReleaseSetting;
use schemars::JsonSchema;
pub(crate) use selection::{Selection, Selector};
use serde::Deserialize;
pub(crate) use suite::{is_test_input, suite_root};
use syntax::Release;
use toml::Spanned;
use tools::Pipelines;

use crate::files::{
    Exclusions, {self},
};

pub(crate) const FILE_NAME: &str = "irlens.toml";

/// A loaded `irlens.toml`. The default is what holds where there is no file.
#[derive(Debug, Default)]
pub(crate) struct Config {
    path: Option<PathBuf>,
    settings: Settings,
    exclusions: Option<Gitignore>,
    /// The patterns of `per-file-ignores`, each with its selectors.
    ignores: Vec<(Gitignore, Vec<Selector>)>,
    programs: Vec<Program>,
}

/// What flags or an editor's settings say, over the file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub selection: Selection,
    pub target: TargetChoice,
    pub llvm: LlvmChoice,
    pub ignores_run_lines: bool,
    /// The RUN line to follow, from 1.
    pub run_line: Option<usize>,
}

/// Which LLVM flags or an editor's settings name.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LlvmChoice {
    pub release: Option<Release>,
    pub build: Option<UserLlvm>,
}

/// Settings for irlens, a language server and linter for LLVM IR.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "irlens.toml")]
struct Settings {
    /// The rules and groups to run, in place of the default ones.
    select: Option<Vec<Selector>>,
    /// Rules and groups to run as well.
    extend_select: Vec<Selector>,
    /// Rules and groups not to run.
    ignore: Vec<Selector>,
    /// Files to leave out of folders, as `.gitignore` patterns relative to this file.
    #[schemars(with = "Vec<String>")]
    exclude: Vec<Spanned<String>>,
    /// Rules and groups not to run in the files that a `.gitignore` pattern matches.
    #[schemars(with = "BTreeMap<String, Vec<Selector>>")]
    per_file_ignores: BTreeMap<String, Spanned<Vec<Selector>>>,
    /// The severity of a rule, or of each rule of a group.
    #[schemars(with = "BTreeMap<String, Severity>")]
    severity: BTreeMap<Selector, Severity>,
    /// Programs by name, each with `.gitignore` patterns for the modules that are linked into it.
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    programs: BTreeMap<String, Spanned<Vec<String>>>,
    /// The release of LLVM that the files are for, such as 19. By default each file's text shows it.
    llvm_version: Option<ReleaseSetting>,
    /// The target triple for files that name none.
    target: Option<String>,
    /// The CPU for files that name none.
    cpu: Option<String>,
    /// Target features, such as `+avx2,-fma`, for files that name none.
    features: Option<String>,
    /// When spills cost enough for a warning.
    spill_pressure: Thresholds,
    /// Pass pipelines by name, for `irlens opt --passes NAME` and the editors' pickers.
    pipelines: Pipelines,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        let bytes = files::read(path).map_err(|error| ConfigError::unreadable(path, &error))?;
        let text = str::from_utf8(&bytes).map_err(|_| ConfigError::not_utf8(path))?;
        let settings: Settings =
            toml::from_str(text).map_err(|error| ConfigError::of_toml(path, text, &error))?;
        if let Err((name, error)) = settings.pipelines.validate() {
            return Err(ConfigError::of_pipeline(path, text, name, &error));
        }
        let whole = files::absolute(path);
        let root = whole.parent().unwrap_or(&whole);
        let mut exclusions = Exclusions::new(root);
        for pattern in &settings.exclude {
            let added = exclusions.add(pattern.get_ref());
            added.map_err(|message| ConfigError::at(path, text, pattern.span(), message))?;
        }
        let exclusions =
            exclusions.build().map_err(|message| ConfigError::at(path, text, 0..0, message))?;
        let ignores = settings.per_file_ignores.iter().map(|(pattern, selectors)| {
            let mut set = Exclusions::new(root);
            let set = set.add(pattern).and_then(|()| set.build());
            let set =
                set.map_err(|message| ConfigError::at(path, text, selectors.span(), message))?;
            Ok((set, selectors.get_ref().clone()))
        });
        let programs = settings.programs.values().map(|patterns| {
            let program = Program::new(root, patterns.get_ref());
            program.map_err(|message| ConfigError::at(path, text, patterns.span(), message))
        });
        let (ignores, programs) = (ignores.try_collect()?, programs.try_collect()?);
        Ok(Self {
            path: Some(path.into()),
            settings,
            exclusions: Some(exclusions),
            ignores,
            programs,
        })
    }

    /// The programs that have the file at an absolute `path` as a module.
    pub fn programs_of(&self, path: &Path) -> impl Iterator<Item = &Program> {
        self.programs.iter().filter(move |program| program.holds(path))
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The options for `file`. The `default` rules hold where nothing has a `select`.
    pub fn options(&self, file: &Path, default: RuleSet, overrides: &Overrides) -> Options {
        let Settings { select, extend_select, ignore, target, cpu, features, .. } = &self.settings;
        let own = Selection {
            select: select.clone(),
            extend_select: extend_select.clone(),
            ignore: ignore.clone(),
        };
        let mut rules = overrides.selection.over(&own.over(&default));
        for (pattern, ignore) in &self.ignores {
            if files::matches(pattern, &files::absolute(file), false) {
                rules = Selection { ignore: ignore.clone(), ..Selection::default() }.over(&rules);
            }
        }
        let is_test_input = is_test_input(file);
        if is_test_input {
            rules = lint::rules::matching(|rule| rules.contains(rule) && rule.group != Group::Lit);
        }
        Options {
            rules,
            severities: selection::severities(&self.settings.severity),
            target: overrides.target.clone(),
            fallback_target: TargetChoice {
                triple: target.clone(),
                cpu: cpu.clone(),
                features: features.clone(),
            },
            release: overrides.llvm.release.or(self.settings.llvm_version.map(|it| it.0)),
            user_llvm: overrides.llvm.build,
            spill_pressure: self.settings.spill_pressure.clone(),
            is_test_input,
            follows_run_lines: !overrides.ignores_run_lines && !is_test_input,
            run_line: overrides.run_line,
            renumbers_after_fixes: false,
        }
    }

    /// The `[programs]` table, as it is written.
    pub fn programs(&self) -> &BTreeMap<String, Spanned<Vec<String>>> {
        &self.settings.programs
    }

    pub fn pipelines(&self) -> &Pipelines {
        &self.settings.pipelines
    }

    /// Whether `exclude` matches an absolute path, or a folder above it.
    fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.exclusions.as_ref().is_some_and(|patterns| files::matches(patterns, path, is_folder))
    }

    pub fn schema() -> schemars::Schema {
        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<Settings>()
    }
}
