//! Gives each input its answer, and tells which files without a partner are a mistake.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::search::Candidate;
use super::spelling::{CaseFileRole, Certainty, Spelling};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Error, Result};
use crate::support::text::{display_path, open_clean};

pub(super) struct Pair<'a> {
    pub input: &'a Candidate,
    pub answer: Option<&'a Candidate>,
}

pub(super) struct Pairing<'a> {
    /// One for each input.
    pub pairs: Vec<Pair<'a>>,
    pub answers_without_input: Vec<&'a Candidate>,
    /// The kinds of the files that found a partner.
    paired_kinds: HashSet<FileKind<'a>>,
}

/// Files of one kind lie in one folder, and have one role and extension, its number aside.
#[derive(PartialEq, Eq, Hash)]
struct FileKind<'a> {
    folder: &'a [u8],
    role: CaseFileRole,
    extension: &'a [u8],
    is_unnumbered: bool,
}

impl<'a> FileKind<'a> {
    fn of(file: &'a Candidate) -> Self {
        let extension = file.path.extension().unwrap_or_default().as_encoded_bytes();
        Self {
            folder: file.spelling.folder(),
            role: file.spelling.role,
            extension: extension.split(u8::is_ascii_digit).next().unwrap_or_default(),
            is_unnumbered: file.spelling.certainty == Certainty::IfOtherUnnumberedArePaired,
        }
    }
}

impl<'a> Pairing<'a> {
    /// An answer goes to the input that is spelled most like it, so that cases which happen to be
    /// called `in1` and `out1`, or to lie in the groups `in/` and `out/`, stay apart.
    pub fn of(files: &'a [Candidate]) -> Result<Self> {
        let (inputs, answers): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| file.spelling.role == CaseFileRole::Input);
        let mut pairing = Self {
            pairs: inputs.into_iter().map(|input| Pair { input, answer: None }).collect(),
            answers_without_input: answers,
            paired_kinds: HashSet::new(),
        };
        pairing.pair_by(Spelling::close_key)?;
        if !pairing.answers_without_input.is_empty() {
            pairing.pair_by(Spelling::loose_key)?;
        }
        Ok(pairing)
    }

    fn pair_by(&mut self, key: fn(&Spelling) -> Vec<u8>) -> Result<()> {
        let mut by_key: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, pair) in self.pairs.iter().enumerate() {
            by_key.entry(key(&pair.input.spelling)).or_default().push(index);
        }
        for answer in std::mem::take(&mut self.answers_without_input) {
            match by_key.get(&key(&answer.spelling)).map(Vec::as_slice).unwrap_or_default() {
                [] => self.answers_without_input.push(answer),
                &[index] => self.give_answer(index, answer)?,
                &[first, .., last] => {
                    let cause = format!("both fit the answer {}", display_path(&answer.path));
                    return Err(clash(
                        &self.pairs[first].input.path,
                        &self.pairs[last].input.path,
                        &cause,
                    ));
                }
            }
        }
        Ok(())
    }

    fn give_answer(&mut self, index: usize, answer: &'a Candidate) -> Result<()> {
        let pair = &mut self.pairs[index];
        if let Some(earlier) = pair.answer {
            return require_equal(&earlier.path, &answer.path);
        }
        pair.answer = Some(answer);
        self.paired_kinds.extend([FileKind::of(pair.input), FileKind::of(answer)]);
        Ok(())
    }

    /// Whether the file is part of a case even if it has no partner.
    pub fn is_case_file(&self, file: &Candidate) -> bool {
        match file.spelling.certainty {
            Certainty::Sure => true,
            Certainty::IfSimilarArePaired | Certainty::IfOtherUnnumberedArePaired => {
                self.paired_kinds.contains(&FileKind::of(file))
            }
            Certainty::OnlyIfPaired => false,
        }
    }

    /// The files without a partner that only might be part of a case, and are left out.
    pub fn doubtful_files(&self) -> impl Iterator<Item = &Candidate> {
        let inputs = self.pairs.iter().filter(|pair| pair.answer.is_none()).map(|pair| pair.input);
        inputs.chain(self.answers_without_input.iter().copied()).filter(|file| {
            file.spelling.certainty == Certainty::IfSimilarArePaired && !self.is_case_file(file)
        })
    }
}

pub(super) fn clash(a: &Path, b: &Path, cause: &str) -> Error {
    Error::input(format!("{} and {} {cause}", display_path(a), display_path(b)))
        .fix("rename or delete one of them")
}

fn require_equal(a: &Path, b: &Path) -> Result<()> {
    let digest = |path| open_clean(path).and_then(Digest::of).at(path);
    if digest(a)? != digest(b)? {
        return Err(clash(a, b, "are answers to the same input, but they differ"));
    }
    Ok(())
}
