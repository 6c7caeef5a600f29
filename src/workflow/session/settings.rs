//! How a command's programs are run: under which isolation, and what they may read.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::frontend::Frontend;
use crate::model::Isolation;
use crate::problem::Problem;
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::sandbox::Sandbox;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::replaced_folder;
use crate::support::text::display_path;

#[derive(Clone, Default)]
pub struct RunSettings {
    pub jobs: Option<usize>,
    pub confinement: IsolationPolicy,
    pub allow_read: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub env: Vec<OsString>,
    /// Further paths that programs must not read, such as a class's files.
    pub hidden: Vec<PathBuf>,
    pub author: Author,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum IsolationPolicy {
    #[default]
    Strongest,
    /// Full isolation, or an error.
    Required,
    Off,
}

/// Whose programs are run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Author {
    #[default]
    Anyone,
    /// Only the user's own command, which is not confined unless that is required.
    User,
    /// Students' programs run without any isolation only if confinement is off.
    Students,
}

impl RunSettings {
    /// A sandbox with this executable as its helper. Refuses, or warns of, a level that is too weak.
    pub(super) fn sandbox(&self, frontend: &dyn Frontend) -> Result<Sandbox> {
        let is_off = self.confinement == IsolationPolicy::Off;
        let sandbox = own_sandbox(if is_off { Isolation::None } else { Isolation::Full })?;
        if sandbox.level() != Isolation::Full {
            self.refuse_if_too_weak(&sandbox)?;
            self.warn_of_level(sandbox.level(), frontend);
        }
        Ok(sandbox)
    }

    /// For a sandbox that has less than full isolation.
    fn refuse_if_too_weak(&self, sandbox: &Sandbox) -> Result<()> {
        let level = sandbox.level();
        let downgrade = sandbox.downgrade();
        let reason =
            downgrade.map(|downgrade| format!(": {}", downgrade.reason)).unwrap_or_default();
        match (self.confinement, self.author) {
            (IsolationPolicy::Required, _) => {
                let cause =
                    format!("full isolation is required, but the level here is {level}{reason}");
                let fix = downgrade.map_or("see `ojudge doctor`", |downgrade| &downgrade.remedy);
                Err(Error::input(cause).fix(fix))
            }
            (IsolationPolicy::Strongest, Author::Students) if level == Isolation::None => {
                let cause = format!("students' programs cannot be isolated here{reason}");
                Err(Error::input(cause).fix(
                    "see `ojudge doctor`; or, where the programs can do no harm, as in a \
                     throwaway machine, pass --sandbox off",
                ))
            }
            _ => Ok(()),
        }
    }

    fn warn_of_level(&self, level: Isolation, frontend: &dyn Frontend) {
        if self.author == Author::User {
            return;
        }
        let meaning = level.meaning();
        if self.confinement == IsolationPolicy::Off {
            frontend.warn(&format!("isolation is none, by --sandbox off: {meaning}"));
        } else {
            frontend.warn(&format!(
                "isolation is {level}: {meaning}; `ojudge doctor` says why, and how to raise it"
            ));
        }
    }

    /// What programs may read, and what is hidden from them: the `problems`' answers, the cache,
    /// the copies of replaced files, and ojudge itself.
    pub(super) fn access(
        &self,
        problems: &[Problem],
        sandbox: &Sandbox,
        cache: &Cache,
        frontend: &dyn Frontend,
    ) -> Result<Access> {
        let private: Vec<PathBuf> =
            problems.iter().flat_map(|problem| problem.folders.private.clone()).collect();
        let mut hidden = private.clone();
        let mut readable = Vec::new();
        for path in &self.allow_read {
            let real = path.canonicalize().at(path)?;
            if private.iter().any(|folder| folder.starts_with(&real) || real.starts_with(folder)) {
                frontend.warn(&format!(
                    "--allow-read {} lets programs read a problem's answers or solutions",
                    display_path(path)
                ));
            }
            hidden.retain(|folder| !folder.starts_with(&real));
            readable.push(std::path::absolute(path).at(path)?);
        }

        hidden.extend(self.hidden.iter().filter_map(|path| path.canonicalize().ok()));
        hidden.push(cache.root().to_owned());
        hidden.extend(replaced_folder().and_then(|folder| folder.canonicalize().ok()));
        // The executable holds the bundled problems' answers, and can run their solutions.
        hidden.extend(sandbox.executable().and_then(|path| path.canonicalize().ok()));
        // A path below a hidden folder need not be listed.
        hidden.sort();
        hidden.dedup_by(|later, earlier| later.starts_with(earlier));
        Ok(Access {
            readable,
            env: self.variables(frontend),
            hidden: Arc::new(hidden),
            confines_commands: self.confinement == IsolationPolicy::Required,
        })
    }

    fn variables(&self, frontend: &dyn Frontend) -> Vec<(OsString, OsString)> {
        let mut variables = Vec::new();
        for argument in &self.env {
            match read_variable(argument) {
                Some(variable) => variables.push(variable),
                None => frontend.warn(&format!(
                    "--env {}: no such variable is set",
                    display_path(argument.as_ref())
                )),
            }
        }
        variables
    }
}

/// The name and the value for `NAME=VALUE`, or for a `NAME` that is set in our own environment.
fn read_variable(argument: &OsStr) -> Option<(OsString, OsString)> {
    let mut parts = argument.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    let name = parts.next().filter(|name| !name.is_empty())?;
    let value = match parts.next() {
        Some(value) => value.to_owned(),
        None => std::env::var_os(name)?,
    };
    Some((name.to_owned(), value))
}

/// A sandbox with this executable as its helper, and no stronger isolation than `ceiling`.
pub fn own_sandbox(ceiling: Isolation) -> Result<Sandbox> {
    open_sandbox(Some(&std::env::current_exe().map_err(no_sandbox)?), ceiling)
}

pub fn open_sandbox(helper: Option<&Path>, ceiling: Isolation) -> Result<Sandbox> {
    Sandbox::new(helper, ceiling).map_err(no_sandbox)
}

fn no_sandbox(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::InvalidInput => Error::input(cause),
        _ => Error::judge(format!("the sandbox cannot be set up: {cause}")).caused_by(cause),
    }
}
