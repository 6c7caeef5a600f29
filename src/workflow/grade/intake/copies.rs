//! Undoes Canvas's renaming of a file that is uploaded again: `util.h`, `util-1.h`, `util-2.h`.

use std::collections::HashSet;

use super::choice::FileChoice;
use super::classify::Classifier;
use super::hand_in::{ChosenCopy, FileInUpload, StudentFile};
use super::names::stem;
use super::platforms::without_copy_mark;
use crate::model::DoubtCause;
use crate::support::files::read_start;
use crate::support::groups::grouped;
use crate::support::text::decode;

/// How much of a source is searched for another file's name.
const SEARCHED_BYTES: u64 = 1 << 20;

/// Keeps one copy of each file, the teacher's choice or else the last, under the first's name:
/// `#include "util.h"` must find `util-1.h`. Also gives the files that it chose on its own.
pub fn keep_latest(
    classifier: Classifier,
    files: Vec<StudentFile>,
    choices: &[FileChoice],
) -> (Vec<StudentFile>, Vec<ChosenCopy>) {
    let (attachments, mut kept): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| file.attachment.is_some());
    let names: HashSet<_> = attachments.iter().map(|file| file.name.clone()).collect();
    let deliberate = names_quoted_in_code(classifier, &attachments);
    let copies_by_name = grouped(
        attachments
            .into_iter()
            .map(|file| (first_name(classifier, &file.name, &names, &deliberate), file)),
    );

    let is_chosen = |file: &StudentFile| choices.iter().any(|choice| choice.is_original_of(file));
    let mut chosen_copies = Vec::new();
    for (name, mut copies) in copies_by_name {
        copies.sort_by_key(|copy| (is_chosen(copy), copy.attachment));
        let Some(latest) = copies.pop() else { continue };
        if !copies.is_empty() && !is_chosen(&latest) {
            chosen_copies.push(ChosenCopy {
                file: FileInUpload { name: name.clone(), upload: latest.upload },
                cause: DoubtCause::ChosenCopy {
                    latest: latest.name.clone(),
                    earlier: copies.into_iter().map(|copy| copy.name).collect(),
                },
            });
        }
        kept.push(StudentFile { name, ..latest });
    }
    (kept, chosen_copies)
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
