//! Writes the part of a problem that students may have, as a problem of its own.
//!
//! The problem is first cut down to what is public, and only that is given to the writer.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::copy::copy;
use super::{require_same, statement, write_one};
use crate::model::{CompareMode, Comparison, Group, ProblemInfo};
use crate::problem::workspace::settings;
use crate::problem::workspace::settings::Settings;
use crate::problem::{Authoring, Case, CaseSettings, CaseSetup, Check, Problem, Timing, names_for};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::groups::distinct;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::display_path;
use crate::support::units::tidy;

const NO_CHECKER_HINT: &str = "Here your output is compared with one right answer. \
    The real grading uses a checker, which may accept yours all the same.";

pub struct Handout {
    /// As students will load it.
    pub problem: Problem,
    /// Below its folder, in order.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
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

/// All of it, or nothing. `problem` has its time limit and all of its cases.
pub fn write(
    problem: &Problem,
    with_checker: bool,
    out: &Path,
    settings: &Settings,
) -> Result<Handout> {
    let mut warnings = Vec::new();
    let mut public = public_part(problem)?;
    if !with_checker && !matches!(public.check, Check::Compare(_)) {
        public = without_checker(public)?;
        warnings.push(
            "the checker stays with you, so the handout compares tokens with the public answers, and \
             fails other right outputs with a hint that says so; --with-checker gives it along"
                .to_owned(),
        );
    }
    let whole = out.canonicalize().or_else(|_| std::path::absolute(out)).at(out)?;
    let parent = whole.parent().unwrap_or(&whole);
    let scratch =
        fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in(".ojudge-", parent));
    let scratch = scratch.at(parent)?;
    let draft = scratch.path().join("handout");
    write_one(&public, &draft, &draft.join("cases"), &settings.languages)?;
    let statement = statement::files(problem)?;
    if statement.is_empty() {
        warnings.push("there is no statement, such as statement.md, to hand out".to_owned());
    }
    for name in statement {
        copy(&problem.folders.root.join(&name), &draft.join(&name), 0o111)?;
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
            fs::rename(entry.path(), whole.join(entry.file_name())).at(out)?;
        }
    } else {
        fs::rename(&draft, &whole).at(out)?;
    }
    Ok(Handout { problem: public, files, warnings })
}

fn public_part(problem: &Problem) -> Result<Problem> {
    // A Kattis package may give full feedback on secret cases, but does not publish them.
    let is_secret = |case: &Case| problem.origin.is_package && case.name.starts_with("secret/");
    let cases = || problem.cases.iter().filter(|case| case.public && !is_secret(case));
    let kept = distinct(cases().map(|case| case.group));
    if kept.is_empty() {
        let first = if problem.origin.is_package { "`ojudge import` it, then " } else { "" };
        return Err(Error::file(&problem.folders.root, "has no public case to hand out").fix(format!(
            "{first}set `public = true` on a group or a case; without groups, the cases in sample/ are public"
        )));
    }
    let all = &problem.info.groups;
    let group = |&index: &usize| {
        let (group, share) = (&all[index], all[index].shares());
        let own = || cases().filter(|case| case.group == index).map(|case| &case.name);
        let priced = own().filter_map(|name| Some((name.clone(), *group.case_points.get(name)?)));
        let is_kept = |name: &&String| kept.iter().any(|&other| all[other].name == **name);
        Group {
            name: group.name.clone(),
            points: tidy(own().map(|name| share(name)).sum()),
            scoring: group.scoring,
            case_count: own().count(),
            requires: group.requires.iter().filter(is_kept).cloned().collect(),
            case_points: BTreeMap::from_iter(priced),
        }
    };
    let renumbered = |case: &Case| Case {
        group: kept.partition_point(|&index| index < case.group),
        ..case.clone()
    };
    let names: BTreeSet<_> = cases().flat_map(|case| names_for(&case.name)).collect();
    let case_settings =
        problem.case_setup.settings.iter().filter(|(name, _)| names.contains(name.as_str()));
    let case_settings = case_settings
        .map(|(name, own)| (name.clone(), CaseSettings { validator_args: None, ..own.clone() }));
    Ok(Problem {
        info: ProblemInfo {
            case_count: cases().count(),
            groups: kept.iter().map(group).collect(),
            ..problem.info.clone()
        },
        cases: cases().map(renumbered).collect(),
        case_setup: CaseSetup { settings: case_settings.collect(), ..problem.case_setup.clone() },
        // Students have no accepted submissions to infer a limit from, so it is written out.
        timing: Timing::default(),
        authoring: Authoring::default(),
        ..problem.clone()
    })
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
    problem.check =
        Check::Compare(Comparison { mode: CompareMode::Tokens, ..Comparison::default() });
    problem.case_setup.settings.values_mut().for_each(|own| own.checker_args = None);
    for case in problem.cases.iter_mut().filter(|case| case.expected.output.is_some()) {
        let own = case.hint.iter().map(String::as_str);
        case.hint = Some(own.chain([NO_CHECKER_HINT]).collect::<Vec<_>>().join("\n"));
    }
    Ok(problem)
}

/// Of the workspace's settings only `[languages]` and `[frameworks]` are needed. Gives the text that it wrote.
fn write_languages(settings: &Settings, folder: &Path) -> Result<String> {
    let Some(file) = &settings.file else { return Ok(String::new()) };
    let mut table: toml::Table = TomlFile::read(file)?.parse()?;
    table.retain(|key, _| key == "languages" || key == "frameworks");
    let (text, path) = (table.to_string(), folder.join(settings::FILE_NAME));
    if !table.is_empty() {
        fs::write(&path, &text).at(path)?;
    }
    Ok(text)
}
