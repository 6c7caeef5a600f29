//! Writes the `problem.toml` that describes a loaded problem.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::Serialize;
use toml::ser::Error;
use toml::{Table, Value};

use super::cases::CaseKeys;
use super::programs::Expectations;
use super::suites::SuiteKeys;
use crate::model::{Comparison, Group};
use crate::problem::{Case, CaseSettings, Check, Checker, Objective, Problem, Timing};
use crate::program::language::Function;
use crate::program::submission::{Project, SourceRule};
use crate::support::text::natural_order;
use crate::support::units::ByteSize;

/// A table that takes only the keys that have something to say.
#[derive(Default, Serialize)]
struct Keys(Table);

impl Keys {
    fn with(mut self, key: &str, value: impl Serialize) -> Self {
        let is_empty = |value: &Value| match value {
            Value::Table(table) => table.is_empty(),
            // An empty list of arguments says something: it overrides a folder's.
            Value::Array(values) => values.is_empty() && !matches!(key, "args" | "validator_args"),
            _ => false,
        };
        // `None` is the one value here that TOML lacks.
        if let Ok(value) = Value::try_from(value)
            && !is_empty(&value)
        {
            self.0.insert(key.to_owned(), value);
        }
        self
    }

    /// A key whose default is false.
    fn with_flag(self, key: &str, is_set: bool) -> Self {
        if is_set { self.with(key, true) } else { self }
    }
}

fn flag(name: &str, is_set: bool) -> Keys {
    Keys::default().with_flag(name, is_set)
}

fn key(name: &str, value: impl Serialize) -> Keys {
    Keys::default().with(name, value)
}

pub fn text(
    problem: &Problem,
    expectations: &Expectations,
    case_keys: CaseKeys,
    suites: SuiteKeys,
) -> Result<String, Error> {
    let Problem { limits, case_setup, submission, authoring, .. } = problem;
    let time_limit = if problem.timing.inferred { "auto".to_owned() } else { time(limits.time) };
    let allowed: Vec<_> = submission.rules.allowed.iter().map(|language| &language.id).collect();
    let validator_protocol =
        if authoring.validators.is_empty() { None } else { Some(authoring.validator_protocol) };
    // Each is serialized alone, so that the file has them in this order.
    let sections = [
        key("title", &problem.info.title),
        key("time_limit", time_limit),
        key("memory_limit", size(limits.memory)),
        key("output_limit", limits.output.map(size)),
        key("input_file", &case_setup.input_file),
        key("output_file", &case_setup.output_file),
        flag("online_judge", submission.online_judge),
        key("allowed_languages", allowed),
        key("code_limit", submission.rules.code_limit.map(size)),
        flag("sanitize", submission.rules.sanitize),
        key("case_order", case_order(&problem.cases)),
        key("timing", timing(&problem.timing)),
        key("languages", &submission.rules.language_tables),
        submission.project.as_ref().map(project_section).unwrap_or_default(),
        problem.function().map(function_section).unwrap_or_default(),
        key("check", check(&problem.check).with_flag("lenient", case_setup.is_lenient)),
        key("objective", problem.objective.as_ref().map(objective)),
        key("validate", key("protocol", validator_protocol)),
        key("rules", submission.rules.on_source.iter().map(rule).collect::<Vec<_>>()),
        key("groups", groups(problem, &suites)),
        key("cases", case_tables(problem, case_keys)),
        key("submissions", expectations),
    ];
    let mut text = String::new();
    for section in sections {
        let section = toml::to_string(&section.0)?;
        if section.starts_with('[') {
            text.push('\n');
        }
        text += &section;
    }
    Ok(text)
}

/// Empty if the cases are in natural order.
fn case_order(cases: &[Case]) -> Vec<&str> {
    let names: Vec<_> =
        cases.iter().filter(|case| case.test.is_none()).map(|case| case.name.as_str()).collect();
    if names.is_sorted_by(|one, other| natural_order(one, other).is_le()) {
        Vec::new()
    } else {
        names
    }
}

/// Empty if the margins and the resolution are the usual ones.
fn timing(timing: &Timing) -> Keys {
    let Timing { inferred, accepted_margin, too_slow_margin, resolution } = *timing;
    if *timing == (Timing { inferred, ..Timing::default() }) {
        return Keys::default();
    }
    key("accepted_margin", accepted_margin)
        .with("too_slow_margin", too_slow_margin)
        .with("resolution", time(resolution))
}

/// `[project]` is written even if it is empty, since the table itself has a meaning.
fn project_section(project: &Project) -> Keys {
    let keys = key("build", project.build.clone().map(Value::from))
        .with("run", project.run.clone().map(Value::from))
        .with("build_time_limit", project.build_time_limit.map(time))
        .with_flag("shared_folder", project.shared_folder);
    Keys(Table::from_iter([("project".to_owned(), keys.0.into())]))
}

