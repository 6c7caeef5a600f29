//! Recognises the messages of other programs: compilers, shells, runtimes and sanitizers.
//!
//! A *sign* is one thing that such a message can tell, such as "the disk is full". `signs.toml`
//! holds each wording of it, as a regular expression beside a sample.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// A program could not get a process, a thread or a file, the disk failed, or someone killed
    /// one of its children.
    Shortage,
    /// A signal interrupted a call, and the program did not try again.
    CallInterrupted,
    /// A program could not write for lack of space.
    DiskFull,
    /// A program needs a library that is not installed. Captures its name.
    MissingLibrary,

    /// A shell did not find a command. Captures its name.
    CommandNotFound,
    /// `python -m` did not find a test runner or a linter, which no student writes. Captures its name.
    PythonToolNotFound,
    /// A shell could not follow a script.
    ShellScriptError,

    /// The version that a compiler prints is Clang's.
    ClangVersion,
    /// A compiler's output has a warning.
    CompilerWarning,
    /// The line that starts a C compiler's warning, note or error. Captures the file.
    PlaceOfDiagnostic,
    /// A C compiler's warning that a variable, or a function's result, is used but never set.
    UnsetVariable,
    /// This line of a compiler's output is more than a heading.
    MentionOfError,
    /// A compiler's error. Captures its `text`, and its `kind` where that is part of the sense.
    CompilerError,
    /// A compiler could not allocate memory.
    CompilerOutOfMemory,

    /// A build did not find a program, if it ended with code 127. Captures its name.
    BuildToolNotFound,
    /// One of `make`'s commands ended with code 127, though `make` itself did not.
    MakeCommandNotFound,
    /// A build needs a package, a version or a library that the machine lacks.
    BuildNeedsMore,
    /// A suite's command failed while it compiled. Captures the error's file and line, if it has one.
    SuiteDidNotCompile,

    /// The line at which a runtime starts to speak of a crash.
    Exception,
    /// The words around an exception that say nothing of its cause.
    ExceptionPadding,
    /// A line of a function driver's traceback. Captures the `file` and the `line`.
    TracebackFrame,

    /// A sanitizer found a fault. Captures the kind of `address` error, or the `leak`, or the
    /// `undefined` behaviour and its `place`.
    SanitizerFinding,
    /// A frame of a sanitizer's stack trace. Captures its file and line.
    SanitizerFrame,
    /// A sanitizer could not work. Captures what it said.
    SanitizerFailure,
}

impl Sign {
    pub fn is_in(self, text: &str) -> bool {
        self.regexes().any(|regex| regex.is_match(text))
    }

    /// What its first occurrence in `text` captures, or all of that occurrence if it captures
    /// nothing.
    pub fn find(self, text: &str) -> Option<&str> {
        self.captures(text).map(|found| captured_text(&found))
    }

    /// As [`Self::find`], for every occurrence.
    pub fn find_all(self, text: &str) -> Vec<&str> {
        let mut all: Vec<_> = self.regexes().flat_map(|regex| regex.captures_iter(text)).collect();
        all.sort_by_key(|found| found.get_match().start());
        all.iter().map(captured_text).collect()
    }

    /// The groups of its first occurrence in `text`.
    pub fn captures(self, text: &str) -> Option<Captures<'_>> {
        self.regexes()
            .filter_map(|regex| regex.captures(text))
            .min_by_key(|found| found.get_match().start())
    }

    pub fn remove_from(self, text: &str) -> String {
        let mut text = text.to_owned();
        for regex in self.regexes() {
            text = regex.replace_all(&text, "").into_owned();
        }
        text
    }

    fn regexes(self) -> impl Iterator<Item = &'static Regex> {
        TABLE.signs[&self].iter().map(Wording::regex)
    }
}

fn captured_text<'t>(found: &Captures<'t>) -> &'t str {
    found.get(1).unwrap_or(found.get_match()).as_str()
}

const SOURCE: &str = include_str!("signs.toml");

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(SOURCE).expect("signs.toml is valid"));

#[derive(Deserialize)]
struct Table {
    signs: HashMap<Sign, Vec<Wording>>,
}

/// One way in which programs give a sign.
#[derive(Deserialize)]
struct Wording {
    pattern: String,
    /// Most commands need few signs, and compiling all would slow their start.
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Wording {
    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(&self.pattern).expect("a sign's pattern is valid"))
    }
}
