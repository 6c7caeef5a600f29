//! Finds the class within a download: what encloses it, and what lies beside it.

use std::collections::BTreeSet;

use super::Intake;
use super::listing::Item;
use super::names::{has_extension, is_zip, stem};
use super::platforms::PlatformName;
use crate::model::Layout;

/// An item's first part, and the rest if that part is a folder.
pub fn split(item: &Item) -> (&str, Option<&str>) {
    match item.name.split_once('/') {
        Some((top, rest)) => (top, Some(rest)),
        None => (&item.name, item.is_folder().then_some("")),
    }
}

impl Intake<'_> {
    /// Staff count too.
    pub(super) fn is_on_roster(&self, id: &str) -> bool {
        self.roster.is_some_and(|roster| roster.find(id).is_some() || roster.is_staff(id))
    }

    /// Those that `--layout` allows.
    pub(super) fn readings<'n>(&self, name: &'n str, is_folder: bool) -> Vec<PlatformName<'n>> {
        let mut readings = PlatformName::readings(name, is_folder);
        readings.retain(|reading| self.layout.is_none_or(|layout| layout == reading.layout));
        readings
    }

    fn is_from_platform(&self, name: &str) -> bool {
        [true, false].into_iter().any(|is_folder| !self.readings(name, is_folder).is_empty())
    }

    /// Whether a file beside the students' is more likely the teacher's than one of theirs.
    fn is_teachers_file(&self, file: &str) -> bool {
        let kinds =
            ["csv", "tsv", "xls", "xlsx", "ods", "toml", "json", "yml", "yaml", "md", "log"];
        let names = ["readme", "license", "makefile", "index", "notes", "roster", "grades"];
        !self.is_from_platform(file)
            && !self.is_on_roster(stem(file))
            && !self.is_source(file)
            && !is_zip(file)
            && (has_extension(file, &kinds) || names.contains(&&*stem(file).to_lowercase()))
    }

    /// Whether an item can be no student's.
    pub(super) fn has_no_owner(&self, item: &Item) -> bool {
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
        let is_students = self.is_from_platform(&item.name) || self.is_on_roster(stem(&item.name));
        (is_zip(&item.name) && !item.is_folder() && !is_students).then_some(at)
    }

    /// Takes off a folder that holds the whole class, as opposed to its only student's.
    pub(super) fn strip_enclosing_folder(&self, items: &mut Vec<Item>, zipped: bool) -> bool {
        let matter: Vec<_> =
            items.iter().filter(|item| !self.has_no_owner(item)).map(split).collect();
        let Some(&(folder, _)) = matter.first() else { return false };
        if matter.iter().any(|&(top, rest)| top != folder || rest.is_none())
            || !self.readings(folder, true).is_empty()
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
        let is_loose = |file: &&str| !folders.contains(file) && !self.is_teachers_file(file);
        let files: Vec<_> = files.into_iter().filter(is_loose).collect();
        let children = || folders.iter().copied().chain(files.iter().map(|file| stem(file)));
        let has_students = folders.iter().chain(&files).any(|child| self.is_from_platform(child))
            || children().any(|child| self.is_on_roster(child));
        let is_work = |child: &str| {
            self.is_problem(child) || ["main", "src", "solution"].contains(&&*child.to_lowercase())
        };
        let containers = folders.len() + files.iter().filter(|file| is_zip(file)).count();
        let is_named_for_class =
            self.is_problem(folder) || folder.to_lowercase().contains("submissions");
        let holds_class = match self.layout {
            None | Some(Layout::Folders) if children().any(is_work) => false,
            None => containers > 0 || (zipped && files.len() > 1) || is_named_for_class,
            Some(Layout::Folders) => containers > 1 || containers == 1 && is_named_for_class,
            Some(_) => true,
        };
        if !has_students && !holds_class {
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
}
