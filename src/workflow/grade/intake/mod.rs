//! Reads a class's folder or zip, and sorts its files by student. Runs nothing.
//!
//! What is wrong with one student's files becomes a fault of that student's hand-in. Only what
//! is wrong with the download as a whole, or with this machine, is an error.

mod answer;
pub mod dates;
mod hand_in;
mod layout;
mod listing;
mod names;
mod owners;
mod platforms;
#[cfg(test)]
mod properties;
mod unpack;
mod uploads;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use answer::Found;
use hand_in::FileNote;
pub use hand_in::HandIn;
use listing::{Content, Item, list_folder, list_zip};
use owners::Sorted;
pub use platforms::moodle_feedback_name;
use unpack::Unpacker;

use super::adjustments::Adjustments;
use super::roster::Roster;
use crate::model::Layout;
use crate::program::language::Languages;
use crate::program::submission::same_name;
use crate::support::archive::{Archive, ArchiveLimits, Quota, UnpackError};
use crate::support::error::{AtPath, Error, Result};
use crate::support::groups::distinct;
use crate::support::units::ByteSize;

const CLASS_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize::mib(16 * 1024), entries: 300_000, depth: 40 };
const STUDENT_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize::mib(128), entries: 10_000, depth: 40 };
/// How many zips may lie one inside the other, within the download.
const ZIP_NESTING: usize = 4;

/// The settings by which a download is read.
#[derive(Clone)]
pub struct Intake<'a> {
    /// The ids of the problems to grade.
    pub problems: &'a [String],
    /// Those of them whose submissions are whole folders.
    pub projects: Vec<String>,
    /// Those of the workspace's other problems, whose files are then no answer to these.
    pub other_problems: &'a [String],
    /// Without it, the layout is recognised.
    pub layout: Option<Layout>,
    pub roster: Option<&'a Roster>,
    pub adjustments: &'a Adjustments,
    pub languages: &'a Languages,
    /// The teacher's own files and folders, which may lie among the students'. Free of links.
    pub own_paths: &'a [PathBuf],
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
        let all = || self.hand_ins.values().filter_map(|hand_in| hand_in.layout);
        let mut layouts = distinct(all());
        layouts.sort_by_cached_key(|layout| Reverse(all().filter(|its| its == layout).count()));
        layouts
    }
}

impl Intake<'_> {
    /// Reads the folder or zip at `path`. What is packed is unpacked into the empty folder `work`.
    pub fn read(&self, path: &Path, work: &Path) -> Result<Download> {
        let mut unpacker = Unpacker::new(work);
        let mut class_quota = Quota::new(CLASS_LIMITS);
        let (mut archive, items) = self.list(path, &mut unpacker, &mut class_quota)?;
        let sorted = self.sort_by_owner(items);
        self.check(&sorted, path)?;
        let mut hand_ins = BTreeMap::<String, HandIn>::new();
        for (ids, work) in sorted.works {
            let mut quota = Quota::new(STUDENT_LIMITS);
            let hand_in = self.unpack(&ids, work, archive.as_mut(), &mut unpacker, &mut quota)?;
            class_quota
                .add_bytes(quota.bytes)
                .map_err(|error| error.with_fix(path, "grade the class in parts"))?;
            for id in ids {
                let is_second = hand_ins.contains_key(&id);
                let first = hand_ins.entry(id).or_insert(hand_in.clone());
                if is_second {
                    let text = "there is work of their own, and their group's".to_owned();
                    first.faults.push(FileNote { name: String::new(), upload: usize::MAX, text });
                }
            }
        }
        Ok(Download { hand_ins, notes: sorted.notes })
    }

    /// Fails if the download can give no one a grade.
    fn check(&self, sorted: &Sorted, path: &Path) -> Result<()> {
        let is_anonymous = |(ids, (hand_in, _)): (&Vec<String>, &(HandIn, _))| {
            hand_in.layout == Some(Layout::Canvas)
                && hand_in.name.is_empty()
                && !self.is_on_roster(&ids[0])
        };
        let (cause, fix) = match self.layout {
            Some(layout) if sorted.works.is_empty() => (
                format!("nothing in it fits --layout {layout}"),
                "name another layout, or leave the flag out",
            ),
            None if sorted.works.is_empty() => (
                "it holds no submissions".to_owned(),
                "name the platform's download, or a folder with a file or a folder for each student",
            ),
            _ if self.roster.is_some() && sorted.works.iter().all(is_anonymous) => (
                "it was downloaded under Canvas's anonymous grading, so no name in it can be found on the roster".to_owned(),
                "turn anonymous grading off and download again, or leave out --roster to grade by the anonymous ids",
            ),
            _ => return Ok(()),
        };
        Err(Error::file(path, cause).fix(fix))
    }

    /// The items of the class itself, inside whatever folders and zips enclose it.
    fn list(
        &self,
        path: &Path,
        unpacker: &mut Unpacker,
        quota: &mut Quota,
    ) -> Result<(Option<Archive>, Vec<Item>)> {
        let real = path.canonicalize().at(path)?;
        let (mut archive, mut items) = if real.is_dir() {
            (None, list_folder(&real, self.own_paths, CLASS_LIMITS)?)
        } else {
            let (archive, items) =
                list_zip(path, CLASS_LIMITS).map_err(|error| error.into_error(path))?;
            (Some(archive), items)
        };
        for _ in 0..ZIP_NESTING {
            while self.strip_enclosing_folder(&mut items, archive.is_some()) {}
            let Some(at) = self.lone_zip(&items) else { break };
            let Item { name, content } = items.swap_remove(at);
            let opened = unpacker.fetch(content, archive.as_mut(), quota);
            let content = match opened.and_then(|file| Ok((list_zip(&file, CLASS_LIMITS)?, file))) {
                Ok(((inner, mut inner_items), file)) => {
                    for item in &mut inner_items {
                        item.name = format!("{}/{}", names::stem(&name), item.name);
                    }
                    if self.strip_enclosing_folder(&mut inner_items, true) {
                        (archive, items) = (Some(inner), inner_items);
                        continue;
                    }
                    // It is one student's, and is opened again under a student's limits.
                    Content::File(file)
                }
                Err(UnpackError::Content(cause)) => {
                    Content::Refused(unpack::zip_fault(&name, &cause))
                }
                Err(UnpackError::Machine(error)) => return Err(error),
            };
            items.push(Item { name, content });
            break;
        }
        Ok((archive, items))
    }

    fn is_source(&self, name: &str) -> bool {
        self.languages.of_file(Path::new(name)).is_some()
    }

    /// A source, or a file that is read along with one, such as a header.
    pub fn is_code(&self, name: &str) -> bool {
        self.is_source(name)
            || self.languages.iter().any(|language| language.is_companion(Path::new(name)))
    }

    fn is_problem(&self, name: &str) -> bool {
        self.all_problems().any(|id| same_name(name, id))
    }

    fn all_problems(&self) -> impl Iterator<Item = &str> {
        self.problems.iter().chain(self.other_problems).map(String::as_str)
    }
}
