//! Decides which of a student's files are kept: for a plain program, a project and a suite alike.
//!
//! All is kept but what is known to do harm. What is left out goes into [`LeftOut`], from which
//! `varied/` puts it back if the program fails without it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::executable::is_native;
use super::{Form, Rules, SourceFile, has_extension};
use crate::support::files::build_folder::marks_build_folder;
use crate::support::files::read_start;

const PRODUCT_EXTENSIONS: [&str; 8] = ["class", "o", "so", "dll", "exe", "pyc", "gch", "rlib"];
/// These are also the extensions of texts, such as a 3D model's and a protein's.
const AMBIGUOUS_EXTENSIONS: [&str; 3] = ["obj", "a", "pdb"];
/// So much of a file is read to tell whether a build made it.
const SNIFFED_BYTES: u64 = 256;

/// What was handed in, sorted.
#[derive(Default)]
pub struct Kept {
    /// The files among which the program is sought.
    pub work: Vec<SourceFile>,
    /// The hidden files and the folders, which only go along.
    pub passive: Vec<SourceFile>,
    pub left_out: LeftOut,
}

/// The student's files that a program is first judged without.
#[derive(Clone, Debug, Default)]
pub struct LeftOut {
    /// Data that costs much to copy, or that the program is unlikely to read.
    pub data: Vec<SourceFile>,
    /// Files such as `input.txt`, which a program may prefer to its standard input.
    pub trial_inputs: Vec<SourceFile>,
    /// What an earlier build made, which must never stand in for a source.
    pub products: Vec<SourceFile>,
    /// A project's sources in a language that the problem does not allow.
    pub forbidden: Vec<SourceFile>,
    /// The student's own tests, and settings for a test framework. These are never put back.
    pub tests: Vec<SourceFile>,
    /// The files outside a project's folder, each named by `..` and its path in what was handed in.
    pub outside: Vec<SourceFile>,
    /// The path of that folder in what was handed in.
    pub project_folder: PathBuf,
    /// The folder that a script was taken out of, if it names data that lay outside that folder.
    pub scripts_folder: Option<PathBuf>,
}

impl LeftOut {
    /// The files that a trial may put back.
    pub fn restorable(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.data, &self.trial_inputs, &self.products, &self.forbidden, &self.outside]
            .into_iter()
            .flatten()
    }

    /// The student's files that the program may name, and does not get.
    pub fn missed(&self) -> impl Iterator<Item = &SourceFile> {
        self.forbidden.iter().chain(&self.tests)
    }
}

impl Kept {
    pub fn sort(handed_in: &[SourceFile]) -> Self {
        let (passive, work): (Vec<_>, Vec<_>) =
            handed_in.iter().cloned().partition(SourceFile::is_passive);
        if !work.is_empty() {
            return Self { work, passive, ..Self::default() };
        }
        // Where there is nothing else, the hidden files are the work.
        let (passive, work) = passive.into_iter().partition(|file| file.form == Form::Folder);
        Self { work, passive, ..Self::default() }
    }

    /// Leaves out what an earlier build made, unless the teacher handed it out. Its folder stays,
    /// since a makefile may count on it.
    pub fn leave_out_products(&mut self, rules: &Rules) {
        let stale = stale_build_folders(&self.work);
        let mut products = Vec::new();
        for files in [&mut self.work, &mut self.passive] {
            files.retain(|file| !stale.iter().any(|path| file.name.starts_with(path)));
            products
                .extend(files.extract_if(.., |file| is_product(file) && !rules.is_starter(file)));
        }
        let folders = products.iter().filter_map(|product| product.name.parent());
        self.passive.extend(folders.map(SourceFile::folder));
        self.left_out.products = products;
    }

    /// What lies below `folder`, named from there.
    pub fn below(&self, folder: &Path) -> Self {
        let outside = self.work.iter().filter(|file| !file.name.starts_with(folder));
        let from_folder =
            |file: &SourceFile| SourceFile::new(Path::new("..").join(&file.name), &file.path);
        Self {
            work: below(folder, &self.work),
            passive: below(folder, &self.passive),
            left_out: LeftOut {
                products: below(folder, &self.left_out.products),
                tests: below(folder, &self.left_out.tests),
                outside: outside.map(from_folder).collect(),
                project_folder: folder.to_owned(),
                ..LeftOut::default()
            },
        }
    }
}

fn below(folder: &Path, files: &[SourceFile]) -> Vec<SourceFile> {
    let mut inside = Vec::new();
    for file in files {
        if let Ok(name) = file.name.strip_prefix(folder) {
            inside.push(SourceFile { name: name.to_owned(), ..file.clone() });
        }
    }
    inside
}

/// Removes from `entries` each folder that is there anyway: it holds another entry or one of the
/// `others`, or is listed twice.
pub fn keep_only_empty_folders(entries: &mut Vec<SourceFile>, others: &[SourceFile]) {
    let all = entries.iter().chain(others);
    let mut present: HashSet<PathBuf> =
        all.flat_map(|entry| entry.name.ancestors().skip(1)).map(Path::to_owned).collect();
    present.insert(PathBuf::new());
    present.extend(others.iter().map(|other| other.name.clone()));
    entries.retain(|entry| entry.form != Form::Folder || present.insert(entry.name.clone()));
}

/// The folders, or for a build among the sources the file, that hold another machine's paths.
fn stale_build_folders(files: &[SourceFile]) -> Vec<PathBuf> {
    let mut stale = Vec::new();
    for mark in files.iter().filter(|file| marks_build_folder(&file.name)) {
        let Some(folder) = mark.name.parent() else { continue };
        let project_file = folder.join("CMakeLists.txt");
        let is_among_sources =
            folder == Path::new("") || files.iter().any(|file| file.name == project_file);
        stale.push(if is_among_sources {
            folder.join("CMakeCache.txt")
        } else {
            folder.to_owned()
        });
    }
    stale
}

fn is_product(file: &SourceFile) -> bool {
    if file.form != Form::File {
        return false;
    }
    if has_extension(&file.name, &PRODUCT_EXTENSIONS) {
        return true;
    }
    let start = read_start(&file.path, SNIFFED_BYTES).unwrap_or_default();
    if has_extension(&file.name, &AMBIGUOUS_EXTENSIONS) {
        return start.contains(&0) || start.starts_with(b"!<");
    }
    // A C compiler writes a `.d` file for `make`, but a source in D has that extension too.
    if has_extension(&file.name, &["d"]) {
        return memmem::find(&start, b".o:").is_some();
    }
    is_native(&start)
}
