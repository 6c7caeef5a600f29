//! Recognises a program that failed for want of a library, which its author's machine may have.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Doubt, DoubtCause, SubmissionResult, Verdict};

/// How toolchains word it. The one group names the library.
const MESSAGES: [&str; 6] = [
    r"fatal error: (\S+): No such file or directory",
    r"(?:ModuleNotFound|Import)Error: No module named '?([\w.]+)",
    r"Cannot find (?:module|package) '([^']+)'",
    // Without a dot it is a slip such as `system.out`.
    r"error: package (\w+\.[\w.]+) does not exist",
    r"error\[E0432\]: unresolved import `(\w+)`",
    r"no required module provides package ([^\s:;]+)",
];

/// A name one slip away from these, as `studio.h` is, is no library's.
const STANDARD_HEADERS: [&str; 6] =
    ["stdio.h", "stdlib.h", "string.h", "stdbool.h", "iostream", "algorithm"];

pub fn doubt(result: &SubmissionResult) -> Option<Doubt> {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&MESSAGES.join("|")).expect("the patterns are valid"));
    let compilers = (result.verdict == Verdict::CompileError).then_some(&result.message);
    let crashes = result.cases.iter().filter(|case| case.verdict == Verdict::RuntimeError);
    let runtimes = crashes.filter_map(|case| Some(&case.detail.as_ref()?.stderr.as_ref()?.text));
    let found = compilers.into_iter().chain(runtimes).find_map(|text| ANY.captures(text))?;
    let [name] = found.extract().1;
    if STANDARD_HEADERS.iter().any(|header| strsim::osa_distance(name, header) == 1) {
        return None;
    }
    Some(DoubtCause::MissingLibrary { library: name.to_owned() }.into())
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
