//! Loads a problem in ojudge's own layout, of which a bare folder of cases is the simplest.

mod check;
mod groups;
mod project;
mod rules;
mod suites;

use std::path::{Path, PathBuf};

pub use suites::with_tests;

use super::manifest::{GroupTable, Manifest};
use super::programs::Programs;
use super::{manifest, numbered};
use crate::model::{CompareMode, Comparison, ProblemInfo, ProblemLimits};
use crate::problem::parts::example::examples;
use crate::problem::workspace::settings::Settings;
use crate::problem::workspace::{Workspace, ledger};
use crate::problem::{
    Authoring, Case, CaseSetup, CaseTables, Check, Folders, GeneratedCase, Origin, Problem,
    SubmissionSetup, Timing,
};
use crate::program::language::{Language, Languages};
use crate::program::submission::{Supplied, files_below};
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
    /// Only if the time limit is inferred from them.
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
    let rules = rules::rules(&manifest, folder, root, &settings.languages)?;
    // A checker is not built with flags that are meant for students.
    let languages = &settings.languages.clone().and(rules.languages(&settings.languages));
    let mut case_tables = CaseTables::new(folder, &manifest, settings.inputs.glob.as_ref());
    // Without a source in it, starter/ is a folder of cases like any other.
    case_tables.skips_starter =
        rules.starter.iter().any(|it| languages.of_file(&it.name).is_some())
            && manifest.groups.iter().all(|group| group.name.get_ref() != "starter");
    let numbered = numbered::tests_in(folder);
    let case_folder = numbered
        .clone()
        .map_or_else(|| case_folder(folder, workspace.as_ref(), &case_tables), Ok)?;
    let mut warnings = Vec::new();
    let is_project = manifest.project.is_some();
    let suites = suites::suites(folder, &manifest, settings)?;
    let programs = Programs::in_folder(folder, languages, is_project || !suites.is_empty())?;
    let mut check = check::check(&manifest, &path, &programs, languages, &mut warnings)?;
    if let (Some(_), None, Check::Compare(how)) = (&numbered, manifest.check.compare, &mut check)
        && *how == Comparison::default()
    {
        how.mode = CompareMode::Exact;
    }
    case_tables.check(check.is_interactive(), is_project)?;
    let timing = timing(&manifest);
    let is_read = wanted != Cases::Unread && (wanted != Cases::ForTiming || timing.inferred);
    let mut cases = Vec::new();
    if is_read {
        let found = match numbered {
            Some(tests) => numbered::cases(&tests, is_project, &mut warnings)?,
            None => find(folder, &case_folder, &case_tables, !suites.is_empty(), &mut warnings)?,
        };
        let found =
            found.into_iter().map(|case| case_tables.complete(case)).collect::<Result<_>>()?;
        cases = groups::cases(found, &case_folder, &manifest, &path)?;
        case_tables.require_known(&cases)?;
        case_tables.refuse_given_answers(&cases, &programs.named("solution"))?;
    }
    let around = workspace
        .or_else(|| Workspace::of_cases(folder))
        .map(|workspace| workspace.private_folders());
    let private =
        [folder.to_owned(), case_folder.clone()].into_iter().chain(around.into_iter().flatten());
    let private = private.chain(case_tables.outside(&cases));
    let groups = groups::groups(&manifest, &path, &cases)?;
    let case_settings = check::case_settings(&manifest, &path, &check)?;
    let (project, for_suites) =
        project::projects(&manifest, &path, &programs.named("solution"), &cases, &suites)?;
    let problem = Problem {
        info: ProblemInfo {
            id: name_of(folder),
            title: manifest.title.unwrap_or_else(|| name_of(folder)),
            bundled: false,
            case_count: cases.len(),
            groups,
            direction: manifest.objective.as_ref().map(|objective| objective.direction),
            ..ProblemInfo::default()
        },
        folders: Folders {
            root: folder.to_owned(),
            private: private.filter_map(|folder| folder.canonicalize().ok()).collect(),
            cases: case_folder,
        },
        origin: Origin::default(),
        limits: ProblemLimits {
            time: manifest.time_limit.and_then(|time| time.0).unwrap_or(settings.limits.time),
            memory: manifest.memory_limit.map_or(settings.limits.memory, |size| size.0),
            output: manifest.output_limit.map(|size| size.0).or(settings.limits.output),
        },
        timing,
        check,
        objective: manifest.objective,
        submission: SubmissionSetup {
            rules,
            supplied: supplied(folder, languages)?,
            online_judge: manifest.online_judge,
            project,
            for_suites,
        },
        authoring: Authoring {
            solutions: programs.named("solution"),
            validators: programs.validators()?,
            validator_protocol: manifest.validate.protocol,
            generators: programs.named("generator"),
            generated: manifest.groups.iter().flat_map(generated_cases).collect(),
            stress: manifest.stress.generate.map(|words| words.0),
            examples: examples(&folder.join("submissions"), &manifest.submissions),
        },
        case_setup: CaseSetup {
            settings: case_settings,
            tables: case_tables,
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

fn find(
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
        let hint = warning.map(|it| format!("\n  {it}")).unwrap_or_default();
        return Err(Error::file(case_folder, format!("no case found{hint}")).fix(format!(
            "add pairs such as 1.in and 1.out, or run `{}` if the problem has a generator; \
             --inputs GLOB names inputs that are called otherwise",
            ledger::gen_command(folder)
        )));
    }
    warnings.extend(warning);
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
    let mut required = manifest.groups.iter().flat_map(|group| &group.requires);
    if let Some(unknown) = required.find(|name| !seen.contains(name.get_ref())) {
        let error = file.error_at(unknown.span().start, "`requires` names no group");
        return Err(error.fix(format!("the groups are {}", visible(seen.join(", ").as_bytes()))));
    }
    Ok(manifest)
}

fn timing(manifest: &Manifest) -> Timing {
    let (table, usual) = (&manifest.timing, Timing::default());
    Timing {
        inferred: manifest.time_limit.is_some_and(|time| time.0.is_none()),
        accepted_margin: table.accepted_margin.map_or(usual.accepted_margin, |factor| factor.0),
        too_slow_margin: table.too_slow_margin.map_or(usual.too_slow_margin, |factor| factor.0),
        resolution: table.resolution.map_or(usual.resolution, |time| time.0),
    }
}

fn case_folder(
    folder: &Path,
    workspace: Option<&Workspace>,
    tables: &CaseTables,
) -> Result<PathBuf> {
    let has_files = |(cases, _): (Vec<Case>, _)| cases.iter().any(|it| it.data().next().is_some());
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
    let read = |name: &str| {
        let path = folder.join(name);
        path.is_dir().then(|| files_below(&path, &[])).transpose()
    };
    let mut supplied =
        Supplied { default: read("supplied")?.unwrap_or_default(), ..Supplied::default() };
    for Language { id, .. } in languages.iter().map(AsRef::as_ref) {
        supplied
            .by_language
            .extend(read(&format!("supplied-{id}"))?.map(|files| (id.clone(), files)));
    }
    Ok(supplied)
}
