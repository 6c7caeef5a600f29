//! Records what each of a problem's cases demands, so that a gate can tell when that becomes less.

use std::collections::BTreeMap;

use super::{Case, Data, ExitCodes, Problem};
use crate::model::{Checks, DEFAULT_OUTPUT_LIMIT};
use crate::program::cache::memo::DigestMemo;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::units::millis;

impl Problem {
    /// What `case` demands of `program`. `None` if one of its files cannot be read.
    pub fn checks(&self, case: &Case, program: &Program, memo: &DigestMemo) -> Option<Checks> {
        let limits = self.limits_of(&case.name);
        let time_factor =
            program.source().map_or(1.0, |source| source.language.running.time_factor.0);
        let time_limit_ms = millis(limits.time) * time_factor;
        let exit_codes = match &case.expected.exit_code {
            None => vec![0],
            Some(ExitCodes::OneOf(codes)) => codes.clone(),
            Some(ExitCodes::Any) => Vec::new(),
        };
        let mut answers = BTreeMap::new();
        for (name, answer) in named_answers(case) {
            answers.insert(name, digest_of(answer, memo)?.into());
        }
        let mut checker = None;
        if !self.check.programs().is_empty() {
            checker = Some(self.checker_digest(case, memo)?.into());
        }
        let objective = self.objective.as_ref().map(|objective| {
            Hasher::new().json(&(objective.direction, objective.pattern.as_str())).finish().into()
        });
        Some(Checks {
            input: input_digest(case, memo)?.into(),
            answers,
            exit_codes,
            comparison: (&self.comparison_of(&case.name)).into(),
            checker,
            objective,
            time_limit_ms: if self.timing.inferred { None } else { Some(time_limit_ms) },
            memory_limit_kib: limits.memory.0 / 1024,
            output_limit_bytes: limits.output.unwrap_or(DEFAULT_OUTPUT_LIMIT).0,
            sanitize: self.submission.rules.sanitize,
        })
    }

    /// Leaves out how the checker is built, which may change with ojudge's version.
    fn checker_digest(&self, case: &Case, memo: &DigestMemo) -> Option<Digest> {
        let mut hasher = Hasher::new();
        for checker in self.check.programs() {
            hasher.json(&(checker.protocol, self.checker_args(checker, &case.name), checker.score));
            for file in checker.program.files() {
                hasher.digest(memo.of_content(file).ok()?);
            }
        }
        Some(hasher.finish())
    }
}

fn named_answers(case: &Case) -> Vec<(String, &Data)> {
    let expected = &case.expected;
    let mut answers = Vec::new();
    answers.extend(expected.output.iter().map(|answer| ("stdout".to_owned(), answer)));
    answers.extend(expected.stderr.iter().map(|answer| ("stderr".to_owned(), answer)));
    answers.extend(expected.files.iter().map(|(name, answer)| (format!("./{name}"), answer)));
    answers
}

fn input_digest(case: &Case, memo: &DigestMemo) -> Option<Digest> {
    let given = &case.given;
    let mut hasher = Hasher::new();
    hasher.digest(digest_of(case.input(), memo)?).json(&(&given.args, &given.command));
    for (name, file) in &given.files {
        hasher.text(name).digest(digest_of(file, memo)?);
    }
    Some(hasher.finish())
}

fn digest_of(data: &Data, memo: &DigestMemo) -> Option<Digest> {
    match data {
        Data::File(path) => memo.of_content(path).ok(),
        Data::Bytes(_) => data.digest().ok(),
    }
}
