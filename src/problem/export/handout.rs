//! Writes the part of a problem that students may have, as a problem of its own.
//!
//! The problem has passed the gate for [`secrets`]. It is then cut down to what is public, and only
//! that is given to the writer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::copy::copy;
use super::{require_same, statement, write_one};
use crate::model::{CompareMode, Comparison, Group, ProblemInfo};
use crate::problem::workspace::settings;
use crate::problem::workspace::settings::Settings;
use crate::problem::{
    Authoring, Case, CaseSettings, CaseSetup, Check, Problem, Timing, Visibility, names_for,
    secrets,
};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::move_to_new_place;
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::groups::distinct;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{display_path, visible};
use crate::support::units::tidy;

const NO_CHECKER_HINT: &str = "Here your output is compared with one right answer. \
    The real grading uses a checker, which may accept yours all the same.";

pub struct Handout {
    /// The problem as students will load it.
    pub problem: Problem,
    /// Paths below the handout's folder, in order.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// Whether students receive the problem's checker or interactor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckerAccess {
    Given,
    Withheld,
}

/// Fails unless `out` is new or empty, and outside the folders that hold `problem`'s secrets.
pub fn check_place(problem: &Problem, out: &Path) -> Result<()> {
    let is_empty_folder = out.is_dir() && Walk::children_of(out).entries().next().is_none();
    if out.symlink_metadata().is_ok() && !is_empty_folder {
        return Err(Error::file(out, "exists already, so nothing was written")
            .fix("remove it, or name a new or empty folder with --out"));
    }
    let whole = std::path::absolute(out).at(out)?;
    let real = whole.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or(whole);
    match problem.folders.private.iter().find(|folder| real.starts_with(folder)) {
        Some(folder) => {
            let cause = format!(
                "is inside {}, where it would pass for a problem or its cases",
                display_path(folder)
            );
            Err(Error::file(out, cause).fix("name a folder elsewhere with --out"))
        }
        None => Ok(()),
    }
}

/// Writes the whole handout, or nothing. `problem` has its time limit and all of its cases.
pub fn write(
    problem: &Problem,
    checker: CheckerAccess,
    out: &Path,
    settings: &Settings,
) -> Result<Handout> {
    let mut warnings = Vec::new();
    let mut public = public_part(problem)?;
    if checker == CheckerAccess::Withheld && !matches!(public.check, Check::Compare(_)) {
        public = without_checker(public)?;
        warnings.push(
            "the checker stays with you, so the handout compares tokens with the public answers, and \
             fails other right outputs with a hint that says so; --with-checker gives it along"
                .to_owned(),
        );
    }
    let whole = out.canonicalize().or_else(|_| std::path::absolute(out)).at(out)?;
    let parent = whole.parent().unwrap_or(&whole);
    fs::create_dir_all(parent).at(parent)?;
    let scratch = TempDir::with_prefix_in(".ojudge-", parent).at(parent)?;
    let draft = scratch.path().join("handout");
    write_one(&public, &draft, &draft.join("cases"), &settings.languages)?;
    let statement = statement::files(problem)?;
    if statement.is_empty() {
        warnings.push("there is no statement, such as statement.md, to hand out".to_owned());
    }
    let statement_paths: Vec<_> =
        statement.iter().map(|name| problem.folders.root.join(name)).collect();
    secrets::refuse_in(&statement_paths, problem, &settings.languages)?;
    for name in statement {
        copy(&problem.folders.root.join(&name), &draft.join(&name))?;
    }
    let languages = write_languages(settings, &draft)?;
    let own = toml::to_string(&problem.submission.rules.language_tables).unwrap_or_default();
    if (languages + &own).contains("{workspace}") {
        warnings.push(format!(
            "a language's settings name files in {{workspace}}: copy those into {}",
            display_path(out)
        ));
    }
    require_same(&public, &draft, settings)?;
    let files: Vec<_> = Walk::new(&draft)
        .readable_entries()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.relative_path().to_owned())
        .collect();
    // An empty folder that exists may be the user's current one, so it is filled and not replaced.
    if whole.is_dir() {
        for entry in Walk::children_of(&draft).entries() {
            let entry = entry.map_err(Unreadable::into_error)?;
            move_to_new_place(entry.path(), &whole.join(entry.file_name()))?;
        }
    } else {
        move_to_new_place(&draft, &whole)?;
    }
    Ok(Handout { problem: public, files, warnings })
}

/// Fails if a test that is meant for students cannot be had without a hidden test's source.
fn require_parted_tests(problem: &Problem) -> Result<()> {
    for case in &problem.cases {
        if let Some(test) = &case.test
            && test.traits.visibility == Visibility::Withheld
        {
            let name = visible(case.name.as_bytes());
            let cause = format!("{name} cannot be handed out without the source of a hidden test");
            return Err(Error::file(&test.suite.path, cause)
                .fix("move the hidden tests into files of their own, or into a secret group"));
        }
    }
    Ok(())
}

