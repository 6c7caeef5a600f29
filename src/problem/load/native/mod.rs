//! Loads a problem in ojudge's own layout, of which a bare folder of cases is the simplest.

mod check;
mod function;
mod groups;
mod project;
mod rules;
mod source_rules;
mod suites;

use std::path::{Path, PathBuf};

pub use suites::with_tests;

use super::manifest::{GroupTable, Manifest};
use super::programs::{Programs, ReferenceForm};
use super::{manifest, numbered};
use crate::model::{CompareMode, Comparison, ProblemInfo, ProblemLimits};
use crate::problem::parts::example::examples;
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::{Workspace, ledger};
use crate::problem::{
    Authoring, Case, CaseSetup, CaseTables, Check, Folders, GeneratedCase, Origin, Problem,
    SubmissionSetup, Timing,
};
use crate::program::language::Languages;
use crate::program::submission::{Rules, Supplied, files_below, passive_below};
use crate::support::error::{Error, Result};
use crate::support::files::{name_of, stays_below};
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{display_path, visible};

/// Whether the caller needs the cases, or is about to write them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cases {
    Required,
    /// The caller picks some by name, and calls [`Problem::require_answers`] for those.
    Chosen,
    /// The cases are read only if the time limit is inferred from them.
    ForTiming,
    Unread,
}

/// `folder` is absolute.
pub fn load(folder: &Path, settings: &Settings, wanted: Cases) -> Result<Problem> {
    let path = folder.join(manifest::FILE_NAME);
    let manifest =
        if path.symlink_metadata().is_ok() { read_manifest(&path)? } else { Manifest::default() };
    let workspace = Workspace::of_problem(folder);
    let root = workspace.as_ref().map_or(folder, |workspace| &workspace.root);
    let mut rules = rules::rules(&manifest, folder, root, &settings.languages)?;
    // A checker is not built with flags that are meant for students.
    let languages = &settings.languages.clone().and(rules.languages(&settings.languages));
    let mut case_tables = CaseTables::new(folder, &manifest, settings.inputs.glob.as_ref());
    case_tables.skips_starter = has_starter_code(&manifest, &rules, languages);
    let numbered = numbered::tests_in(folder);
    let case_folder = match numbered.as_ref().or(settings.inputs.fetched_cases.as_ref()) {
        Some(cases) => cases.clone(),
        None => case_folder(folder, workspace.as_ref(), &case_tables)?,
    };

    let mut warnings = Vec::new();
    let is_project = manifest.project.is_some();
    let suites = suites::suites(folder, &manifest, settings)?;
    let form = if is_project || !suites.is_empty() {
        ReferenceForm::Project
    } else {
        ReferenceForm::Program
    };
    let programs = Programs::in_folder(folder, languages, form)?;
    let mut check = check::check(&manifest, &path, &programs, languages, &mut warnings)?;
    // The numbered tests' own runner compares bytes, so that is their default.
    if numbered.is_some()
        && manifest.check.compare.is_none()
        && let Check::Compare(comparison) = &mut check
        && *comparison == Comparison::default()
    {
        comparison.mode = CompareMode::Exact;
    }
    case_tables.require_runnable(&check, is_project)?;

    let timing = timing(&manifest);
    let is_read = match wanted {
        Cases::Required | Cases::Chosen => true,
        Cases::ForTiming => timing.inferred,
        Cases::Unread => false,
    };
    let mut cases = Vec::new();
    if is_read {
        let found = match &numbered {
            Some(tests) => numbered::cases(tests, is_project, &mut warnings)?,
            None => {
                find_cases(folder, &case_folder, &case_tables, !suites.is_empty(), &mut warnings)?
            }
        };
        let found =
            found.into_iter().map(|case| case_tables.complete(case)).collect::<Result<_>>()?;
        cases = groups::cases(found, &case_folder, &manifest, &path)?;
        case_tables.require_known(&cases)?;
        case_tables.refuse_given_answers(&cases, &programs.named("solution"))?;
    }

    if let Some(function) = &mut rules.function {
        function::add_names(function, &cases, &programs.named("solution"), &rules.starter);
    }

    let private = private_folders(folder, &case_folder, &case_tables, &cases);
    let groups = groups::groups(&manifest, &path, &cases)?;
    let case_settings = check::case_settings(&manifest, &path, &check)?;
    let projects =
        project::projects(&manifest, &path, &programs.named("solution"), &cases, &suites)?;
    let problem = Problem {
        info: ProblemInfo {
            id: name_of(folder),
            title: manifest.title.clone().unwrap_or_else(|| name_of(folder)),
            case_count: cases.len(),
            groups,
            direction: manifest.objective.as_ref().map(|objective| objective.direction),
            total: manifest.objective.as_ref().map(|objective| objective.total).unwrap_or_default(),
            ..ProblemInfo::default()
        },
        folders: Folders { root: folder.to_owned(), cases: case_folder, private },
        origin: Origin { has_numbered_tests: numbered.is_some(), ..Origin::default() },
        limits: limits(&manifest, settings.limits),
        timing,
        check,
        objective: manifest.objective.clone(),
        submission: SubmissionSetup {
            rules,
            supplied: supplied(folder, languages)?,
            online_judge: manifest.online_judge,
            project: projects.project,
            for_suites: projects.for_suites,
        },
        authoring: authoring(folder, &manifest, &programs)?,
        case_setup: CaseSetup {
            settings: case_settings,
            tables: case_tables,
            is_lenient: manifest.check.lenient,
            input_file: manifest.input_file.map(|name| name.0),
            output_file: manifest.output_file.map(|name| name.0),
        },
        cases,
        suites: if is_read { suites } else { Vec::new() },
        unanswered: Vec::new(),
        warnings,
    };
    problem.set_unanswered_aside(wanted, settings.inputs.unanswered.unwrap_or_default())
}

