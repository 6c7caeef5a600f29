//! Replaces the files of a grades folder, and only those that ojudge wrote.
//!
//! A list of the written files' digests tells them from the teacher's. Every new file is drafted
//! before any is moved into place, so a full disk leaves the old ones as they were. While they
//! are moved the list holds both digests, so a crash leaves no file that seems edited.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::display_path;

/// Where files of ours go that the teacher has changed.
const EDITED: &str = "edited";

type Written = BTreeMap<String, Vec<Digest>>;

/// Writes one file.
pub type Content<'a> = &'a (dyn Fn(&mut BufWriter<File>) -> io::Result<()> + Sync);

pub struct Replacement<'a> {
    root: &'a Path,
    list: PathBuf,
    drafts: &'a Path,
    before: Written,
    after: Written,
    /// A draft, and the name that it is to have.
    moves: Vec<(PathBuf, String)>,
    edited: Vec<String>,
}

#[derive(PartialEq)]
enum Present {
    Nothing,
    Ours(Digest),
    Edited,
    /// With its digest, if it is a plain file.
    Foreign(Option<Digest>),
}

impl<'a> Replacement<'a> {
    /// `drafts` is a folder on the same disk as `root`.
    pub fn begin(root: &'a Path, list: PathBuf, drafts: &'a Path) -> Self {
        let before = fs::read(&list).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let mut before: Written = before.unwrap_or_default();
        before.retain(|name, _| files::stays_below(name));
        let (after, moves, edited) = Default::default();
        Self { root, list, drafts, before, after, moves, edited }
    }

    pub fn has_written(&self, name: &str) -> bool {
        self.before.contains_key(name)
    }

    pub fn refuse_if_foreign(&self, name: &str) -> Result<()> {
        match self.present(name)? {
            Present::Foreign(_) => Err(self.in_the_way(name)),
            _ => Ok(()),
        }
    }

    pub fn add(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let digest = Digest::of(content).at(name)?;
        if self.needs_writing(name, digest)? {
            let draft = self.draft(name, |out| out.write_all(content))?;
            self.moves.push((draft, name.to_owned()));
        }
        Ok(())
    }

    /// As [`Self::add`], for files too large to hold. They are drafted side by side.
    pub fn add_large(&mut self, files: &[(&str, Content)]) -> Result<()> {
        let draft = |&(name, write): &(&str, Content)| {
            let draft = self.draft(name, write)?;
            Ok((Digest::of_file(&draft).at(&draft)?, draft))
        };
        let drafts: Vec<Result<_>> = files.par_iter().map(draft).collect();
        for ((name, _), drafted) in files.iter().zip(drafts) {
            let (digest, draft) = drafted?;
            if self.needs_writing(name, digest)? {
                self.moves.push((draft, (*name).to_owned()));
            }
        }
        Ok(())
    }

    /// Moves the drafts into place and removes what is no longer written. Gives a warning for
    /// each edited file that it set aside.
    pub fn commit(mut self) -> Result<Vec<String>> {
        let mut stale = Vec::new();
        for name in self.before.keys().filter(|name| !self.after.contains_key(*name)) {
            match self.present(name)? {
                Present::Ours(_) => stale.push(self.root.join(name)),
                Present::Edited => self.edited.push(name.clone()),
                Present::Nothing | Present::Foreign(_) => {}
            }
        }
        let mut both = self.before.clone();
        for (name, digests) in &self.after {
            both.entry(name.clone()).or_default().extend(digests);
        }
        self.save_list(&both)?;
        let warnings =
            self.edited.iter().map(|name| self.set_aside(name)).collect::<Result<_>>()?;
        for path in stale {
            fs::remove_file(&path).at(&path)?;
            let folders = path.ancestors().skip(1).take_while(|folder| *folder != self.root);
            let _ = folders.map(fs::remove_dir).find(Result::is_err);
        }
        for (draft, name) in &self.moves {
            move_file(draft, &self.root.join(name))?;
        }
        self.save_list(&self.after)?;
        Ok(warnings)
    }

    fn draft(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<PathBuf> {
        let draft = self.drafts.join(format!("draft-{}", Hasher::new().text(name).finish()));
        let written = File::create(&draft).map(BufWriter::new).and_then(|mut out| {
            write(&mut out)?;
            out.flush()
        });
        written.at(self.root.join(name)).map(|()| draft)
    }

    fn needs_writing(&mut self, name: &str, digest: Digest) -> Result<bool> {
        if !files::stays_below(name) {
            return Err(Error::file(name, "the report names a file outside the grades folder"));
        }
        self.after.insert(name.to_owned(), vec![digest]);
        match self.present(name)? {
            Present::Ours(found) | Present::Foreign(Some(found)) if found == digest => {
                return Ok(false);
            }
            Present::Foreign(_) => return Err(self.in_the_way(name)),
            Present::Edited => self.edited.push(name.to_owned()),
            Present::Nothing | Present::Ours(_) => {}
        }
        Ok(true)
    }

    fn present(&self, name: &str) -> Result<Present> {
        let path = self.root.join(name);
        let is_ours =
            |place: &Path| place.to_str().is_some_and(|place| self.before.contains_key(place));
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_file() => {
                let digest = Digest::of_file(&path).at(&path)?;
                Ok(match self.before.get(name) {
                    Some(written) if written.contains(&digest) => Present::Ours(digest),
                    Some(_) => Present::Edited,
                    None => Present::Foreign(Some(digest)),
                })
            }
            Ok(_) => Ok(Present::Foreign(None)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Present::Nothing),
            // A stale file of ours stands where a folder is to be.
            Err(_) if Path::new(name).ancestors().skip(1).any(is_ours) => Ok(Present::Nothing),
            Err(error) => Err(error).at(&path),
        }
    }

    fn in_the_way(&self, name: &str) -> Error {
        Error::file(self.root.join(name), "ojudge did not write this, and will not overwrite it")
            .fix("move it away, or name another folder with --out")
    }

    fn set_aside(&self, name: &str) -> Result<String> {
        let places = (1..).map(|number| self.root.join(format!("{EDITED}/{number}/{name}")));
        let place = places.into_iter().find(|place| fs::symlink_metadata(place).is_err());
        let (from, to) = (self.root.join(name), place.unwrap_or_default());
        move_file(&from, &to)?;
        Ok(format!(
            "{} had been edited, and the new grades lack those edits: your version is now {}; \
             changes that are to last go into the adjustments file",
            display_path(&from),
            display_path(&to)
        ))
    }

    fn save_list(&self, written: &Written) -> Result<()> {
        files::write_atomically_with(&self.list, |out| Ok(serde_json::to_writer(out, written)?))
    }
}

fn move_file(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(from, to)).at(to)
}
