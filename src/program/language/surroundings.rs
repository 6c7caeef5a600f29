//! Lets a project's commands reach the files that were handed in outside its folder.
//!
//! A working folder has nothing above it. So those files lie in a folder within it, and a script
//! moves the project to its place among them for as long as a command runs.

use std::ffi::OsString;
use std::path::PathBuf;

/// Stands for the top of what was handed in.
pub const FOLDER: &str = ".ojudge-outside";

/// Runs its arguments in the folder `$0`. Ojudge's own files stay where they are.
const SCRIPT: &str = r#"top=$PWD place=$PWD/$0
move() { find "$1" -mindepth 1 -maxdepth 1 ! -name '.ojudge-*' -exec sh -c 'mv "$@" "$0"' "$2" {} +; }
move "$top" "$place" && cd "$place" || exit
"$@"
code=$?
move "$place" "$top" 2>/dev/null
exit $code"#;

#[derive(Clone, Debug)]
pub struct Surroundings {
    /// The project's own folder, below [`FOLDER`].
    pub place: PathBuf,
    pub reach: Reach,
}

/// Which of a project's commands run in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Build,
    BuildAndRuns,
}

impl Surroundings {
    pub fn around(&self, command: Vec<OsString>) -> Vec<OsString> {
        let start = ["sh".into(), "-c".into(), SCRIPT.into(), self.place.clone().into()];
        start.into_iter().chain(command).collect()
    }
}
