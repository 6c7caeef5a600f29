//! Undoes Canvas's renaming of a file that is uploaded again: `util.h`, `util-1.h`, `util-2.h`.

use std::collections::HashSet;
use std::path::PathBuf;

use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{ChosenCopy, FileInUpload, StudentFile};
use super::names::{is_zip, stem};
use super::platforms::without_copy_mark;
use crate::model::DoubtCause;
use crate::support::files::read_start;
use crate::support::groups::grouped;
use crate::support::text::decode;

/// How much of a source is searched for another file's name.
const SEARCHED_BYTES: u64 = 1 << 20;

/// A student's files, in the two ways in which their numbered names can be read.
#[derive(Default)]
pub struct Copies {
    /// One copy of each file, the teacher's choice or else the last, under the first's name:
    /// `#include "util.h"` must find `util-1.h`.
    pub latest: Vec<StudentFile>,
    /// The files among `latest` that the teacher has not chosen.
    pub chosen: Vec<ChosenCopy>,
    /// The files if the numbers are the student's own, as in `step-1.c` and `step-2.c`. Empty if
    /// that would change nothing.
    pub as_named: Vec<StudentFile>,
    /// The sources among `as_named` that could also be copies of one another.
    pub numbered_sources: Vec<PathBuf>,
}

pub fn tell_apart(
    classifier: Classifier,
    files: Vec<StudentFile>,
    choices: &[FileChoice],
) -> Copies {
    let (attachments, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.attachment.is_some());
    if attachments.is_empty() {
        return Copies { latest: others, ..Copies::default() };
    }
    let names: HashSet<_> = attachments.iter().map(|file| file.name.clone()).collect();
    let deliberate = names_quoted_in_code(classifier, &attachments);
    let by_name = grouped(
        attachments
            .into_iter()
            .map(|file| (first_name(classifier, &file.name, &names, &deliberate), file)),
    );
    let has_several_copies = by_name.values().any(|copies| copies.len() > 1);
    let has_several_files = by_name.values().flatten().filter(|file| !file.is_report()).count() > 1;

    let is_chosen = |file: &StudentFile| choices.iter().any(|choice| choice.is_original_of(file));
    let mut result = Copies { latest: others.clone(), as_named: others, ..Copies::default() };
    let mut may_be_named = false;
    for (name, mut copies) in by_name {
        copies.sort_by_key(|copy| (is_chosen(copy), copy.attachment));
        let Some((last, earlier)) = copies.split_last() else { continue };
        let renamed = StudentFile { name: name.clone(), ..last.clone() };
        if !earlier.is_empty() && !is_chosen(last) {
            result.chosen.push(ChosenCopy {
                file: FileInUpload { name: name.clone(), upload: last.upload },
                cause: DoubtCause::ChosenCopy {
                    latest: last.name.clone(),
                    earlier: earlier.iter().map(|copy| copy.name.clone()).collect(),
                },
            });
        }

        let is_source = classifier.is_source(&name);
        let keeps_names = if earlier.is_empty() {
            // Another file, such as a makefile, may know this one by its number.
            last.name != name && has_several_files && !has_several_copies && !is_zip(&name)
        } else {
            // Under the first name, an old header or data file would be found in the new one's place.
            is_source || !names.contains(&name)
        };
        if keeps_names && !is_chosen(last) && !last.is_report() {
            may_be_named = true;
            if is_source {
                result.numbered_sources.extend(copies.iter().map(|copy| copy.path.clone()));
            }
            result.as_named.extend(copies);
        } else {
            result.as_named.push(renamed.clone());
        }
        result.latest.push(renamed);
    }
    if !may_be_named {
        result.as_named.clear();
    }
    result
}

/// The name under which the file was first uploaded. `deliberate` names only look like a copy's.
fn first_name(
    classifier: Classifier,
    name: &str,
    all_names: &HashSet<String>,
    deliberate: &HashSet<String>,
) -> String {
    let mut name = name.to_owned();
    // `hw-2-1.py` goes where `hw-2.py` does, if that is there too.
    while !deliberate.contains(&name)
        && let Some(earlier) = copied_from(classifier, &name)
    {
        name = earlier;
        if !all_names.contains(&name) {
            break;
        }
    }
    name
}

/// The name of the file that `name` is a copy of, if it looks like a copy's.
fn copied_from(classifier: Classifier, name: &str) -> Option<String> {
    let earlier = without_copy_mark(name)?;
    if !classifier.is_problem(stem(name)) {
        return Some(earlier);
    }
    // `q1-1` is a copy of `q1` although it also spells `q11`, unless it is a problem's very id.
    let is_exact_id = classifier.all_problems().any(|id| id.eq_ignore_ascii_case(stem(name)));
    if !is_exact_id && classifier.is_problem(stem(&earlier)) {
        return Some(earlier);
    }
    None
}

/// The names that look like a copy's, but that another file spells out, such as `level-1.txt`.
fn names_quoted_in_code(classifier: Classifier, files: &[StudentFile]) -> HashSet<String> {
    let like_copies: Vec<_> =
        files.iter().filter(|file| copied_from(classifier, &file.name).is_some()).collect();
    let mut quoted = HashSet::new();
    for source in files.iter().filter(|file| classifier.is_code(&file.name)) {
        let text = decode(&read_start(&source.path, SEARCHED_BYTES).unwrap_or_default());
        for StudentFile { name, .. } in &like_copies {
            let is_quoted =
                text.contains(&format!("{name}\"")) || text.contains(&format!("{name}'"));
            if is_quoted && *name != source.name {
                quoted.insert(name.clone());
            }
        }
    }
    quoted
}
