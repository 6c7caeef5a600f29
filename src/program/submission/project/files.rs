//! Sorts a project's files: its build files, its old products, and those that the teacher's replace.

use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::program::submission::executable::is_native_file;
use crate::program::submission::scan::text_of;
use crate::program::submission::{SourceFile, has_extension};
use crate::support::files::build_folder::marks_build_folder;
use crate::support::files::{children, name_of, read_start};

/// `make` takes the first of these that it finds.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const OTHER_BUILD_FILES: [&str; 8] = [
    "CMakeLists.txt",
    "Cargo.toml",
    "meson.build",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "go.mod",
    "package.json",
];
/// Files that an earlier build left behind. A project is built without them.
const OLD_PRODUCT_EXTENSIONS: [&str; 11] =
    ["class", "o", "obj", "a", "so", "dll", "exe", "pdb", "pyc", "gch", "rlib"];

/// So much of a `.d` file is searched for a rule of `make`'s.
const DEPENDENCY_LIST_BYTES: u64 = 256;

pub fn is_build_file(name: &Path) -> bool {
    is_makefile(name) || OTHER_BUILD_FILES.iter().any(|build_file| name.ends_with(build_file))
}

fn is_makefile(name: &Path) -> bool {
    MAKEFILES.iter().any(|makefile| name.ends_with(makefile))
}

/// The files that lie below `folder`, named from there.
pub fn below(folder: &Path, files: &[SourceFile]) -> Vec<SourceFile> {
    let mut inside = Vec::new();
    for file in files {
        if let Ok(name) = file.name.strip_prefix(folder) {
            inside.push(SourceFile::new(name, &file.path));
        }
    }
    inside
}

/// A student's files with the teacher's laid over them.
pub struct Overlay {
    pub files: Vec<SourceFile>,
    /// The student's files that had to give way.
    pub replaced: Vec<SourceFile>,
}

pub fn lay_over(own: Vec<SourceFile>, supplied: &[SourceFile]) -> Overlay {
    let (replaced, mut files): (Vec<_>, Vec<_>) =
        own.into_iter().partition(|file| supplied.iter().any(|other| gives_way(file, other)));
    files.extend(supplied.iter().map(SourceFile::as_supplied));
    Overlay { files, replaced }
}

fn gives_way(own: &SourceFile, supplied: &SourceFile) -> bool {
    // `make` might take the student's makefile, under another of its names.
    let are_rival_makefiles = is_makefile(&own.name)
        && is_makefile(&supplied.name)
        && own.name.parent() == supplied.name.parent();
    own.clashes_with(supplied) || are_rival_makefiles
}

/// An old build must never stand in for a source.
pub fn drop_build_products(files: &mut Vec<SourceFile>) {
    let mut stale_paths: Vec<PathBuf> = Vec::new();
    for mark in files.iter().filter(|file| marks_build_folder(&file.name)) {
        let Some(folder) = mark.name.parent() else { continue };
        let project_file = folder.join("CMakeLists.txt");
        if files.iter().any(|file| file.name == project_file) {
            // The build was made among the sources, so the folder must stay.
            stale_paths.push(folder.join("CMakeCache.txt"));
        } else {
            stale_paths.push(folder.to_owned());
        }
    }
    files.retain(|file| !stale_paths.iter().any(|stale| file.name.starts_with(stale)));
    files.retain(|file| !is_build_product(file));
}

fn is_build_product(file: &SourceFile) -> bool {
    has_extension(&file.name, &OLD_PRODUCT_EXTENSIONS)
        || is_dependency_list(file)
        || matches!(is_native_file(&file.path), Ok(true))
}

/// Whether it is a `.d` file that a C compiler wrote for `make`, and not a source in D.
fn is_dependency_list(file: &SourceFile) -> bool {
    file.name.extension() == Some("d".as_ref())
        && read_start(&file.path, DEPENDENCY_LIST_BYTES)
            .is_ok_and(|start| memmem::find(&start, b".o:").is_some())
}

/// The folders beside a student's makefile that are not copied, because they are empty or hold
/// only old products. A makefile that makes no folders itself may count on them.
pub fn folders_for_make(files: &[SourceFile]) -> Vec<String> {
    let is_at_top = |file: &SourceFile| file.name.parent() == Some(Path::new(""));
    let Some(makefile) = files.iter().find(|file| is_makefile(&file.name) && is_at_top(file))
    else {
        return Vec::new();
    };
    // A platform's download may keep a file under another name, among other students' folders.
    let lies_under_own_name = makefile.path.ends_with(&makefile.name);
    if makefile.is_supplied || !lies_under_own_name || text_of(makefile).contains("mkdir") {
        return Vec::new();
    }
    let neighbours = makefile.path.parent().and_then(|folder| children(folder).ok());
    neighbours
        .unwrap_or_default()
        .into_iter()
        .filter(|path| path.is_dir())
        .map(|folder| name_of(&folder))
        .filter(|folder| !files.iter().any(|file| file.name.starts_with(folder)))
        .collect()
}

pub fn supplied_jars(files: &[SourceFile]) -> Vec<&Path> {
    files
        .iter()
        .filter(|file| file.is_supplied && file.name.extension() == Some("jar".as_ref()))
        .map(|file| file.name.as_path())
        .collect()
}
