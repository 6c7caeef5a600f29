//! A grades folder: renders every file of it from a report, and keeps what a later run reuses.

mod adjustments;
mod earlier;
mod feedback;
mod replace;
mod shards;
mod sheets;

use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use adjustments::{AdjustmentsFile, NO_FILE};
pub use replace::Interrupted;
use replace::Replacement;

use super::roster::students::FileNames;
use crate::model::{Class, Record, Report, SourceText, Student};
use crate::report::formats::{csv, json};
use crate::report::html;
use crate::report::saved::RESULTS;
use crate::run::plan::shard::Part;
use crate::run::store::journal::Journal;
use crate::support::error::{AtPath, Error, Result};

/// The folder for ojudge's own state: locks, saved results and drafts.
const STATE: &str = ".ojudge";
const LOCK: &str = "lock";
const JOURNAL: &str = "journal";
const GRADES: &str = "grades.csv";
const UPLOAD: &str = "upload.csv";
const INDEX: &str = "index.html";
const FEEDBACK_ZIP: &str = "feedback.zip";
const ADJUSTMENTS: &str = "adjustments.toml";
/// A longer path to a source is cut down to the file's name.
const LONGEST_PATH: usize = 500;

/// No other ojudge uses the folder, or that shard's part of it, while this lives.
pub struct GradesFolder {
    root: PathBuf,
    part: Option<Part>,
    work: PathBuf,
    /// Ctrl-C was pressed, so the drafts may be left for the next run to remove.
    is_hurried: AtomicBool,
    _lock: File,
}

pub struct Written {
    /// The folder's files and subfolders.
    pub names: Vec<&'static str>,
    pub warnings: Vec<String>,
}

impl GradesFolder {
    /// Calls `waiting` before it waits for another ojudge to finish with the folder.
    pub fn open(root: &Path, part: Option<Part>, waiting: impl FnOnce()) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(
                Error::file(root, "this is a file, not a folder").fix("name a folder with --out")
            );
        }
        fs::create_dir_all(root).at(root)?;
        let root = root.canonicalize().at(root)?;
        let state = part.map_or(root.join(STATE), |part| shards::state(&root, part));
        DirBuilder::new().recursive(true).mode(0o700).create(&state).at(&root)?;
        let lock_path = state.join(LOCK);
        let lock = File::create(&lock_path).at(&lock_path)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                waiting();
                lock.lock().at(&lock_path)?;
            }
            Err(TryLockError::Error(error)) => return Err(error).at(&lock_path),
        }
        // A run that was killed has left its own behind.
        let work = state.join("work");
        let _ = fs::remove_dir_all(&work);
        fs::create_dir(&work).at(&work)?;
        let folder = Self { root, part, work, is_hurried: AtomicBool::new(false), _lock: lock };
        if let Some(part) = part {
            // If this run dies, the last one's report must not pass for its own.
            let _ = fs::remove_file(shards::report(&folder.root, part));
            return Ok(folder);
        }
        folder.gather_journals()?;
        // Better now than after the judging.
        let replacement = folder.replacement();
        [RESULTS, GRADES, INDEX]
            .into_iter()
            .try_for_each(|name| replacement.refuse_if_foreign(name))?;
        Ok(folder)
    }

    /// Free of links.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// For files that are needed only while this lives.
    pub fn work(&self) -> &Path {
        &self.work
    }

    pub fn journal(&self) -> Result<Journal> {
        let shared = self.root.join(STATE).join(JOURNAL);
        match self.part {
            Some(part) => Journal::open(&shards::state(&self.root, part).join(JOURNAL))?
                .with_fallback(&shared),
            None => Journal::open(&shared),
        }
    }

    /// Replaces all that an earlier run wrote. `None` if it was interrupted, and changed nothing.
    pub fn write(
        &self,
        report: &Report,
        class: &Class,
        interrupted: Interrupted,
    ) -> Result<Option<Written>> {
        let written = self.draft(report, class, interrupted);
        if interrupted() {
            self.is_hurried.store(true, Ordering::Relaxed);
            return Ok(None);
        }
        let (files, names) = written?;
        Ok(Some(Written { names, warnings: files.commit()? }))
    }

    fn draft<'a>(
        &'a self,
        report: &Report,
        class: &Class,
        interrupted: Interrupted<'a>,
    ) -> Result<(Replacement<'a>, Vec<&'static str>)> {
        let mut files = self.replacement();
        files.interrupted = interrupted;
        self.keep_earlier(&mut files, report, class);
        let records = report.records();
        files.add_large(RESULTS, &|out| json::render(report, out))?;
        files.add_large(GRADES, &|out| csv::render(report, out))?;
        files.add_large(INDEX, &|out| html::render(report, out))?;
        let has_zip = class.students.iter().any(|student| student.feedback_upload_name.is_some());
        if has_zip {
            files.add_large(FEEDBACK_ZIP, &|out| feedback::zip(report, &records, out))?;
        }
        for record in &records {
            add_student(&mut files, report, record)?;
        }
        let mut names = vec![INDEX, GRADES];
        if let Some(sheet) = &class.upload {
            files.add(UPLOAD, &sheets::upload(report, class, sheet).at(UPLOAD)?)?;
            names.push(UPLOAD);
        }
        names.push("feedback/");
        names.extend(has_zip.then_some(FEEDBACK_ZIP));
        names.extend(["sources/", RESULTS]);
        Ok((files, names))
    }

    fn replacement(&self) -> Replacement<'_> {
        Replacement::begin(&self.root, self.root.join(STATE).join("written.json"), &self.work)
    }
}

/// Adds a student's feedback page and sources.
fn add_student(files: &mut Replacement, report: &Report, record: &Record) -> Result<()> {
    let student = record.student;
    files.add(&feedback_page(student), html::feedback::page(report, record).as_bytes())?;
    for result in record.results {
        let folder = format!("sources/{}/{}", result.problem, student.file_name);
        for (source, name) in result.sources.iter().zip(source_names(&result.sources)) {
            files.add(&format!("{folder}/{name}"), source.text.as_bytes())?;
        }
    }
    Ok(())
}

fn feedback_page(student: &Student) -> String {
    format!("feedback/{}.html", student.file_name)
}

/// Paths that can all be made in one folder, whatever a student called the files.
fn source_names(sources: &[SourceText]) -> Vec<String> {
    let mut in_folder = HashMap::<String, FileNames>::new();
    let mut folders = HashMap::<&str, String>::new();
    let mut names = Vec::new();
    for SourceText { name, .. } in sources {
        let (mut path, mut start) = (String::new(), 0);
        for (end, _) in name.match_indices('/') {
            if name.len() <= LONGEST_PATH {
                let taken = in_folder.entry(path.clone()).or_default();
                let claim = || format!("{path}{}/", taken.claim(&name[start..end]));
                path = folders.entry(&name[..end]).or_insert_with(claim).clone();
            }
            start = end + 1;
        }
        let file = in_folder.entry(path.clone()).or_default().claim(&name[start..]);
        names.push(path + &file);
    }
    names
}

impl Drop for GradesFolder {
    fn drop(&mut self) {
        if *self.is_hurried.get_mut() {
            let start = Instant::now();
            for draft in fs::read_dir(&self.work).into_iter().flatten().flatten() {
                let _ = fs::remove_file(draft.path());
                if start.elapsed() > Duration::from_millis(300) {
                    return;
                }
            }
        }
        let _ = fs::remove_dir_all(&self.work);
    }
}
