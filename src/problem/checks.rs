//! Records what each of a problem's cases demands, so that a gate can tell when that becomes less.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};

use super::{Case, Data, ExitCodes, Problem, ReadAs};
use crate::model::{Checks, CompareMode, DEFAULT_OUTPUT_LIMIT, SUPPLIED_PREFIX, StoredDigest};
use crate::program::cache::memo::DigestMemo;
use crate::program::submission::{Program, Source, SourceFile};
use crate::support::digest::{Digest, Hasher};
use crate::support::units::{ByteSize, millis};

/// A larger file is data, and its text would swell the report.
const LARGEST_KEPT: ByteSize = ByteSize(128 << 10);

impl Problem {
    /// What `case` demands of `program`, without the digest of the program itself. `None` if one of
    /// its files cannot be read.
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
        let mut answer_bytes = self.minds_line_ends(case).then(Hasher::new);
        for (name, answer) in named_answers(case) {
            answers.insert(name, lines_digest(answer, memo)?.into());
            if let Some(hasher) = &mut answer_bytes {
                hasher.digest(digest_of(answer, ReadAs::Bytes, memo)?);
            }
        }
        let mut checker = None;
        if !self.check.programs().is_empty() {
            checker = Some(self.checker_digest(case, memo)?.into());
        }
        let objective = self.objective.as_ref().map(|objective| {
            Hasher::new().json(&(objective.direction, objective.pattern.as_str())).finish().into()
        });
        Some(Checks {
            input: input_digest(case, self.reads_inputs_as(), memo)?.into(),
            answers,
            answer_bytes: answer_bytes.map(|hasher| hasher.finish().into()),
            files: checking_files(case, program, memo)?,
            program: None,
            exit_codes,
            comparison: (&self.comparison_of(&case.name)).into(),
            checker,
            objective,
            total: self.info.total,
            time_limit_ms: if self.timing.inferred { None } else { Some(time_limit_ms) },
            memory_limit_kib: limits.memory.0 / 1024,
            output_limit_bytes: limits.output.unwrap_or(DEFAULT_OUTPUT_LIMIT).0,
            sanitize: self.submission.rules.sanitize,
        })
    }

    /// The texts of the files that [`Self::checks`] names for any case, by their digests.
    pub fn checking_texts(
        &self,
        program: &Program,
        memo: &DigestMemo,
    ) -> BTreeMap<StoredDigest, String> {
        let tests = self.suites.iter().flat_map(|suite| &suite.suite.tests);
        let files = tests.chain(supplied_files(program));
        files.filter_map(|file| text_of(&Data::File(file.path.clone()), memo)).collect()
    }

    fn minds_line_ends(&self, case: &Case) -> bool {
        let comparison = self.comparison_of(&case.name);
        !self.check.programs().is_empty()
            || !matches!(comparison.mode, CompareMode::Lines | CompareMode::Tokens)
            || comparison.space_sensitive
            || comparison.is_in_memory()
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

/// The problem's files that run with the program, and so may hold its assertions.
fn checking_files(
    case: &Case,
    program: &Program,
    memo: &DigestMemo,
) -> Option<BTreeMap<String, StoredDigest>> {
    let digest = |file: &SourceFile| digest_of(&Data::File(file.path.clone()), ReadAs::Text, memo);
    let mut files = BTreeMap::new();
    let tests = case.test.iter().flat_map(|test| &test.suite.tests);
    for file in tests.filter(|file| file.form.has_content()) {
        files.insert(file.name.display().to_string(), digest(file)?.into());
    }
    for file in supplied_files(program) {
        files.insert(format!("{SUPPLIED_PREFIX}{}", file.name.display()), digest(file)?.into());
    }
    Some(files)
}

fn supplied_files(program: &Program) -> impl Iterator<Item = &SourceFile> {
    program.source().into_iter().flat_map(Source::all_contents).filter(|file| file.is_supplied)
}

fn text_of(file: &Data, memo: &DigestMemo) -> Option<(StoredDigest, String)> {
    if file.size().ok()? > LARGEST_KEPT {
        return None;
    }
    let text = String::from_utf8(file.read(ReadAs::Bytes).ok()?.to_vec()).ok()?;
    Some((digest_of(file, ReadAs::Text, memo)?.into(), text))
}

fn input_digest(case: &Case, read_as: ReadAs, memo: &DigestMemo) -> Option<Digest> {
    let given = &case.given;
    let mut hasher = Hasher::new();
    hasher.digest(digest_of(case.input(), read_as, memo)?).json(&(&given.args, &given.command));
    for (name, file) in &given.files {
        hasher.text(name).digest(digest_of(file, ReadAs::Bytes, memo)?);
    }
    Some(hasher.finish())
}

fn digest_of(data: &Data, read_as: ReadAs, memo: &DigestMemo) -> Option<Digest> {
    let read = || data.open(read_as).and_then(Digest::of).ok();
    match (data.file(), read_as) {
        (Some(path), ReadAs::Bytes) => memo.of_content(path).ok(),
        (Some(path), ReadAs::Text) => memo.of_reading("text", path, read),
        (None, _) => read(),
    }
}

/// Leaves out what the default comparison overlooks: the space at the ends of lines and of the text.
fn lines_digest(data: &Data, memo: &DigestMemo) -> Option<Digest> {
    let read = || {
        let mut hasher = Hasher::new();
        let lines = BufReader::new(data.open(ReadAs::Text).ok()?).split(b'\n');
        for (number, line) in (0_u64..).zip(lines) {
            let line = line.ok()?;
            if !line.trim_ascii_end().is_empty() {
                hasher.bytes(&number.to_le_bytes()).bytes(line.trim_ascii_end());
            }
        }
        Some(hasher.finish())
    };
    match data.file() {
        Some(path) => memo.of_reading("lines", path, read),
        None => read(),
    }
}
