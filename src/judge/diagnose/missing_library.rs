//! Recognises a program that failed for want of a library, which its author's machine may have.

use crate::model::{Consequence, Doubt, DoubtCause, DoubtKind, SubmissionResult, Verdict};
use crate::support::files::stem_of;
use crate::support::signs::Sign;

/// A name one slip away from these, as `studio.h` is, is no library's.
const STANDARD_HEADERS: [&str; 6] =
    ["stdio.h", "stdlib.h", "string.h", "stdbool.h", "iostream", "algorithm"];

pub fn doubt(result: &SubmissionResult) -> Option<Doubt> {
    let name =
        error_messages(result).into_iter().find_map(|text| Sign::MissingLibrary.find(text))?;
    if STANDARD_HEADERS.iter().any(|header| strsim::osa_distance(name, header) == 1) {
        return None;
    }
    if was_handed_in(name, result) {
        return None;
    }
    Some(DoubtCause::MissingLibrary { library: name.to_owned() }.into())
}

/// Whether the file that the program lacks is one of its author's, which was left out.
fn was_handed_in(name: &str, result: &SubmissionResult) -> bool {
    let mut left_out = result.build.iter().flat_map(|build| &build.left_out);
    left_out.any(|file| stem_of(file.as_ref()) == stem_of(name.as_ref()))
        || result.doubts.iter().any(|doubt| {
            doubt.kind == DoubtKind::Include || doubt.consequence == Consequence::Unclear
        })
}

/// What the compiler printed as it failed, and what the program printed as it crashed.
fn error_messages(result: &SubmissionResult) -> Vec<&str> {
    let mut messages = Vec::new();
    if result.verdict == Verdict::CompileError {
        messages.push(result.message.as_str());
    }
    for case in &result.cases {
        if case.verdict == Verdict::RuntimeError
            && let Some(detail) = &case.detail
            && let Some(stderr) = &detail.stderr
        {
            messages.push(&stderr.text);
        }
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelled_standard_header_is_no_library() {
        let is_flagged = |name| {
            let message = format!("a.c:1:10: fatal error: {name}: No such file or directory");
            let verdict = Verdict::CompileError;
            doubt(&SubmissionResult { verdict, message, ..Default::default() }).is_some()
        };
        assert_eq!(["studio.h", "stdoi.h", "conio.h"].map(is_flagged), [false, false, true]);
    }
}
