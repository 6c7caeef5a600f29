//! Reads from a file's path whether it is an input or an answer, and of which case.
//!
//! Paths are bytes here, since a name need not be UTF-8. Letter case never counts in the words
//! that give a role.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::support::files::build_folder::BuildFolder;
use crate::support::text::visible;

const INPUT_WORDS: &[&str] = &["in", "input", "inputs"];
const ANSWER_WORDS: &[&str] = &["out", "output", "outputs", "ans", "answer", "answers", "expected"];
/// Extensions that say nothing about a file's role.
const PLAIN_EXTENSIONS: &[&str] = &["txt", "dat"];
/// What other tools call their `.in` and `.out` files, and how those names end or start.
const TOOL_STEMS: &[&str] = &["Makefile", "MANIFEST", "configure", "Doxyfile", "nohup", "gmon"];
const TOOL_STEM_ENDS: &[&str] = &[".h", ".hpp", ".c", ".pc", ".cmake", ".py", ".sh", ".cfg"];
const TOOL_STEM_STARTS: &[&str] = &["readme", "requirements", "slurm-", "callgrind", "cachegrind"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaseFileRole {
    Input,
    Answer,
}

/// Whether a file is part of a case even if it has no partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    /// If other files in its folder, with the same role and extension, have partners.
    IfSimilarArePaired,
    /// As that, but numbered files are not similar: `config.dat` may lie beside `001.dat`.
    IfOtherUnnumberedArePaired,
    OnlyIfPaired,
}

/// What gives a file its role.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marker {
    /// `1.in`, `1.in.txt`
    Extension,
    /// `input/1.txt`
    Folder,
    /// `input1.txt`, `input.1`
    Word,
}

pub struct Spelling {
    pub role: CaseFileRole,
    pub certainty: Certainty,
    marker: Marker,
    /// The path below the case folder, without the extension.
    pub name: Box<[u8]>,
}

impl Spelling {
    /// `None` for a file that is no part of a case. `path` is relative to the case folder.
    pub fn read(path: &[u8]) -> Option<Self> {
        let (folder, file) = split_folder(path);
        let Reading { role, marker, stem, mut certainty } = by_extension(file)
            .or_else(|| by_folder(folder, file))
            .or_else(|| by_word(folder, file))
            .or_else(|| by_number(file))?;
        if is_tool_file(stem) || is_in_build_folder(folder) {
            certainty = Certainty::OnlyIfPaired;
        }
        Some(Self { role, certainty, marker, name: path[..folder.len() + stem.len()].into() })
    }

    /// The spelling of a file that is known to be an input, whatever it is called.
    pub fn input(path: &[u8]) -> Self {
        let (folder, file) = split_folder(path);
        let (stem, extension) = split_extension(file);
        let stem = if extension.first().is_none_or(u8::is_ascii_digit) { file } else { stem };
        let name = path[..folder.len() + stem.len()].into();
        Self {
            role: CaseFileRole::Input,
            certainty: Certainty::Sure,
            marker: Marker::Extension,
            name,
        }
    }

    pub fn case_name(&self) -> String {
        visible(&self.name)
    }

    pub fn folder(&self) -> &[u8] {
        let (folder, _) = split_folder(&self.name);
        folder
    }

    /// Whether this is named like a saved run of one of the `cases`: `1.mine.out` for `1`.
    pub fn is_saved_run(&self, cases: &HashSet<&[u8]>) -> bool {
        let (case, label) = split_extension(&self.name);
        label.len() > 1 && label.iter().all(u8::is_ascii_alphabetic) && cases.contains(case)
    }

    /// Equal for `1.in` and `1.out`, `input1.txt` and `output1.txt`, `in/1.txt` and `out/1.txt`.
    pub fn close_key(&self) -> Vec<u8> {
        let (folder, stem) = split_folder(&self.name);
        match self.marker {
            Marker::Extension => self.name.to_vec(),
            Marker::Folder => [&without_role_folders(folder), &b"\0/"[..], stem].concat(),
            Marker::Word => [folder, b"\0", &without_role_words(stem)].concat(),
        }
    }

    /// Equal across spellings too, as for `input/input1.txt` and `output/1.out`.
    pub fn loose_key(&self) -> Vec<u8> {
        let (folder, stem) = split_folder(&self.name);
        [without_role_folders(folder), without_role_words(stem).to_ascii_lowercase()].concat()
    }
}

/// What one rule reads from a file's path.
struct Reading<'a> {
    role: CaseFileRole,
    marker: Marker,
    /// The file's name without the extension.
    stem: &'a [u8],
    certainty: Certainty,
}

fn by_extension(file: &[u8]) -> Option<Reading<'_>> {
    let (stem, extension) = split_extension(plain_stem(file).unwrap_or(file));
    let is_short_answer = extension.eq_ignore_ascii_case(b"a") && !stem.is_empty();
    let role = role_of(extension).or(is_short_answer.then_some(CaseFileRole::Answer))?;
    // `notes.a.txt` and `input.a.txt` are not answers.
    if is_short_answer && stem.len() + 2 < file.len() {
        return None;
    }
    Some(Reading { role, marker: Marker::Extension, stem, certainty: Certainty::Sure })
}

