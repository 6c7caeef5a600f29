//! Recognises a program that failed for want of a library, which its author's machine may have.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Doubt, DoubtKind, SubmissionResult, Verdict};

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

pub fn doubt(result: &SubmissionResult) -> Option<Doubt> {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&MESSAGES.join("|")).expect("the patterns are valid"));
    let compilers = (result.verdict == Verdict::CompileError).then_some(&result.message);
    let crashes = result.cases.iter().filter(|case| case.verdict == Verdict::RuntimeError);
    let runtimes = crashes.filter_map(|case| Some(&case.detail.as_ref()?.stderr.as_ref()?.text));
    let found = compilers.into_iter().chain(runtimes).find_map(|text| ANY.captures(text))?;
    let [name] = found.extract().1;
    Some(Doubt::new(
        DoubtKind::Library,
        format!("the program needs {name}, which is neither among its files nor installed"),
        "if it may use that, install or supply it, and judge again",
    ))
}
