//! Loads other systems' packages, unconverted, as a [`Problem`].
//!
//! `contents` finds the problems in a folder or file, and tells their formats. A format's loader
//! fills in a `draft::Draft`, which keeps every path inside the package.

mod autograding;
mod compete;
mod config;
mod contents;
mod draft;
mod fps;
mod hydro;
mod kattis;
mod library_checker;
mod luogu;
mod polygon;
mod testlib;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use autograding::top_of as top_of_autograding;
pub use contents::{contents, is_packed, package_around};

use self::draft::Draft;
use super::Problem;
use super::load::native;
use super::load::native::Cases;
use super::workspace::settings::Settings;
use crate::program::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::{clip, display_path, shell_words};

/// So many of a package's problems are listed in a message.
const LISTED_MEMBERS: usize = 12;

/// One problem in a package, not yet read.
pub struct Member {
    id: String,
    /// The user's folder or file that holds it.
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

impl Member {
    /// Its title, where that is known without reading it, or else its id.
    fn label(&self) -> &str {
        match &self.content {
            Content::Fps(item) => &item.title,
            Content::Folder(..) | Content::Compete(_) => &self.id,
        }
    }

    pub fn load(&self, settings: &Settings, cases: Cases, cache: &Cache) -> Result<Problem> {
        // A package's cases are always read.
        let cases = if cases == Cases::Chosen { cases } else { Cases::Required };
        let from = |root: &Path, fill: &dyn Fn(&mut Draft) -> Result<()>| {
            let mut draft = Draft::new(&self.id, root, settings)?;
            fill(&mut draft)?;
            draft.problem.warnings.extend(testlib::missing_header_warning(&draft.problem.check));
            draft
                .finish()?
                .set_unanswered_aside(cases, settings.inputs.unanswered.unwrap_or_default())
        };
        let loaded = match &self.content {
            Content::Folder(Format::Kattis, root) => from(root, &kattis::load),
            Content::Folder(Format::Polygon, root) => from(root, &polygon::load),
            Content::Folder(Format::Hydro, root) => from(root, &hydro::load),
            Content::Folder(Format::Luogu, root) => from(root, &luogu::load),
            Content::Folder(Format::Autograding, root) => from(root, &autograding::load),
            Content::Folder(Format::Native | Format::Numbered, root) => {
                native::load(root, settings, cases)
            }
            Content::Folder(Format::LibraryChecker, root) => {
                library_checker::load(root, &settings.languages, cache, from)
            }
            Content::Fps(item) => item.load(cache, from),
            Content::Compete(file) => {
                from(file.parent().unwrap_or(file), &|draft| compete::load(draft, file))
            }
        };
        let mut problem =
            loaded.map_err(|error| error.reworded(|text| self.with_users_path(text)))?;
        let notes = problem.origin.unverified.iter_mut().map(|(_, reason)| reason);
        for text in problem.warnings.iter_mut().chain(notes) {
            *text = self.with_users_path(text);
        }
        for (_, error) in &mut problem.unanswered {
            *error = error.clone().reworded(|text| self.with_users_path(text));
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

/// The member with this number, from 1, or else with this id or title.
pub fn pick(package: &Path, mut members: Vec<Member>, wanted: &str) -> Result<Member> {
    let numbered = wanted.parse().ok().filter(|number| (1..=members.len()).contains(number));
    let named = || members.iter().position(|it| it.id == wanted || it.label() == wanted);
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
    let (first, all) = (shell_words([format!("{name}{mark}1")]), shell_words([name]));
    Error::file(package, format!("holds {} problems{}", members.len(), list(members)))
        .fix(format!("pick one, as in {first}, or get them all with `ojudge import {all}`"))
}

fn list(members: &[Member]) -> String {
    let line = |(member, number): (&Member, usize)| {
        format!("\n  {number}: {}", clip(member.label().as_bytes(), 80))
    };
    let listed: String = members.iter().zip(1..=LISTED_MEMBERS).map(line).collect();
    if members.len() > LISTED_MEMBERS { listed + "\n  …" } else { listed }
}
