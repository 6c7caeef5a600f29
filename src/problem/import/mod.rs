//! Loads other systems' packages, unconverted, as a [`Problem`].
//!
//! `contents` finds the problems in a folder or file, and tells their formats. A format's loader
//! fills in a `draft::Draft`, which keeps every path inside the package.

mod autograding;
mod autograding_scripts;
mod compete;
mod config;
mod contents;
mod draft;
mod foreign;
mod fps;
mod hydro;
mod js_pattern;
mod kattis;
mod library_checker;
mod loading;
mod luogu;
mod polygon;
mod testlib;
#[cfg(test)]
mod tests;
mod xml;

use std::path::{Path, PathBuf};

pub use autograding::top_of as top_of_autograding;
pub use contents::{contents, is_packed};

use self::loading::Loading;
use super::Problem;
use super::load::native;
use super::load::native::Cases;
use super::workspace::settings::Settings;
use crate::program::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::{clip, display_path, shell_words};

/// The most problems of a package that a message lists.
const LISTED_MEMBERS: usize = 12;

/// One problem in a package, not yet read.
pub struct Member {
    id: String,
    /// The user's folder or file that holds the problem.
    origin: PathBuf,
    content: Content,
    /// Where `origin` was unpacked, if it is a zip.
    unpacked: Option<PathBuf>,
}

enum Content {
    Folder(Format, PathBuf),
    Fps(Box<fps::Item>),
    Compete(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Kattis,
    Polygon,
    Hydro,
    Luogu,
    Autograding,
    /// Numbered shell tests, which a native problem may have too.
    Numbered,
    LibraryChecker,
    /// Ours, or a bare folder of cases, out of a zip.
    Native,
}

impl Content {
    fn load(&self, loading: &Loading) -> Result<Problem> {
        match self {
            Self::Folder(format, root) => match format {
                Format::Kattis => loading.problem_in(root, kattis::load),
                Format::Polygon => loading.problem_in(root, polygon::load),
                Format::Hydro => loading.problem_in(root, hydro::load),
                Format::Luogu => loading.problem_in(root, luogu::load),
                Format::Autograding => loading.problem_in(root, autograding::load),
                Format::LibraryChecker => library_checker::load(root, loading),
                Format::Native | Format::Numbered => {
                    load_native(root, loading.settings, loading.cases)
                }
            },
            Self::Fps(item) => item.load(loading),
            Self::Compete(file) => {
                let folder = file.parent().unwrap_or(file);
                loading.problem_in(folder, |draft| compete::load(draft, file))
            }
        }
    }
}

impl Member {
    /// The title, where that is known without reading the problem, or else the id.
    fn label(&self) -> &str {
        match &self.content {
            Content::Fps(item) => &item.title,
            Content::Folder(..) | Content::Compete(_) => &self.id,
        }
    }

    pub fn load(&self, settings: &Settings, cases: Cases, cache: &Cache) -> Result<Problem> {
        // A package's cases are always read.
        let cases = if cases == Cases::Chosen { cases } else { Cases::Required };
        let mut problem = self
            .content
            .load(&Loading { id: &self.id, settings, cases, cache })
            .and_then(|problem| without_unsupported(problem, settings))
            .map_err(|error| error.reworded(|text| self.with_users_path(text)))?;
        for warning in &mut problem.warnings {
            *warning = self.with_users_path(warning);
        }
        for part in &mut problem.origin.unverified {
            part.reason = self.with_users_path(&part.reason);
        }
        for input in &mut problem.unanswered {
            input.error = input.error.clone().reworded(|text| self.with_users_path(text));
        }
        if problem.info.title == problem.info.id {
            problem.info.title.clone_from(&self.id);
        }
        problem.info.id.clone_from(&self.id);
        problem.folders.private.push(self.origin.clone());
        Ok(problem)
    }

    /// Names the user's zip, rather than its copy in the cache.
    fn with_users_path(&self, message: &str) -> String {
        match &self.unpacked {
            Some(copy) => message.replace(&display_path(copy), &display_path(&self.origin)),
            None => message.to_owned(),
        }
    }
}

/// A problem in ojudge's own format, or a bare folder of cases that is no other system's.
pub fn load_native(folder: &Path, settings: &Settings, cases: Cases) -> Result<Problem> {
    let lost = Vec::from_iter(foreign::lost_in_bare_folder(folder));
    refuse_unless_ignored(&lost, settings)?;
    let mut problem = native::load(folder, settings, cases)?;
    problem.warnings.extend(lost);
    without_unsupported(problem, settings)
}

/// Fails if a part that ojudge cannot carry out may change a result. If the caller allows that,
/// each such part becomes a warning.
fn without_unsupported(mut problem: Problem, settings: &Settings) -> Result<Problem> {
    refuse_unless_ignored(&problem.origin.unsupported, settings)?;
    problem.warnings.append(&mut problem.origin.unsupported);
    Ok(problem)
}

fn refuse_unless_ignored(unsupported: &[String], settings: &Settings) -> Result<()> {
    if unsupported.is_empty() || settings.inputs.ignores_unsupported {
        return Ok(());
    }
    Err(Error::input(unsupported.join("\n")).fix(
        "change that, or pass --ignore-unsupported to go on without it, though results may then \
         differ from those of the problem's own judge",
    ))
}

/// The member with this number, from 1, or else with this id or title.
pub fn pick(package: &Path, mut members: Vec<Member>, wanted: &str) -> Result<Member> {
    let numbered = wanted.parse().ok().filter(|number| (1..=members.len()).contains(number));
    let named =
        || members.iter().position(|member| member.id == wanted || member.label() == wanted);
    match numbered.map(|number| number - 1).or_else(named) {
        Some(index) => Ok(members.swap_remove(index)),
        None => {
            let cause = format!("holds no problem {}{}", config::quoted(wanted), list(&members));
            Err(Error::file(package, cause).fix("pick a problem by its number"))
        }
    }
}

pub fn ask_to_pick(package: &Path, members: &[Member], mark: char) -> Error {
    let name = display_path(package);
    let first = shell_words([format!("{name}{mark}1")]);
    let all = shell_words([name]);
    Error::file(package, format!("holds {} problems{}", members.len(), list(members)))
        .fix(format!("pick one, as in {first}, or get them all with `ojudge import {all}`"))
}

fn list(members: &[Member]) -> String {
    let mut text = String::new();
    for (member, number) in members.iter().zip(1..=LISTED_MEMBERS) {
        text += &format!("\n  {number}: {}", clip(member.label().as_bytes(), 80));
    }
    if members.len() > LISTED_MEMBERS {
        text += "\n  …";
    }
    text
}
