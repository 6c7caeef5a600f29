//! Finds the cases in a folder, however their files are named.
//!
//! `spelling` and `contests` tell inputs and answers by their paths. This file walks the folder, and
//! `pairing` pairs them. A file that looks like part of a case but cannot be used is an error or a
//! warning.

mod contests;
mod pairing;
mod search;
mod spelling;
#[cfg(test)]
mod tests;
mod unused;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use self::pairing::{Pair, Pairing, clash};
use self::search::Candidate;
pub use self::search::{InputGlob, Search};
use self::spelling::{Certainty, Spelling};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::files::{is_junk, read_start};
use crate::support::text::{display_path, natural_order};

/// An input and its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseFiles {
    /// The input's path below the folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    /// `None` if the input has no answer; the caller decides whether that is an error.
    pub answer: Option<PathBuf>,
}

#[derive(Default)]
pub struct Found {
    /// In natural order.
    pub cases: Vec<CaseFiles>,
    /// By name: the answers of listed cases that have no input file.
    pub lone_answers: HashMap<String, PathBuf>,
    /// Says that numbered files were left out.
    pub warning: Option<String>,
}

/// Every case below `folder`, in natural order. The caller decides whether none is an error.
pub fn find_cases(folder: &Path) -> Result<Vec<CaseFiles>> {
    search(folder, &Search::default()).map(|found| found.cases)
}

/// As [`find_cases`], under a problem's settings.
pub fn search(folder: &Path, how: &Search) -> Result<Found> {
    let (mut files, mut others) = walk(folder)?;
    if let Some(skipped) = &how.skipped {
        files.retain(|file| !file.path.starts_with(skipped));
        others.retain(|path| !path.starts_with(skipped));
    }
    how.add_inputs(folder, &mut files, &mut others)?;
    let mut unused = add_contest_files(folder, others, &mut files);
    how.drop_named(&mut files, &mut unused);
    // So that the answer chosen and the error given do not depend on the file system's order.
    files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    let mut pairing = Pairing::of(&files)?;
    let lone_answers = pairing
        .answers_without_input
        .extract_if(.., |file| how.listed.contains(&&*file.spelling.case_name()))
        .map(|file| (file.spelling.case_name(), file.path.clone()))
        .collect();
    require_inputs(&pairing)?;

    let mut cases = Vec::new();
    for &Pair { input, answer } in &pairing.pairs {
        if (answer.is_some() || pairing.is_case_file(input)) && how.is_chosen(folder, &input.path) {
            cases.push(CaseFiles {
                name: input.spelling.case_name(),
                input: input.path.clone(),
                answer: answer.map(|answer| answer.path.clone()),
            });
        }
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some([a, b]) = cases.windows(2).find(|pair| pair[0].name == pair[1].name) {
        let cause = format!("are both the input of the case {}", a.name);
        return Err(clash(&a.input, &b.input, &cause));
    }

    unused.extend(pairing.doubtful_files().map(|file| file.path.clone()));
    unused.sort();
    let warning = unused::warning(folder, &cases, &unused);
    Ok(Found { cases, lone_answers, warning })
}

/// Fails if an answer has no input, unless it is a saved run of some case or a compiled program.
fn require_inputs(pairing: &Pairing) -> Result<()> {
    let names = pairing.pairs.iter().map(|pair| &*pair.input.spelling.name).collect();
    for answer in &pairing.answers_without_input {
        if pairing.is_case_file(answer)
            && !answer.spelling.is_saved_run(&names)
            && !is_compiled(&answer.path)
        {
            return Err(Error::file(&answer.path, "this answer has no input")
                .fix("add its input, or move the file out of the case folder"));
        }
    }
    Ok(())
}

/// Adds those of `others` that have a contest's spelling, and gives those that have none.
fn add_contest_files(
    folder: &Path,
    others: Vec<PathBuf>,
    files: &mut Vec<Candidate>,
) -> Vec<PathBuf> {
    let part = |spelling: &Spelling| (spelling.role, spelling.loose_key());
    let taken: HashSet<_> = files.iter().map(|file| part(&file.spelling)).collect();
    let mut unused = Vec::new();
    for path in others {
        match contests::read(below(folder, &path)) {
            Some(spelling) if taken.contains(&part(&spelling)) || is_compiled(&path) => {}
            Some(spelling) => files.push(Candidate { path, spelling }),
            None => unused.push(path),
        }
    }
    unused
}

/// The files in a usual spelling, and the others.
fn walk(folder: &Path) -> Result<(Vec<Candidate>, Vec<PathBuf>)> {
    if !fs::metadata(folder).at(folder)?.is_dir() {
        return Err(
            Error::file(folder, "this is not a folder").fix("name the folder that holds the cases")
        );
    }
    let mut files = Vec::new();
    let mut others = Vec::new();
    let walk = Walk::new(folder).follow_links().skip_junk().skip_audit_folders();
    for entry in walk.skip_build_folders(BuildFolder::TaggedTarget).entries() {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry,
            Err(error) => {
                report_unless_harmless(folder, error)?;
                continue;
            }
        };
        let Some(spelling) = Spelling::read(below(folder, entry.path())) else {
            if entry.file_type().is_file() {
                others.push(entry.into_path());
            }
            continue;
        };
        if !entry.file_type().is_file() {
            if spelling.certainty == Certainty::Sure {
                return Err(Error::file(entry.path(), "this is not an ordinary file")
                    .fix("save the case in an ordinary file"));
            }
        } else if !(entry.file_name() == "a.out" && is_compiled(entry.path())) {
            files.push(Candidate { path: entry.into_path(), spelling });
        }
    }
    Ok((files, others))
}

/// The part of a walked path that follows the folder.
fn below<'a>(folder: &Path, path: &'a Path) -> &'a [u8] {
    let bytes = path.as_os_str().as_encoded_bytes();
    let rest = bytes.strip_prefix(folder.as_os_str().as_encoded_bytes()).unwrap_or(bytes);
    rest.strip_prefix(b"/").unwrap_or(rest)
}

fn report_unless_harmless(folder: &Path, unreadable: Unreadable) -> Result<()> {
    let Unreadable { path, cause, is_loop } = unreadable;
    let relative = below(folder, &path);
    // A link back to a folder above it leads to no new case.
    if is_loop || path.file_name().is_some_and(is_junk) || spelling::is_in_build_folder(relative) {
        return Ok(());
    }
    // Without an extension, a link may have led to a folder of cases.
    let spelling = Spelling::read(relative).or_else(|| contests::read(relative));
    if !path.is_dir() && path.extension().is_some() && spelling.is_none() {
        return Ok(());
    }
    match fs::read_link(&path) {
        Ok(target) if cause.kind() != io::ErrorKind::PermissionDenied => {
            Err(Error::file(&path, format!("this link to {} is broken", display_path(&target)))
                .fix("restore what it points to, or delete the link"))
        }
        _ => Err(cause).at(path),
    }
}

/// Whether the file is a program or a library, as `a.out` and `libm.a` are.
pub fn is_compiled(path: &Path) -> bool {
    const SIGNATURES: [&[u8; 4]; 5] =
        [b"\x7fELF", b"!<ar", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    read_start(path, 4).is_ok_and(|start| SIGNATURES.iter().any(|known| start == *known))
}