/// As `[project]`, it is written even if it is empty.
fn function_section(Function { setup, .. }: &Function) -> Keys {
    let keys = key("setup", Some(setup).filter(|setup| !setup.is_empty()));
    Keys(Table::from_iter([("function".to_owned(), keys.0.into())]))
}

/// Whether the group's table says `public = true`. The one group of a problem without groups has
/// no name, and no table.
fn is_public(problem: &Problem, group: usize) -> bool {
    !problem.info.groups[group].name.is_empty()
        && problem.cases.iter().filter(|case| case.group == group).all(|case| case.public)
}

fn groups(problem: &Problem, suites: &SuiteKeys) -> Vec<Keys> {
    let named = problem.info.groups.iter().enumerate().filter(|(_, group)| !group.name.is_empty());
    named
        .map(|(index, group)| {
            key("name", &group.name)
                .with("points", group.points)
                .with("scoring", group.scoring)
                .with("requires", &group.requires)
                .with("requires_any", &group.requires_any)
                .with_flag("public", is_public(problem, index))
                .with("suite", suites.get(&group.name))
        })
        .collect()
}

fn check(check: &Check) -> Keys {
    match check {
        Check::Compare(how) => comparison(how),
        Check::Checker(program) | Check::Interactive { interactor: program, .. } => {
            let Checker { protocol, args, score, answers_are_hints, time_limit, .. } = program;
            key("protocol", protocol)
                .with("args", Some(args).filter(|args| !args.is_empty()))
                .with("score", score)
                .with_flag("answers_are_hints", *answers_are_hints)
                .with("time_limit", time(*time_limit))
        }
    }
}

fn rule(SourceRule { demand, pattern, message, penalty }: &SourceRule) -> Keys {
    key(demand.key(), pattern.as_str()).with("message", message).with("penalty", penalty)
}

fn objective(Objective { direction, pattern, total }: &Objective) -> Keys {
    let total = if total.is_sum() { None } else { Some(total) };
    key("direction", direction).with("pattern", pattern.as_str()).with("total", total)
}

fn comparison(how: &Comparison) -> Keys {
    let Comparison {
        mode,
        ignore_case,
        folds_only_ascii,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        ref extract,
        trim,
    } = *how;
    key("compare", mode)
        .with("extract", extract.as_ref().map(|pattern| pattern.as_str()))
        .with_flag("trim", trim)
        .with_flag("ignore_case", ignore_case && !folds_only_ascii)
        .with_flag("ignore_ascii_case", ignore_case && folds_only_ascii)
        .with("absolute_tolerance", absolute_tolerance)
        .with("relative_tolerance", relative_tolerance)
        .with_flag("space_sensitive", space_sensitive)
}

fn case_tables(problem: &Problem, mut case_keys: CaseKeys) -> BTreeMap<&str, Keys> {
    let mut tables = HashMap::new();
    for (name, settings) in &problem.case_setup.settings {
        let CaseSettings { time_limit, memory_limit, comparison: how, checker_args, .. } = settings;
        let check = how.as_ref().map(comparison).unwrap_or_default().with("args", checker_args);
        let keys = key("time_limit", time_limit.map(time))
            .with("memory_limit", memory_limit.map(size))
            .with("check", check)
            .with("validator_args", &settings.validator_args);
        tables.insert(name.as_str(), keys);
    }
    let groups = &problem.info.groups;
    let public: Vec<_> = (0..groups.len()).map(|group| is_public(problem, group)).collect();
    for case in &problem.cases {
        let name = &case.name;
        let group = &groups[case.group];
        let mut keys = tables.remove(name.as_str()).unwrap_or_default();
        if group_by_folder(groups, name) != group.name {
            keys = keys.with("group", &group.name);
        }
        keys = keys.with("points", group.case_points.get(name));
        if case.public != public[case.group] {
            keys = keys.with("public", case.public);
        }
        keys.0.extend(case_keys.remove(name).unwrap_or_default());
        tables.insert(name, keys);
    }
    tables.into_iter().filter(|(_, keys)| !keys.0.is_empty()).collect()
}

/// The group that a case of this name is in, unless its table says otherwise.
fn group_by_folder<'a>(groups: &'a [Group], case: &str) -> &'a str {
    let holders = groups.iter().filter(|group| case.starts_with(&format!("{}/", group.name)));
    holders.map(|group| group.name.as_str()).max().unwrap_or_default()
}

fn time(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

/// In the largest unit that keeps it exact.
fn size(size: ByteSize) -> String {
    match size.0.trailing_zeros() {
        20.. => format!("{}MiB", size.0 >> 20),
        10.. => format!("{}KiB", size.0 >> 10),
        _ => format!("{}B", size.0),
    }
}
