//! Reads an answer for the comparisons that hold it in memory, and refuses one that any output
//! would match.

use regex::bytes::Regex;

use crate::model::{CompareMode, Comparison};
use crate::problem::{Data, Problem, ReadAs};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_at_most;
use crate::support::text::pattern::{LetterCase, PatternError, compile};
use crate::support::text::{display_path, visible};

/// White space that `trim_ascii` does not remove.
const VERTICAL_TAB: u8 = 0x0b;

pub struct Answer {
    pub text: Vec<u8>,
    /// What `extract` takes from the text, or else all of it.
    pub compared: Vec<u8>,
    /// Under `regex`.
    pub pattern: Option<Regex>,
}

impl Answer {
    pub fn read(how: &Comparison, data: &Data) -> Result<Self> {
        Self::read_or(how, data, |cause| Error::input(cause))
    }

    /// `wrong` makes an error of a cause.
    fn read_or(how: &Comparison, data: &Data, wrong: impl Fn(&str) -> Error) -> Result<Self> {
        let mode = how.mode;
        if data.size()? > Comparison::LARGEST_IN_MEMORY {
            return Err(wrong(&how.too_large("the answer"))
                .fix("compare by \"lines\" or \"tokens\", with no `extract`: they take any size"));
        }
        let stream = data.open(ReadAs::for_mode(mode));
        let text = stream.and_then(|stream| read_at_most(stream, u64::MAX)).at(data.place())?;
        let compared = how.extracted(&text).into_owned();
        if compared.trim_ascii().iter().all(|&byte| byte == VERTICAL_TAB) {
            return Err(match &how.extract {
                Some(pattern) => wrong(&format!(
                    "`extract` takes nothing from the answer: it has no match of {}",
                    pattern.quoted()
                ))
                .fix("correct the pattern, or write the answer as a right program prints it"),
                None => wrong(&format!("the answer is empty, so under `{mode}` any output passes"))
                    .fix(
                        "write what must be printed; where that is nothing, give the case \
                         `check = { compare = \"lines\" }` under [cases] in problem.toml",
                    ),
            });
        }
        if mode != CompareMode::Regex {
            return Ok(Self { text, compared, pattern: None });
        }
        let pattern = pattern(&compared, how.ignore_case)
            .map_err(|error| wrong(&error.cause).fix(error.fix))?;
        Ok(Self { text, compared, pattern: Some(pattern) })
    }
}

fn pattern(answer: &[u8], ignore_case: bool) -> Result<Regex, PatternError> {
    let text = str::from_utf8(answer).map_err(|_| PatternError {
        cause: "the pattern is not UTF-8".to_owned(),
        fix: "save it as UTF-8",
    })?;
    compile(text.strip_suffix('\n').unwrap_or(text), LetterCase::ignored_if(ignore_case))
}

impl Problem {
    /// Fails at the first answer that its comparison cannot use.
    pub fn require_usable_answers(&self) -> Result<()> {
        for case in self.cases.iter().filter(|case| !case.expected.is_unanswered) {
            let how = self.comparison_of(&case.name);
            if !how.is_in_memory() {
                continue;
            }
            for (channel, data) in case.answers() {
                Answer::read_or(&how, data, |cause| match data.file() {
                    Some(path) => Error::input(format!("{}:1: {cause}", display_path(path))),
                    None if self.origin.is_package => Error::file(
                        &self.folders.root,
                        format!("{}: {cause}", visible(case.name.as_bytes())),
                    ),
                    None => self.case_setup.tables.error_in_answer(&case.name, channel, cause),
                })?;
            }
        }
        Ok(())
    }

    /// Fails if a program's output cannot serve as the answer of the case with this name.
    pub fn require_plain_answer(&self, case: &str) -> Result<()> {
        if self.comparison_of(case).mode == CompareMode::Regex {
            let cause = "its answers are patterns, so no program's output can serve as one";
            return Err(Error::file(&self.folders.root, cause)
                .fix("write them by hand, or use `extract` in place of compare = \"regex\""));
        }
        Ok(())
    }
}
