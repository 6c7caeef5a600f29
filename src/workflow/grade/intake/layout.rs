//! Finds the class within a download: what encloses it, and what lies beside it.

use std::collections::BTreeSet;
use std::path::Path;

use super::listing::{Content, Item, ItemKind, list_folder, list_zip};
use super::names::{is_zip, name_ends_in, stem};
use super::unpack::{Unpacker, zip_fault};
use super::{CLASS_LIMITS, Intake, ZIP_NESTING};
use crate::model::Layout;
use crate::support::archive::{Archive, Quota, UnpackError};
use crate::support::error::{AtPath, Result};

// Files that a teacher keeps beside the students'.
const TEACHERS_EXTENSIONS: &[&str] =
    &["csv", "tsv", "xls", "xlsx", "ods", "toml", "json", "yml", "yaml", "md", "log"];
const TEACHERS_STEMS: &[&str] =
    &["readme", "license", "makefile", "index", "notes", "roster", "grades"];

/// Names that a student gives to their work, and no student has.
const WORK_NAMES: &[&str] = &["main", "src", "solution"];

/// The items of a class, without the folders and zips that enclose them.
pub struct ClassItems {
    /// The zip that the items are in, if they are packed.
    pub archive: Option<Archive>,
    pub items: Vec<Item>,
    /// The innermost of those folders, if no name shows that it holds a class.
    pub guessed_folder: Option<String>,
}

/// What the items were listed from.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    Folder,
    Zip,
}

/// Lists the folder or zip at `path`, and goes down to where the students' items lie.
pub fn find_class(
    intake: &Intake,
    path: &Path,
    unpacker: &mut Unpacker,
    quota: &mut Quota,
) -> Result<ClassItems> {
    let canonical = path.canonicalize().at(path)?;
    let mut class = if canonical.is_dir() {
        let items = list_folder(&canonical, intake.teachers_paths, CLASS_LIMITS)?;
        ClassItems { archive: None, items, guessed_folder: None }
    } else {
        let (archive, items) =
            list_zip(path, CLASS_LIMITS).map_err(|error| error.into_error(path))?;
        ClassItems { archive: Some(archive), items, guessed_folder: None }
    };
    for _ in 0..ZIP_NESTING {
        let container = if class.archive.is_some() { Container::Zip } else { Container::Folder };
        while strip_enclosing_folder(intake, &mut class, container) {}

        let Some(position) = lone_zip(intake, &class.items) else { break };
        let Item { name, content } = class.items.swap_remove(position);
        let fetched = unpacker.fetch(content, class.archive.as_mut(), quota);
        let content = match fetched.and_then(|zip| Ok((class_in_zip(intake, &name, &zip)?, zip))) {
            Ok((Some(inner), _)) => {
                class = inner;
                continue;
            }
            // The zip is one student's, and is opened again under a student's limits.
            Ok((None, zip)) => Content::File(zip),
            Err(UnpackError::Content(cause)) => Content::Refused(zip_fault(&name, &cause)),
            Err(UnpackError::Machine(error)) => return Err(error),
        };
        class.items.push(Item { name, content });
        break;
    }
    Ok(class)
}

/// The items of a zip called `name`, if it holds a class. It is treated as a folder of that name.
fn class_in_zip(
    intake: &Intake,
    name: &str,
    zip: &Path,
) -> Result<Option<ClassItems>, UnpackError> {
    let (archive, mut items) = list_zip(zip, CLASS_LIMITS)?;
    for item in &mut items {
        item.name = format!("{}/{}", stem(name), item.name);
    }
    let mut class = ClassItems { archive: Some(archive), items, guessed_folder: None };
    if !strip_enclosing_folder(intake, &mut class, Container::Zip) {
        return Ok(None);
    }
    Ok(Some(class))
}

pub fn is_name_of_work(name: &str) -> bool {
    WORK_NAMES.contains(&name.to_lowercase().as_str())
}

/// Whether an item can be no student's.
pub fn has_no_owner(intake: &Intake, item: &Item) -> bool {
    let top = item.top();
    let points_outside = matches!(top.name, ".." | "");
    points_outside
        || item.is_passive()
        || (top.kind == ItemKind::File && is_teachers_file(intake, top.name))
}

/// Whether a file beside the students' is more likely the teacher's than one of theirs.
fn is_teachers_file(intake: &Intake, file: &str) -> bool {
    if is_from_platform(intake, file) || intake.is_on_roster(stem(file)) {
        return false;
    }
    if intake.classifier.is_source(file) || is_zip(file) {
        return false;
    }
    name_ends_in(file, TEACHERS_EXTENSIONS)
        || TEACHERS_STEMS.contains(&stem(file).to_lowercase().as_str())
}