fn public_part(problem: &Problem) -> Result<Problem> {
    require_parted_tests(problem)?;
    let cases: Vec<&Case> =
        problem.cases.iter().filter(|case| may_be_handed_out(problem, case)).collect();
    let kept = distinct(cases.iter().map(|case| case.group));
    if kept.is_empty() {
        let first = if problem.origin.is_package { "`ojudge import` it, then " } else { "" };
        return Err(Error::file(&problem.folders.root, "has no public case to hand out").fix(format!(
            "{first}set `public = true` on a group or a case; without groups, the cases in sample/ are public"
        )));
    }
    let kept_names: Vec<_> = kept.iter().map(|&index| &problem.info.groups[index].name).collect();
    let mut groups = Vec::new();
    for &index in &kept {
        let own: Vec<_> = cases.iter().copied().filter(|case| case.group == index).collect();
        let mut group = cut_down(&problem.info.groups[index], &own);
        group.requires.retain(|name| kept_names.contains(&name));
        // A group that is left out might be the one that passes.
        if !group.requires_any.iter().all(|name| kept_names.contains(&name)) {
            group.requires_any.clear();
        }
        groups.push(group);
    }
    let mut renumbered = Vec::new();
    for &case in &cases {
        let group = kept.partition_point(|&index| index < case.group);
        renumbered.push(Case { group, ..case.clone() });
    }
    Ok(Problem {
        info: ProblemInfo { case_count: cases.len(), groups, ..problem.info.clone() },
        cases: renumbered,
        case_setup: CaseSetup {
            settings: settings_of(&cases, problem),
            ..problem.case_setup.clone()
        },
        // Students have no accepted submissions to infer a limit from, so it is written out.
        timing: Timing::default(),
        authoring: Authoring::default(),
        ..problem.clone()
    })
}

fn may_be_handed_out(problem: &Problem, case: &Case) -> bool {
    // A Kattis package may give full feedback on secret cases, but does not publish them.
    if problem.origin.is_package && case.name.starts_with("secret/") {
        return false;
    }
    case.public
}

/// The settings of these cases and of their folders, without those of the validator, which stays secret.
fn settings_of(cases: &[&Case], problem: &Problem) -> BTreeMap<String, CaseSettings> {
    let names: BTreeSet<_> = cases.iter().flat_map(|case| names_for(&case.name)).collect();
    let mut settings = BTreeMap::new();
    for (name, own) in &problem.case_setup.settings {
        if names.contains(name.as_str()) {
            settings.insert(name.clone(), CaseSettings { validator_args: None, ..own.clone() });
        }
    }
    settings
}

/// The group with only these of its cases, and only their points.
fn cut_down(group: &Group, cases: &[&Case]) -> Group {
    let share = group.shares();
    let names = || cases.iter().map(|case| &case.name);
    Group {
        name: group.name.clone(),
        points: tidy(names().map(|name| share(name)).sum()),
        scoring: group.scoring,
        case_count: cases.len(),
        requires: group.requires.clone(),
        requires_any: group.requires_any.clone(),
        case_points: names()
            .filter_map(|name| Some((name.clone(), *group.case_points.get(name)?)))
            .collect(),
    }
}

fn without_checker(mut problem: Problem) -> Result<Problem> {
    if problem.check.is_interactive() || problem.objective.is_some() {
        let role = if problem.check.is_interactive() { "interactor" } else { "checker" };
        return Err(Error::file(
            &problem.folders.root,
            format!("cannot be tested without its {role}"),
        )
        .fix(format!("pass --with-checker, if students may read the {role}")));
    }
    let mode = if problem.function().is_some() { CompareMode::Value } else { CompareMode::Tokens };
    problem.check = Check::Compare(Comparison { mode, ..Comparison::default() });
    for settings in problem.case_setup.settings.values_mut() {
        settings.checker_args = None;
    }
    for case in problem.cases.iter_mut().filter(|case| case.expected.output.is_some()) {
        case.hint = Some(match &case.hint {
            Some(own) => format!("{own}\n{NO_CHECKER_HINT}"),
            None => NO_CHECKER_HINT.to_owned(),
        });
    }
    Ok(problem)
}

/// Writes the workspace's `[languages]` and `[frameworks]`, the only settings that a handout needs.
/// Gives the text that it wrote.
fn write_languages(settings: &Settings, folder: &Path) -> Result<String> {
    let Some(file) = &settings.file else { return Ok(String::new()) };
    let mut table: toml::Table = TomlFile::read(file)?.parse()?;
    table.retain(|key, _| key == "languages" || key == "frameworks");
    let text = table.to_string();
    if !table.is_empty() {
        let path = folder.join(settings::FILE_NAME);
        fs::write(&path, &text).at(path)?;
    }
    Ok(text)
}