/// Without a source in it, `starter/` is a folder of cases like any other.
fn has_starter_code(manifest: &Manifest, rules: &Rules, languages: &Languages) -> bool {
    rules.starter.iter().any(|file| languages.of_file(&file.name).is_some())
        && manifest.groups.iter().all(|group| group.name.get_ref() != "starter")
}

/// The problem's own folders, those of its workspace, and whatever else its cases draw on.
fn private_folders(
    folder: &Path,
    case_folder: &Path,
    tables: &CaseTables,
    cases: &[Case],
) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned(), case_folder.to_owned()];
    if let Some(workspace) = Workspace::of_problem(folder).or_else(|| Workspace::of_cases(folder)) {
        folders.extend(workspace.private_folders());
    }
    folders.extend(tables.outside(cases));
    folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect()
}

fn limits(manifest: &Manifest, usual: ProblemLimits) -> ProblemLimits {
    ProblemLimits {
        time: manifest.time_limit.and_then(|time| time.0).unwrap_or(usual.time),
        memory: manifest.memory_limit.map_or(usual.memory, |size| size.0),
        output: manifest.output_limit.map(|size| size.0).or(usual.output),
    }
}

fn authoring(folder: &Path, manifest: &Manifest, programs: &Programs) -> Result<Authoring> {
    Ok(Authoring {
        solutions: programs.named("solution"),
        validators: programs.validators()?,
        validator_protocol: manifest.validate.protocol,
        generators: programs.named("generator"),
        generated: manifest.groups.iter().flat_map(generated_cases).collect(),
        stress: manifest.stress.generate.as_ref().map(|words| words.to_vec()),
        examples: examples(&folder.join("submissions"), &manifest.submissions),
    })
}