fn by_folder<'a>(folder: &[u8], file: &'a [u8]) -> Option<Reading<'a>> {
    let role = folder.rsplit(|&byte| byte == b'/').find_map(role_of)?;
    let plain = plain_stem(file);
    let certainty =
        if plain.is_some_and(has_digit) { Certainty::Sure } else { Certainty::IfSimilarArePaired };
    let (without_extension, _) = split_extension(file);
    Some(Reading {
        role,
        marker: Marker::Folder,
        stem: plain.unwrap_or(without_extension),
        certainty,
    })
}

fn by_word<'a>(folder: &[u8], file: &'a [u8]) -> Option<Reading<'a>> {
    let stem = plain_stem(file)?;
    // The longest word decides: `output_in_order.txt` is an answer.
    let word = words(stem).filter(|run| role_of(run).is_some()).max_by_key(|word| word.len())?;
    let role = role_of(word)?;
    let certainty = if word == stem && role == CaseFileRole::Answer && folder.is_empty() {
        // A program that was tried by hand leaves its `output.txt` behind.
        Certainty::OnlyIfPaired
    } else if word == stem || has_digit(stem) && !stem.contains(&b' ') {
        Certainty::Sure
    } else if word.len() > 3 || has_digit(stem) {
        // As in `input_format.txt`.
        Certainty::IfSimilarArePaired
    } else {
        // As in `opt-in.txt`.
        Certainty::OnlyIfPaired
    };
    Some(Reading { role, marker: Marker::Word, stem, certainty })
}

/// Polygon's `01`, which goes with `01.a`.
fn by_number(file: &[u8]) -> Option<Reading<'_>> {
    if !file.iter().all(u8::is_ascii_digit) {
        return None;
    }
    Some(Reading {
        role: CaseFileRole::Input,
        marker: Marker::Extension,
        stem: file,
        certainty: Certainty::IfSimilarArePaired,
    })
}

/// Whether the path leads through a build folder, where an unpaired file is no error. Such a
/// folder may also be a group, so whole cases in it count.
pub fn is_in_build_folder(path: &[u8]) -> bool {
    BuildFolder::UsualName.covers(Path::new(OsStr::from_bytes(path)))
}

fn is_tool_file(stem: &[u8]) -> bool {
    let starts_with = |start: &&str| is_one_of(&stem[..stem.len().min(start.len())], &[start]);
    is_one_of(stem, TOOL_STEMS)
        || (TOOL_STEM_ENDS.iter().any(|end| stem.ends_with(end.as_bytes())) && !has_digit(stem))
        || TOOL_STEM_STARTS.iter().any(starts_with)
}

pub fn is_one_of(name: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes()))
}

fn role_of(word: &[u8]) -> Option<CaseFileRole> {
    if is_one_of(word, INPUT_WORDS) {
        Some(CaseFileRole::Input)
    } else if is_one_of(word, ANSWER_WORDS) {
        Some(CaseFileRole::Answer)
    } else {
        None
    }
}

pub fn has_digit(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_digit)
}

/// The folder, with its last `/`, and the file's name.
fn split_folder(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1))
}

fn split_extension(file: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'.', file).map_or((file, &[]), |dot| (&file[..dot], &file[dot + 1..]))
}

/// The name without `.txt`; all of it if it ends in no extension or in a number, as `input.1` does.
/// `None` for another type of file.
fn plain_stem(file: &[u8]) -> Option<&[u8]> {
    match split_extension(file) {
        (stem, extension) if is_one_of(extension, PLAIN_EXTENSIONS) => Some(stem),
        (_, extension) => extension.first().is_none_or(u8::is_ascii_digit).then_some(file),
    }
}

/// Words, and each byte between them. A capital after a small letter starts a word.
fn words(stem: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    stem.chunk_by(move |a, b| {
        is_letter(a) && is_letter(b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    })
}

/// `1` for `input_1`, `output1` and `expected-output.1`.
fn without_role_words(stem: &[u8]) -> Vec<u8> {
    let is_separator = |byte: &u8| b" ._-".contains(byte);
    let mut rest = Vec::with_capacity(stem.len());
    let mut after_word = false;
    for run in words(stem) {
        if role_of(run).is_some() {
            // Between two numbers one separator stays, so that 1_in_12 is not 11_in_2.
            after_word = true;
        } else if !(after_word && is_separator(&run[0])) {
            after_word = false;
            rest.extend(run);
        }
    }
    while after_word && rest.pop_if(|byte| is_separator(byte)).is_some() {}
    rest
}

fn without_role_folders(folder: &[u8]) -> Vec<u8> {
    let names = folder.split_inclusive(|&byte| byte == b'/');
    names.filter(|name| role_of(&name[..name.len() - 1]).is_none()).flatten().copied().collect()
}
