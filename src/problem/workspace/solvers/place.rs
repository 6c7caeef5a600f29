//! Where in the repository a solver's table says that its cases are.

use std::path::{Path, PathBuf};

use super::placeholders::Placeholders;
use crate::problem::load::manifest;
use crate::problem::load::programs::{Programs, ReferenceForm};
use crate::problem::{Problem, import};
use crate::program::language::Languages;
use crate::support::error::{Error, Result};
use crate::support::files::glob::PathGlob;
use crate::support::files::simplified;
use crate::support::text::{display_path, visible};

/// A path below the workspace, as the report has it.
pub fn name(path: &Path) -> String {
    if path.as_os_str().is_empty() {
        ".".to_owned()
    } else {
        visible(path.as_os_str().as_encoded_bytes())
    }
}

/// A problem's id without what may change while its cases stay: the `./` that the loader adds to
/// tell apart solvers with different rules, and an address's scheme.
pub fn stable_id(id: &str) -> &str {
    let id = id.trim_start_matches("./");
    id.strip_prefix("https://").or(id.strip_prefix("http://")).unwrap_or(id)
}

/// Where the solver's problem is, from the workspace.
pub fn problem_path(fill: &Placeholders) -> Result<PathBuf> {
    let folder = fill.file.parent().unwrap_or(Path::new(""));
    if fill.attributes.is_standalone() {
        return Ok(fill.file.to_owned());
    }
    if let Some(cases) = fill.attributes.local_cases() {
        return Ok(match cases.strip_prefix("//") {
            Some(from_top) => simplified(from_top.as_ref()),
            None => simplified(&folder.join(cases)),
        });
    }
    let Some(pattern) = &fill.table.problem else { return Ok(folder.to_owned()) };
    let plain = fill.plain(pattern)?;
    let solver = fill.root.join(fill.file);
    let mut found = vec![PathBuf::from(&plain)];
    if !fill.root.join(&plain).exists() {
        let glob = PathGlob::new(&fill.escaped(pattern)?).map_err(Error::input)?;
        found = glob.find(fill.root).into_iter().flatten().collect();
        found.retain(|path| {
            fill.root.join(path).is_dir() || import::is_packed(&fill.root.join(path))
        });
    }
    let cause = match &found[..] {
        [only] => return Ok(simplified(only.strip_prefix(fill.root).unwrap_or(only))),
        [] => "is not there".to_owned(),
        [one, other, ..] => format!("matches both {} and {}", name(one), name(other)),
    };
    let error = Error::file(solver, format!("its problem {} {cause}", visible(plain.as_bytes())))
        .fix("correct `problem` under [[solvers]] in ojudge.toml, or `exclude` the file");
    Err(if found.is_empty() { error.for_lack_of_cases() } else { error })
}

pub fn own_cases(fill: &Placeholders, pattern: &str, problem: &Problem) -> Result<PathGlob> {
    let glob = PathGlob::new(&fill.escaped(pattern)?).map_err(Error::input)?;
    if problem.cases.iter().any(|case| problem.is_covered(case, &glob)) {
        return Ok(glob);
    }
    let pattern = visible(glob.text.as_bytes());
    let folder = display_path(&problem.folders.cases);
    Err(Error::file(fill.root.join(fill.file), format!("no case in {folder} matches `{pattern}`"))
        .for_lack_of_cases()
        .fix(
            "add its cases, correct `case` under [[solvers]] in ojudge.toml, or `exclude` the file",
        ))
}

/// Whether `folder` says how cases are to be judged.
pub fn has_settings(folder: &Path, languages: &Languages) -> bool {
    let has_program = |programs: Programs| {
        ["checker", "interactor"].iter().any(|role| !programs.named(role).is_empty())
    };
    folder.join(manifest::FILE_NAME).is_file()
        || Programs::in_folder(folder, languages, ReferenceForm::Program).is_ok_and(has_program)
}