fn is_from_platform(intake: &Intake, name: &str) -> bool {
    !intake.readings(name, ItemKind::Folder).is_empty()
        || !intake.readings(name, ItemKind::File).is_empty()
}

/// The position of the only item that could be a student's, if that is a zip which may hold the
/// class.
fn lone_zip(intake: &Intake, items: &[Item]) -> Option<usize> {
    let owned: Vec<_> =
        (0..items.len()).filter(|&position| !has_no_owner(intake, &items[position])).collect();
    let [position] = owned[..] else { return None };
    let item = &items[position];
    if !is_zip(&item.name) || item.is_folder() {
        return None;
    }
    if is_from_platform(intake, &item.name) || intake.is_on_roster(stem(&item.name)) {
        return None;
    }
    Some(position)
}

/// Takes off a folder that holds the whole class, and tells whether there was one.
fn strip_enclosing_folder(intake: &Intake, class: &mut ClassItems, container: Container) -> bool {
    let items = &mut class.items;
    let Some(folder) = LoneFolder::find(intake, items) else { return false };
    if !folder.holds_class(intake, container) {
        return false;
    }
    let name = folder.name.to_owned();
    let prefix = format!("{name}/");
    let is_shown = folder.holds_known_student(intake) || folder.is_named_for_class(intake);
    class.guessed_folder = if is_shown { None } else { Some(name.clone()) };
    items.retain(|item| !(item.is_folder() && item.name == name));
    for item in items {
        if let Some(rest) = item.name.strip_prefix(&prefix) {
            item.name = rest.to_owned();
        }
    }
    true
}

/// A folder in which everything lies that could be a student's. It holds either the class, or the
/// work of the class's only student.
struct LoneFolder<'a> {
    name: &'a str,
    subfolders: BTreeSet<&'a str>,
    /// Directly in the folder, less the teacher's.
    files: BTreeSet<&'a str>,
}

impl<'a> LoneFolder<'a> {
    fn find(intake: &Intake, items: &'a [Item]) -> Option<Self> {
        let owned: Vec<_> = items.iter().filter(|item| !has_no_owner(intake, item)).collect();
        let top = owned.first()?.top();
        if top.kind != ItemKind::Folder || owned.iter().any(|item| item.top() != top) {
            return None;
        }
        let mut subfolders = BTreeSet::new();
        let mut files = BTreeSet::new();
        for path in owned.iter().map(|item| item.below_top()).filter(|path| !path.is_empty()) {
            match path.split_once('/') {
                Some((subfolder, _)) => subfolders.insert(subfolder),
                None => files.insert(path),
            };
        }
        files.retain(|file| !subfolders.contains(file) && !is_teachers_file(intake, file));
        Some(Self { name: top.name, subfolders, files })
    }

    /// The names of what lies directly in the folder, without extensions.
    fn child_stems(&self) -> impl Iterator<Item = &str> {
        self.subfolders.iter().copied().chain(self.files.iter().map(|file| stem(file)))
    }

    fn holds_known_student(&self, intake: &Intake) -> bool {
        self.subfolders.iter().chain(&self.files).any(|child| is_from_platform(intake, child))
            || self.child_stems().any(|child| intake.is_on_roster(child))
    }

    fn is_named_for_class(&self, intake: &Intake) -> bool {
        intake.classifier.is_problem(self.name) || self.name.to_lowercase().contains("submissions")
    }

    fn holds_class(&self, intake: &Intake, container: Container) -> bool {
        // The folder itself is named for a student.
        if !intake.readings(self.name, ItemKind::Folder).is_empty()
            || intake.is_on_roster(self.name)
        {
            return false;
        }
        if self.holds_known_student(intake) {
            return true;
        }

        let classifier = intake.classifier;
        let holds_work =
            self.child_stems().any(|child| classifier.is_problem(child) || is_name_of_work(child));
        let folders_and_zips =
            self.subfolders.len() + self.files.iter().filter(|file| is_zip(file)).count();
        let is_named_for_class = self.is_named_for_class(intake);
        match intake.layout {
            None | Some(Layout::Folders) if holds_work => false,
            None => {
                folders_and_zips > 0
                    || (container == Container::Zip && self.files.len() > 1)
                    || is_named_for_class
            }
            Some(Layout::Folders) => {
                folders_and_zips > 1 || (folders_and_zips == 1 && is_named_for_class)
            }
            // In the other layouts, a student's folder would have had a platform's name.
            Some(_) => true,
        }
    }
}
