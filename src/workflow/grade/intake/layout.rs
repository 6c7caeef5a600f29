//! Works out which student each item of a download belongs to.

use std::collections::{BTreeMap, BTreeSet};

use super::Intake;
use super::listing::{Content, Item};
use super::names::{CanvasName, MoodleName, has_extension, is_zip, stem};
use crate::support::text::visible;

/// One student's items, named as the student named them.
#[derive(Default)]
pub struct StudentItems {
    pub name: String,
    pub late: bool,
    pub feedback_upload_name: Option<String>,
    pub items: Vec<StudentItem>,
}

pub struct StudentItem {
    pub item: Item,
    /// Its name in the download.
    pub original: String,
    /// Canvas numbers uploads in the order of their coming.
    pub attachment: Option<u64>,
}

/// An item's first part, and the rest if that part is a folder.
fn split(item: &Item) -> (&str, Option<&str>) {
    match item.name.split_once('/') {
        Some((top, rest)) => (top, Some(rest)),
        None => (&item.name, item.is_folder().then_some("")),
    }
}

fn is_from_platform(name: &str) -> bool {
    MoodleName::parse(name).is_some() || CanvasName::parse(name).is_some()
}

/// Numbers that stand where Canvas puts a user's id, but after several names, as a year does in
/// `ana_2024_1_hw.py`.
fn shared_numbers(items: &[Item]) -> BTreeSet<String> {
    let mut names = BTreeMap::new();
    let parsed = items.iter().filter_map(|item| CanvasName::parse(split(item).0));
    let shared = parsed.filter(|it| *names.entry(it.user).or_insert(it.name) != it.name);
    shared.map(|it| it.user.to_owned()).collect()
}