fn find_cases(
    folder: &Path,
    case_folder: &Path,
    tables: &CaseTables,
    has_suites: bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<Case>> {
    ledger::require_finished(folder, case_folder)?;
    let (cases, warning) = tables.find(case_folder)?;
    if cases.is_empty() && !has_suites {
        tables.require_known(&cases)?;
        let hint = warning.map(|warning| format!("\n  {warning}")).unwrap_or_default();
        let error = Error::file(case_folder, format!("no case found{hint}")).for_lack_of_cases();
        return Err(error.fix(format!(
            "add pairs such as 1.in and 1.out, or run `{}` if the problem has a generator; \
             --inputs GLOB names inputs that are called otherwise",
            ledger::gen_command(folder)
        )));
    }
    if let Some(warning) = warning {
        warnings.push(warning);
    }
    Ok(cases)
}

fn read_manifest(path: &Path) -> Result<Manifest> {
    let file = TomlFile::read(path)?;
    let mut manifest: Manifest = file.parse()?;
    let mut seen = Vec::new();
    for group in &mut manifest.groups {
        let at = group.name.span().start;
        let name = group.name.get_mut();
        *name = name.trim_end_matches('/').to_owned();
        if !stays_below(&name) {
            let error = file.error_at(at, "a group's name must be a subfolder of the case folder");
            return Err(error.fix("use a plain name, such as \"sample\""));
        }
        if seen.contains(name) {
            return Err(file
                .error_at(at, "a second group of this name")
                .fix("join the two, or rename one"));
        }
        seen.push(name.clone());
    }
    let mut required =
        manifest.groups.iter().flat_map(|group| group.requires.iter().chain(&group.requires_any));
    if let Some(unknown) = required.find(|name| !seen.contains(name.get_ref())) {
        let error = file.error_at(unknown.span().start, "`requires` names no group");
        return Err(error.fix(format!("the groups are {}", visible(seen.join(", ").as_bytes()))));
    }
    Ok(manifest)
}

fn timing(manifest: &Manifest) -> Timing {
    let table = &manifest.timing;
    let usual = Timing::default();
    Timing {
        inferred: manifest.time_limit.is_some_and(|time| time.0.is_none()),
        accepted_margin: table.accepted_margin.map_or(usual.accepted_margin, |factor| factor.0),
        too_slow_margin: table.too_slow_margin.map_or(usual.too_slow_margin, |factor| factor.0),
        resolution: table.resolution.map_or(usual.resolution, |time| time.0),
    }
}

/// The problem's own `cases/`, or the workspace's `cases/ID`, or else the problem's folder itself.
fn case_folder(
    folder: &Path,
    workspace: Option<&Workspace>,
    tables: &CaseTables,
) -> Result<PathBuf> {
    let has_files =
        |(cases, _): (Vec<Case>, _)| cases.iter().any(|case| case.data().next().is_some());
    let own = folder.join("cases");
    let Some(shared) = workspace.map(|workspace| workspace.case_folder(&name_of(folder))) else {
        return Ok(if own.is_dir() { own } else { folder.to_owned() });
    };
    match (own.is_dir(), shared.is_dir()) {
        (true, true) => Err(Error::file(
            own,
            format!("this problem has cases in {} too", display_path(&shared)),
        )
        .fix("move them all into one of the two folders")),
        (true, false) => Ok(own),
        (false, false) if tables.find(folder).is_ok_and(has_files) => Ok(folder.to_owned()),
        (false, _) => Ok(shared),
    }
}

fn generated_cases(group: &GroupTable) -> impl Iterator<Item = GeneratedCase> {
    group.generate.iter().zip(1..).map(|(args, number): (_, usize)| GeneratedCase {
        name: format!("{}/{number:02}", group.name.get_ref()),
        args: args.to_vec(),
    })
}

/// `supplied/`, and each `supplied-LANGUAGE/` that goes in its place.
fn supplied(folder: &Path, languages: &Languages) -> Result<Supplied> {
    let mut supplied = Supplied::default();
    let default = folder.join("supplied");
    if default.is_dir() {
        supplied.default = files_below(&default, &[])?;
        supplied.passive = passive_below(&default)?;
    }
    for language in languages.iter() {
        let own = folder.join(format!("supplied-{}", language.id));
        if own.is_dir() {
            supplied.by_language.insert(language.id.clone(), files_below(&own, &[])?);
            supplied.passive_by_language.insert(language.id.clone(), passive_below(&own)?);
        }
    }
    Ok(supplied)
}
