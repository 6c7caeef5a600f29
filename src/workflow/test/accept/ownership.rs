//! Tells the answers that are not a program's to write: a reference's, and a neighbour's.

use std::path::{Path, PathBuf};

use crate::problem::{Case, Problem};
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::run::plan::entry::PlanEntry;
use crate::support::error::{Error, Result};
use crate::support::files::{children, stem_of};
use crate::support::text::display_path;

/// Fails if the problem has a reference, and the entry's program is another.
pub fn require_no_other_reference(entry: &PlanEntry) -> Result<()> {
    let references = &entry.problem.authoring.solutions;
    let Some(first) = references.first() else { return Ok(()) };
    let own_files = real_paths(entry.submission.program.files());
    let is_reference = real_paths(references)
        .iter()
        .any(|reference| own_files.first().is_some_and(|main| main.starts_with(reference)));
    if is_reference {
        return Ok(());
    }
    let cause = format!(
        "--accept is refused for {}: the answers come from the reference, {}",
        entry.submission.name,
        display_path(first)
    );
    Err(Error::file(&entry.problem.folders.root, cause)
        .fix("accept the reference's outputs, or make this program the reference"))
}

fn real_paths(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect()
}

/// The other programs that lie beside one, as `day2.py` does beside `day1.py`.
pub struct Neighbours {
    own_stems: Vec<String>,
    sources: Vec<PathBuf>,
}

impl Neighbours {
    pub fn of(entry: &PlanEntry, languages: &Languages) -> Result<Self> {
        let own_files: Vec<&Path> = match &entry.submission.program {
            Program::Command(words) => {
                words.iter().map(Path::new).filter(|word| word.is_file()).collect()
            }
            Program::Source(source) => source.files.iter().map(|file| &*file.path).collect(),
            Program::Solver(solver) => vec![&solver.file],
            _ => Vec::new(),
        };
        let mut sources = Vec::new();
        if let Some(main) = real_paths(&own_files).last()
            && let Some(folder) = main.parent()
        {
            sources = children(folder)?;
        }
        sources.retain(|path| path.is_file() && languages.of_file(path).is_some());
        Ok(Self { own_stems: own_files.into_iter().map(stem_of).collect(), sources })
    }

    /// The neighbour that the case is named after, unless the program's own name fits as well.
    pub fn owner_of(&self, case: &Case) -> Option<&Path> {
        let own = self.own_stems.iter().filter(|stem| is_named_after(&case.name, stem));
        let own_length = own.map(String::len).max().unwrap_or(0);
        self.sources.iter().map(PathBuf::as_path).find(|source| {
            let stem = stem_of(source);
            stem.len() > own_length && is_named_after(&case.name, &stem)
        })
    }
}

/// `day1`, `day1.a`, `day1/2` and `input_day1` are named after `day1`, and `day10` is not.
fn is_named_after(case: &str, stem: &str) -> bool {
    case.match_indices(stem).any(|(start, _)| {
        !case[..start].ends_with(char::is_alphanumeric)
            && !case[start + stem.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Whether the file, once links are followed, lies in the problem's own folders.
pub fn lies_in_problem(real_path: &Path, problem: &Problem) -> bool {
    let folders = real_paths([&problem.folders.root, &problem.folders.cases]);
    folders.iter().any(|folder| real_path.starts_with(folder))
}
