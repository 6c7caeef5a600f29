//! Digests of all in a problem that can change a verdict. They hold no path and no time, so they
//! tell both whether a saved result still applies and whether two machines have the same problem.

use serde_json::{Value, json};

use super::{Case, CaseSettings, CaseSetup, Check, Checker, Expected, Given, Objective, Problem};
use crate::model::{Comparison, ProblemInfo};
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};

impl Problem {
    /// All that the problem says about any run, so not an inferred time limit. `identify` digests
    /// one of its programs.
    ///
    /// Every field is named, so that a new one is not forgotten.
    pub fn rules_digest(&self, identify: impl Fn(&Program) -> Option<Digest>) -> Option<Digest> {
        let Problem {
            case_setup:
                CaseSetup { settings: case_settings, tables: _, input_file: _, output_file: _ },
            check,
            objective,
            limits,
            timing,
            suites,
            // These are in the digests of cases and programs.
            cases: _,
            submission: _,
            // These cannot change a verdict.
            info: _,
            folders: _,
            origin: _,
            authoring: _,
            unanswered: _,
            warnings: _,
        } = self;
        let (mut hasher, stated_time) = (Hasher::new(), (!timing.inferred).then_some(limits.time));
        hasher.text(self.id()).json(&(stated_time, limits.memory, limits.output));
        for (name, settings) in case_settings {
            let CaseSettings {
                time_limit,
                memory_limit,
                comparison,
                checker_args,
                validator_args: _,
            } = settings;
            let set =
                (time_limit, memory_limit, comparison.as_ref().map(spelled_out), checker_args);
            if set != (&None, &None, None, &None) {
                hasher.text(name).json(&set);
            }
        }
        match check {
            Check::Compare(comparison) => hasher.json(&spelled_out(comparison)),
            Check::Checker(_) => hasher.text("checker"),
            Check::Interactive { .. } => hasher.text("interactive"),
        };
        if let Some(Objective { pattern, direction: _ }) = objective {
            hasher.text("objective").text(pattern.as_str());
        }
        for suite in suites {
            hasher.digest(identify(&suite.program)?);
        }
        for checker in check.programs() {
            let Checker {
                path: _,
                program,
                protocol,
                args,
                score,
                answers_are_hints: _,
                time_limit,
            } = checker;
            hasher.digest(identify(program)?).json(&(protocol, args, score, time_limit));
        }
        Some(hasher.finish())
    }

    /// For a report that may later be merged or compared with another. Reads every case.
    pub fn info_with_digest(&self, languages: &Languages) -> ProblemInfo {
        let digest = self.content_digest(languages).ok().map(String::from);
        ProblemInfo { digest, ..self.info.clone() }
    }

    /// All that bears on a score. Reads every case.
    pub fn content_digest(&self, languages: &Languages) -> Result<Digest> {
        let rules = self.rules_digest(|program| program.content_digest(languages).ok());
        let rules =
            rules.ok_or_else(|| Error::file(&self.folders.root, "its checker cannot be read"))?;
        let mut hasher = Hasher::new();
        hasher.digest(rules).json(&self.info.groups);
        if let Some(direction) = self.info.direction {
            hasher.json(&direction);
        }
        for case in &self.cases {
            hasher.digest(case.digest()?).json(&(case.group, case.public));
        }
        Ok(hasher.finish())
    }
}

impl Case {
    /// Reads its files.
    pub fn digest(&self) -> Result<Digest> {
        let Case { name, given, expected, group: _, public: _, hint: _, test } = self;
        let Given { input, input_file, args, command, files } = given;
        let Expected { exit_code, is_unanswered, stderr, output, output_file: _, files: wanted } =
            expected;
        let (mut hasher, in_file) = (Hasher::new(), input_file.is_some());
        let file_count = files.len() + usize::from(in_file);
        hasher.json(&(name, input.is_some() && !in_file, args, file_count, 0));
        // Only where they are used, so that saved reports keep their digests.
        let more = (command, exit_code, *is_unanswered, stderr.is_some(), wanted.len());
        if more != (&None, &None, false, false, 0) {
            hasher.json(&(more, output.is_some()));
        }
        if let Some(test) = test {
            hasher.text(&test.id);
        }
        for (name, data) in self.data() {
            hasher.json(&name).digest(data.digest()?);
        }
        Ok(hasher.finish())
    }
}

/// `extract` is there only if it is set, so that the digests in older reports stay true.
fn spelled_out(how: &Comparison) -> Vec<Value> {
    let Comparison {
        mode,
        ignore_case,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        extract,
    } = how;
    let usual = [
        json!(mode),
        json!([ignore_case, space_sensitive]),
        json!([absolute_tolerance, relative_tolerance]),
    ];
    usual.into_iter().chain(extract.as_ref().map(|it| it.as_str().into())).collect::<Vec<_>>()
}
