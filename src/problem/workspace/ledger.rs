//! The record of the files that `ojudge gen` wrote into a case folder.
//!
//! Each line has a file's digest, a space, and its path. While `gen` replaces files, a second
//! record lists both their old and their new digests. If `gen` is killed, that one stays behind: it
//! keeps the cases from being used, and lets the next `gen` replace either version.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{read_start, stays_below, write_atomically};
use crate::support::text::{decode, display_path, shell_words};
use crate::support::units::ByteSize;

const FINISHED: &str = ".generated";
const UNFINISHED: &str = ".generating";
const LARGEST: ByteSize = ByteSize::mib(64);
const HEADING: &str =
    "# Written by `ojudge gen`, which replaces only the files that still match these digests.\n";

/// Starts the name of a file that lies in the problem's folder, outside the case folder.
const IN_PROBLEM: &str = "{problem}";

/// The names of files, with their digests. A name is a path below the case folder.
pub type Entries = BTreeSet<(PathBuf, Digest)>;

pub struct Ledger<'a> {
    folder: &'a Path,
    problem_folder: &'a Path,
    pub entries: Entries,
}

impl<'a> Ledger<'a> {
    pub fn read(problem_folder: &'a Path, folder: &'a Path) -> Result<Self> {
        // A line that cannot be read only makes its file someone else's.
        let entry = |line: &str| {
            let (digest, name) = line.split_once(' ')?;
            let digest = Digest::try_from(digest.to_owned()).ok()?;
            stays_below(name).then_some((PathBuf::from(name), digest))
        };
        let mut entries = Entries::new();
        for name in [FINISHED, UNFINISHED] {
            let path = &folder.join(name);
            if !path.exists() {
                continue;
            }
            let bytes = read_start(path, LARGEST.0 + 1).at(path)?;
            if bytes.len() as u64 > LARGEST.0 {
                return Err(Error::file(
                    path,
                    format!("is larger than {LARGEST}, the limit for it"),
                )
                .fix("delete it, and run the command again with --force"));
            }
            entries.extend(decode(&bytes).lines().filter_map(entry));
        }
        Ok(Self { folder, problem_folder, entries })
    }

    pub fn path(&self, name: &Path) -> PathBuf {
        match name.strip_prefix(IN_PROBLEM) {
            Ok(rest) => self.problem_folder.join(rest),
            Err(_) => self.folder.join(name),
        }
    }

    /// The opposite of [`Self::path`].
    pub fn name(&self, path: &Path) -> Result<PathBuf> {
        if let Ok(name) = path.strip_prefix(self.folder) {
            return Ok(name.to_owned());
        }
        if let Ok(rest) = path.strip_prefix(self.problem_folder) {
            return Ok(Path::new(IN_PROBLEM).join(rest));
        }
        Err(Error::file(path, "lies outside the problem, so `ojudge gen` does not write it")
            .fix("name a path in the problem's folder or its case folder, or write it by hand"))
    }

    /// Whether `gen` wrote this file, and nobody has changed it since.
    pub fn owns(&self, name: &Path) -> bool {
        Digest::of_file(&self.path(name))
            .is_ok_and(|found| self.entries.contains(&(name.to_owned(), found)))
    }

    /// Calls `change`, which makes the files those of `new`. `is_needed` is false if they are already.
    pub fn replace(
        &self,
        new: &Entries,
        is_needed: bool,
        change: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let unfinished = self.folder.join(UNFINISHED);
        if !is_needed && self.entries == *new && !unfinished.exists() {
            return Ok(());
        }
        write(&unfinished, &self.entries.iter().chain(new).cloned().collect())?;
        change()?;
        write(&self.folder.join(FINISHED), new)?;
        fs::remove_file(&unfinished).at(unfinished)
    }
}

fn write(path: &Path, entries: &Entries) -> Result<()> {
    let lines =
        entries.iter().map(|(name, digest)| format!("{digest} {}\n", name.to_string_lossy()));
    write_atomically(path, (HEADING.to_owned() + &lines.collect::<String>()).as_bytes())
}

pub fn require_finished(problem_folder: &Path, case_folder: &Path) -> Result<()> {
    if !case_folder.join(UNFINISHED).exists() {
        return Ok(());
    }
    let cause = "`ojudge gen` did not finish here, so a new input may lie beside an old answer";
    Err(Error::file(case_folder, cause).fix(format!("run `{}` again", gen_command(problem_folder))))
}

/// A command that works from the current folder, wherever the problem lies.
pub fn gen_command(problem_folder: &Path) -> String {
    shell_words(["ojudge", "gen", &display_path(problem_folder)])
}
