//! Finds the cases in a folder, however their files are named.
//!
//! `spelling` and `contests` tell inputs and answers by their paths. This file walks the folder and
//! pairs them. A file that looks like part of a case but cannot be used is an error or a warning.

mod contests;
mod search;
mod spelling;
#[cfg(test)]
mod tests;
mod unused;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use self::search::Candidate;
pub use self::search::{InputGlob, Search};
use self::spelling::{Certainty, Role, Spelling};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::build_folder::BuildFolder;
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::files::{is_junk, read_start};
use crate::support::text::{display_path, natural_order, open_clean};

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
    /// That numbered files were left out.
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
    let (inputs, answers): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.spelling.role == Role::Input);
    let (partners, mut unpaired) = pair(&inputs, &answers)?;
    let lone_answers = unpaired
        .extract_if(.., |file| how.listed.contains(&&*file.spelling.case_name()))
        .map(|file| (file.spelling.case_name(), file.path.clone()))
        .collect();

    let pairs =
        inputs.iter().zip(&partners).filter_map(|(input, answer)| Some([*input, (*answer)?]));
    let paired_kinds =
        LazyCell::new(|| pairs.flatten().map(Candidate::kind).collect::<HashSet<_>>());
    let needs_partner = |file: &Candidate| match file.spelling.certainty {
        Certainty::Sure => true,
        Certainty::IfSimilarArePaired => paired_kinds.contains(&file.kind()),
        Certainty::OnlyIfPaired => false,
    };
    let names = LazyCell::new(|| inputs.iter().map(|input| &*input.spelling.name).collect());
    let is_unrelated =
        |file: &Candidate| file.spelling.is_saved_run(&names) || is_compiled(&file.path);
    if let Some(answer) = unpaired.iter().find(|file| needs_partner(file) && !is_unrelated(file)) {
        return Err(Error::file(&answer.path, "this answer has no input")
            .fix("add its input, or move the file out of the case folder"));
    }

    let lone_inputs = inputs.iter().zip(&partners).filter(|(_, answer)| answer.is_none());
    let alone = lone_inputs.map(|(input, _)| input).chain(&unpaired);
    let doubtful = alone.filter(|file| file.spelling.certainty == Certainty::IfSimilarArePaired);
    unused.extend(doubtful.filter(|file| !needs_partner(file)).map(|file| file.path.clone()));
    unused.sort();

    let mut cases: Vec<_> = (inputs.iter().zip(&partners))
        .filter(|(input, answer)| answer.is_some() || needs_partner(input))
        .filter(|(input, _)| how.is_chosen(folder, &input.path))
        .map(|(input, answer)| CaseFiles {
            name: input.spelling.case_name(),
            input: input.path.clone(),
            answer: answer.map(|answer| answer.path.clone()),
        })
        .collect();
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    if let Some([a, b]) = cases.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(clash(
            &a.input,
            &b.input,
            &format!("are both the input of the case {}", a.name),
        ));
    }
    let warning = unused::warning(folder, &cases, &unused);
    Ok(Found { cases, lone_answers, warning })
}

/// Adds those of `others` that have a contest's spelling, and gives those that have none.
fn add_contest_files(
    folder: &Path,
    others: Vec<PathBuf>,
    files: &mut Vec<Candidate>,
) -> Vec<PathBuf> {
    let part = |spelling: &Spelling| (spelling.role, spelling.loose_key());
    let taken =
        LazyCell::new(|| HashSet::<_>::from_iter(files.iter().map(|it| part(&it.spelling))));
    let (mut added, mut unused) = (Vec::new(), Vec::new());
    for path in others {
        match contests::read(below(folder, &path)) {
            Some(spelling) if taken.contains(&part(&spelling)) || is_compiled(&path) => {}
            Some(spelling) => added.push(Candidate { path, spelling }),
            None => unused.push(path),
        }
    }
    files.extend(added);
    unused
}

impl Candidate {
    /// Files of one kind lie in one folder, and have one role and extension, its number aside.
    fn kind(&self) -> (&[u8], Role, &[u8]) {
        let extension = self.path.extension().unwrap_or_default().as_encoded_bytes();
        let letters = extension.split(u8::is_ascii_digit).next().unwrap_or_default();
        (self.spelling.folder(), self.spelling.role, letters)
    }
}

/// The files in a usual spelling, and the others.
fn walk(folder: &Path) -> Result<(Vec<Candidate>, Vec<PathBuf>)> {
    if !fs::metadata(folder).at(folder)?.is_dir() {
        return Err(
            Error::file(folder, "this is not a folder").fix("name the folder that holds the cases")
        );
    }
    let (mut files, mut others) = (Vec::new(), Vec::new());
    let walk = Walk::new(folder).follow_links().skip_junk();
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
            others.extend(entry.file_type().is_file().then(|| entry.into_path()));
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

/// Each input's answer, and the answers that have no input.
type Pairing<'a> = (Vec<Option<&'a Candidate>>, Vec<&'a Candidate>);

/// An answer goes to the input that is spelled most like it, so that cases which happen to be
/// called `in1` and `out1`, or to lie in the groups `in/` and `out/`, stay apart.
fn pair<'a>(inputs: &[&'a Candidate], answers: &[&'a Candidate]) -> Result<Pairing<'a>> {
    let mut partners: Vec<Option<&Candidate>> = vec![None; inputs.len()];
    let mut unpaired = answers.to_vec();
    for key in [Spelling::close_key, Spelling::loose_key] {
        if unpaired.is_empty() {
            break;
        }
        let mut by_key = HashMap::with_capacity(inputs.len());
        for (index, input) in inputs.iter().enumerate() {
            by_key.entry(key(&input.spelling)).or_insert((index, index)).1 = index;
        }
        for answer in std::mem::take(&mut unpaired) {
            match by_key.get(&key(&answer.spelling)) {
                None => unpaired.push(answer),
                Some(&(first, last)) if first != last => {
                    let cause = format!("both fit the answer {}", display_path(&answer.path));
                    return Err(clash(&inputs[first].path, &inputs[last].path, &cause));
                }
                Some(&(index, _)) => match partners[index] {
                    None => partners[index] = Some(answer),
                    Some(other) => require_equal(&other.path, &answer.path)?,
                },
            }
        }
    }
    Ok((partners, unpaired))
}

fn clash(a: &Path, b: &Path, cause: &str) -> Error {
    Error::input(format!("{} and {} {cause}", display_path(a), display_path(b)))
        .fix("rename or delete one of them")
}

fn require_equal(a: &Path, b: &Path) -> Result<()> {
    let digest = |path| open_clean(path).and_then(|mut file| Digest::of(&mut file)).at(path);
    if digest(a)? != digest(b)? {
        return Err(clash(a, b, "are answers to the same input, but they differ"));
    }
    Ok(())
}

/// Whether the file is a program or a library, as `a.out` and `libm.a` are.
pub fn is_compiled(path: &Path) -> bool {
    const SIGNATURES: [&[u8; 4]; 5] =
        [b"\x7fELF", b"!<ar", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    read_start(path, 4).is_ok_and(|start| SIGNATURES.iter().any(|known| start == *known))
}
