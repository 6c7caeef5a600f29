//! Replaces the files of a grades folder, and only those that ojudge wrote.
//!
//! A list of the written files' digests tells them from the teacher's. Every new file is drafted
//! before any is moved into place, so a full disk leaves the old ones as they were. While they
//! are moved the list holds both digests, so a crash leaves no file that seems edited.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::display_path;

/// Where files of ours go that the teacher has changed.
const EDITED: &str = "edited";

type Written = BTreeMap<String, Vec<Digest>>;

/// Writes one file.
pub type Content<'a> = &'a (dyn Fn(&mut BufWriter<Draft>) -> io::Result<()> + Sync);

/// Whether Ctrl-C has been pressed.
pub type Interrupted<'a> = &'a (dyn Fn() -> bool + Sync);

/// A file whose writing fails once Ctrl-C has been pressed.
pub struct Draft<'a>(File, Interrupted<'a>);

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Draft<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

pub struct Replacement<'a> {
    pub interrupted: Interrupted<'a>,
    /// The subfolder into which all the old files move, if they are not to be replaced.
    pub keep_in: Option<String>,
    root: &'a Path,
    list: PathBuf,
    drafts: &'a Path,
    before: Written,
    added: Vec<Added>,
}

struct Added {
    name: String,
    digest: Digest,
    /// `None` if the folder has this content already.
    draft: Option<PathBuf>,
    /// The file that it replaces was changed by the teacher.
    was_edited: bool,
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
        let (keep_in, added) = Default::default();
        Self { interrupted: &|| false, keep_in, root, list, drafts, before, added }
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
        let draft = || self.draft(name, &|out| out.write_all(content));
        let added = self.compare(name, Digest::of(content).at(name)?, &draft)?;
        self.added.push(added);
        Ok(())
    }

    /// As [`Self::add`], for a file too large to hold.
    pub fn add_large(&mut self, name: &str, write: Content) -> Result<()> {
        let draft = self.draft(name, write)?;
        let added =
            self.compare(name, Digest::of_file(&draft).at(&draft)?, &|| Ok(draft.clone()))?;
        self.added.push(added);
        Ok(())
    }

    /// Moves the drafts into place and removes what is no longer written. Gives a warning for
    /// each edited file that it set aside.
    pub fn commit(mut self) -> Result<Vec<String>> {
        let mut warnings = Vec::from_iter(self.keep_old_files()?);
        let mut added = std::mem::take(&mut self.added);
        // The class's files come before the students'.
        added.sort_by_cached_key(|file| (file.name.contains('/'), file.name.clone()));
        let (mut after, mut edited, mut stale) = (Written::default(), Vec::new(), Vec::new());
        for file in added.iter() {
            after.insert(file.name.clone(), vec![file.digest]);
            edited.extend(file.was_edited.then_some(&file.name));
        }
        for name in self.before.keys().filter(|name| !after.contains_key(*name)) {
            match self.present(name)? {
                Present::Ours(_) => stale.push(self.root.join(name)),
                Present::Edited => edited.push(name),
                Present::Nothing | Present::Foreign(_) => {}
            }
        }
        let mut both = self.before.clone();
        for (name, digests) in &after {
            both.entry(name.clone()).or_default().extend(digests);
        }
        self.save_list(&both)?;
        for name in edited {
            warnings.push(self.set_aside(name)?);
        }
        for path in stale {
            fs::remove_file(&path).at(&path)?;
            self.remove_empty_folders(&path);
        }
        for Added { name, draft, .. } in added.iter() {
            if let Some(draft) = draft {
                move_file(draft, &self.root.join(name))?;
            }
        }
        self.save_list(&after)?;
        Ok(warnings)
    }

    fn keep_old_files(&self) -> Result<Option<String>> {
        let Some(place) = self.keep_in.as_ref().map(|place| self.root.join(place)) else {
            return Ok(None);
        };
        for name in self.before.keys() {
            if matches!(self.present(name)?, Present::Ours(_) | Present::Edited) {
                move_file(&self.root.join(name), &place.join(name))?;
                self.remove_empty_folders(&self.root.join(name));
            }
        }
        Ok(Some(format!(
            "{} held the grades of another assignment or class: those files are kept in {}",
            display_path(self.root),
            display_path(&place)
        )))
    }

    fn remove_empty_folders(&self, above: &Path) {
        let folders = above.ancestors().skip(1).take_while(|folder| *folder != self.root);
        let _ = folders.map(fs::remove_dir).find(Result::is_err);
    }

    fn draft(&self, name: &str, write: Content) -> Result<PathBuf> {
        let draft = self.drafts.join(format!("draft-{}", Hasher::new().text(name).finish()));
        let written = File::create(&draft).and_then(|file| {
            let mut out = BufWriter::new(Draft(file, self.interrupted));
            write(&mut out)?;
            out.flush()
        });
        written.at(self.root.join(name)).map(|()| draft)
    }

    /// Calls `draft` only if the file has to be written.
    fn compare(
        &self,
        name: &str,
        digest: Digest,
        draft: &dyn Fn() -> Result<PathBuf>,
    ) -> Result<Added> {
        if !files::stays_below(name) {
            return Err(Error::file(name, "the report names a file outside the grades folder"));
        }
        if (self.interrupted)() {
            return Err(Error::file(name, "interrupted"));
        }
        let (draft, was_edited) = match self.present(name)? {
            Present::Ours(_) | Present::Edited if self.keep_in.is_some() => (Some(draft()?), false),
            Present::Ours(found) | Present::Foreign(Some(found)) if found == digest => {
                (None, false)
            }
            Present::Foreign(_) => return Err(self.in_the_way(name)),
            Present::Edited => (Some(draft()?), true),
            Present::Nothing | Present::Ours(_) => (Some(draft()?), false),
        };
        Ok(Added { name: name.to_owned(), digest, draft, was_edited })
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
