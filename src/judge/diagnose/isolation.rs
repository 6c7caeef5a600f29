//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{
    CaseResult, Doubt, DoubtCause, DoubtKind, Isolation, Verdict, WithheldEvidence,
};
use crate::sandbox::{self, Execution, Termination, View};
use crate::support::signs::Sign;

/// In a source: the calls and folders that no level of isolation gives. A program that does not
/// check for errors fails on them without a word.
static NEVER_GIVEN: LazyLock<Regex> = LazyLock::new(|| {
    let calls =
        "socket|gethostbyname|getaddrinfo|shmget|semget|msgget|mq_open|memfd_create|openpty";
    pattern(&format!(r#"\b({calls})\s*\(|["'](/var/tmp)\b"#))
});

/// In a source: the calls and folders that only full isolation gives.
static ONLY_UNDER_FULL: LazyLock<Regex> = LazyLock::new(|| {
    let calls =
        "tmpfile|tmpnam|shm_open|sem_open|setsid|setpgid|setpgrp|killpg|f?chmod|utimes?|utimensat";
    pattern(&format!(r#"\b({calls})\s*\(|["'](/tmp|/dev/shm)["'/]"#))
});

/// A string that is an absolute path. One with a single part, such as `/quit`, is as likely a
/// command that the program reads.
static ABSOLUTE_PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"["'`](/\w[^"'`/\n]*/[^"'`\n]+)"#));

/// So many of a source's paths are looked for.
const MAX_PATHS: usize = 20;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// Why the sandbox or the machine may have caused the `result` of a run. `confinement` is `None`
/// for an unconfined program, and `source` gives the program's text.
pub fn doubt(
    result: &CaseResult,
    execution: &Execution,
    confinement: Option<(Isolation, &View)>,
    source: impl FnOnce() -> String,
) -> Option<Doubt> {
    let termination = &execution.termination;
    let may_be_hindered = match result.verdict {
        Verdict::WrongAnswer | Verdict::RuntimeError => true,
        Verdict::TimeLimit => matches!(termination, Termination::WallTime { .. }),
        Verdict::MemoryLimit => *termination != Termination::Memory,
        _ => false,
    };
    if !may_be_hindered {
        return None;
    }
    if termination.is_kill() {
        return Some(DoubtCause::KilledFromOutside.into());
    }
    let stderr = execution.stderr.text();
    if let Some(said) = sandbox::shortage(&stderr) {
        return Some(DoubtCause::ProgramShortage { said }.into());
    }

    // The rest are guesses, and give way to a doubt that is sure. One about an output file is not:
    // a program that fails half way may have written any file.
    if result.doubt.as_ref().is_some_and(|doubt| doubt.kind != DoubtKind::OutputFile) {
        return None;
    }
    if let Some((level, view)) = confinement
        && level > Isolation::None
        && let Some(evidence) = withheld(level, view, &stderr, &source())
    {
        return Some(DoubtCause::Withheld { level, evidence }.into());
    }
    if matches!(termination, Termination::Exited(0) | Termination::WallTime { .. }) {
        return None;
    }
    let flag = sandbox::ulimit_on_reserved_memory()?;
    Some(DoubtCause::Ulimit { flag }.into())
}

/// For a checker that rejected an output: a script that fails may exit just as if it did. Its
/// words may also quote the output, so they are no proof.
pub fn checker_doubt(execution: &Execution) -> Option<Doubt> {
    let said = sandbox::shortage(&execution.stderr.text())?;
    Some(DoubtCause::CheckerShortage { said }.into())
}

/// The strongest evidence that the program wanted something that `level` does not give.
fn withheld(level: Isolation, view: &View, stderr: &str, source: &str) -> Option<WithheldEvidence> {
    let file_errors = stderr.lines().filter(|line| Sign::NoSuchFile.is_in(line));
    if let Some(path) = file_errors.chain([source]).find_map(|text| withheld_path(view, text)) {
        return Some(WithheldEvidence::Path(path.to_owned()));
    }
    if let Some(words) = Sign::CallRefused.find_in_table_order(stderr) {
        return Some(WithheldEvidence::Message(words.to_lowercase()));
    }
    let mut used = NEVER_GIVEN.captures(source);
    if used.is_none() && level < Isolation::Full {
        used = ONLY_UNDER_FULL.captures(source);
    }
    let (_, [name]) = used?.extract();
    Some(WithheldEvidence::Use(name.to_owned()))
}

/// A path in `text` that the sandbox hides. To a program under `full`, such a file does not exist.
fn withheld_path<'a>(view: &View, text: &'a str) -> Option<&'a str> {
    ABSOLUTE_PATH
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        // A program has a /dev and a /proc of its own.
        .filter(|path| !path.starts_with("/dev/") && !path.starts_with("/proc/"))
        .take(MAX_PATHS)
        .find(|path| sandbox::is_withheld(view, Path::new(path)))
}
