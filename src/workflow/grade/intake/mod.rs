//! Reads a class's folder or zip, and sorts its files by student. Runs nothing.
//!
//! 1. `listing` and `layout` list the items, below whatever encloses the class.
//! 2. `readings`, `owners` and `sort` tell from each item's name whose it is.
//! 3. `unpack` makes a [`HandIn`] of each owner's items.
//! 4. `answer` picks from a hand-in the files that answer one problem.
//!
//! What is wrong with one student's files becomes a fault of that student's hand-in. Only what
//! is wrong with the download as a whole, or with this machine, is an error.

pub mod answer;
pub mod choice;
mod classify;
mod copies;
pub mod dates;
mod hand_in;
mod layout;
mod listing;
pub mod names;
mod owners;
mod platforms;
#[cfg(test)]
mod properties;
mod readings;
mod selection;
mod sort;
pub mod unopened;
mod unpack;
mod uploads;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use classify::Classifier;
use hand_in::Fault;
pub use hand_in::{HandIn, Ownership};
use layout::ClassItems;
use listing::ItemKind;
use platforms::Reading;
pub use platforms::moodle_feedback_name;
use sort::SortedItems;
use unpack::Unpacker;

use super::adjustments::Adjustments;
use super::roster::{Roster, RosterEntry};
use crate::model::{Layout, UnclearCause};
use crate::program::submission::SourceFile;
use crate::support::archive::{ArchiveLimits, Quota};
use crate::support::error::{Error, Result};
use crate::support::groups::counted;
use crate::support::text::visible;
use crate::support::units::ByteSize;

const CLASS_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize::mib(16 * 1024), entries: 300_000, depth: 40 };
const STUDENT_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize::mib(128), entries: 10_000, depth: 40 };
/// How many zips may lie one inside the other, within the download.
const ZIP_NESTING: usize = 4;

/// The settings by which a download is read.
pub struct Intake<'a> {
    pub classifier: Classifier<'a>,
    /// The ids of the problems whose submissions are whole folders.
    pub projects: Vec<&'a str>,
    /// `None` if the layout is to be recognised.
    pub layout: Option<Layout>,
    pub roster: Option<&'a Roster>,
    pub adjustments: &'a Adjustments,
    /// The teacher's own files and folders, which may lie among the students'. Canonical.
    pub teachers_paths: &'a [PathBuf],
}

pub struct Download {
    /// By student id.
    pub hand_ins: BTreeMap<String, HandIn>,
    /// On the files that are nobody's.
    pub notes: Vec<String>,
}

impl Download {
    /// The commonest first.
    pub fn layouts(&self) -> Vec<Layout> {
        let counts = counted(self.hand_ins.values().filter_map(|hand_in| hand_in.layout));
        let mut layouts: Vec<_> = counts.keys().copied().collect();
        layouts.sort_by_key(|layout| Reverse(counts[layout]));
        layouts
    }
}

impl<'a> Intake<'a> {
    /// Reads the folder or zip at `path`. What is packed is unpacked into the empty folder
    /// `scratch`.
    pub fn read(&self, path: &Path, scratch: &Path) -> Result<Download> {
        let mut unpacker = Unpacker::new(scratch);
        let mut class_quota = Quota::new(CLASS_LIMITS);
        let ClassItems { mut archive, items, guessed_folder } =
            layout::find_class(self, path, &mut unpacker, &mut class_quota)?;
        let mut sorted = sort::by_owner(self, items);
        if let Some(folder) = guessed_folder {
            sorted.notes.push(format!(
                "the students are taken to be what lies in `{}`: if that is one student's own \
                 folder, name a roster with --roster",
                visible(folder.as_bytes())
            ));
        }
        let mut ids = sorted.hand_ins.keys().flatten();
        if let Some(id) = ids.find(|id| layout::is_name_of_work(id) && !self.is_on_roster(id)) {
            sorted.notes.push(format!(
                "`{}` is taken for a student: if it is a part of one student's work, name the \
                 folder above that work",
                visible(id.as_bytes())
            ));
        }
        self.check_gradable(&sorted, path)?;

        let mut hand_ins = BTreeMap::<String, HandIn>::new();
        for (ids, packed) in sorted.hand_ins {
            let mut quota = Quota::new(STUDENT_LIMITS);
            let hand_in = unpacker.unpack(self, &ids, packed, archive.as_mut(), &mut quota)?;
            class_quota
                .add_bytes(quota.bytes)
                .map_err(|error| error.with_fix(path, "grade the class in parts"))?;
            for id in ids {
                if let Some(first) = hand_ins.get_mut(&id) {
                    first.faults.push(Fault { file: None, cause: UnclearCause::OwnAndGroupWork });
                } else {
                    hand_ins.insert(id, hand_in.clone());
                }
            }
        }
        Ok(Download { hand_ins, notes: sorted.notes })
    }

