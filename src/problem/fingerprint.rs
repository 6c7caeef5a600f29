//! Digests of all in a problem that can change a verdict. They hold no path and no time, so they
//! tell both whether a saved result still applies and whether two machines have the same problem.

use super::{Case, CaseSettings, Check, Checker, Problem};
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};

impl Problem {
    /// All that the problem says about any run. `identify` digests one of its programs.
    ///
    /// Every field is named, so that a new one is not forgotten.
    pub fn rules_digest(&self, identify: impl Fn(&Program) -> Option<Digest>) -> Option<Digest> {
        let Problem {
            case_settings,
            input_file,
            output_file,
            check,
            // These give the limits, below.
            limits: _,
            timing: _,
            // These are in the digests of cases and programs.
            cases: _,
            supplied: _,
            online_judge: _,
            // These cannot change a verdict.
            info: _,
            validator_protocol: _,
            folder: _,
            case_folder: _,
            private: _,
            solutions: _,
            validators: _,
            generators: _,
            generated: _,
            stress: _,
            examples: _,
            is_package: _,
            unverified: _,
            warnings: _,
        } = self;
        let (mut hasher, limits) = (Hasher::new(), self.limits_of(""));
        hasher.text(self.id()).text(&format!("{limits:?} {input_file:?} {output_file:?}"));
        for (name, settings) in case_settings {
            let CaseSettings {
                time_limit,
                memory_limit,
                comparison,
                checker_args,
                validator_args: _,
            } = settings;
            let set = (time_limit, memory_limit, comparison, checker_args);
            if set != (&None, &None, &None, &None) {
                hasher.text(name).text(&format!("{set:?}"));
            }
        }
        hasher.text(&match check {
            Check::Compare(comparison) => format!("{comparison:?}"),
            Check::Checker(_) => "checker".to_owned(),
            Check::Interactive { .. } => "interactive".to_owned(),
        });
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
            hasher.digest(identify(program)?);
            hasher.text(&format!("{protocol:?} {args:?} {score:?} {time_limit:?}"));
        }
        Some(hasher.finish())
    }

    /// All that bears on a score. Reads every case.
    pub fn content_digest(&self, languages: &Languages) -> Result<Digest> {
        let rules = self.rules_digest(|program| program.content_digest(languages).ok());
        let rules = rules.ok_or_else(|| Error::file(&self.folder, "its checker cannot be read"))?;
        let mut hasher = Hasher::new();
        hasher.digest(rules).text(&format!("{:?}", self.info.groups));
        for case in &self.cases {
            hasher.digest(case.digest()?).text(&format!("{} {}", case.group, case.public));
        }
        Ok(hasher.finish())
    }
}

impl Case {
    /// Reads its files.
    pub fn digest(&self) -> Result<Digest> {
        let Case { name, input, answer, group: _, public: _ } = self;
        let (input, answer) =
            (Digest::of_file(input).at(input)?, Digest::of_file(answer).at(answer)?);
        Ok(Hasher::new().text(name).digest(input).digest(answer).finish())
    }
}