impl Intake<'_> {
    fn is_on_roster(&self, id: &str) -> bool {
        self.roster.is_some_and(|roster| roster.find(id).is_some())
    }

    /// Whether a file beside the students' is more likely the teacher's than one of theirs.
    fn is_teachers_file(&self, file: &str) -> bool {
        let kinds =
            ["csv", "tsv", "xls", "xlsx", "ods", "toml", "json", "yml", "yaml", "md", "log"];
        let names = ["readme", "license", "makefile", "index", "notes", "roster", "grades"];
        !is_from_platform(file)
            && !self.is_on_roster(stem(file))
            && !self.is_source(file)
            && !is_zip(file)
            && (has_extension(file, &kinds) || names.contains(&&*stem(file).to_lowercase()))
    }

    /// Whether an item can be no student's.
    fn has_no_owner(&self, item: &Item) -> bool {
        match split(item) {
            (".." | "", _) => true,
            (file, None) => self.is_teachers_file(file),
            _ => false,
        }
    }

    /// The place of the only item that matters, if that is a zip which may hold the class.
    pub(super) fn lone_zip(&self, items: &[Item]) -> Option<usize> {
        let mut matter = items.iter().enumerate().filter(|(_, item)| !self.has_no_owner(item));
        let (at, item) = matter.next().filter(|_| matter.next().is_none())?;
        let is_students = is_from_platform(&item.name) || self.is_on_roster(stem(&item.name));
        (is_zip(&item.name) && !item.is_folder() && !is_students).then_some(at)
    }

    /// Takes off a folder that holds the whole class, as opposed to its only student's.
    pub(super) fn strip_enclosing_folder(&self, items: &mut Vec<Item>, zipped: bool) -> bool {
        let matter: Vec<_> =
            items.iter().filter(|item| !self.has_no_owner(item)).map(split).collect();
        let Some(&(folder, _)) = matter.first() else { return false };
        if matter.iter().any(|&(top, rest)| top != folder || rest.is_none())
            || MoodleName::parse(folder).is_some()
            || self.is_on_roster(folder)
        {
            return false;
        }
        let rests = matter.iter().filter_map(|(_, rest)| *rest).filter(|rest| !rest.is_empty());
        let (mut folders, mut files) = (BTreeSet::new(), BTreeSet::new());
        for rest in rests {
            match rest.split_once('/') {
                Some((child, _)) => folders.insert(child),
                None => files.insert(rest),
            };
        }
        files.retain(|file| !folders.contains(file) && !self.is_teachers_file(file));
        let children = || folders.iter().copied().chain(files.iter().map(|file| stem(file)));
        let has_students = folders.iter().chain(&files).any(|child| is_from_platform(child))
            || children().any(|child| self.is_on_roster(child));
        let is_work = |child: &str| {
            self.is_problem(child) || ["main", "src", "solution"].contains(&&*child.to_lowercase())
        };
        let holds_many = !folders.is_empty()
            || files.iter().any(|file| is_zip(file))
            || (zipped && files.len() > 1)
            || self.is_problem(folder)
            || folder.to_lowercase().contains("submissions");
        if !has_students && (children().any(is_work) || !holds_many) {
            return false;
        }
        let prefix = format!("{folder}/");
        items.retain(|item| !(item.is_folder() && prefix.strip_suffix('/') == Some(&item.name)));
        for item in items {
            if item.name.starts_with(&prefix) {
                item.name.drain(..prefix.len());
            }
        }
        true
    }

    /// GitHub Classroom's `<assignment>-`, if most folders have it and the roster has what follows.
    fn clone_prefix(&self, items: &[Item]) -> Option<String> {
        let folders: BTreeSet<_> =
            items.iter().map(split).filter_map(|(top, rest)| rest.and(Some(top))).collect();
        let mut matches = BTreeMap::<&str, usize>::new();
        for folder in folders.iter().filter(|folder| !self.is_on_roster(folder)) {
            for (prefix, login) in folder.match_indices('-').map(|(at, _)| folder.split_at(at + 1))
            {
                *matches.entry(prefix).or_default() += usize::from(self.is_on_roster(login));
            }
        }
        let (prefix, count) = matches.into_iter().rev().max_by_key(|&(_, count)| count)?;
        let sharing = folders.iter().filter(|folder| folder.starts_with(prefix)).count();
        (count > 0 && sharing * 2 > folders.len()).then(|| prefix.to_owned())
    }

    /// The items by student id, and a note on each that is nobody's.
    pub(super) fn sort_by_owner(
        &self,
        items: Vec<Item>,
    ) -> (BTreeMap<String, StudentItems>, Vec<String>) {
        let clone_prefix = self.clone_prefix(&items).unwrap_or_default();
        let mut students = BTreeMap::<String, StudentItems>::new();
        let mut notes = Vec::new();
        // A path that starts outside may still hold its owner's name, and is then refused as theirs.
        let tops: BTreeSet<_> = items.iter().map(|item| split(item).0.to_owned()).collect();
        let shared = shared_numbers(&items);
        for mut item in items {
            let inner = item.name.trim_start_matches("../").trim_start_matches('/');
            if inner
                .split_once('/')
                .is_some_and(|(top, _)| tops.contains(top) || self.is_on_roster(top))
            {
                item.name = inner.to_owned();
            }
            if self.has_no_owner(&item) {
                notes.push(match &item.content {
                    Content::Refused(fault) => format!("{fault}, and is no student's: passed over"),
                    _ => {
                        format!("`{}` is no student's: passed over", visible(item.name.as_bytes()))
                    }
                });
                continue;
            }
            let (top, rest) = split(&item);
            let moodle = MoodleName::parse(top);
            let canvas = CanvasName::parse(top).filter(|canvas| {
                rest.is_none()
                    && moodle.is_none()
                    && !self.is_on_roster(stem(top))
                    && (self.is_on_roster(canvas.user) || !shared.contains(canvas.user))
            });
            let (id, name, file) = match (&moodle, &canvas, rest) {
                (Some(moodle), _, _) => {
                    let parts = [moodle.file, rest.unwrap_or("")];
                    (moodle.participant, moodle.name, parts.join("/").trim_matches('/').to_owned())
                }
                (_, Some(canvas), _) => (canvas.user, canvas.name, canvas.file.to_owned()),
                (_, _, Some(rest)) => {
                    let login = top.strip_prefix(&clone_prefix).filter(|login| !login.is_empty());
                    (login.unwrap_or(top), "", rest.to_owned())
                }
                _ => (stem(top), "", top.to_owned()),
            };
            let listed = self.roster.and_then(|roster| roster.find(id));
            let owned =
                students.entry(listed.map_or(id, |listed| &listed.id).to_owned()).or_default();
            if owned.name.is_empty() {
                owned.name = name.to_owned();
            }
            owned.late |= canvas.as_ref().is_some_and(|canvas| canvas.late);
            let feedback_name = (moodle.map(|_| MoodleName::feedback_name(name, id)))
                .or_else(|| canvas.as_ref()?.feedback_name());
            owned.feedback_upload_name = owned.feedback_upload_name.take().max(feedback_name);
            let attachment = canvas.and_then(|canvas| canvas.attachment);
            if !item.is_folder() {
                let Item { name: original, content } = item;
                owned.items.push(StudentItem {
                    item: Item { name: file, content },
                    original,
                    attachment,
                });
            }
        }
        (students, notes)
    }
}
