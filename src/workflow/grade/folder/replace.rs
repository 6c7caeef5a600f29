//! Replaces the files of a grades folder, and only those that ojudge wrote.
//!
//! A list of the written files' digests tells them from the teacher's. Every new file is drafted
//! before any is moved into place, so a full disk leaves the old ones as they were. While they
//! are moved the list holds both digests, so a crash leaves no file that seems edited.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files;
use crate::support::text::display_path;

/// The subfolder for files of ours that the teacher has changed.
const EDITED: &str = "edited";

/// For each file that ojudge wrote, by its name: the digests that it has if it was not edited.
type DigestList = BTreeMap<String, Vec<Digest>>;

/// Tells whether Ctrl-C has been pressed.
pub type Interrupted<'a> = &'a (dyn Fn() -> bool + Sync);

/// A file whose writing fails once Ctrl-C has been pressed.
pub struct DraftFile<'a> {
    file: File,
    interrupted: Interrupted<'a>,
}

impl Write for DraftFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.interrupted)() {
            return Err(io::Error::other("interrupted"));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for DraftFile<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// The new files of a grades folder. Nothing in the folder changes before [`Self::commit`].
pub struct Replacement<'a> {
    pub interrupted: Interrupted<'a>,
    /// The subfolder into which all the old files move, if they are not to be replaced.
    pub keep_in: Option<String>,
    root: &'a Path,
    list_path: PathBuf,
    drafts: &'a Path,
    old_list: DigestList,
    new_files: Mutex<Vec<NewFile>>,
}

struct NewFile {
    name: String,
    digest: Digest,
    action: Action,
}

/// What it takes to put a new file in its place.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    /// The folder has this content already.
    Nothing,
    Write,
    /// The teacher has edited the old file.
    SetAsideAndWrite,
}

/// What the folder has under a name.
enum Existing {
    Nothing,
    /// A file as ojudge wrote it.
    Ours(Digest),
    /// A file that ojudge wrote, and that was changed since.
    Edited,
    /// Something that ojudge did not write, with its digest if it is a plain file.
    Foreign(Option<Digest>),
}

impl<'a> Replacement<'a> {
    /// `drafts` is a folder on the same disk as `root`.
    pub fn begin(root: &'a Path, list_path: PathBuf, drafts: &'a Path) -> Self {
        let json = fs::read(&list_path).unwrap_or_default();
        let mut old_list: DigestList = serde_json::from_slice(&json).unwrap_or_default();
        old_list.retain(|name, _| files::stays_below(name));
        Self {
            interrupted: &|| false,
            keep_in: None,
            root,
            list_path,
            drafts,
            old_list,
            new_files: Mutex::default(),
        }
    }

    /// Whether an earlier run wrote the file `name`.
    pub fn was_written(&self, name: &str) -> bool {
        self.old_list.contains_key(name)
    }

    /// Whether a draft takes the place of the old file `name`, and that is not moved aside.
    pub fn will_replace(&self, name: &str) -> bool {
        let is_replaced = |file: &NewFile| file.name == name && file.action == Action::Write;
        self.keep_in.is_none()
            && self.new_files.lock().iter().any(is_replaced)
            && self.root.join(name).is_file()
    }

    pub fn refuse_if_foreign(&self, name: &str) -> Result<()> {
        match self.existing(name)? {
            Existing::Foreign(_) => Err(self.in_the_way(name)),
            _ => Ok(()),
        }
    }

    pub fn add(&self, name: &str, content: &[u8]) -> Result<()> {
        let digest = Digest::of(content).at(name)?;
        let action = self.action_for(name, digest)?;
        if action != Action::Nothing {
            self.write_draft(name, |out| out.write_all(content))?;
        }
        self.new_files.lock().push(NewFile { name: name.to_owned(), digest, action });
        Ok(())
    }