    /// The date in the name of the last upload that counts for any problem, if names have dates.
    pub fn upload_date<'h>(&self, student: &str, hand_in: &'h HandIn) -> Option<&'h str> {
        let uploads = self.classifier.problems.iter().filter_map(|problem| {
            let choice = choice::FileChoice::of(self.adjustments, student, problem);
            let counted = uploads::counted_files(self.classifier, hand_in, problem, choice).ok()?;
            Some(counted.upload)
        });
        let date = hand_in.upload_dates.get(uploads.max()?)?;
        if date.is_empty() { None } else { Some(date) }
    }

    /// Whether an upload before the one that counts has other code that may answer `problem`.
    pub fn has_earlier_code(&self, hand_in: &HandIn, problem: &str) -> bool {
        uploads::counted_files(self.classifier, hand_in, problem, None).is_ok_and(|counted| {
            counted.earlier_code.iter().any(|file| self.classifier.may_answer(&file.name, problem))
        })
    }

    /// The files that may hold a program, and came after each upload that counts. None, once the
    /// teacher has chosen.
    pub fn later_unopened<'h>(&self, student: &str, hand_in: &'h HandIn) -> Vec<&'h str> {
        let problems = self.classifier.problems;
        if problems.iter().any(|problem| self.adjustments.file(student, problem).is_some()) {
            return Vec::new();
        }
        let Some(date) = self.upload_date(student, hand_in) else { return Vec::new() };
        let counted = hand_in.upload_of(date);
        let all: Vec<_> = hand_in.files.iter().collect();
        let later = hand_in.files.iter().filter(|file| file.upload > counted);
        later
            .filter(|file| unopened::may_hide_source(self.classifier, file, &all))
            .map(|file| file.name.as_str())
            .collect()
    }

    /// The sources that may answer `problem`, in the uploads that count.
    pub fn sources_for(&self, hand_in: &HandIn, problem: &str) -> Vec<SourceFile> {
        let classifier = self.classifier;
        let counted = uploads::counted_files(classifier, hand_in, problem, None);
        counted
            .into_iter()
            .flat_map(|counted| counted.files)
            .filter(|file| classifier.is_source(&file.name))
            .filter(|file| classifier.may_answer(&file.name, problem))
            .map(|file| SourceFile::new(&file.name, &file.path))
            .collect()
    }

    /// Fails if the download can give no one a grade.
    fn check_gradable(&self, sorted: &SortedItems, path: &Path) -> Result<()> {
        if sorted.hand_ins.is_empty() {
            return Err(match self.layout {
                Some(layout) => Error::file(path, format!("nothing in it fits --layout {layout}"))
                    .fix("name another layout, or leave the flag out"),
                None => Error::file(path, "it holds no submissions").fix(
                    "name the platform's download, or a folder with a file or a folder for each \
                     student",
                ),
            });
        }
        let is_anonymous = sorted.hand_ins.iter().all(|(ids, packed)| {
            packed.hand_in.layout == Some(Layout::Canvas)
                && packed.hand_in.name.is_empty()
                && !self.is_on_roster(&ids[0])
        });
        if is_anonymous && self.roster.is_some() {
            let cause = "it was downloaded under Canvas's anonymous grading, so no name in it can \
                         be found on the roster";
            return Err(Error::file(path, cause).fix(
                "turn anonymous grading off and download again, or leave out --roster to grade by \
                 the anonymous ids",
            ));
        }
        Ok(())
    }

    fn roster_entry(&self, id: &str) -> Option<&'a RosterEntry> {
        self.roster?.find(id)
    }

    fn is_staff(&self, id: &str) -> bool {
        self.roster.is_some_and(|roster| roster.is_staff(id))
    }

    /// Staff count too.
    fn is_on_roster(&self, id: &str) -> bool {
        self.roster_entry(id).is_some() || self.is_staff(id)
    }

    /// The readings of a name as a platform's that `--layout` allows.
    fn readings<'n>(&self, name: &'n str, kind: ItemKind) -> Vec<Reading<'n>> {
        let mut readings = Reading::all(name, kind);
        if let Some(layout) = self.layout {
            readings.retain(|reading| reading.layout == layout);
        }
        readings
    }
}
