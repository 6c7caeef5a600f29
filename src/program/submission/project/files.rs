//! Tells a project's build files, and lays the teacher's files over a student's.

use std::path::Path;

use crate::program::submission::SourceFile;

/// `make` takes the first of these that it finds.
pub const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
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

pub fn is_build_file(name: &Path) -> bool {
    is_makefile(name) || OTHER_BUILD_FILES.iter().any(|build_file| name.ends_with(build_file))
}

pub fn is_makefile(name: &Path) -> bool {
    MAKEFILES.iter().any(|makefile| name.ends_with(makefile))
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

pub fn gives_way(own: &SourceFile, supplied: &SourceFile) -> bool {
    // `make` might take the student's makefile, under another of its names.
    let are_rival_makefiles = is_makefile(&own.name)
        && is_makefile(&supplied.name)
        && own.name.parent() == supplied.name.parent();
    own.clashes_with(supplied) || are_rival_makefiles
}

pub fn supplied_jars(files: &[SourceFile]) -> Vec<&Path> {
    files
        .iter()
        .filter(|file| file.is_supplied && file.name.extension() == Some("jar".as_ref()))
        .map(|file| file.name.as_path())
        .collect()
}