    /// As [`Self::add`], for a file too large to hold in memory.
    pub fn add_streamed(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<DraftFile>) -> io::Result<()>,
    ) -> Result<()> {
        self.write_draft(name, write)?;
        let draft = self.draft_path(name);
        let digest = Digest::of_file(&draft).at(&draft)?;
        let action = self.action_for(name, digest)?;
        self.new_files.lock().push(NewFile { name: name.to_owned(), digest, action });
        Ok(())
    }

    /// Moves the drafts into place, and removes what is no longer written. Gives warnings on the
    /// old files that it moved aside.
    pub fn commit(self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if let Some(subfolder) = &self.keep_in {
            warnings.push(self.move_old_files_to(subfolder)?);
        }
        let mut new_files = self.new_files.lock();
        // The class's files come before the students'.
        new_files.sort_by_key(|file| (file.name.contains('/'), file.name.clone()));

        let mut new_list = DigestList::new();
        let mut both_lists = self.old_list.clone();
        let mut edited = Vec::new();
        for file in new_files.iter() {
            new_list.insert(file.name.clone(), vec![file.digest]);
            both_lists.entry(file.name.clone()).or_default().push(file.digest);
            if file.action == Action::SetAsideAndWrite {
                edited.push(&file.name);
            }
        }
        let mut stale = Vec::new();
        for name in self.old_list.keys().filter(|name| !new_list.contains_key(*name)) {
            match self.existing(name)? {
                Existing::Ours(_) => stale.push(self.root.join(name)),
                Existing::Edited => edited.push(name),
                Existing::Nothing | Existing::Foreign(_) => {}
            }
        }

        self.save_list(&both_lists)?;
        for name in edited {
            warnings.push(self.set_aside(name)?);
        }
        for path in stale {
            fs::remove_file(&path).at(&path)?;
            self.remove_empty_folders_above(&path);
        }
        for file in new_files.iter().filter(|file| file.action != Action::Nothing) {
            move_file(&self.draft_path(&file.name), &self.root.join(&file.name))?;
        }
        self.save_list(&new_list)?;
        Ok(warnings)
    }

    fn draft_path(&self, name: &str) -> PathBuf {
        self.drafts.join(format!("draft-{}", Hasher::new().text(name).finish()))
    }

    /// An error names the file by where it is to go, since the teacher knows no draft.
    fn write_draft(
        &self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<DraftFile>) -> io::Result<()>,
    ) -> Result<()> {
        let destination = self.root.join(name);
        let file = File::create(self.draft_path(name)).at(&destination)?;
        let mut out = BufWriter::new(DraftFile { file, interrupted: self.interrupted });
        write(&mut out).at(&destination)?;
        out.flush().at(&destination)
    }

    fn action_for(&self, name: &str, digest: Digest) -> Result<Action> {
        if !files::stays_below(name) {
            return Err(Error::file(name, "the report names a file outside the grades folder"));
        }
        if (self.interrupted)() {
            return Err(Error::file(name, "interrupted"));
        }
        match self.existing(name)? {
            // The old file will have moved away by then.
            Existing::Ours(_) | Existing::Edited if self.keep_in.is_some() => Ok(Action::Write),
            Existing::Ours(old) | Existing::Foreign(Some(old)) if old == digest => {
                Ok(Action::Nothing)
            }
            Existing::Nothing | Existing::Ours(_) => Ok(Action::Write),
            Existing::Edited => Ok(Action::SetAsideAndWrite),
            Existing::Foreign(_) => Err(self.in_the_way(name)),
        }
    }

    fn existing(&self, name: &str) -> Result<Existing> {
        let path = self.root.join(name);
        let metadata = match fs::symlink_metadata(&path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Existing::Nothing),
            // A stale file of ours stands where a folder is to be, and will be removed.
            Err(_) if self.is_below_old_file(name) => return Ok(Existing::Nothing),
            Err(error) => return Err(error).at(&path),
        };
        if !metadata.is_file() {
            return Ok(Existing::Foreign(None));
        }
        let digest = Digest::of_file(&path).at(&path)?;
        Ok(match self.old_list.get(name) {
            Some(written) if written.contains(&digest) => Existing::Ours(digest),
            Some(_) => Existing::Edited,
            None => Existing::Foreign(Some(digest)),
        })
    }

    fn is_below_old_file(&self, name: &str) -> bool {
        name.match_indices('/').any(|(slash, _)| self.was_written(&name[..slash]))
    }

    fn in_the_way(&self, name: &str) -> Error {
        Error::file(self.root.join(name), "ojudge did not write this, and will not overwrite it")
            .fix("move it away, or name another folder with --out")
    }

    /// Gives the warning that says so.
    fn move_old_files_to(&self, subfolder: &str) -> Result<String> {
        let destination = self.root.join(subfolder);
        for name in self.old_list.keys() {
            if matches!(self.existing(name)?, Existing::Ours(_) | Existing::Edited) {
                let path = self.root.join(name);
                move_file(&path, &destination.join(name))?;
                self.remove_empty_folders_above(&path);
            }
        }
        Ok(format!(
            "{} held the grades of another assignment or class: those files are kept in {}",
            display_path(self.root),
            display_path(&destination)
        ))
    }

    /// Moves an edited file to `edited/N/`, with the first free `N`. Gives the warning that says
    /// so.
    fn set_aside(&self, name: &str) -> Result<String> {
        let from = self.root.join(name);
        let to = (1..)
            .map(|number| self.root.join(format!("{EDITED}/{number}/{name}")))
            .find(|path| fs::symlink_metadata(path).is_err())
            .expect("some number is free");
        move_file(&from, &to)?;
        Ok(format!(
            "{} had been edited, and the new grades lack those edits: your version is now {}; \
             changes that are to last go into the adjustments file",
            display_path(&from),
            display_path(&to)
        ))
    }

    fn remove_empty_folders_above(&self, path: &Path) {
        for folder in path.ancestors().skip(1) {
            if folder == self.root || fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }

    fn save_list(&self, list: &DigestList) -> Result<()> {
        files::write_atomically_with(&self.list_path, |out| Ok(serde_json::to_writer(out, list)?))
    }
}

fn move_file(from: &Path, to: &Path) -> Result<()> {
    if let Some(folder) = to.parent() {
        fs::create_dir_all(folder).at(to)?;
    }
    fs::rename(from, to).at(to)
}
