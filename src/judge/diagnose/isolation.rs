//! Recognises a program that may have failed on something that the sandbox or the machine refused.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{CaseResult, Doubt, DoubtKind, Isolation, Verdict};
use crate::sandbox::{self, Execution, Termination, View};
use crate::support::text::visible;

/// How runtimes word a refused call, in lower case. An ordinary wrong program prints none of these.
const REFUSED: &[&str] = &[
    "permission denied",
    "operation not permitted",
    "read-only file system",
    "function not implemented",
    "not allowed to raise maximum limit",
    "unauthorizedaccessexception",
    "uid not found",
    "no space left on device",
];

/// A program that does not check these calls fails without a word.
static NEVER_GIVEN: LazyLock<Regex> = LazyLock::new(|| {
    let calls =
        "socket|gethostbyname|getaddrinfo|shmget|semget|msgget|mq_open|memfd_create|openpty";
    pattern(&format!(r#"\b({calls})\s*\(|["'](/var/tmp)\b"#))
});
static ONLY_UNDER_FULL: LazyLock<Regex> = LazyLock::new(|| {
    let calls =
        "tmpfile|tmpnam|shm_open|sem_open|setsid|setpgid|setpgrp|killpg|f?chmod|utimes?|utimensat";
    pattern(&format!(r#"\b({calls})\s*\(|["'](/tmp|/dev/shm)["'/]"#))
});
/// A string that is an absolute path. One of a single part is as likely a chat command.
static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'`](/\w[^"'`/\n]*/[^"'`\n]+)"#));
/// So many of a source's paths are looked for.
const MAX_PATHS: usize = 20;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// For the `result` of a run. `source` gives the program's text.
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
    let stderr = execution.stderr.text();
    let guess = || {
        // A program that fails half way may have written any file; the other doubts are sure.
        if result.doubt.as_ref().is_some_and(|it| it.kind != DoubtKind::OutputFile) {
            return None;
        }
        let confinement = confinement.filter(|(level, _)| *level > Isolation::None);
        let refused =
            confinement.and_then(|(level, view)| refusal(level, view, &stderr, &source()));
        refused.or_else(|| ulimit(termination))
    };
    let (cause, remedy) =
        kill(termination).or_else(|| shortage("program", &stderr)).or_else(guess)?;
    Some(Doubt::new(DoubtKind::Isolation, cause, remedy))
}

/// For a checker that rejected an output: a script that fails may exit just as if it did. Its
/// words may also quote the output, so they are no proof.
pub fn checker_doubt(execution: &Execution) -> Option<Doubt> {
    let (cause, remedy) = shortage("checker", &execution.stderr.text())?;
    Some(Doubt::new(DoubtKind::Isolation, cause, remedy))
}

/// A cause and its remedy.
type Finding = (String, &'static str);

fn kill(termination: &Termination) -> Option<Finding> {
    let cause = "the program was killed twice by a signal that ojudge did not send";
    let remedy = "unless it does that itself, find what kills programs on this machine";
    termination.is_kill().then(|| (cause.to_owned(), remedy))
}

fn ulimit(termination: &Termination) -> Option<Finding> {
    let has_crashed = !matches!(termination, Termination::Exited(0) | Termination::WallTime { .. });
    let flag = sandbox::ulimit_on_reserved_memory().filter(|_| has_crashed)?;
    let cause =
        format!("the program failed under `ulimit -{flag}`, which counts unused memory too");
    Some((cause, "run ojudge in a shell without it"))
}

fn shortage(who: &str, stderr: &str) -> Option<Finding> {
    let sign = sandbox::shortage(stderr)?;
    let cause = format!("the {who} could not get a process or a file (\"{sign}\")");
    Some((cause, "compare its needs with the sandbox's caps, `ulimit -a` and your container's"))
}

fn refusal(level: Isolation, view: &View, stderr: &str, source: &str) -> Option<Finding> {
    let lacks = |what| {
        format!("the program failed on something that {level} isolation does not give ({what})")
    };
    let unfound = stderr.lines().filter(|line| line.contains("o such file"));
    if let Some(path) = unfound.chain([source]).find_map(|text| withheld_path(view, text)) {
        let remedy = "if programs may read that, name it with --allow-read";
        return Some((lacks(format!("it names {}", visible(path.as_bytes()))), remedy));
    }
    let stderr = stderr.to_lowercase();
    let said = REFUSED.iter().find(|phrase| stderr.contains(**phrase));
    let used = |calls: &Regex| {
        let name = calls.captures(source)?.iter().skip(1).flatten().next()?;
        Some(format!("it uses {}", name.as_str()))
    };
    let sign = (said.map(|phrase| format!("\"{phrase}\"")))
        .or_else(|| used(&NEVER_GIVEN))
        .or_else(|| used(&ONLY_UNDER_FULL).filter(|_| level < Isolation::Full))?;
    let remedy = match level {
        Isolation::Full => "use --allow-read if it needs a file, or --sandbox off if you trust it",
        _ => "try full isolation (see `ojudge doctor`), or --sandbox off if you trust it",
    };
    Some((lacks(sign), remedy))
}

/// To a program under `full`, such a file simply does not exist.
fn withheld_path<'a>(view: &View, text: &'a str) -> Option<&'a str> {
    let paths = PATH.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()));
    // A program has its own of these.
    let is_own = |path: &str| ["/dev/", "/proc/"].iter().any(|start| path.starts_with(start));
    let mut paths = paths.filter(|path| !is_own(path)).take(MAX_PATHS);
    paths.find(|path| sandbox::is_withheld(view, Path::new(path)))
}
