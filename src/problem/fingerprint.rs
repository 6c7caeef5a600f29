//! Digests of all in a problem that can change a verdict. They hold no path and no time, so they
//! tell both whether a saved result still applies and whether two machines have the same problem.
//!
//! Each struct is taken apart without `..`, so that a new field is not forgotten. Reports store
//! these digests: a change to what is hashed needs a new version of [`StoredDigest`].

use super::{
    Case, CaseSettings, CaseSetup, Check, Checker, Data, Expected, Given, Objective, Problem,
};
use crate::model::{Comparison, ProblemInfo, StoredDigest};
use crate::program::cache::memo::DigestMemo;
use crate::program::language::Languages;
use crate::program::submission::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error, Result};

impl Problem {
    /// All that the problem says about any run, so not an inferred time limit. `identify` digests
    /// one of its programs.
    pub fn rules_digest(&self, identify: impl Fn(&Program) -> Option<Digest>) -> Option<Digest> {
        let Problem {
            case_setup:
                CaseSetup { settings, tables: _, input_file: _, output_file: _, is_lenient: _ },
            check,
            objective,
            limits,
            timing,
            suites,
            // These are in the digests of cases and programs, as is the rest of `case_setup`.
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
        let mut hasher = Hasher::new();
        let stated_time = if timing.inferred { None } else { Some(limits.time) };
        hasher.text(self.id()).json(&(stated_time, limits.memory, limits.output));
        for (name, settings) in settings {
            add_case_settings(&mut hasher, name, settings);
        }
        match check {
            Check::Compare(comparison) => hasher.text("compare").digest(of_comparison(comparison)),
            Check::Checker(_) => hasher.text("checker"),
            Check::Interactive { .. } => hasher.text("interactive"),
        };
        let pattern = objective
            .as_ref()
            .map(|Objective { pattern, direction: _, total: _ }| pattern.as_str());
        hasher.json(&pattern);
        for suite in suites {
            hasher.digest(identify(&suite.program)?);
        }
        if self.shares_folder() {
            // Each case's result hangs on the cases before it.
            for case in &self.cases {
                hasher.digest(case.digest_by(Data::digest).ok()?).json(&case.public);
            }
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
    pub fn info_with_digest(&self, languages: &Languages, memo: &DigestMemo) -> ProblemInfo {
        let digest = self.content_digest(languages, memo).ok().map(StoredDigest::from);
        ProblemInfo { digest, ..self.info.clone() }
    }

    /// All that bears on a score. Reads every case.
    pub fn content_digest(&self, languages: &Languages, memo: &DigestMemo) -> Result<Digest> {
        let rules = self.rules_digest(|program| program.content_digest(languages).ok());
        let rules =
            rules.ok_or_else(|| Error::file(&self.folders.root, "its checker cannot be read"))?;
        let mut hasher = Hasher::new();
        hasher.digest(rules).json(&self.info.groups).json(&self.info.direction);
        for case in &self.cases {
            hasher.digest(case.digest(memo)?).json(&(case.group, case.public));
        }
        Ok(hasher.finish())
    }
}

impl Case {
    /// Covers the case's name too. Reads those of its files that `memo` does not know.
    pub fn digest(&self, memo: &DigestMemo) -> Result<Digest> {
        self.digest_by(|data| match data {
            Data::File(path) => memo.of_content(path).at(path),
            Data::Bytes(_) => data.digest(),
        })
    }

    fn digest_by(&self, digest_of: impl Fn(&Data) -> Result<Digest>) -> Result<Digest> {
        let Case { name, given, expected, group: _, public: _, hint: _, test } = self;
        let Given { input, input_file, args, command, files: given_files, withheld_files: _ } =
            given;
        let Expected { exit_code, is_unanswered, stderr, output, output_file, files } = expected;
        let mut hasher = Hasher::new();
        hasher.text(name).json(&test.as_ref().map(|test| &test.id));
        hasher.json(&(input.is_some(), input_file, args, command, given_files.len()));
        hasher.json(&(output.is_some(), output_file, stderr.is_some(), files.len()));
        hasher.json(&(exit_code, is_unanswered));
        for (name, data) in self.data() {
            hasher.json(&name).digest(digest_of(data)?);
        }
        Ok(hasher.finish())
    }
}

fn add_case_settings(hasher: &mut Hasher, name: &str, settings: &CaseSettings) {
    let CaseSettings { time_limit, memory_limit, comparison, checker_args, validator_args: _ } =
        settings;
    // A table that only sets a validator's arguments changes no verdict, so it must not count.
    if time_limit.is_none()
        && memory_limit.is_none()
        && comparison.is_none()
        && checker_args.is_none()
    {
        return;
    }
    let comparison = comparison.as_ref().map(of_comparison);
    hasher.text(name).json(&(time_limit, memory_limit, comparison, checker_args));
}

fn of_comparison(comparison: &Comparison) -> Digest {
    let Comparison {
        mode,
        ignore_case,
        folds_only_ascii,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        extract,
        trim,
    } = comparison;
    Hasher::new()
        .json(&(mode, ignore_case, folds_only_ascii, space_sensitive, trim))
        .json(&(absolute_tolerance, relative_tolerance))
        .json(&extract.as_ref().map(|pattern| pattern.as_str()))
        .finish()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::problem::load::native::{self, Cases};
    use crate::problem::workspace::settings::Settings;
    use crate::program::cache::Cache;
    use crate::program::cache::memo::DigestMemo;

    const MANIFEST: &str = r#"
        time_limit = "2s"
        memory_limit = "64MiB"
        output_limit = "1MiB"
        check = { compare = "tokens", absolute_tolerance = 0.5 }

        [cases.1]
        time_limit = "3s"
        check = { compare = "lines", extract = "[0-9]+" }

        [cases.2]
        args = ["--twice"]
        command = "{program} | sort"
        exit_code = 3
    "#;

    /// If this fails, raise the version of `StoredDigest`, and only then write the new value here.
    #[test]
    fn the_stored_digest_changes_only_with_its_version() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("sum");
        fs::create_dir(&folder).unwrap();
        for (name, text) in [
            ("problem.toml", MANIFEST),
            ("1.in", "1 2\n"),
            ("1.out", "3\n"),
            ("2.in", "2 2\n"),
            ("2.out", "8\n"),
        ] {
            fs::write(folder.join(name), text).unwrap();
        }
        let settings = Settings::load(None).unwrap();
        let problem = native::load(&folder, &settings, Cases::Required).unwrap();
        let memo = DigestMemo::new(Cache::in_folder(&top.path().join("cache")).unwrap());
        let digest = problem.info_with_digest(&settings.languages, &memo).digest;
        assert_eq!(serde_json::to_value(digest).unwrap(), "3:276e4792b0cba73aa0d940bea3905f0d");
    }
}
