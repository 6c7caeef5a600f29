//! Reads an answer for the comparisons that hold it in memory, and refuses one that any output
//! would match.

use std::borrow::Cow;

use regex::bytes::Regex;

use crate::model::{CompareMode, Comparison};
use crate::problem::{CallResult, Data, Problem, ReadAs};
use crate::support::error::{Error, Result};
use crate::support::files::read_at_most;
use crate::support::literal::NotALiteral;
use crate::support::text::pattern::{LetterCase, PatternError, compile, compile_for_whole_text};
use crate::support::text::{clip, decode, display_path, seeks_colours, visible, without_colours};
use crate::support::units::ByteSize;

/// White space that `trim_ascii` does not remove.
const VERTICAL_TAB: u8 = 0x0b;

const HOW_TO_WRITE_A_VALUE: &str =
    "write it as in [1, 2.5, 'text', None], with a string in quotes, or as `raises ValueError`";

pub struct Answer {
    pub text: Vec<u8>,
    /// What `extract` and `trim` leave of the text, where they apply.
    filtered: Option<Vec<u8>>,
    /// Under `regex`.
    pub pattern: Option<Regex>,
    /// Under `value`.
    pub result: Option<CallResult>,
    /// Otherwise colour codes are gone from `text`, and are to be taken out of the output too.
    pub keeps_colours: bool,
}

impl Answer {
    pub fn read(how: &Comparison, data: &Data) -> Result<Self> {
        Self::read_or(how, data, |cause| Error::input(cause))
    }

    /// The part of the text that the mode gets to see.
    pub fn compared(&self) -> &[u8] {
        self.filtered.as_ref().unwrap_or(&self.text)
    }

    /// `wrong` makes an error of a cause.
    fn read_or(how: &Comparison, data: &Data, wrong: impl Fn(&str) -> Error) -> Result<Self> {
        let mode = how.mode;
        if data.size()? > Comparison::LARGEST_IN_MEMORY {
            return Err(wrong(&how.too_large("the answer"))
                .fix("compare by \"lines\" or \"tokens\", with no `extract`: they take any size"));
        }
        let mut text = data.read(if how.trim { ReadAs::Text } else { ReadAs::for_mode(mode) })?;
        let keeps_colours = colours_count(how, &text);
        if !keeps_colours && let Cow::Owned(plain) = without_colours(&text) {
            text = plain;
        }
        // `trim` must not take a space from the end of a pattern.
        let is_pattern = mode == CompareMode::Regex && how.extract.is_none();
        let is_filtered = !is_pattern && (how.trim || how.extract.is_some());
        let filtered = is_filtered.then(|| how.extracted(&text).into_owned());
        let mut answer = Self { text, filtered, pattern: None, result: None, keeps_colours };
        let is_blank = answer.compared().trim_ascii().iter().all(|&byte| byte == VERTICAL_TAB);
        if is_blank && how.leaves_out_text() {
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
        if mode == CompareMode::Regex {
            let pattern = pattern(answer.compared(), how);
            answer.pattern = Some(pattern.map_err(|error| wrong(&error.cause).fix(error.fix))?);
        } else if mode == CompareMode::Value {
            let result = call_result(&decode(answer.compared()));
            answer.result = Some(result.map_err(|cause| wrong(&cause).fix(HOW_TO_WRITE_A_VALUE))?);
        }
        Ok(answer)
    }
}

/// Whether the start of a large answer shows that it can be used, which spares reading the rest.
fn starts_usably(how: &Comparison, answer: &Data) -> bool {
    const START_BYTES: u64 = 64 << 10;
    let is_large = |size: ByteSize| size.0 > START_BYTES && size <= Comparison::LARGEST_IN_MEMORY;
    if matches!(how.mode, CompareMode::Regex | CompareMode::Value)
        || !answer.size().is_ok_and(is_large)
    {
        return false;
    }
    let start = answer.open(ReadAs::Text).and_then(|text| read_at_most(text, START_BYTES));
    start.is_ok_and(|start| Answer::read(how, &Data::Bytes(start)).is_ok())
}

/// The error is its cause.
fn call_result(answer: &str) -> Result<CallResult, String> {
    let unreadable = match CallResult::parse(answer) {
        Ok(CallResult::Returns(value)) => match value.first_object() {
            Some(description) => format!("<{description}>"),
            None => return Ok(CallResult::Returns(value)),
        },
        Ok(raises) => return Ok(raises),
        Err(NotALiteral { offset }) => answer[offset..].trim().to_owned(),
    };
    if unreadable.is_empty() {
        return Err("the answer is no Python literal: it ends too early".to_owned());
    }
    Err(format!("the answer is no Python literal, from `{}` on", clip(unreadable.as_bytes(), 30)))
}

/// A comparison that passes over prompts passes over colours, unless a pattern looks for them.
fn colours_count(how: &Comparison, answer: &[u8]) -> bool {
    let extract = how.extract.as_ref().map(|pattern| pattern.as_str().as_bytes());
    let is_sought = extract.is_some_and(seeks_colours)
        || (how.mode == CompareMode::Regex && seeks_colours(answer));
    is_sought || how.trim || !how.leaves_out_text()
}

fn pattern(answer: &[u8], how: &Comparison) -> Result<Regex, PatternError> {
    let text = str::from_utf8(answer).map_err(|_| PatternError {
        cause: "the pattern is not UTF-8".to_owned(),
        fix: "save it as UTF-8",
    })?;
    let text = text.strip_suffix('\n').unwrap_or(text);
    let case = LetterCase::ignored_if(how.ignore_case);
    if how.trim { compile_for_whole_text(text, case) } else { compile(text, case) }
}

impl Problem {
    /// Fails at the first answer that its comparison cannot use.
    pub fn require_usable_answers(&self) -> Result<()> {
        for case in self.cases.iter().filter(|case| !case.expected.is_unanswered) {
            for (channel, data) in case.answers() {
                let how = self.comparison_on(case, channel);
                if !how.is_in_memory() || starts_usably(&how, data) {
                    continue;
                }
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
