//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Doubt, DoubtKind, Isolation};
use crate::sandbox::Termination;

/// How runtimes word a refused call, in lower case. An ordinary wrong program prints none of these.
const REFUSED: &[&str] = &[
    "permission denied",
    "operation not permitted",
    "read-only file system",
    "function not implemented",
    "not allowed to raise maximum limit",
    "unauthorizedaccessexception",
    "uid not found",
];
/// The same for a process, thread or file that could not be had.
const EXHAUSTED: &[&str] = &[
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "cannot fork",
    "too many open files",
];

/// A C program that does not check these calls crashes without a word. The first group is what
/// no confined level gives; the rest is what only `full` gives.
static CALLS: LazyLock<Regex> = LazyLock::new(|| {
    let never = r"\b(socket|shmget|semget|msgget|mq_open|memfd_create)\s*\(";
    let only_full = r#"\b(tmpfile|tmpnam|shm_open|sem_open)\s*\(|"(/tmp|/dev/shm)["/]"#;
    Regex::new(&format!("{never}|{only_full}")).expect("the pattern is valid")
});

/// For a run that failed at `level`. `source` gives the program's text.
pub fn doubt(
    level: Isolation,
    termination: &Termination,
    stderr: &str,
    source: impl FnOnce() -> String,
) -> Option<Doubt> {
    let stderr = stderr.to_lowercase();
    let says = |phrases: &[&'static str]| phrases.iter().copied().find(|it| stderr.contains(it));
    let (cause, remedy) = if termination.is_kill() {
        let cause = "the program was killed twice by a signal that ojudge did not send";
        (cause.to_owned(), "unless it does that itself, find what kills programs on this machine")
    } else if let Some(phrase) = says(EXHAUSTED) {
        let cause = format!("the program ran out of processes or open files (\"{phrase}\")");
        (cause, "compare its needs with the sandbox's caps, `ulimit -a` and your container's")
    } else if level == Isolation::None {
        return None;
    } else {
        let sign = match says(REFUSED) {
            Some(phrase) => format!("\"{phrase}\""),
            None => format!("it uses {}", refused_call(level, &source())?),
        };
        let cause = format!("the program failed on something that {level} isolation does not give");
        let remedy = match level {
            Isolation::Full => {
                "use --allow-read if it needs a file, or --sandbox off if you trust it"
            }
            _ => "try full isolation (see `ojudge doctor`), or --sandbox off if you trust it",
        };
        (format!("{cause} ({sign})"), remedy)
    };
    Some(Doubt::new(DoubtKind::Isolation, cause, remedy))
}

fn refused_call(level: Isolation, source: &str) -> Option<&str> {
    let groups = if level == Isolation::Full { 1..2 } else { 1..4 };
    let mut found = CALLS.captures_iter(source);
    found.find_map(|call| groups.clone().find_map(|group| call.get(group))).map(|it| it.as_str())
}
