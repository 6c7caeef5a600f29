//! Tells from the reference's behaviour whether it was written for zeros and negative numbers.
//!
//! Where no case has one, the statement as often asks for positive numbers as the teacher forgot
//! to try others. A reference that fails on such inputs, or answers them as it answers no case, is
//! taken to rely on positive ones.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{Oddity, Unlike};
use crate::problem::{Case, ReadAs};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;
use crate::workflow::explore::variety::{Part, Variety};

/// So many bytes of an answer are looked at.
const READ_BYTES: u64 = 4096;
/// One answer to so many different inputs is no chance.
const LEAST_REPEATS: usize = 3;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)-?\d+(?:\.\d+)?").expect("a fixed pattern"));

pub struct Signs<'a> {
    variety: &'a Variety,
    /// The answers to the problem's own cases.
    usual: Vec<AnswerForm>,
    /// The reference only picks or reorders the input's numbers, so any sign may be in an answer.
    repeats_numbers: bool,
    /// Some case has a negative number, so a zero lies among those that are allowed.
    has_negative_case: bool,
    records: Vec<Record>,
}

/// What the reference did with one sign, in one area of one family's inputs.
struct Record {
    unlike: Unlike,
    /// Stands for the family.
    example: Case,
    tries: usize,
    /// The reference failed, or left a line blank as it does in no case.
    has_broken_down: bool,
    /// The first two different answers.
    answers: BTreeSet<Digest>,
}

struct AnswerForm {
    digest: Digest,
    has_blank_line: bool,
    numbers: Vec<f64>,
}

impl<'a> Signs<'a> {
    pub fn new(variety: &'a Variety) -> Result<Self> {
        let usual: Vec<_> = variety.origins.iter().map(AnswerForm::of).collect::<Result<_>>()?;
        let is_in_prompt = |number| usual.iter().all(|answer| answer.numbers.contains(number));
        let repeats_numbers = variety.origins.iter().zip(&usual).all(|(case, answer)| {
            let given = given_numbers(case);
            answer.numbers.iter().all(|number| given.contains(number) || is_in_prompt(number))
        });
        let has_negative_case =
            variety.origins.iter().flat_map(given_numbers).any(|number| number < 0.0);
        Ok(Self { variety, usual, repeats_numbers, has_negative_case, records: Vec::new() })
    }

    pub fn note_answer(&mut self, case: &Case) -> Result<()> {
        let answer = AnswerForm::of(case)?;
        let is_oddly_blank =
            answer.has_blank_line && !self.usual.iter().any(|usual| usual.has_blank_line);
        if let Some(record) = self.record_for(case) {
            record.tries += 1;
            record.has_broken_down |= is_oddly_blank;
            if record.answers.len() < 2 {
                record.answers.insert(answer.digest);
            }
        }
        Ok(())
    }

    pub fn note_failure(&mut self, case: &Case) {
        if let Some(record) = self.record_for(case) {
            record.has_broken_down = true;
        }
    }

    /// `None` unless a sign is all that is doubtful about the case, and so is to blame.
    fn record_for(&mut self, case: &Case) -> Option<&mut Record> {
        let mut doubtful = self.variety.unlike(case);
        doubtful.retain(|one| one.oddity.is_doubtful());
        let [unlike @ Unlike { oddity: Oddity::Zero | Oddity::Negative, .. }] = doubtful[..] else {
            return None;
        };
        if self.position(case, unlike).is_none() {
            self.records.push(Record {
                unlike,
                example: case.clone(),
                tries: 0,
                has_broken_down: false,
                answers: BTreeSet::new(),
            });
        }
        let position = self.position(case, unlike)?;
        Some(&mut self.records[position])
    }

    fn position(&self, case: &Case, unlike: Unlike) -> Option<usize> {
        self.records.iter().position(|record| {
            record.unlike == unlike && self.variety.are_of_one_family(&record.example, case)
        })
    }

    /// Whether an answered case, which is `unlike` the problem's own, has a sign that the reference
    /// does not seem to be written for.
    pub fn are_unexpected(&self, case: &Case, unlike: &[Unlike]) -> bool {
        unlike.iter().any(|one| {
            let record = |oddity| {
                let position = self.position(case, Unlike { oddity, ..*one })?;
                Some(&self.records[position])
            };
            match one.oddity {
                Oddity::Zero => {
                    record(Oddity::Zero).is_some_and(|zero| zero.has_broken_down)
                        || (!self.has_negative_case && self.has_new_sign_in_answer(case))
                }
                Oddity::Negative => self.is_negative_unexpected(
                    case,
                    record(Oddity::Negative),
                    record(Oddity::Zero),
                ),
                _ => false,
            }
        })
    }

    fn is_negative_unexpected(
        &self,
        case: &Case,
        negative: Option<&Record>,
        zero: Option<&Record>,
    ) -> bool {
        if [negative, zero].into_iter().flatten().any(|record| record.has_broken_down) {
            return true;
        }
        let usual: BTreeSet<Digest> = self.usual.iter().map(|answer| answer.digest).collect();
        if let Some(Record { answers, tries, .. }) = negative
            && answers.len() == 1
            && *tries >= LEAST_REPEATS
            && usual.len() > 1
        {
            // An answer that other inputs get too comes of a loop that never ran. One that only
            // negative numbers get, such as "invalid", was written for them.
            return answers.is_subset(&usual)
                || zero.is_some_and(|zero| answers.is_subset(&zero.answers));
        }
        self.has_new_sign_in_answer(case)
    }

    fn has_new_sign_in_answer(&self, case: &Case) -> bool {
        if self.repeats_numbers {
            return false;
        }
        let Ok(answer) = AnswerForm::of(case) else { return false };
        let usual = || self.usual.iter().flat_map(|usual| &usual.numbers);
        let is_new = |has_sign: fn(&f64) -> bool| {
            answer.numbers.iter().any(has_sign) && !usual().any(has_sign)
        };
        is_new(|number| *number < 0.0) || is_new(|number| *number <= 0.0)
    }
}

impl AnswerForm {
    fn of(case: &Case) -> Result<Self> {
        let data = case.answer();
        let start = data.open(ReadAs::Text).and_then(|text| read_at_most(text, READ_BYTES));
        let text = start.at(data.place())?;
        let lines = text.strip_suffix(b"\n").unwrap_or(&text);
        // The last line of a longer answer is cut short.
        let is_whole = (text.len() as u64) < READ_BYTES;
        let is_blank = |line: &[u8]| line.trim_ascii().is_empty();
        Ok(Self {
            digest: Hasher::new().bytes(text.trim_ascii()).finish(),
            has_blank_line: is_whole && lines.split(|&byte| byte == b'\n').any(is_blank),
            numbers: numbers_in(&text),
        })
    }
}

fn given_numbers(case: &Case) -> Vec<f64> {
    Part::ALL.iter().flat_map(|part| numbers_in(&part.of(case))).collect()
}

fn numbers_in(text: &[u8]) -> Vec<f64> {
    let words = NUMBER.find_iter(text).map(|found| String::from_utf8_lossy(found.as_bytes()));
    words.filter_map(|word| word.parse().ok()).collect()
}
